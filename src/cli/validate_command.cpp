#include "cli/validate_command.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "io/output_files.hpp"
#include "validation/suites.hpp"
#include "validation/verdicts.hpp"

namespace kerma::cli {
namespace {

std::vector<Result> run_suite(const validation::Suite& suite, const ValidateOptions& options,
                              const InputFiles* to_announce, Team& team) {
  std::vector<Result> results;
  for (const Node& protocol : suite.protocols) {
    std::unique_ptr<Study> study;
    InputFiles inputs;
    team.together([&] { study = Study::read(protocol, inputs); });
    const Backend backend = start_backend(*study, options, team);
    if (team.is_leader() && results.empty()) {
      if (to_announce != nullptr) announce(backend, *to_announce);
      std::cerr << fmt::format("{}: {} runs of {:g} histories\n", suite.name, suite.protocols.size(),
                               static_cast<double>(study->goal().histories));
    }
    results.push_back(study->simulate({*backend.executor, team}));
  }
  return results;
}

}  // namespace

bool validate_command(const ValidateOptions& options, Team& team) {
  const std::filesystem::path table = std::filesystem::path(options.out) / "validation.csv";
  const std::string histories = options.histories.value_or(takes_gpu(options, team) ? "2e9" : "1e7");
  use_threads(options, team.place());
  InputFiles inputs;
  std::vector<validation::Suite> suites;
  team.together([&] {
    suites = validation::plan_suites(options.data, options.suites, inputs);
    for (const validation::Suite& suite : suites) validation::set_runs(suite, histories, options.seed);
    if (team.is_leader()) check_output(table, inputs.files(), options.force);
  });

  std::vector<validation::Judged> judged;
  for (const validation::Suite& suite : suites) {
    const std::vector<Result> results = run_suite(suite, options, judged.empty() ? &inputs : nullptr, team);
    judged.push_back({suite.name, {}});
    team.on_leader([&] { judged.back().checks = suite.judge(results); });
  }

  team.on_leader([&] {
    write_outputs({{table, validation::verdicts_csv(judged)}}, inputs.files(), options.force);
    std::cout << "\n"
              << validation::verdicts_text(judged) << "\nEvery value is in " << table.string() << std::endl;
  });
  return !team.any(std::ranges::any_of(judged, [](const validation::Judged& suite) {
    return validation::count_verdicts(suite.checks, validation::Verdict::kMiss) > 0;
  }));
}

}  // namespace kerma::cli
