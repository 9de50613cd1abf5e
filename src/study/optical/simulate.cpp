#include "study/optical/simulate.hpp"

#include <fmt/format.h>

#include "core/index.hpp"
#include "result/estimates.hpp"
#include "study/optical/maps.hpp"

namespace kerma::optical {
namespace {

// Adds the fraction of the launched light that meets each fate to the summary, and warns if light was lost or
// missed the geometry.
void add_fates(const Problem& problem, ResultData& result) {
  const auto add = [&](const char* name, const std::vector<WeightedBins>& terms) {
    const Estimate estimate = result.energy.weighted_per_history(terms);
    result.summary.push_back({name, estimate.mean, "1", estimate.rel_std_error});
    return estimate.mean;
  };
  const auto of = [](std::initializer_list<Fate> fates) {
    std::vector<WeightedBins> terms;
    for (const Fate fate : fates) terms.push_back({{row(fate)}, 1 / kQuantaPerWeight});
    return terms;
  };
  const Span<Medium> media = problem.job().tables.media;
  std::vector<WeightedBins> absorbing;
  for (std::uint32_t region = 1; region < media.size; ++region)
    absorbing.push_back({{row(Fate::kCount) + region - 1},
                         double{media[region].absorption_per_mm} / media[region].quanta_per_mm});
  add("specular", of({Fate::kSpecular}));
  add("reflected", of({Fate::kTop}));
  add("transmitted", of({Fate::kBottom}));
  add("through_sides", of({Fate::kSide}));
  const double missed = add("missed", of({Fate::kMissed}));
  add("escaped", of({Fate::kSpecular, Fate::kTop, Fate::kBottom, Fate::kSide, Fate::kMissed}));
  add("absorbed", absorbing);
  add("expired", of({Fate::kExpired}));
  const double lost = add("lost", of({Fate::kLost}));
  const double packets =
      std::round(result.energy.per_history({row(Fate::kLostPackets)}).mean * result.quantity("histories"));
  result.summary.push_back({"lost_packets", packets, "1", {}});
  if (packets > 0)
    result.provenance.warnings.push_back(fmt::format(
        "{:g} packets, with {:.2g} of the light, were given up after a million steps", packets, lost));
  if (missed > 0.5)
    result.provenance.warnings.push_back(fmt::format(
        "{:.3g}% of the light misses the geometry; check the sources' places and directions", 100 * missed));
}

}  // namespace

ResultData simulate(const Problem& problem, RunContext context) {
  Communicator& comm = context.comm;
  const std::unique_ptr<Executor> executor = context.start(problem.job());
  const RunKeys& run = problem.protocol().run;
  const HistoryLayout layout = {1, run.batches};
  Rounds rounds(*executor, comm, layout, problem.job().shape, false, std::move(context.restart));
  rounds.shorten_first_round(256);
  ResultData result = start_result(rounds.run_until(run.histories, [&](std::uint64_t done, double seconds) {
    context.report({done, run.histories, seconds});
  }));
  result.restart.state.cells = rounds.cells();
  result.energy = batch_tally_of(result.restart.state.tally, layout, run.histories, 1);
  add_fates(problem, result);
  if (const std::optional<Exposure>& exposure = problem.protocol().exposure)
    result.summary.push_back({"energy_emitted", exposure->energy_J, "J", {}});
  comm.on_root([&] { add_maps(problem, result); });
  return result;
}

}  // namespace kerma::optical
