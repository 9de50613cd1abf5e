// An executor runs histories on the CPU or on a GPU. Both executors are templates over a study's Model, which
// is a trivially copyable view of the study's tables. A particle's life is divided into phases, so that an
// executor can run many particles in the same phase together. Every Model has these members:
//
//   Particle                  This is the state of one particle.
//   Phase                     This enum runs from kFlight = 0 to kCount, and includes kBirth for a free slot.
//   Parked                    This is a waiting particle. It is in flight, or at an event: any other phase.
//   start(particle, history, scorer)
//                             Starts a history, and returns its first phase.
//   advance<phase>(particle, scorer)
//                             Runs one phase, and returns the next, or kBirth when the particle is gone.
//   is_fused(phase)           Says whether the phase always runs straight after the one before it in the
//                             enum. A particle is never parked in a fused phase.
//   min_active_lanes(schedule, phase)
//                             Returns how many lanes of a warp make the phase worth running again at once.
//                             With 0, the phase runs only once in each turn.
//   is_arithmetic(phase)      Says whether the phase neither scores, spawns nor loops, and can be vectorised.
//   most_copies()             Returns for how many copies of each particle a GPU keeps room, or 1 if
//                             particles are never split. A run that needs more room fails.
//   kCopyPhase                This is the phase in which a copy starts.
//   for_each_span(visit)      Visits every table that the model reads, so that a GPU can be given a copy.
//   cell_tally                This is the per-voxel or per-pixel tally. Set `cells` to its size, or to 0 if
//                             it is unused. The executor allocates the storage.
//
// A Model has the following members only if it needs them:
//
//   prefetch(particle)        Asks a CPU's cache for what the fused phases will read. It must exist if there
//                             are any.
//   kMayStartInFusedPhase     This is true if start() may return a phase that is fused to the flight.
//   Drawn, draw(history), launch(particle, drawn, scorer)
//                             These divide start() in two, so that a CPU can vectorise the first half.
//   recall(particle)          Looks up again whatever was dropped when the particle was parked at an event.
//   begin(stage)              Prepares the model on the host for one of several stages.
//
// A scorer has add(bin, batch, quanta), and spawn(count, make) for the copies make(0), make(1) and so on.
#pragma once

#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>

#include "core/cell_tally.hpp"
#include "core/tally.hpp"
#include "engine/work_list.hpp"

namespace kerma {

enum class Schedule {
  kEvent,    // The executor holds many particles, and runs each phase over all that are in it.
  kHistory,  // A thread follows one particle to its end.
  kAuto,     // The schedule is by event, unless the executor expects that to be slower.
};

template <class Model>
concept MayStartInFusedPhase = Model::kMayStartInFusedPhase;

// A stage is one of several runs of the same model, such as a view of a projection or a generation of
// neutrons.
struct Stage {
  std::uint32_t number = 0;
  // The cells before this one keep their sums from stage to stage, as those of a dose map do.
  std::uint32_t first_cell = 0;
};

// The next two concepts detect a model's optional members. They are named concepts because nvcc 12.0
// miscompiles a requires-expression in the condition of an `if constexpr`.
template <class Model>
concept RunsInStages = requires(Model& model, const Stage& stage) {
  model.begin(stage);
};

template <class Model>
concept Recalls = requires(const Model& model, typename Model::Particle& particle) {
  model.recall(particle);
};

class Executor {
 public:
  virtual ~Executor() = default;

  // Returns a description of the hardware, for the user.
  virtual std::string description() const = 0;
  // Returns a number of histories that takes a fraction of a second. It sizes the first round of work, before
  // any speed has been measured.
  virtual std::uint64_t short_round() const = 0;
  // Returns true if calls of run() that last only a few milliseconds are cheap, and the executor's speed may
  // also change suddenly. If every MPI rank returns true, the ranks can stop several times a second to share
  // out the remaining histories again.
  virtual bool suits_short_runs() const { return false; }
  // Runs the histories, and returns a tally for each list.
  virtual std::vector<RoundTally> run(const std::vector<WorkList>& lists) = 0;
  // Returns the model's cell tally so far from one cell on, as CellTallyView::unpack lays it out.
  virtual std::vector<std::uint64_t> cells(std::uint32_t first) const = 0;
  // Begins a stage, and empties its cells.
  virtual void begin(const Stage& stage) = 0;
};

namespace detail {

template <class Phase, class Visit, int... kIndex>
KERMA_HD void for_each_phase(Visit& visit, std::integer_sequence<int, kIndex...> /*indices*/) {
  (visit(std::integral_constant<Phase, static_cast<Phase>(kIndex)>{}), ...);
}

}  // namespace detail

// Calls visit with each phase in order, as a std::integral_constant.
template <class Phase, class Visit>
KERMA_HD void for_each_phase(Visit&& visit) {
  detail::for_each_phase<Phase>(visit, std::make_integer_sequence<int, static_cast<int>(Phase::kCount)>{});
}

// Runs a phase, and then those of the fused phases after it that the particle enters.
template <auto kPhase, class Model, class Scorer>
KERMA_HD void advance_with_fused(const Model& model, typename Model::Particle& particle,
                                 typename Model::Phase& phase, Scorer& scorer) {
  constexpr auto kNext = static_cast<typename Model::Phase>(static_cast<int>(kPhase) + 1);
  if (phase == kPhase) phase = model.template advance<kPhase>(particle, scorer);
  if constexpr (Model::is_fused(kNext)) advance_with_fused<kNext>(model, particle, phase, scorer);
}

// Returns whether advance_with_fused<kPhase> has anything to do for a particle in this phase.
template <auto kPhase, class Model>
KERMA_HD bool is_due(typename Model::Phase phase) {
  constexpr auto kNext = static_cast<typename Model::Phase>(static_cast<int>(kPhase) + 1);
  if constexpr (Model::is_fused(kNext)) return phase == kPhase || is_due<kNext, Model>(phase);
  return phase == kPhase;
}

}  // namespace kerma
