#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <functional>
#include <limits>

#include "core/transported.hpp"
#include "engine/backlog.hpp"
#include "engine/executor.hpp"
#include "engine/team.hpp"

namespace kerma {

struct Progress {
  std::uint64_t done = 0, total = 0;
  double seconds = 0;
};

struct Restart {
  Transported earlier = {};  // What the run goes on from. Only the leader's counts.
  // Called on the leader, at this interval and before a stop.
  std::function<void(const Transported&)> save = {};
  double every_seconds = std::numeric_limits<double>::infinity();
};

// A team's way through the histories from the first on, in rounds of about a second. Where a round ends has
// no effect on the tally.
class Rounds {
 public:
  using Report = std::function<void(std::uint64_t done, double seconds)>;

  // With `by_rotation`, the tally's bins are followed by those of each rotation alone.
  Rounds(Executor& executor, Team& team, HistoryLayout layout, TallyShape shape, bool by_rotation = false,
         Restart restart = {});

  std::uint64_t done() const { return done_; }

  // For histories that may be this many times as long as a photon's.
  void shorten_first_round(double factor) {
    round_size_ = std::max<double>(Chunk::kSize, round_size_ / factor);
  }

  // Goes on until this many are done, and gives the sum of all so far. `report` is called after each round.
  // If any member is asked to stop, it saves and throws Stopped.
  Transported run_until(std::uint64_t histories, const Report& report);

  // run_until does this between its rounds. It throws Stopped if any member is asked to stop.
  void save_if_due();

  // Numbers the histories from the first again, with an empty cell tally. The other tally goes on.
  void next(const Stage& stage);

  // The team's cell tally, without its count of overflows; empty if there is none.
  std::vector<std::uint64_t> cells();

 private:
  // This member's, in the present round.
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
  Transported total();
  double elapsed() const;

  Executor& executor_;
  Team& team_;
  HistoryLayout layout_;
  bool by_rotation_, has_passes_;
  Restart restart_;
  Tally tally_;
  std::uint64_t done_;
  bool unsaved_ = false;
  double round_size_, saved_seconds_;
  Effort effort_;
  std::vector<double> speeds_;  // By rank, in histories a second. Empty while they are alike.
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace kerma
