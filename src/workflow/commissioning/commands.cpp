// Tabulates the spectrum and the CTDI of a scanner, and fits a scanner to measurements.
#include <fmt/format.h>
#include <limits>
#include <vector>

#include "io/output_files.hpp"
#include "scanner/scanner_reader.hpp"
#include "workflow/commissioning/beam_tables.hpp"
#include "workflow/commissioning/ctdi_table.hpp"
#include "workflow/commissioning/scanner_fit.hpp"
#include "workflow/serve.hpp"

namespace kerma {
namespace {

namespace fs = std::filesystem;

// Wraps the text of a command-line option in a node, so that errors in reading it name the option.
Node option(const std::string& name, const std::string& value) {
  Node holder = Node::parse("{}", name);
  holder.set_text(name.substr(name.find_first_not_of('-')), value, name);
  return holder.entries()[0];
}

fs::path folder_of(const ScannerRequest& request) {
  return request.out ? fs::path(*request.out) : "results" / fs::path(request.input).stem();
}

ct::CtdiRequest simulation_of(const ScannerRequest& request, bool on_gpu) {
  ct::CtdiRequest simulation;
  simulation.histories =
      option("--histories", request.histories.value_or(on_gpu ? "2e8" : "4e6")).count(1000, kMaxHistories);
  simulation.seed =
      option("--seed", request.seed.value_or("1")).count(0, std::numeric_limits<std::uint64_t>::max());
  if (request.length_mm) simulation.length_mm = option("--length", *request.length_mm).number(100, 2000);
  return simulation;
}

Outcome tabulate_spectrum(const ScannerRequest& request, InputFiles& inputs) {
  const commissioning::BeamTables tables = commissioning::beam_tables(commissioning::read_beams(
      scanner_definition(option("scanner", request.input), inputs), request, inputs));
  const fs::path out = folder_of(request);
  std::vector<OutputFile> files = {{out / "spectrum.csv", tables.spectrum_csv},
                                   {out / "spectrum.svg", tables.spectrum_svg},
                                   {out / "beam_quality.csv", tables.quality_csv},
                                   {out / "profile.csv", tables.profile_csv}};
  if (!tables.heel_csv.empty()) files.push_back({out / "heel.csv", tables.heel_csv});
  return deliver(tables.text, std::move(files), request, inputs.files(),
                 "The tables and the plot are in " + out.string());
}

Outcome tabulate_ctdi(const ScannerRequest& request, const Control& control, Session& session) {
  Communicator& comm = session.comm();
  const fs::path out = folder_of(request) / "ctdi.csv";
  const bool on_gpu = session.hardware().choose().gpu.has_value();
  InputFiles inputs = session.inputs();
  ct::CtdiRequest simulation;
  std::vector<commissioning::CtdiRow> rows;
  comm.on_all([&] {
    simulation = simulation_of(request, on_gpu);
    std::optional<int> phantom_cm;
    if (request.phantom_cm) phantom_cm = read_ctdi_phantom_cm(option("--phantom-cm", *request.phantom_cm));
    rows = commissioning::plan_ctdi(scanner_definition(option("scanner", request.input), inputs), request,
                                    phantom_cm, inputs);
    if (!comm.is_root()) return;
    if (!request.in_memory) check_output(out, inputs.files(), request.force);
    session.log_warnings(inputs);
    session.log_status(fmt::format("Simulating {} case{} of {:g} histories on the {}", rows.size(),
                                   rows.size() == 1 ? "" : "s", static_cast<double>(simulation.histories),
                                   on_gpu ? "GPU" : "CPU"));
  });
  simulate_rows(rows, simulation, session.context(control), inputs);
  Outcome outcome;
  comm.on_root([&] {
    outcome = deliver("\n" + ctdi_text(rows), {{out, ctdi_csv(rows)}}, request, inputs.files(),
                      "The table is in " + out.string());
  });
  return outcome;
}

Outcome fit_measurements(const ScannerRequest& request, const Control& control, Session& session) {
  Communicator& comm = session.comm();
  const fs::path out = request.out.value_or(fs::path(request.input).stem().string() + "-scanner.yaml");
  const bool on_gpu = session.hardware().choose().gpu.has_value();
  InputFiles inputs = session.inputs();
  ct::CtdiRequest simulation;
  std::optional<commissioning::Measurements> measurements;
  std::optional<commissioning::FittedFilters> filters;
  comm.on_all([&] {
    simulation = simulation_of(request, on_gpu);
    Node file = Node::read(request.input, inputs);
    measurements = commissioning::read_measurements(file, inputs);
    if (comm.is_root() && !request.in_memory) check_output(out, inputs.files(), request.force);
    try {
      filters = fit_filters(*measurements);
    } catch (const commissioning::HvlMismatch& error) {
      file.at("hvl").fail(error.what());
    }
  });
  const commissioning::FittedScanner fitted =
      fit_scanner(*measurements, *filters, simulation, session.context(control), inputs);
  Outcome outcome;
  comm.on_root([&] {
    outcome = deliver(fitted.report, {{out, fitted.yaml}}, request, inputs.files(),
                      "The scanner is in " + out.string());
  });
  session.log_warnings(inputs);
  return outcome;
}

}  // namespace

Outcome scanner_spectrum(Runner& runner, const ScannerRequest& request) {
  return serve_on_root(runner, [&](InputFiles& inputs) { return tabulate_spectrum(request, inputs); });
}

Outcome scanner_ctdi(Runner& runner, const ScannerRequest& request, const Control& control) {
  return serve_on_all(runner, [&](Session& session) { return tabulate_ctdi(request, control, session); });
}

Outcome scanner_fit(Runner& runner, const ScannerRequest& request, const Control& control) {
  return serve_on_all(runner, [&](Session& session) { return fit_measurements(request, control, session); });
}

}  // namespace kerma
