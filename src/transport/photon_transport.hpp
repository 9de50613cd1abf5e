// The life of one photon, as phases that an executor can schedule.
//
// In the voxel array, the photon is followed by delta tracking (Woodcock et al., ANL-7050, 1965). Tentative
// collisions are drawn at a majorant, which is an upper bound on the attenuation coefficient of the matter
// that a flight may meet, and each is accepted as real with the ratio of the local attenuation coefficient to
// the majorant. Outside the array, the photon flies straight through uniform surroundings, and may scatter
// back, until it leaves the world. Electrons deposit their energy where they are set free, which is the kerma
// approximation.
#pragma once

#include "core/direction.hpp"
#include "core/tally.hpp"
#include "geometry/density_code.hpp"
#include "transport/matter_lookup.hpp"
#include "transport/world_view.hpp"

namespace kerma {

enum class Estimator {
  kExpected,   // Every tentative collision, real or not, scores E mu_en / majorant.
  kCollision,  // Each real collision scores the energy that it leaves behind.
};

// Says which variance reduction is compiled in: none, that for organs near the beam, or also that for
// distant organs.
enum class Reduction { kNone, kNear, kDistant };

// Says whether pairs and radiative losses are compiled in. Tables that have them need kAny.
enum class Energies { kOfTubes, kAny };

// A tally counts energy in units of 1 / kQuantaPerKeV.
inline constexpr float kQuantaPerKeV = 16384;

// Advances one photon by one phase at a time. Each phase returns the next. A Scorer has add(bin, batch,
// quanta), and spawn(count, make) for copies in flight. A feature that kSkeleton, kReduction or kEnergies
// leaves out costs no time or registers.
template <class Lookup, Estimator kEstimator, bool kSkeleton, class Scorer, Reduction kReduction,
          Energies kEnergies>
class PhotonTransport {
 public:
  KERMA_HD PhotonTransport(const WorldView& world, Photon& photon, Scorer& scorer)
      : world_(world), photon_(photon), scorer_(scorer) {}

  // Starts a photon whose random stream and batch are already set. With kToOutline, its first flight in the
  // array may be made at once; see enter().
  template <bool kToOutline>
  KERMA_HD PhotonPhase launch(Vec3f position_mm, Vec3f direction, float energy_keV, float weight) {
    KERMA_EXPECT(is_unit(direction));
    KERMA_EXPECT(energy_keV > 0);
    KERMA_EXPECT(weight >= 0);
    photon_.position = world_.grid.from_mm(position_mm);
    photon_.direction = direction;
    photon_.energy_keV = energy_keV;
    photon_.weight = weight;
    if (aims_far()) {
      const float chance =
          world_.splitting.source_chance(world_.grid, photon_.position, direction, energy_keV);
      if (photon_.random.uniform() >= chance) return PhotonPhase::kBirth;
      photon_.weight /= chance;
    }
    look_up_bin();
    score_balance(world_.bins[PhotonTally::kEmitted], energy_keV);
    return approach<kToOutline>();
  }

  template <PhotonPhase kPhase>
  KERMA_HD PhotonPhase advance() {
    KERMA_EXPECT(photon_.energy_keV >= 0 && photon_.weight >= 0);
    if constexpr (kPhase == PhotonPhase::kFlight) return fly();
    if constexpr (kPhase == PhotonPhase::kDenseFlight) return fly_near_dense();
    if constexpr (kPhase == PhotonPhase::kTentativeCollision) return collide_tentatively();
    if constexpr (kPhase == PhotonPhase::kCollision) return collide();
    if constexpr (kPhase == PhotonPhase::kCompton) return scatter_incoherently();
    if constexpr (kPhase == PhotonPhase::kRecoil) return recoil();
    if constexpr (kPhase == PhotonPhase::kFluorescence) return fluoresce();
    if constexpr (kPhase == PhotonPhase::kRayleigh) return scatter_coherently();
    if constexpr (kPhase == PhotonPhase::kPassing) return pass();
    if constexpr (kPhase == PhotonPhase::kTurn) return turn();
    if constexpr (kPhase == PhotonPhase::kLeaving) return leave();
    if constexpr (kPhase == PhotonPhase::kApproach) return approach<false>();
  }

