// Scores energy by voxel as well as by label, for the dose map.
#pragma once

#include "core/cell_tally.hpp"
#include "geometry/map_cells.hpp"
#include "transport/world_view.hpp"

namespace kerma {

// Holds the sum of a photon's consecutive scores in its latest voxel. They count as one score in the
// variance.
struct LastVoxelScore {
  std::uint32_t voxel = GridView::kOutside;
  std::uint32_t quanta = 0;
};

struct MappedPhoton : Photon {
  LastVoxelScore last_voxel;
};

struct alignas(16) ParkedMappedPhoton {
  ParkedPhoton photon;
  LastVoxelScore last_voxel;

  KERMA_HD static ParkedMappedPhoton in_flight(const MappedPhoton& mapped) {
    return {ParkedPhoton::in_flight(mapped), mapped.last_voxel};
  }
  KERMA_HD static ParkedMappedPhoton at_event(const MappedPhoton& mapped, PhotonPhase phase) {
    return {ParkedPhoton::at_event(mapped, phase), mapped.last_voxel};
  }
  KERMA_HD void resume_flight(MappedPhoton& mapped) const {
    mapped.last_voxel = last_voxel;
    photon.resume_flight(mapped);
  }
  KERMA_HD PhotonPhase resume_event(MappedPhoton& mapped) const {
    mapped.last_voxel = last_voxel;
    return photon.resume_event(mapped);
  }
};

// Passes every score on to another scorer, and also adds the scores of labels to the voxel of the map that
// the photon is in. It leaves the photon's random stream alone, so the map changes no other tally. With
// kInInset, the map covers only the world's inset. With kMayBeOff, it may have no cells.
template <class Scorer, bool kInInset, bool kMayBeOff>
struct DoseMapScorer {
  Scorer& scorer;
  const WorldView& world;
  const CellTallyView& map;
  const MapCells& cells;
  MappedPhoton& photon;

  KERMA_HD void add(std::uint32_t bin, std::uint32_t batch, std::uint32_t quanta) const {
    scorer.add(bin, batch, quanta);
    if (bin >= world.labels || quanta == 0 || (kMayBeOff && cells.shape.x == 0)) return;
    const Vec3f position = kInInset ? world.inset.position_of(photon.position) : photon.position;
    if (kInInset && world.inset.grid.index_at(position) == GridView::kOutside) return;
    const std::uint32_t voxel = cells.holding(GridView::voxel_at(position));
    const std::uint32_t earlier = voxel == photon.last_voxel.voxel ? photon.last_voxel.quanta : 0;
    Random noise = photon.random;
    map.add(voxel, quanta, earlier, noise.bits());
    constexpr std::uint32_t kMost = 1U << 31;
    photon.last_voxel = {voxel, earlier + quanta < kMost ? earlier + quanta : kMost};
  }

  template <class Make>
  KERMA_HD void spawn(std::uint32_t count, Make make) const {
    scorer.spawn(count, [&](std::uint32_t i) { return MappedPhoton{make(i), photon.last_voxel}; });
  }
};

}  // namespace kerma
