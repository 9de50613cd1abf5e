// Drives an executor through a run's histories, shares them among the ranks, and saves checkpoints.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <functional>
#include <limits>

#include "core/run_state.hpp"
#include "engine/backlog.hpp"
#include "engine/communicator.hpp"
#include "engine/executor.hpp"
#include "kerma/control.hpp"

namespace kerma {

struct Restart {
  RunState earlier = {};  // The run resumes from this state. Only the root rank's is used.
  // The root rank calls `save` at intervals of `every_seconds`, and before a stop.
  std::function<void(const RunState&)> save = {};
  double every_seconds = std::numeric_limits<double>::infinity();
  StopToken stop = {};  // When any rank's token asks for a stop, the run is saved and Stopped is thrown.
  // If this is set, every rank calls it for the words that a checkpoint keeps in place of a cell tally.
  std::function<std::vector<std::uint64_t>()> other_words = {};
};

// Runs the histories in order, in rounds of about a second. Between rounds the ranks compare their speeds,
// report progress and save. Where a round ends has no effect on the tally.
class Rounds {
 public:
  using Report = std::function<void(std::uint64_t done, double seconds)>;

  // With `by_rotation`, the bins of the whole run are followed by a set of the same bins for each rotation of
  // the x-ray tube.
  Rounds(Executor& executor, Communicator& comm, HistoryLayout layout, TallyShape shape,
         bool by_rotation = false, Restart restart = {});

  std::uint64_t done() const { return done_; }

  // Shortens the first round, for a study whose histories may take `factor` times as long as a photon's.
  void shorten_first_round(double factor) {
    round_size_ = std::max<double>(Chunk::kSize, round_size_ / factor);
  }

  // Runs until this many histories are done, and returns the sums of all so far. `report` is called after
  // each round. If any rank is asked to stop, the run is saved and Stopped is thrown.
  RunState run_until(std::uint64_t histories, const Report& report);

  // Saves the run if a checkpoint is due, as run_until does between its rounds. It throws Stopped if any rank
  // is asked to stop.
  void save_if_due();

  // Begins the next stage. Histories are numbered from zero again and the stage's cells are emptied, but the
  // tally by batch keeps its sums.
  void next(const Stage& stage);

  // Returns the cell tally from one cell on, summed over all ranks, or nothing if the model has none. If a
  // cell has overflowed, every rank throws.
  std::vector<std::uint64_t> cells(std::uint32_t first = 0);

 private:
  // Records the work that this rank has done in the present round.
  struct Effort {
    std::uint64_t histories = 0;
    double seconds = 0;

    double speed() const { return static_cast<double>(histories) / std::max(seconds, 1e-9); }
  };

  void run_by_speed(Round round);
  void run_for(double seconds, Backlog& mine);
  void run(const std::vector<HistoryRange>& ranges);
  void add_to_tally(const std::vector<HistoryRange>& ranges);
  void compare_speeds(double mine);
  RunState total();
  double elapsed() const;

  Executor& executor_;
  Communicator& comm_;
  HistoryLayout layout_;
  // `has_passes_` lets the ranks stop several times within a round, to share out its remaining histories.
  bool by_rotation_, has_passes_;
  Restart restart_;
  Tally tally_;
  std::uint64_t done_;
  bool unsaved_ = false;
  double round_size_, saved_seconds_;
  Effort effort_;
  // These are the ranks' speeds in histories a second. The list is empty while the ranks are equally fast.
  std::vector<double> speeds_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace kerma
