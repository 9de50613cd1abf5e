// The criticality study's model for an executor: the life of one neutron in a row of slabs. Each generation
// is one stage (one run of the executor). Lengths are in cm from the left end.
#pragma once

#include "core/cell_tally.hpp"
#include "core/index.hpp"
#include "core/random.hpp"
#include "engine/executor.hpp"
#include "engine/parked_whole.hpp"
#include "study/criticality/bank_view.hpp"

namespace kerma::criticality {

enum class NeutronPhase : int { kFlight, kCollision, kEnd, kBirth, kCount };

// These totals are the first bins of the tally. The collisions in each spatial bin of the slabs follow, and
// then the source neutrons that start in each.
enum class Total : std::uint32_t { kCollisionK, kTrackK, kLeakage, kCount };

inline constexpr float kQuantaPerNeutron = 0x1p18F;

struct alignas(16) Extent {
  // `left` and `right` are the x coordinates of the slab's faces, and `free_path` is its mean free path.
  // `yield_per_cm` is nu, the mean number of neutrons from a fission, times the macroscopic cross section of
  // fission.
  float left, right, free_path, yield_per_cm;
};

struct alignas(16) Reactions {
  float survival;  // This is the cross section of scattering over the total cross section.
  float importance;
  float bins_per_cm;
  std::uint16_t first_bin, last_bin;
};

struct Neutron {
  float x, cosine, weight;
  Random random;
  // `yield` counts the fission neutrons by the collision estimator. `site` is the x coordinate of one of the
  // neutron's collisions, drawn in proportion to that collision's share of the yield. It becomes the
  // neutron's fission site, from which histories of the next generation may start.
  float yield, site;
  float track_yield;
  // This is the neutron's slot in the fission bank: the first slot of its history, plus a number that tells
  // apart the copies which splitting has made in that history.
  std::uint32_t slot;
  std::uint32_t slab;
  std::uint32_t branches;  // This is 2 to the power of the number of times that the neutron has been split.
};

struct Model {
  using Particle = Neutron;
  using Phase = NeutronPhase;
  using Parked = ParkedWhole<Neutron, NeutronPhase>;
  // Each bin of the tally is kept as this many separate sums, so that a GPU's threads do not all add to one
  // address. In this study the batches play no part in estimating errors.
  static constexpr std::uint32_t kBatches = 8;
  static constexpr std::uint32_t kMostBranches = 8;
  // These are the limits of the weight window, which applies to a neutron's weight times its slab's
  // importance. A neutron that survives Russian roulette has that product set to kSurvivor.
  static constexpr float kSplitAbove = 1.5F, kRouletteBelow = 0.25F, kSurvivor = 0.5F;

  Span<Extent> extents;  // Both `extents` and `reactions` are indexed by slab.
  Span<Reactions> reactions;
  bool reflects_left = false, reflects_right = false;
  std::uint32_t bins = 0, slots_per_history = 1;
  StreamKey stream;
  BankView bank = {};
  CellTallyView cell_tally = {};  // This study has no cells.
  Stage stage = {};

  template <class Scorer>
  KERMA_HD Phase start(Neutron& neutron, History history, Scorer& scorer) const {
    const auto number = static_cast<std::uint32_t>(history.number);
    Random random(stream, std::uint64_t{stage.number} << 32 | number);
    KERMA_EXPECT(number < bank.histories);
    const float x = bank.source[number], cosine = isotropic(random);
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
  KERMA_HD static constexpr bool is_fused(Phase /*phase*/) { return false; }
  static constexpr bool is_arithmetic(Phase phase) { return phase == Phase::kFlight; }
  KERMA_HD static constexpr int min_active_lanes(Schedule schedule, Phase phase) {
    return phase == Phase::kBirth && schedule == Schedule::kHistory ? 6 : 0;
  }

  template <class Visit>
  void for_each_span(Visit&& visit) {
    visit(extents);
    visit(reactions);
  }

 private:
  // Returns the cosine of an isotropic direction, which is never zero.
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

  // Moves the neutron to its next collision, or to the face of its slab if that comes first.
  KERMA_HD Phase fly(Neutron& neutron) const {
    KERMA_EXPECT(neutron.cosine != 0 && math::abs(neutron.cosine) <= 1);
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

  // Ends a neutron, and banks its fission site. Any weight that it still has counts as leakage.
  template <class Scorer>
  KERMA_HD Phase end(Neutron& neutron, Scorer& scorer) const {
    const float uniform = neutron.random.uniform();
    const auto add = [&](Total total, float value) {
      scorer.add(row(total), batch_of(neutron), round_stochastically(kQuantaPerNeutron * value, uniform));
    };
    add(Total::kCollisionK, neutron.yield);
    add(Total::kTrackK, neutron.track_yield);
    add(Total::kLeakage, neutron.weight);
    KERMA_EXPECT(neutron.slot < bank.slots);
    bank.sites[neutron.slot] = Site::word(
        round_stochastically(Site::kQuantaPerYield * neutron.yield, uniform), neutron.site / bank.width_cm);
    return Phase::kBirth;
  }
};

// A Job holds everything that is needed to make an executor for this study.
struct Job {
  Model model;
  TallyShape shape;
  Schedule schedule;
};

}  // namespace kerma::criticality