 private:
  static constexpr bool kHighEnergies = kEnergies == Energies::kAny;
  static constexpr bool kAimsFar = kReduction == Reduction::kDistant;

  // Returns whether the variance reduction is that for organs beyond the beam.
  KERMA_HD bool aims_far() const { return kAimsFar && world_.splitting.thins_source(); }

  // Photons that scatter in the air can pass by the body and reach a distant organ unattenuated. They are
  // rare, so the surroundings are made this many times denser for them, and their weights make up for it.
  KERMA_HD float outside_factor() const {
    constexpr float kLeastKeV = 25;
    return aims_far() && photon_.energy_keV > kLeastKeV ? world_.splitting.outside_factor : 1;
  }

  // Corrects the weight for a flight through the denser surroundings, over this optical depth.
  KERMA_HD void weigh_flight_outside(float depth, bool collides) {
    if (!aims_far()) return;
    const float share = 1 / outside_factor();
    photon_.weight *= math::exp(depth * (1 - share)) * (collides ? share : 1);
  }

  // Samples the length of a flight. The optical depth is spent at one majorant up to a radius, and at a
  // higher one beyond it.
  KERMA_HD float draw_flight_mm(float inner_path_mm, float radius_mm, float outer_path_mm) {
    const float depth = photon_.random.optical_depth();
    const float within_mm = depth * inner_path_mm;
    const float beyond_mm = radius_mm + (depth - radius_mm / inner_path_mm) * outer_path_mm;
    photon_.free_path_mm = within_mm < radius_mm ? inner_path_mm : outer_path_mm;
    return within_mm < radius_mm ? within_mm : beyond_mm;
  }

  KERMA_HD PhotonPhase fly() {
    const SafetyDistance safety = photon_.safety;
    const float inner_path_mm =
        photon_.paths.soft_mm() * (safety.has_higher_grade() ? 1 : world_.majorants.light_over_soft);
    const float distance_mm = draw_flight_mm(inner_path_mm, safety.inner_mm(), photon_.paths.bone_mm());
    const float outer_mm = safety.outer_mm(world_.majorants.margins);
    move(math::min(distance_mm, outer_mm));
    photon_.voxel = world_.grid.index_at(photon_.position);
    return distance_mm < outer_mm ? PhotonPhase::kTentativeCollision : PhotonPhase::kDenseFlight;
  }

  // Continues a flight that has reached the outer radius of its safety distance, beyond which matter may be
  // denser than bone. The exponential distribution has no memory, so the flight can start afresh there.
  KERMA_HD PhotonPhase fly_near_dense() {
    const SafetyDistance safety = photon_.safety;
    const DensePaths paths = world_.majorants.dense[photon_.bin];
    float radius_mm = 0;
    if (safety.is_near_dense() && safety.bits != SafetyDistance::kNone) {
      radius_mm = safety.inner_mm() +
                  SafetyDistance::kRoomForRounding *
                      world_.safety_map.blocks.exit_mm(world_.grid, photon_.position, photon_.direction);
    }
    move(draw_flight_mm(safety.has_higher_grade() ? paths.titanium_mm : paths.tooth_mm, radius_mm,
                        paths.densest_mm));
    photon_.voxel = world_.grid.index_at(photon_.position);
    return PhotonPhase::kTentativeCollision;
  }

