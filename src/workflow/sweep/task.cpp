#include "workflow/sweep/task.hpp"

#include <fmt/format.h>

#include <deque>
#include <numeric>

#include "io/recorded_names.hpp"
#include "workflow/sweep/case_reader.hpp"

namespace kerma::sweep {
namespace {

// A case whose transport takes less than this is stored while the next ones run.
constexpr double kQuickSeconds = 0.1;
// The next case waits if more than this many are still being stored.
constexpr std::size_t kMostBeingStored = 8;

// Returns the run state with the most histories among the files that are compatible with the simulation. A
// missing or damaged file is skipped, which costs only time, because the case is about to be run anyway.
RunState furthest_state(const Simulation& simulation, const std::vector<std::filesystem::path>& files) {
  RunState furthest;
  for (const std::filesystem::path& path : files) {
    if (std::error_code ignored; !std::filesystem::exists(path, ignored)) continue;
    try {
      Checkpoint earlier = read_checkpoint(path);
      if (earlier.state.histories > furthest.histories && simulation.why_incompatible(earlier).empty())
        furthest = std::move(earlier.state);
    } catch (const InputError&) {
      continue;
    }
  }
  return furthest;
}

class Task {
 public:
  Task(const Sweep& sweep, const std::vector<Case>& cases, CaseFolder& folder, bool html,
       const Control& control, Session& session)
      : sweep_(sweep),
        cases_(cases),
        folder_(folder),
        html_(html),
        control_(control),
        session_(session),
        comm_(session.comm()),
        reader_(sweep, session),
        waiting_(cases.size()) {
    std::iota(waiting_.begin(), waiting_.end(), std::size_t{0});
  }

  bool run() {
    try {
      for (; !waiting_.empty(); waiting_.pop_front()) {
        try_case(waiting_.front());
        reader_.forget(cases_[waiting_.front()]);
      }
    } catch (const Stopped&) {
      finish_storing(0);
      throw;
    }
    finish_storing(0);
    return !has_failed_;
  }

 private:
  struct Storing {
    std::size_t index;
    std::future<void> stored;
  };

  void try_case(std::size_t index) {
    const Case& one = cases_[index];
    const auto is_done = [&] { return folder_.status(one).state == State::kDone; };
    std::unique_ptr<FileLock> lock;
    bool done = false;
    comm_.on_root([&] {
      done = is_done();
      if (!done) lock = folder_.try_lock(one);
      // Another process may have finished the case between the first check and the taking of the lock, so the
      // check is repeated.
      if (lock) done = is_done();
    });
    if (comm_.any(done)) return;
    if (tried_++ > 0 && comm_.any(control_.stop.stop_requested()))
      throw Stopped("the sweep was asked to stop");
    if (!comm_.any(lock != nullptr)) return waiting_.push_back(index);
    bool is_quick = false;
    try {
      is_quick = run_case(index, lock);
    } catch (const CollectiveError& error) {
      finish_storing(0);
      fail(index, error);
    }
    finish_storing(is_quick ? kMostBeingStored : 0);
  }

  // A case that has a result is probably done, so it is not read ahead.
  void read_ahead(const Case& present) {
    for (std::size_t i = 1; i < waiting_.size() && i <= reader_.depth(); ++i) {
      const Case& next = cases_[waiting_[i]];
      if (std::error_code ignored;
          !reader_.knows(next) && !std::filesystem::exists(folder_.result(next), ignored))
        reader_.read_ahead(next, present);
    }
  }

  // Runs one case on all ranks, and starts to store its result, which takes over the root rank's lock.
  // Returns whether the next case may begin before the result is stored.
  bool run_case(std::size_t index, std::unique_ptr<FileLock>& lock) {
    const Case& one = cases_[index];
    std::optional<Simulation> simulation;
    simulation.emplace(session_, [&] { return reader_.take(one); });
    read_ahead(one);
    RunState earlier;
    comm_.on_root([&] {
      earlier = furthest_state(*simulation, {folder_.checkpoint(one), folder_.result(one)});
    });
    // If the checkpoint has more histories than the protocol asks for, the goal is raised so that none is
    // lost.
    if (const std::uint64_t histories = comm_.broadcast(earlier.histories);
        histories > simulation->study().goal().histories) {
      const auto raised = [&](InputFiles& /*inputs*/) {
        Node protocol = sweep_.protocol(one);
        protocol.set_text("run.histories", std::to_string(histories), "the checkpoint");
        return protocol;
      };
      simulation.emplace(session_, ProtocolSource{one.id, raised});
    }
    // Earlier cases may still be reported after this one has begun, so its warnings name it.
    session_.log_warnings(simulation->inputs(), fmt::format("case {}: ", index + 1));
    simulation->resume_from(std::move(earlier));
    ResultData result = simulation->run(folder_.checkpoint(one), control_);
    result.restart.state.cells = std::vector<std::uint64_t>();
    const bool is_quick = result.restart.state.seconds < kQuickSeconds && !simulation->study().has_cells();
    comm_.on_root([&] {
      const bool hides_names = withholds_a_name(result.provenance.inputs);
      std::string page = html_
                             ? simulation->study().page(
                                   sweep_.description(one, folder_.recorded_values(one, hides_names)), result)
                             : "";
      auto store = [this, &one, done = std::move(result), inputs = simulation->inputs().files(),
                    report = std::move(page), held = std::move(lock)]() mutable {
        const std::unique_ptr<FileLock> until_stored = std::move(held);
        folder_.store(one, done, inputs, report, *until_stored);
      };
      storing_.push_back(
          {index, std::async(is_quick ? std::launch::async : std::launch::deferred, std::move(store))});
    });
    return is_quick;
  }

  // Reports the cases that have been stored, and waits until at most `most` are left. Only the root rank
  // stores.
  void finish_storing(std::size_t most) {
    std::size_t index = 0;
    try {
      comm_.on_root([&] {
        while (storing_.size() > most ||
               (!storing_.empty() &&
                storing_.front().stored.wait_for(std::chrono::seconds(0)) == std::future_status::ready)) {
          Storing oldest = std::move(storing_.front());
          storing_.pop_front();
          index = oldest.index;
          oldest.stored.get();
          log(index, "done");
        }
      });
    } catch (const CollectiveError& error) {
      // The later cases are stored first, since this failure may end the task.
      finish_storing(0);
      fail(index, error);
    }
  }

  void fail(std::size_t index, const CollectiveError& error) {
    has_failed_ = true;
    comm_.on_root([&] { folder_.store_failure(cases_[index], error.what()); });
    if (!error.is_bad_input()) throw error;
    log(index, fmt::format("failed: {}", error.what()));
  }

  void log(std::size_t index, const std::string& outcome) {
    session_.log_step(index + 1, cases_.size(),
                      fmt::format("{}: {}", sweep_.description(cases_[index]), outcome));
  }

  const Sweep& sweep_;
  const std::vector<Case>& cases_;
  CaseFolder& folder_;
  bool html_;
  const Control& control_;
  Session& session_;
  Communicator& comm_;
  CaseReader reader_;
  std::deque<std::size_t> waiting_;  // These index the cases, and the first is the present one.
  std::size_t tried_ = 0;
  bool has_failed_ = false;
  std::deque<Storing> storing_;
};

}  // namespace

bool run_task(const Sweep& sweep, const std::vector<Case>& cases, CaseFolder& folder, bool html,
              const Control& control, Session& session) {
  return Task(sweep, cases, folder, html, control, session).run();
}

}  // namespace kerma::sweep
