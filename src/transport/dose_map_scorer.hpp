// Scoring by voxel as well as by label.
#pragma once

#include "core/cell_tally.hpp"
#include "transport/world_view.hpp"

namespace kerma {

// A photon's latest scores in one voxel. They count as one score in the variance.
struct Streak {
  std::uint32_t voxel = GridView::kOutside;
  std::uint32_t quanta = 0;
};

struct MappedPhoton : Photon {
  Streak streak;
};

struct alignas(16) ParkedMappedPhoton {
  ParkedPhoton photon;
  Streak streak;

  KERMA_HD static ParkedMappedPhoton in_flight(const MappedPhoton& mapped) {
    return {ParkedPhoton::in_flight(mapped), mapped.streak};
  }
  KERMA_HD static ParkedMappedPhoton at_event(const MappedPhoton& mapped, PhotonPhase phase) {
    return {ParkedPhoton::at_event(mapped, phase), mapped.streak};
  }
  KERMA_HD void resume_flight(MappedPhoton& mapped) const {
    mapped.streak = streak;
    photon.resume_flight(mapped);
  }
  KERMA_HD PhotonPhase resume_event(MappedPhoton& mapped) const {
    mapped.streak = streak;
    return photon.resume_event(mapped);
  }
};

// Passes every score on, and adds those of labels to the voxel that the photon is in. It leaves the photon's
// random stream alone, so the map changes no other tally.
template <class Scorer>
struct DoseMapScorer {
  Scorer& scorer;
  const WorldView& world;
  const CellTallyView& map;
  MappedPhoton& photon;

  KERMA_HD void add(std::uint32_t bin, std::uint32_t batch, std::uint32_t quanta) const {
    scorer.add(bin, batch, quanta);
    if (bin >= world.labels || quanta == 0) return;
    const std::uint32_t voxel = world.grid.index_at(photon.position);
    const std::uint32_t earlier = voxel == photon.streak.voxel ? photon.streak.quanta : 0;
    Random noise = photon.random;
    map.add(voxel, quanta, earlier, noise.bits());
    constexpr std::uint32_t kMost = 1U << 31;
    photon.streak = {voxel, earlier + quanta < kMost ? earlier + quanta : kMost};
  }

  template <class Make>
  KERMA_HD void spawn(std::uint32_t count, Make make) const {
    scorer.spawn(count, [&](std::uint32_t i) { return MappedPhoton{make(i), photon.streak}; });
  }
};

}  // namespace kerma