  KERMA_HD PhotonPhase collide_tentatively() {
#ifdef __CUDA_ARCH__
    // fly() has already computed this index so that the CPU can prefetch the voxel. The GPU computes it again
    // here, where the compiler can share the arithmetic with the voxel look-up.
    photon_.voxel = world_.grid.index_at(photon_.position);
#endif
    // One random number both rounds the score and accepts the collision. This adds no bias, since the mean of
    // a score does not depend on what happens after it.
    const float uniform = photon_.random.uniform();
    if (photon_.voxel == GridView::kOutside) {
      return uniform * photon_.paths.soft_mm() < world_.majorants.outside_mm ? PhotonPhase::kLeaving
                                                                             : escape();
    }
    KERMA_EXPECT(photon_.free_path_mm > 0);
    const Medium here = Lookup::find(world_, photon_);
    photon_.material = here.material;
    const Attenuation attenuation = world_.physics.cross_sections.attenuation(here.material, photon_.bin);
    const float reach = photon_.free_path_mm * here.density_g_cm3;
    if constexpr (kEstimator == Estimator::kExpected) {
      score(row(photon_.label), photon_.energy_keV, attenuation.absorption(photon_.energy_keV) * reach,
            uniform);
    }
    if (kSkeleton && world_.skeleton.is_on()) score_skeleton(uniform);
    const float real = attenuation.total(photon_.energy_keV) * reach;
    if (uniform < real * sure_absorption(attenuation.total)) return be_absorbed();
    if (kAimsFar && uniform >= real && uniform < real + photon_.free_path_mm * world_.splitting.checks_per_mm)
      return PhotonPhase::kPassing;
    return uniform < real ? PhotonPhase::kCollision : PhotonPhase::kFlight;
  }

  KERMA_HD PhotonPhase be_absorbed() {
    score_transfer(photon_.energy_keV);
    return PhotonPhase::kBirth;
  }

  KERMA_HD void score_skeleton(float uniform) {
    const BoneSite site = world_.skeleton.sites[row(photon_.label)];
    if (site.first_response == BoneSite::kNotBone) return;
    const BoneResponse response = world_.skeleton.responses[site.first_response + photon_.bin];
    score(world_.bins[PhotonTally::kRedMarrow], response.marrow(photon_.energy_keV) * site.marrow_g_mm3,
          photon_.free_path_mm, uniform);
    score(world_.bins[PhotonTally::kBoneSurface], response.surface(photon_.energy_keV) * site.surface_g_mm3,
          photon_.free_path_mm, uniform);
  }

  KERMA_HD PhotonPhase collide() {
    const bool was_tentative = photon_.label != world_.outside();
    const Interaction interaction = world_.physics.cross_sections.choose(
        photon_.material, photon_.bin, photon_.energy_keV, photon_.random.uniform(), was_tentative);
    if (interaction == Interaction::kPhotoelectric) return be_absorbed();
    if (interaction == Interaction::kFluorescence) return PhotonPhase::kFluorescence;
    if constexpr (kHighEnergies) {
      if (interaction == Interaction::kRayleigh &&
          world_.physics.cross_sections.makes_pair(photon_.material, photon_.bin, photon_.energy_keV,
                                                   photon_.random.uniform()))
        return produce_pair();
    }
    return interaction == Interaction::kCompton ? PhotonPhase::kCompton : PhotonPhase::kRayleigh;
  }

  // The positron annihilates on the spot, into two photons that leave in opposite directions. A copy can
  // start only within the array, and only in a model that has copies. Elsewhere one photon stands for both.
  KERMA_HD PhotonPhase produce_pair() {
    score_transfer(photon_.energy_keV - static_cast<float>(kPairKeV));
    photon_.energy_keV = static_cast<float>(kElectronMassKeV);
    photon_.versine = 2 * photon_.random.uniform();
    if constexpr (kReduction != Reduction::kNone) {
      if (photon_.label != world_.outside()) {
        photon_.direction = deflected(photon_.direction, photon_.versine, photon_.random.uniform());
        look_up_bin();
        look_up_paths();
        scorer_.spawn(1, [&](std::uint32_t /*i*/) {
          Photon other = photon_;
          other.direction = -1.F * photon_.direction;
          other.random = photon_.random.branch();
          return other;
        });
        return PhotonPhase::kFlight;
      }
    }
    photon_.weight *= 2;
    return PhotonPhase::kTurn;
  }

  KERMA_HD PhotonPhase scatter_incoherently() {
    // The trial is not const, because GCC keeps a const struct in memory and then cannot vectorise the loop.
    ComptonTrial trial =
        try_compton(world_.physics.compton, photon_.material, photon_.energy_keV, photon_.random);
    photon_.versine = trial.versine;
    return trial.accepted ? PhotonPhase::kRecoil : PhotonPhase::kCompton;
  }

  KERMA_HD PhotonPhase recoil() {
    return continue_with_energy(scattered_energy(world_.physics.doppler, photon_.material, photon_.energy_keV,
                                                 photon_.versine, photon_.random));
  }

