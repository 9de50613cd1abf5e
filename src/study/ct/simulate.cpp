#include "study/ct/simulate.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "dose/dose_map.hpp"
#include "io/text.hpp"
#include "study/ct/doses.hpp"

namespace kerma::ct {
namespace {

// Returns the number of histories at which the precision is next tested. These numbers depend on the protocol
// alone, so a run stops at the same history on any number of ranks. Each fills every batch and rotation
// equally, and is about a quarter above the one before.
std::uint64_t next_precision_test(std::uint64_t done, std::uint64_t unit) {
  constexpr std::uint64_t kFirst = 1'000'000;
  return (std::max(kFirst, done + done / 4) + unit - 1) / unit * unit;
}

// Returns an organ's relative error. An organ that has scored nothing is given 100%, as if it had scored
// once.
double error_of(const DoseRow& organ) { return organ.rel_std_error.value_or(1); }

// Runs until the least precise organ meets the precision, or until the cap on histories is reached.
ResultData run_to_precision(const Precision& precision, std::uint64_t cap, std::uint64_t unit, Rounds& rounds,
                            const RunContext& context,
                            const std::function<ResultData(const RunState&)>& result_of) {
  std::uint64_t expected = cap;
  for (std::uint64_t end = 0;;) {
    end = std::min(cap, next_precision_test(end, unit));
    if (end < rounds.done()) continue;
    const RunState run_state = rounds.run_until(end, [&](std::uint64_t done, double seconds) {
      context.report({done, std::max(expected, end + 1), seconds});
    });
    ResultData result = result_of(run_state);
    const double excess = excess_error(precision, result);
    if (context.comm.broadcast(excess <= 1 ? 1 : 0) == 1 || end == cap) {
      context.report({end, end, run_state.seconds});
      state_precision(precision, cap, result);
      return result;
    }
    // The error falls as one over the square root of the histories, which predicts the total for the progress
    // line.
    expected = static_cast<std::uint64_t>(
        std::min(static_cast<double>(cap), static_cast<double>(end) * excess * excess));
  }
}

}  // namespace

DoseRow least_precise(const Precision& precision, const std::vector<DoseRow>& organs) {
  std::vector<DoseRow> chosen;
  chosen.reserve(precision.organs.size());
  for (const std::size_t organ : precision.organs) chosen.push_back(organs[organ]);
  if (chosen.empty()) {
    const auto dose = [](const DoseRow& organ) { return organ.dose_pGy_per_photon.value_or(0); };
    double highest = 0;
    for (const DoseRow& organ : organs) highest = std::max(highest, dose(organ));
    std::ranges::copy_if(organs, std::back_inserter(chosen),
                         [&](const DoseRow& organ) { return dose(organ) >= highest / 10; });
  }
  return chosen.empty() ? DoseRow{} : std::ranges::max(chosen, {}, error_of);
}

double excess_error(const Precision& precision, const ResultData& result) {
  return error_of(least_precise(precision, organ_rows(result))) / precision.rel_error;
}

void state_precision(const Precision& precision, std::uint64_t cap, ResultData& result) {
  const DoseRow worst = least_precise(precision, organ_rows(result));
  result.summary.push_back({"precision_wanted", precision.rel_error, "1", {}});
  result.summary.push_back({"precision_reached", error_of(worst), "1", {}});
  if (excess_error(precision, result) <= 1) return;
  const std::string shortfall = worst.dose_pGy_per_photon == 0
                                    ? "has scored nothing; check that the beam reaches the body, or"
                                    : fmt::format("has an error of {:.3g}% and not the {:g}% wanted;",
                                                  100 * error_of(worst), 100 * precision.rel_error);
  result.provenance.warnings.push_back(
      fmt::format("stopped at the cap of {:g} histories, where {} {} raise run.histories",
                  static_cast<double>(cap), quoted_text(worst.name), shortfall));
}

ResultData run_histories(const RunSettings& run, std::uint64_t least_histories, Rounds& rounds,
                         const RunContext& context,
                         const std::function<ResultData(const RunState&)>& result_of) {
  KERMA_ASSERT(rounds.done() <= run.histories);
  if (run.precision)
    return run_to_precision(*run.precision, run.histories, least_histories, rounds, context, result_of);
  return result_of(rounds.run_until(run.histories, [&](std::uint64_t done, double seconds) {
    context.report({done, run.histories, seconds});
  }));
}

ResultData simulate(const Problem& problem, RunContext context) {
  Communicator& comm = context.comm;
  const std::unique_ptr<Executor> executor = context.start(problem.job());
  const Protocol& protocol = problem.protocol();
  Rounds rounds(*executor, comm, problem.layout(), problem.tally_shape(), protocol.tally.by_rotation,
                std::move(context.restart));
  ResultData result = run_histories(protocol.run, problem.layout().least_histories(), rounds, context,
                                    [&](const RunState& state) { return doses_of(problem, state); });
  if (problem.favours_distant_organs())
    result.notes.emplace_back(
        "Variance reduction was aimed at the organs in run.precision_organs, so other organs have larger "
        "errors than these histories would otherwise give.");
  if (!protocol.tally.dose_map) return result;
  result.restart.state.cells = rounds.cells();
  comm.on_root([&] {
    add_dose_map(protocol.phantom, protocol.tally.map, problem.source().field().mean_energy_keV, result);
  });
  return result;
}

}  // namespace kerma::ct
