#pragma once

#include <cstdint>

#include "core/index.hpp"
#include "core/random.hpp"
#include "core/vec3.hpp"
#include "geometry/clearance.hpp"

namespace kerma {

// What a photon does next. They are listed in the order in which one mostly follows another, since an
// executor that runs many photons in step goes round them in this order.
enum class PhotonPhase : int {
  kFlight,        // To the next tentative collision in the voxels, or until dense matter may be near.
  kDenseFlight,   // The rest of the way.
  kLanding,       // Scores, decides whether the collision is real, and ends most photons that it absorbs.
  kLeaving,       // The last flight ended outside the array, and the photon may collide there.
  kCollision,     // Chooses the interaction.
  kCompton,       // One trial of its angle.
  kRecoil,        // Its energy.
  kFluorescence,  // Chooses the line.
  kRayleigh,      // One trial of its angle.
  kTurn,          // Takes the new direction and energy.
  kApproach,      // Through the surroundings, perhaps into the array.
  kBirth,         // The history is over, and the slot is free.
  kCount,
};

// The mean distances between tentative collisions in soft tissue and in bone, each as the upper half of a
// float. Bone's is read with the other as its lower half. Both are rounded down, so they remain those of
// majorants.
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
  static constexpr std::uint32_t kMaxHalvings = 4;

  Random random;
  Vec3f position;  // In voxels; see GridView.
  Vec3f direction;
  float energy_keV = 0;
  float weight = 0;
  TissuePaths paths;      // At this energy.
  std::uint32_t bin = 0;  // Of the cross sections at this energy.
  LabelIndex label{};     // These three are of the last tentative collision.
  Clearance clearance;
  MaterialIndex material{};  // There is no room to park it, so it is looked up again from the label.
  std::uint32_t batch = 0;
  std::uint32_t halvings = 0;  // Of the number of photons that it may still become.

  // Handed from one phase to the next, which always runs before the photon is parked.
  float free_path_mm = 0;   // 1 / majorant where the flight ended.
  std::uint32_t voxel = 0;  // Its index there.
  float versine = 0;        // Of the scattering that kTurn will apply.
};

// A photon that waits for a phase, in three 16-byte words.
struct alignas(16) ParkedPhoton {
  Vec3f position;
  float energy_keV;
  Vec3f direction;
  float weight;
  Random random;
  std::uint32_t counts;
  std::uint32_t either;  // In flight the paths, and otherwise the label and the phase.

  KERMA_HD static ParkedPhoton in_flight(const Photon& photon) { return of(photon, photon.paths.halves); }
  KERMA_HD static ParkedPhoton at_event(const Photon& photon, PhotonPhase phase) {
    return of(photon, row(photon.label) << 8 | row(phase));
  }

  KERMA_HD void resume_flight(Photon& photon) const {
    restore(photon);
    photon.paths = {either};
  }

  KERMA_HD PhotonPhase resume_event(Photon& photon) const {
    restore(photon);
    photon.label = LabelIndex{either >> 8};
    return static_cast<PhotonPhase>(either & 0xFFU);
  }

 private:
  KERMA_HD static ParkedPhoton of(const Photon& photon, std::uint32_t either) {
    return {photon.position,
            photon.energy_keV,
            photon.direction,
            photon.weight,
            photon.random,
            photon.clearance.bits + (photon.batch << 8) + (photon.halvings << 18) + (photon.bin << 21),
            either};
  }

  KERMA_HD void restore(Photon& photon) const {
    photon.position = position;
    photon.energy_keV = energy_keV;
    photon.direction = direction;
    photon.weight = weight;
    photon.random = random;
    photon.clearance = {counts & 0xFFU};
    photon.batch = counts >> 8 & (Photon::kMaxBatches - 1);
    photon.halvings = counts >> 18 & 7U;
    photon.bin = counts >> 21;
  }
};

}  // namespace kerma