  KERMA_HD PhotonPhase fluoresce() {
    photon_.versine = 2 * photon_.random.uniform();
    const float line_keV =
        fluorescence_energy(world_.physics.fluorescence, photon_.material, photon_.bin, photon_.random);
    return continue_with_energy(math::min(line_keV, photon_.energy_keV));
  }

  KERMA_HD PhotonPhase continue_with_energy(float energy_keV) {
    score_transfer(photon_.energy_keV - energy_keV);
    photon_.energy_keV = energy_keV;
    return PhotonPhase::kTurn;
  }

  KERMA_HD PhotonPhase scatter_coherently() {
    const RayleighTrial trial =
        try_rayleigh(world_.physics.rayleigh, photon_.material, photon_.energy_keV, photon_.random);
    photon_.versine = trial.versine;
    return trial.accepted ? PhotonPhase::kTurn : PhotonPhase::kRayleigh;
  }

  KERMA_HD PhotonPhase pass() {
    photon_.versine = 0;
    return PhotonPhase::kTurn;
  }

  KERMA_HD PhotonPhase turn() {
    const float uniform = photon_.random.uniform();
    if (photon_.energy_keV < static_cast<float>(kMinEnergyKeV)) {
      score(row(photon_.label), photon_.energy_keV, 1, uniform);
      return PhotonPhase::kBirth;
    }
    const Vec3f before = photon_.direction;
    photon_.direction = deflected(before, photon_.versine, uniform);
    look_up_bin();
    look_up_paths();
    if (photon_.label == world_.outside()) return PhotonPhase::kApproach;
    if constexpr (kReduction != Reduction::kNone) {
      if (world_.splitting.is_on())
        return split(photon_.direction, 2 * (1 - photon_.versine) * before - photon_.direction);
    }
    return PhotonPhase::kFlight;
  }

  KERMA_HD PhotonPhase split(Vec3f first, Vec3f second) {
    const SplittingView& splitting = world_.splitting;
    const std::uint32_t place = splitting.first_of(photon_.position, photon_.energy_keV);
    const SplitResult result = SplitResult::of(photon_.weight, splitting.importance(place, first),
                                               splitting.importance(place, second), photon_.random);
    if constexpr (kEstimator == Estimator::kCollision) {
      const float made = result.weight() - photon_.weight;
      photon_.weight = math::abs(made);
      score_balance(world_.bins[made > 0 ? PhotonTally::kMade : PhotonTally::kUnmade], photon_.energy_keV);
    }
    if (result.count == 0) return PhotonPhase::kBirth;
    const auto deal = [&](std::uint32_t i, Photon& to) {
      to.direction = i < result.in_first ? first : second;
      to.weight = i < result.in_first ? result.first_weight : result.second_weight;
    };
    scorer_.spawn(result.count - 1, [&](std::uint32_t i) {
      Photon copy = photon_;
      deal(i + 1, copy);
      copy.random = photon_.random.branch();
      return copy;
    });
    deal(0, photon_);
    return PhotonPhase::kFlight;
  }

  // Samples a flight through the surroundings, afresh from the array's surface. collide_tentatively() has
  // already let most photons escape, so this flight's uniform number must lie below the bound that was tested
  // there.
  KERMA_HD PhotonPhase leave() {
    look_up_paths();
    const float bound = math::min(1, world_.majorants.outside_mm / photon_.paths.soft_mm());
    const float overshoot = math::min(0, world_.grid.crossing(photon_.position, photon_.direction).exit_mm);
    const float depth = -math::log(1 - bound * photon_.random.uniform());
    weigh_flight_outside(depth, true);
    return collide_outside(overshoot + flight_outside_mm(depth));
  }

  template <bool kToOutline>
  KERMA_HD PhotonPhase approach() {
    const float depth = photon_.random.optical_depth(), flight = flight_outside_mm(depth);
    const Crossing crossing = world_.grid.crossing(photon_.position, photon_.direction);
    const float entry = math::max(0, crossing.entry_mm);
    if (entry >= crossing.exit_mm || flight < entry) {
      weigh_flight_outside(depth, true);
      return collide_outside(flight);
    }
    weigh_flight_outside(depth * entry / math::max(flight, 1e-20F), false);
    move(entry);
    photon_.position = world_.grid.clamped(photon_.position);
    look_up_paths();
    if constexpr (kToOutline) return enter(crossing.exit_mm - entry);
    photon_.safety = world_.safety_map.at(photon_.position);
    return PhotonPhase::kFlight;
  }

