#include "cli/scanner_command.hpp"

#include <fmt/format.h>

#include <iostream>
#include <limits>

#include "commissioning/beam_tables.hpp"
#include "commissioning/ctdi_table.hpp"
#include "commissioning/scanner_fit.hpp"
#include "io/output_files.hpp"
#include "scanner/scanner_reader.hpp"

namespace kerma::cli {
namespace {

namespace fs = std::filesystem;

// An option's value, whose errors name the option.
Node option(const std::string& name, const std::string& value) {
  const Node holder = Node::parse("{}", name);
  holder.set_text(name.substr(name.find_first_not_of('-')), value, name);
  return holder.entries()[0];
}

fs::path folder_of(const ScannerOptions& options) {
  return options.out ? fs::path(*options.out) : "results" / fs::path(options.input).stem();
}

ct::CtdiRequest request_of(const ScannerOptions& options, bool on_gpu) {
  ct::CtdiRequest request;
  request.histories =
      option("--histories", options.histories.value_or(on_gpu ? "2e8" : "4e6")).count(1000, kMaxHistories);
  request.seed =
      option("--seed", options.seed.value_or("1")).count(0, std::numeric_limits<std::uint64_t>::max());
  if (options.length_mm) request.length_mm = option("--length", *options.length_mm).number(100, 2000);
  return request;
}

void spectrum(const ScannerOptions& options) {
  InputFiles inputs;
  const commissioning::BeamTables tables =
      beam_tables(scanner_definition(option("scanner", options.input), inputs), options, inputs);
  const fs::path out = folder_of(options);
  write_outputs({{out / "spectrum.csv", tables.spectrum_csv},
                 {out / "spectrum.svg", tables.spectrum_svg},
                 {out / "beam_quality.csv", tables.quality_csv},
                 {out / "profile.csv", tables.profile_csv}},
                inputs.files(), options.force);
  print_warnings(inputs);
  std::cout << tables.text << "\nThe tables and the plot are in " << out.string() << std::endl;
}

void ctdi(const ScannerOptions& options, Team& team) {
  const fs::path out = folder_of(options) / "ctdi.csv";
  const bool on_gpu = takes_gpu(options, team);
  InputFiles inputs;
  ct::CtdiRequest request;
  std::vector<commissioning::CtdiRow> rows;
  team.together([&] {
    request = request_of(options, on_gpu);
    std::optional<int> phantom_cm;
    if (options.phantom_cm) phantom_cm = read_ctdi_phantom_cm(option("--phantom-cm", *options.phantom_cm));
    rows =
        plan_ctdi(scanner_definition(option("scanner", options.input), inputs), options, phantom_cm, inputs);
    if (!team.is_leader()) return;
    check_output(out, inputs.files(), options.force);
    print_warnings(inputs);
    std::cerr << fmt::format("Simulating {} case{} of {:g} histories on the {}\n", rows.size(),
                             rows.size() == 1 ? "" : "s", static_cast<double>(request.histories),
                             on_gpu ? "GPU" : "CPU");
  });
  simulate_rows(rows, request, simulator_on(options, team), inputs);
  team.together([&] {
    if (!team.is_leader()) return;
    write_outputs({{out, ctdi_csv(rows)}}, inputs.files(), options.force);
    std::cout << "\n" << ctdi_text(rows) << "\nThe table is in " << out.string() << std::endl;
  });
}

void fit(const ScannerOptions& options, Team& team) {
  const fs::path out = options.out.value_or(fs::path(options.input).stem().string() + "-scanner.yaml");
  const bool on_gpu = takes_gpu(options, team);
  InputFiles inputs;
  ct::CtdiRequest request;
  std::optional<commissioning::Measurements> measurements;
  std::optional<commissioning::FittedFilters> filters;
  team.together([&] {
    request = request_of(options, on_gpu);
    measurements = commissioning::read_measurements(Node::read(options.input, inputs), inputs);
    if (team.is_leader()) check_output(out, inputs.files(), options.force);
    filters = fit_filters(*measurements);
  });
  const commissioning::FittedScanner fitted =
      fit_scanner(*measurements, *filters, request, simulator_on(options, team), inputs);
  team.together([&] {
    if (!team.is_leader()) return;
    write_outputs({{out, fitted.yaml}}, inputs.files(), options.force);
    print_warnings(inputs);
    std::cout << fitted.report << "\nThe scanner is in " << out.string() << std::endl;
  });
}

}  // namespace

void scanner_command(const ScannerOptions& options, Team& team) {
  use_threads(options, team.place());
  if (options.task == "ctdi") return ctdi(options, team);
  if (options.task == "fit") return fit(options, team);
  team.together([&] {
    if (team.is_leader()) spectrum(options);
  });
}

}  // namespace kerma::cli
