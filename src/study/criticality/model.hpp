// The life of one neutron in a row of slabs, as an executor sees it. A stage is a generation, and its values
// are where the histories start. Lengths are cm, from the left end.
#pragma once

#include "core/cell_tally.hpp"
#include "core/index.hpp"
#include "core/random.hpp"
#include "engine/executor.hpp"
#include "engine/parked_whole.hpp"

namespace kerma::criticality {

enum class NeutronPhase : int { kFlight, kCollision, kEnd, kBirth, kCount };

// The first bins of the tally. The collisions in each bin of the slabs follow, and then the births.
enum class Total : std::uint32_t { kCollisionK, kTrackK, kLeakage, kCount };

inline constexpr float kQuantaPerNeutron = 0x1p18F;

struct alignas(16) Extent {
  float left, right, free_path, yield_per_cm;  // The last is nu times the cross section of fission.
};

struct alignas(16) Reactions {
  float survival;  // Scattering over the total.
  float importance;
  float bins_per_cm;
  std::uint16_t first_bin, last_bin;
};

struct Neutron {
  float x, cosine, weight;
  Random random;
  float yield, site;  // Its fission neutrons by the collision estimator, and one collision drawn in
                      // proportion to them.
  float track_yield;
  std::uint32_t slot;  // In the bank: its history's first, plus its branch.
  std::uint32_t slab;
  std::uint32_t branches;  // How often it has been split, as a power of two.
};

// The fission bank has a word for each particle, in the order of the histories.
struct Site {
  static constexpr int kPlaceBits = 30;
  static constexpr float kPlaces = 0x1p30F;
  static constexpr float kQuantaPerYield = 4096;

  KERMA_HD static std::uint64_t word(std::uint32_t quanta, float fraction) {
    return std::uint64_t{quanta} << kPlaceBits |
           static_cast<std::uint32_t>(math::clamp(fraction, 0, 1 - 0x1p-24F) * kPlaces);
  }
  static std::uint64_t quanta(std::uint64_t word) { return word >> kPlaceBits; }
  static float fraction(std::uint64_t word) {
    return static_cast<float>(word & ((1U << kPlaceBits) - 1)) / kPlaces;
  }
};

struct Model {
  using Particle = Neutron;
  using Phase = NeutronPhase;
  using Parked = ParkedWhole<Neutron, NeutronPhase>;
  static constexpr std::uint32_t kBatches = 8;  // They only keep a GPU's lanes from adding to one sum.
  static constexpr std::uint32_t kMostBranches = 8;
  // The window of weight times importance.
  static constexpr float kSplitAbove = 1.5F, kRouletteBelow = 0.25F, kSurvivor = 0.5F;

  Span<Extent> extents;  // These two by slab.
  Span<Reactions> reactions;
  float width = 0;
  bool reflects_left = false, reflects_right = false;
  std::uint32_t bins = 0, slots_per_history = 1;
  StreamKey stream;
  CellTallyView cell_tally;
  Stage stage;

  template <class Scorer>
  KERMA_HD Phase start(Neutron& neutron, History history, Scorer& scorer) const {
    const auto number = static_cast<std::uint32_t>(history.number);
    Random random(stream, std::uint64_t{stage.number} << 32 | number);
    const float x = stage.values[number], cosine = isotropic(random);
    std::uint32_t slab = 0;
    for (std::uint32_t end = extents.size; end - slab > 1;) {
      const std::uint32_t middle = (slab + end) / 2;
      (extents[middle].left <= x ? slab : end) = middle;
    }
    neutron = {x, cosine, 1, random, 0, 0, 0, number * slots_per_history, slab, 1};
    scorer.add(row(Total::kCount) + bins + bin_of(neutron), batch_of(neutron), 1);
    return Phase::kFlight;
  }

  template <Phase kPhase, class Scorer>
  KERMA_HD Phase advance(Neutron& neutron, Scorer& scorer) const {
    if constexpr (kPhase == Phase::kFlight) return fly(neutron);
    if constexpr (kPhase == Phase::kCollision) return collide(neutron, scorer);
    if constexpr (kPhase == Phase::kEnd) return end(neutron, scorer);
  }

  void begin(const Stage& next) { stage = next; }
  static constexpr Phase kCopyPhase = Phase::kCollision;
  std::uint32_t most_copies() const { return slots_per_history; }
  KERMA_HD static constexpr bool is_sequel(Phase /*phase*/) { return false; }
  static constexpr bool is_arithmetic(Phase phase) { return phase == Phase::kFlight; }
  KERMA_HD static constexpr int quorum(Schedule schedule, Phase phase) {
    return phase == Phase::kBirth && schedule == Schedule::kHistory ? 6 : 0;
  }

