#include "study/criticality/simulate.hpp"

#include <fmt/format.h>

#include "study/common/estimates.hpp"
#include "study/criticality/bank.hpp"
#include "study/criticality/generations.hpp"

namespace kerma::criticality {
namespace {

// Every rank keeps the same.
struct Iteration {
  std::vector<float> source;
  Generations generations;

  // A checkpoint's cells are the bank of the generation that is under way, then its source, then the earlier
  // results.
  void append_to(Transported& state) const {
    state.histories += generations.count() * source.size();
    for (const float x : source) state.cells.push_back(math::bits_of(x));
    generations.append_words(state.cells);
  }

  // It leaves the leader's state as that of one generation.
  void take_from(Transported& state, Team& team) {
    const std::uint64_t histories = team.broadcast(state.histories);
    if (histories == 0) return;
    state.cells.resize(team.broadcast(state.cells.size()));
    team.sum_words(state.cells);
    const std::uint64_t finished = (histories - 1) / source.size();
    team.together([&] {
      generations.restore(state.cells, finished);
      if (state.cells.size() < 2 * source.size()) throw InputError("the checkpoint does not fit this run");
    });
    const std::size_t bank = state.cells.size() - source.size();
    for (std::size_t i = 0; i < source.size(); ++i)
      source[i] = math::float_of(static_cast<std::uint32_t>(state.cells[bank + i]));
    state.cells.resize(team.is_leader() ? bank : 0);
    state.histories = histories - finished * source.size();
  }
};

}  // namespace

Result simulate(const Problem& problem, Executor& executor, Team& team,
                const std::function<void(const Progress&)>& report, Restart restart) {
  const Protocol& protocol = problem.protocol();
  const Job job = problem.job();
  const std::uint64_t each = protocol.run.histories;
  Iteration now = {first_source(protocol), Generations(problem)};
  now.take_from(restart.earlier, team);
  if (restart.save) {
    restart.save = [&now, save = restart.save](Transported state) {
      now.append_to(state);
      save(state);
    };
  }
  const HistoryLayout layout = {1, Model::kBatches};
  Rounds rounds(executor, team, layout, job.shape, false, std::move(restart));
  team.together([&] { executor.begin({now.generations.count(), Span(now.source)}); });
  for (;;) {
    const std::uint32_t number = now.generations.count();
    Transported state = rounds.run_until(each, [&](std::uint64_t done, double seconds) {
      report({number * each + done, protocol.generations * each, seconds});
    });
    state.cells = rounds.cells();
    if (number + 1 == protocol.generations) {
      now.append_to(state);
      now.generations.add(state.tally);
      Result result = Result::of(state);
      result.energy = batch_tally_of(state.tally, layout, each, 1, protocol.generations);
      now.generations.add_to(result);
      return result;
    }
    rounds.save_if_due();
    now.generations.add(state.tally);
    // No history has this number.
    const float offset = Random(protocol.run.stream, std::uint64_t{number} << 32 | 0xFFFFFFFFU).uniform();
    if (!comb(state.cells, offset, job.model.width, now.source))
      throw TeamError(false, fmt::format("the neutrons died out: none of the {} of generation {} caused a "
                                         "fission. The system is far from "
                                         "critical; more run.histories may keep them alive",
                                         each, number + 1));
    rounds.next({number + 1, Span(now.source)});
  }
}

}  // namespace kerma::criticality
