// The state of a photon: its phases, its fields, and the packed form in which it waits on a GPU.
#pragma once

#include <cstdint>

#include "core/index.hpp"
#include "core/random.hpp"
#include "core/vec3.hpp"
#include "geometry/safety_distance.hpp"

namespace kerma {

// A phase is what a photon does next. The phases are listed in the order in which they usually follow each
// other, since an executor that runs many photons in step goes round them in this order.
enum class PhotonPhase : int {
  // The photon flies to its next tentative collision in the array, or until dense matter may be near.
  kFlight,
  kDenseFlight,  // The photon flies the rest of the way, at the majorant of dense matter.
  // The photon scores, and its collision is accepted or rejected. Most absorptions end here.
  kTentativeCollision,
  kLeaving,       // The last flight ended outside the array, and the photon may collide there.
  kCollision,     // The kind of interaction is chosen.
  kCompton,       // One trial is made of the angle of a Compton scattering.
  kRecoil,        // The energy after a Compton scattering is sampled.
  kFluorescence,  // The line of the fluorescence photon is chosen.
  kRayleigh,      // One trial is made of the angle of a Rayleigh scattering.
  kPassing,       // The photon scatters through no angle, so that it can be split in flight.
  kTurn,          // The photon takes its new direction and energy.
  kApproach,      // The photon flies through the surroundings, and perhaps into the array.
  kBirth,         // The history is over, and the slot is free.
  kCount,
};

// Packs the mean distances between tentative collisions in soft tissue and in bone into one word, each as the
// upper half of a float. The distance in bone is read from the whole word, so the distance in soft tissue
// forms its low bits. Both are rounded down, so they still correspond to majorants.
struct TissuePaths {
  std::uint32_t halves = 0;

  static TissuePaths of(float soft_mm, float bone_mm) {
    const std::uint32_t soft = math::bits_of(soft_mm) >> 16;
    return {soft | ((math::bits_of(bone_mm) - soft) & 0xFFFF0000U)};
  }
  KERMA_HD float soft_mm() const { return math::float_of(halves << 16); }
  KERMA_HD float bone_mm() const { return math::float_of(halves); }
};

struct Photon {
  static constexpr std::uint32_t kMaxBins = 1U << 11;
  static constexpr std::uint32_t kMaxBatches = 1U << 10;

  Random random;
  Vec3f position;  // The position is in voxels, as GridView defines.
  Vec3f direction;
  float energy_keV = 0;
  float weight = 0;
  TissuePaths paths;      // These are the mean free paths at the photon's energy.
  std::uint32_t bin = 0;  // This is the energy bin of the cross sections.
  // The label, the safety distance and the material are those at the last tentative collision.
  LabelIndex label{};
  SafetyDistance safety;
  // A parked photon has no room for its material, which is looked up again from the label.
  MaterialIndex material{};
  std::uint32_t batch = 0;

  // The fields below pass from one phase to the next, which always runs before the photon is parked.
  float free_path_mm = 0;   // This is 1 / majorant at the end of the flight.
  std::uint32_t voxel = 0;  // This is the index of the voxel in which the flight ended.
  float versine = 0;        // This is 1 - cos of the angle through which kTurn will turn the photon.
};

// Holds a photon that waits for a phase, packed so that a GPU can move it in three 16-byte accesses.
struct alignas(16) ParkedPhoton {
  Vec3f position;
  float energy_keV;
  Vec3f direction;
  float weight;
  Random random;
  // From its lowest bit, this packs the safety distance, the batch and the energy bin.
  std::uint32_t small_fields;
  // This word holds the TissuePaths of a photon in flight, and otherwise the label and the phase.
  std::uint32_t paths_or_label;

  KERMA_HD static ParkedPhoton in_flight(const Photon& photon) { return of(photon, photon.paths.halves); }
  KERMA_HD static ParkedPhoton at_event(const Photon& photon, PhotonPhase phase) {
    return of(photon, row(photon.label) << 8 | row(phase));
  }

  KERMA_HD void resume_flight(Photon& photon) const {
    restore(photon);
    photon.paths = {paths_or_label};
  }

  KERMA_HD PhotonPhase resume_event(Photon& photon) const {
    restore(photon);
    photon.label = LabelIndex{paths_or_label >> 8};
    return static_cast<PhotonPhase>(paths_or_label & 0xFFU);
  }

 private:
  KERMA_HD static ParkedPhoton of(const Photon& photon, std::uint32_t paths_or_label) {
    KERMA_EXPECT(photon.safety.bits <= 0xFFU && photon.batch < Photon::kMaxBatches);
    KERMA_EXPECT(photon.bin < Photon::kMaxBins);
    return {photon.position, photon.energy_keV, photon.direction,
            photon.weight,   photon.random,     photon.safety.bits + (photon.batch << 8) + (photon.bin << 18),
            paths_or_label};
  }

  KERMA_HD void restore(Photon& photon) const {
    photon.position = position;
    photon.energy_keV = energy_keV;
    photon.direction = direction;
    photon.weight = weight;
    photon.random = random;
    photon.safety = {small_fields & 0xFFU};
    photon.batch = small_fields >> 8 & (Photon::kMaxBatches - 1);
    photon.bin = small_fields >> 18;
  }
};

}  // namespace kerma
