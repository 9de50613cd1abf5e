#include "cli/commands.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <iostream>

#include "cli/progress_line.hpp"

namespace kerma::cli {
namespace {

// The size of the caches, in bytes, for a command that makes many runs. Such a command goes through its
// phantoms one after another, so a small cache is enough.
constexpr std::size_t kCacheForManyRuns = std::size_t{256} << 20;
// Exams come back to the same beams again and again, while many bodies pass through the cache.
constexpr std::size_t kCacheForExams = std::size_t{2} << 30;

Runner runner_for(const Invocation& invocation, const SimulationOptions& options = {},
                  std::size_t cache_bytes = 0) {
  const Backend backend = options.backend == "gpu"   ? Backend::kGpu
                          : options.backend == "cpu" ? Backend::kCpu
                                                     : Backend::kAuto;
  return Runner({backend, options.threads, print_message, {}, invocation.ranks, cache_bytes, cache_bytes});
}

// Returns the controls for a command that makes one run, whose progress is shown to the end.
Control control_of_one_run(const Invocation& invocation, const SimulationOptions& options) {
  const auto show = [line = std::make_shared<ProgressLine>(std::cerr, isatty(STDERR_FILENO) != 0)](
                        const Progress& progress) { line->update(progress); };
  return {show, invocation.stop, options.checkpoint_seconds};
}

// Returns the controls for a command that makes many runs. Progress is shown only for runs that take more
// than a few seconds, and never at their end, because the library itself logs each finished run.
Control control_of_many_runs(const Invocation& invocation, const SimulationOptions& options) {
  const auto show = [line = std::make_shared<ProgressLine>(std::cerr, false)](const Progress& progress) {
    if (progress.done < progress.total) line->update(progress);
  };
  return {show, invocation.stop, options.checkpoint_seconds};
}

Protocol protocol_of(const ProtocolOptions& options) {
  Protocol protocol = Protocol::load(options.protocol);
  if (options.phantom) protocol = protocol.with_text("phantom", *options.phantom, "--phantom");
  if (options.histories) protocol = protocol.with_text("run.histories", *options.histories, "--histories");
  if (options.seed) protocol = protocol.with_text("run.seed", *options.seed, "--seed");
  for (const std::string& setting : options.settings) protocol = protocol.with_setting(setting, "--set");
  return protocol;
}

Outcome run(const RunOptions& options, const Invocation& invocation) {
  const Protocol protocol = protocol_of(options);
  const std::string out = options.out.value_or("results/" + protocol.name());
  const std::optional<Result> result =
      runner_for(invocation, options)
          .run_into(protocol, {out, options.force, options.resume}, control_of_one_run(invocation, options));
  if (!invocation.ranks.is_root()) return {};
  return {fmt::format("{}Results are in {}; open report.html\n",
                      result ? fmt::format("\n{}\n", result->overview()) : "The run is already done. ", out)};
}

Outcome run_bench(BenchOptions options, const Invocation& invocation) {
  Runner runner = runner_for(invocation, options);
  options.started = invocation.started;
  if (options.protocol.empty()) {
    options.protocol = (runner.data_folder() / "protocols/chest.yaml").string();
    if (!options.histories) options.histories = runner.uses_gpu() ? "1e10" : "1e7";
  }
  return bench(runner, protocol_of(options), options, control_of_one_run(invocation, options));
}

Outcome sweep(const SweepOptions& options, const Invocation& invocation) {
  Runner runner = runner_for(invocation, options, kCacheForManyRuns);
  const Control control = control_of_many_runs(invocation, options);
  if (options.task == "run") return run_sweep(runner, options, control);
  if (options.task == "submit") return submit_sweep(runner, options, control);
  return options.task == "status" ? sweep_status(runner, options) : collect_sweep(runner, options);
}

Outcome db(const DbOptions& options, const Invocation& invocation) {
  Runner runner = runner_for(invocation, options, kCacheForManyRuns);
  if (options.task == "build")
    return build_database(runner, options, control_of_many_runs(invocation, options));
  return options.task == "query" ? query_database(runner, options) : export_database(runner, options);
}

Outcome scanner(const ScannerOptions& options, const Invocation& invocation) {
  Runner runner = runner_for(invocation, options, kCacheForManyRuns);
  if (options.task == "spectrum") return scanner_spectrum(runner, options);
  return options.task == "ctdi" ? scanner_ctdi(runner, options) : scanner_fit(runner, options);
}

Outcome phantom(const PhantomOptions& options, Runner& runner) {
  if (options.task == "list") return list_phantoms(runner, options);
  if (options.task == "info") return examine_phantom(runner, options);
  if (options.task == "import") return import_phantom(runner, options);
  return options.task == "derive" ? derive_phantoms(runner, options) : export_phantom(runner, options);
}

Outcome outcome_of(const CommandLine& line, const Invocation& invocation) {
  if (line.command == "run") return run(line.run, invocation);
  if (line.command == "bench") return run_bench(line.bench, invocation);
  if (line.command == "sweep") return sweep(line.sweep, invocation);
  if (line.command == "db") return db(line.db, invocation);
  if (line.command == "exams") {
    Runner runner = runner_for(invocation, line.exams, kCacheForExams);
    return run_exams(runner, line.exams, control_of_many_runs(invocation, line.exams));
  }
  if (line.command == "scanner") return scanner(line.scanner, invocation);
  if (line.command == "validate") {
    Runner runner = runner_for(invocation, line.validate, kCacheForManyRuns);
    return validate(runner, line.validate);
  }
  Runner runner = runner_for(invocation);
  if (line.command == "check") return check_protocol(runner, protocol_of(line.check), line.check);
  if (line.command == "export") return export_mcnp(runner, protocol_of(line.deck), line.deck);
  if (line.command == "compare") return compare_result(runner, line.compare);
  if (line.command == "phantom") return phantom(line.phantom, runner);
  if (line.command == "effective")
    return average_effective_dose(runner, line.effective.first, line.effective.second, line.effective);
  return {};  // The parser has already printed the help, the version or the script for completion.
}

}  // namespace

bool run_command(const CommandLine& line, const Invocation& invocation) {
  const Outcome outcome = outcome_of(line, invocation);
  std::cout << outcome.text;
  return outcome.is_success;
}

void print_message(const Message& message) {
  std::cerr << fmt::format("{}{}\n", message.kind == Message::Kind::kWarning ? "kerma: warning: " : "",
                           message.text);
}

}  // namespace kerma::cli