  template <class Visit>
  void for_each_span(Visit&& visit) {
    visit(extents);
    visit(reactions);
  }

 private:
  // Never zero.
  KERMA_HD static float isotropic(Random& random) { return 2 * random.uniform() - 1; }
  KERMA_HD std::uint32_t batch_of(const Neutron& neutron) const {
    return neutron.slot / (slots_per_history == 1 ? 1 : kMostBranches) % kBatches;
  }

  KERMA_HD std::uint32_t bin_of(const Neutron& neutron) const {
    const Reactions slab = reactions[neutron.slab];
    const std::uint32_t bin =
        slab.first_bin +
        math::floor_index(math::max(0, neutron.x - extents[neutron.slab].left) * slab.bins_per_cm);
    return bin < slab.last_bin ? bin : slab.last_bin;
  }

  // To a collision, or to the slab's edge.
  KERMA_HD Phase fly(Neutron& neutron) const {
    const Extent slab = extents[neutron.slab];
    const bool rightwards = neutron.cosine > 0;
    const float edge = rightwards ? slab.right : slab.left;
    const float to_edge = (edge - neutron.x) / neutron.cosine,
                to_collision = neutron.random.optical_depth() * slab.free_path;
    neutron.track_yield += neutron.weight * math::clamp(to_edge, 0, to_collision) * slab.yield_per_cm;
    const bool collides = to_collision < to_edge;
    neutron.x = collides ? neutron.x + to_collision * neutron.cosine : edge;
    if (collides) return Phase::kCollision;
    if (const std::uint32_t next = neutron.slab + (rightwards ? 1 : ~0U); next < extents.size) {
      neutron.slab = next;
      return Phase::kFlight;
    }
    neutron.cosine = -neutron.cosine;
    return (rightwards ? reflects_right : reflects_left) ? Phase::kFlight : Phase::kEnd;
  }

  template <class Scorer>
  KERMA_HD Phase collide(Neutron& neutron, Scorer& scorer) const {
    const Reactions slab = reactions[neutron.slab];
    if (neutron.weight * slab.importance > kSplitAbove && neutron.branches < slots_per_history)
      return split(neutron, scorer);
    const float uniform = neutron.random.uniform();
    scorer.add(row(Total::kCount) + bin_of(neutron), batch_of(neutron),
               round_stochastically(kQuantaPerNeutron * neutron.weight, uniform));
    const float yield = neutron.weight * extents[neutron.slab].yield_per_cm * extents[neutron.slab].free_path;
    neutron.yield += yield;
    if (uniform * neutron.yield < yield) neutron.site = neutron.x;
    neutron.weight *= slab.survival;
    neutron.cosine = isotropic(neutron.random);
    if (neutron.weight * slab.importance >= kRouletteBelow) return Phase::kFlight;
    const bool survives = neutron.random.uniform() * kSurvivor < neutron.weight * slab.importance;
    neutron.weight = survives ? kSurvivor / slab.importance : 0;
    return survives ? Phase::kFlight : Phase::kEnd;
  }

  template <class Scorer>
  KERMA_HD Phase split(Neutron& neutron, Scorer& scorer) const {
    neutron.weight /= 2;
    Neutron copy = neutron;
    copy.random = neutron.random.branch();
    copy.yield = copy.track_yield = 0;
    copy.slot += neutron.branches;
    copy.branches = neutron.branches *= 2;
    scorer.spawn(1, [&](std::uint32_t /*i*/) { return copy; });
    return Phase::kCollision;
  }

  // What weight it has left has leaked.
  template <class Scorer>
  KERMA_HD Phase end(Neutron& neutron, Scorer& scorer) const {
    const float uniform = neutron.random.uniform();
    const auto add = [&](Total total, float value) {
      scorer.add(row(total), batch_of(neutron), round_stochastically(kQuantaPerNeutron * value, uniform));
    };
    add(Total::kCollisionK, neutron.yield);
    add(Total::kTrackK, neutron.track_yield);
    add(Total::kLeakage, neutron.weight);
    cell_tally.store(neutron.slot,
                     Site::word(round_stochastically(Site::kQuantaPerYield * neutron.yield, uniform),
                                neutron.site / width));
    return Phase::kBirth;
  }
};

// What an executor is asked to do.
struct Job {
  Model model;
  TallyShape shape;
  Schedule schedule;
};

}  // namespace kerma::criticality

template <>
inline constexpr bool kerma::kOnlyStoresCells<kerma::criticality::Model> = true;