  // Makes a primary photon's first flight in the array. It uses the majorant of the lightest matter, such as
  // air, as far as the octagonal outline that encloses all heavier matter, and starts afresh there if it has
  // not collided.
  KERMA_HD PhotonPhase enter(float across_mm) {
    const float run_mm = world_.safety_map.outline.light_run_mm(
        photon_.position, photon_.direction * world_.grid.voxels_per_mm, photon_.direction.z);
    photon_.free_path_mm = photon_.paths.soft_mm() * world_.majorants.light_over_soft;
    const float distance_mm = photon_.random.optical_depth() * photon_.free_path_mm;
    if (distance_mm < run_mm || run_mm >= across_mm) {
      move(distance_mm);
      photon_.voxel = world_.grid.index_at(photon_.position);
      return PhotonPhase::kTentativeCollision;
    }
    move(run_mm);
    photon_.position = world_.grid.clamped(photon_.position);
    photon_.safety = world_.safety_map.at(photon_.position);
    return PhotonPhase::kFlight;
  }

  KERMA_HD float flight_outside_mm(float depth) {
    photon_.label = world_.outside();
    const Medium here = medium();
    photon_.material = here.material;
    const float mu =
        here.density_g_cm3 *
        world_.physics.cross_sections.attenuation(here.material, photon_.bin).total(photon_.energy_keV);
    return depth / math::max(mu * outside_factor(), 1e-20F);
  }

  KERMA_HD PhotonPhase collide_outside(float distance_mm) {
    move(distance_mm);
    const Vec3f offset = photon_.position - world_.centre;
    if (math::abs(offset.x) < world_.half_size.x && math::abs(offset.y) < world_.half_size.y &&
        math::abs(offset.z) < world_.half_size.z) {
      return PhotonPhase::kCollision;
    }
    return escape();
  }

  KERMA_HD PhotonPhase escape() {
    score_balance(world_.bins[PhotonTally::kEscaped], photon_.energy_keV);
    return PhotonPhase::kBirth;
  }

  KERMA_HD void move(float distance_mm) {
    photon_.position = world_.grid.moved(photon_.position, photon_.direction, distance_mm);
  }

  KERMA_HD Medium medium() const { return world_.media[row(photon_.label)]; }

  KERMA_HD void look_up_bin() { photon_.bin = world_.physics.cross_sections.bins.find(photon_.energy_keV); }
  KERMA_HD void look_up_paths() { photon_.paths = world_.majorants.tissue[photon_.bin]; }

  KERMA_HD void score(std::uint32_t bin, float energy_keV, float fraction, float uniform) {
    scorer_.add(bin, photon_.batch,
                round_stochastically(kQuantaPerKeV * photon_.weight * energy_keV * fraction, uniform));
  }

  // Scores a term of the energy balance: energy that is emitted, deposited, lost or changed by splitting.
  // Only the collision estimator keeps that balance, so this does nothing under the expected estimator.
  KERMA_HD void score_balance(std::uint32_t bin, float energy_keV) {
    if constexpr (kEstimator == Estimator::kCollision) score(bin, energy_keV, 1, photon_.random.uniform());
  }

  // Scores the kinetic energy that a collision gives to charged particles. The share that they radiate is not
  // followed, and counts as escaped.
  KERMA_HD void score_transfer(float energy_keV) {
    if constexpr (kEstimator == Estimator::kCollision && kHighEnergies) {
      const float radiated_keV =
          energy_keV * world_.physics.cross_sections.radiated(photon_.material, photon_.bin);
      score_balance(world_.bins[PhotonTally::kEscaped], radiated_keV);
      energy_keV -= radiated_keV;
    }
    score_balance(row(photon_.label), energy_keV);
  }

  const WorldView& world_;
  Photon& photon_;
  Scorer& scorer_;
};

}  // namespace kerma
