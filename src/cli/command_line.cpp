#include "cli/command_line.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <iostream>

#include "cli/cluster_options.hpp"
#include "cli/common_options.hpp"
#include "cli/completion.hpp"
#include "kerma/errors.hpp"

namespace kerma::cli {
namespace {

// Adds an option that takes one of `names` and stores it as an enumerator. The names must be in the order of
// the enumeration.
template <class Choice>
CLI::Option* add_choice(CLI::App& app, const std::string& name, std::optional<Choice>& choice,
                        const std::vector<std::string>& names, const std::string& help) {
  const auto store = [&choice, names](const std::string& word) {
    choice = static_cast<Choice>(std::find(names.begin(), names.end(), word) - names.begin());
  };
  return app.add_option_function<std::string>(name, store, help)
      ->transform(CLI::IsMember(names, CLI::ignore_case));
}

// Adds the options that replace keys of a protocol.
void add_overrides(CLI::App& command, ProtocolOptions& options, const char* histories_help) {
  command.add_option("--phantom", options.phantom, "A built-in name or a file, in place of the protocol's")
      ->type_name("P");
  command.add_option("--histories", options.histories, histories_help)->type_name("N");
  command.add_option("--seed", options.seed, "The seed of the random streams")->type_name("S");
  command
      .add_option("--set", options.settings, "Replace a key of the protocol, or remove it if VALUE is empty")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
}

void add_validate(CLI::App& app, ValidateOptions& options) {
  CLI::App& validate =
      *app.add_subcommand("validate", "Check this build against analytic and published results");
  validate.add_option("--data", options.data, "A folder of reference data; see docs/validation.md")
      ->type_name("DIR");
  validate.add_option("--suite", options.suites, "Run only this suite; may be repeated")
      ->transform(CLI::IsMember(validation_suite_names(), CLI::ignore_case));
  validate
      .add_option("--histories", options.histories, "Photons in each run (default: 2e9 on GPUs, 1e7 on CPUs)")
      ->type_name("N");
  validate.add_option("--seed", options.seed, "The seed of the random streams")->type_name("S");
  add_backend(validate, options);
  validate.add_option("--out", options.out, "The folder for validation.csv (default: results/validation)")
      ->type_name("DIR");
  validate.add_flag("--force", options.force, "Replace an earlier table");
  validate.footer("Example:\n  kerma validate --data reference --suite tg195-5");
}

void add_run(CLI::App& app, RunOptions& options) {
  CLI::App& run = *app.add_subcommand("run", "Simulate a protocol and write its organ doses");
  run.add_option("protocol", options.protocol, "The protocol: a YAML file, or a built-in name such as chest")
      ->required()
      ->type_name("FILE");
  run.add_option("--out", options.out, "The folder for the results (default: results/<protocol's name>)")
      ->type_name("DIR");
  add_overrides(run, options, "Photons in the whole scan, such as 1e8");
  add_backend(run, options);
  add_checkpoints(run, options);
  run.add_flag("--resume", options.resume, "Go on from a checkpoint or a result in --out, if there is one");
  run.add_flag("--force", options.force, "Replace an earlier result");
  run.footer("Example:\n  mpirun -n 4 kerma run protocols/chest.yaml --set scan.kvp=100 --histories 1e9");
}

void add_check(CLI::App& app, CheckOptions& options) {
  CLI::App& check =
      *app.add_subcommand("check", "Describe and draw a protocol's scan, without simulating it");
  check.add_option("protocol", options.protocol, "The protocol to check")->required()->type_name("FILE");
  check.add_option("--out", options.out, "The picture (default: <protocol's name>.svg)")->type_name("FILE");
  add_overrides(check, options, "Photons in the whole scan");
  check.add_flag("--force", options.force, "Replace a file that is not an earlier picture");
  check.footer("Example:\n  kerma check protocols/chest.yaml --set position=FFP");
}

void add_effective(CLI::App& app, EffectiveOptions& options) {
  CLI::App& command =
      *app.add_subcommand("effective", "Average the effective doses of a male and a female result");
  command.add_option("first", options.first, "One result's folder")->required()->type_name("DIR");
  command.add_option("second", options.second, "The other's")->required()->type_name("DIR");
  command.add_option("--out", options.out, "Also write them as a table")->type_name("FILE");
  command.add_flag("--force", options.force, "Replace an earlier table");
  refuse_empty_values(command);
  command.footer("Example:\n  kerma effective results/male results/female --out effective.csv");
}

void add_import_keys(CLI::App& task, PhantomOptions& options) {
  add_keys(task, options.keys,
           {{"--labels", "labels", "FILE", "The labels of SOURCE, a CT: a map, masks, RTSTRUCT or SEG"},
            {"--ct", "ct", "FILE", "A CT that goes with SOURCE, a label map"},
            {"--table", "table", "FILE", "The labels' names, densities and compositions"},
            {"--icrp", "table.icrp", "PREFIX", "ICRP's tables in its place, such as path/AM"},
            {"--names", "names", "FILE", "The labels' names alone, as TotalSegmentator has them"},
            {"--hu-table", "hu_table", "FILE", "Tissues and densities by CT number"},
            {"--hu-offset", "hu_offset", "HU", "Add this to the CT's values; 0 says that they are HU"},
            {"--contrast", "contrast", "HOW", "auto finds iodine in labelled organs; false does not"},
            {"--kvp", "kvp", "KV", "The voltage at which the CT was taken"},
            {"--monoenergetic-keV", "monoenergetic_keV", "KEV", "The energy of a virtual monoenergetic CT"},
            {"--match-labels", "match_labels", "HOW", "Match the labels to the CT by position or by index"},
            {"--medium-codes", "medium_codes", "CODES", "An .egsphant's media: alphanumeric or ascii"},
            {"--orientation", "orientation", "LPS", "Where the file's x, y and z point"},
            {"--series", "series", "N", "The SeriesNumber among several, such as 2 or 2b"}});
  task.add_flag_callback(
      "--by-density", [&options] { options.keys["by_density"] = "true"; },
      "Guess unknown compositions from their densities");
  task.add_flag_callback(
      "--hull", [&options] { options.keys["hull"] = "true"; },
      "Without a CT, take the labels' convex hull for the body; doses are too high");
}

void add_phantom(CLI::App& app, PhantomOptions& options) {
  CLI::App& tasks = *app.add_subcommand("phantom", "List, examine, import, derive or export phantoms");
  tasks.require_subcommand(1);
  CLI::App& list = *tasks.add_subcommand("list", "List the built-in phantoms and sets");
  CLI::App& info = *tasks.add_subcommand("info", "Print masses, centroids and size, and draw three sections");
  CLI::App& from = *tasks.add_subcommand("import", "Store another program's phantom, or a CT, as HDF5");
  CLI::App& derive =
      *tasks.add_subcommand("derive", "Change a phantom's height, mass or arms, crop it or resample it");
  CLI::App& to = *tasks.add_subcommand("export", "Write a phantom as NIfTI, with its table");
  list.add_option("set", options.phantom, "Print only this set's members, one a line")->type_name("SET");
  from.add_option("source", options.phantom, "A file, or a folder of DICOM")->required()->type_name("SOURCE");
  for (CLI::App* task : {&info, &derive, &to})
    task->add_option("phantom", options.phantom, "A built-in name or a file")->required()->type_name("P");
  info.add_option("--out", options.out, "The picture (default: <phantom's name>.svg)")->type_name("FILE");
  info.add_option("--csv", options.csv, "Also write the organs as a table")->type_name("FILE");
  from.add_option("--out", options.out, "The phantom, P.h5")->required()->type_name("FILE");
  derive.add_option("--out", options.out, "The phantom, P.h5; a family is P-90kg.h5 and so on")
      ->required()
      ->type_name("FILE");
  to.add_option("--out", options.out, "The labels (default: <phantom's name>-labels.nii.gz)")
      ->type_name("FILE");
  add_example(list, "phantom list adults");
  add_example(info, "phantom info adult-female --csv organs.csv");
  add_example(from, "phantom import dicom/ --labels segments.nii.gz --out patient.h5");
  add_example(derive, "phantom derive AM.dat --mass-kg 90 110 142 --out am.h5");
  add_example(to, "phantom export adult-male --out male.nii.gz");
  add_import_keys(from, options);
  derive.add_option("--height-cm", options.heights_cm, "Scale to each of these heights")->type_name("CM");
  derive.add_option("--mass-kg", options.masses_kg, "Add or remove fat to reach each of these masses")
      ->type_name("KG");
  derive.add_flag("--arms-up", options.arms_up, "Raise the arms");
  derive.add_flag("--no-arms", options.no_arms, "Remove the arms");
  derive.add_option("--arm-labels", options.arm_labels, "Their ids or names, with * for any text")
      ->type_name("LABEL");
  derive.add_option("--crop", options.crop, "Keep Z0 Z1, or X0 X1 Y0 Y1 Z0 Z1, or a range such as chest")
      ->type_name("MM");
  for (CLI::App* task : {&info, &from, &derive, &to}) {
    task->add_option("--resample-mm", options.resample_mm, "Voxels of about this size, or of three")
        ->type_name("MM");
    task->add_option("--set", options.settings, "Set a key of the phantom's file")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false);
    task->add_flag("--force", options.force, "Replace earlier files");
  }
  name_tasks(tasks, options.task);
  tasks.footer(
      "Examples:\n  kerma phantom import dicom/ --labels segments.nii.gz --out patient.h5\n"
      "  kerma phantom derive AM.dat --mass-kg 90 110 142 --out am.h5");
}

void add_scanner(CLI::App& app, ScannerOptions& options) {
  CLI::App& tasks = *app.add_subcommand("scanner", "Examine a scanner model, or fit one to measurements");
  tasks.require_subcommand(1);
  CLI::App& spectrum = *tasks.add_subcommand(
      "spectrum", "Tabulate and plot the spectrum, with its half-value layer and the fan's profile");
  CLI::App& ctdi = *tasks.add_subcommand("ctdi", "Simulate CTDI100 in air and in the 16 and 32 cm phantoms");
  CLI::App& fit =
      *tasks.add_subcommand("fit", "Write a scanner file from half-value layers, profiles and CTDI");
  for (CLI::App* task : {&spectrum, &ctdi}) {
    task->add_option("scanner", options.input, "A built-in name, a file, or a maker's model")
        ->required()
        ->type_name("SCANNER");
    task->add_option("--kvp", options.kvp, "The voltage (default: all that it lists)")->type_name("KV");
    task->add_option("--bowtie", options.bowtie, "A bowtie's name, or none (default: all)")
        ->type_name("NAME");
    task->add_option("--filter", options.filter, "A switchable filter, such as tin (default: none)")
        ->type_name("NAME");
    task->add_option("--out", options.out, "The folder for the tables (default: results/<scanner's name>)")
        ->type_name("DIR");
  }
  spectrum
      .add_option("--collimation", options.collimation_mm,
                  "The nominal collimation for the heel profile (default: the widest)")
      ->type_name("MM");
  ctdi.add_option("--collimation", options.collimation_mm,
                  "The nominal collimation (default: all that it lists)")
      ->type_name("MM");
  ctdi.add_option("--phantom-cm", options.phantom_cm, "16 or 32 (default: both)")->type_name("CM");
  ctdi.add_option("--length", options.length_mm, "The phantom's length (default: 150)")->type_name("MM");
  fit.add_option("measurements", options.input, "A YAML file; see docs/commissioning.md")
      ->required()
      ->type_name("FILE");
  fit.add_option("--out", options.out, "The scanner file (default: <measurements' name>-scanner.yaml)")
      ->type_name("FILE");
  add_example(spectrum, "scanner spectrum lightspeed16 --kvp 120");
  add_example(ctdi, "scanner ctdi lightspeed16 --kvp 120 --collimation 20");
  add_example(fit, "scanner fit room2.yaml --out room2-scanner.yaml");
  for (CLI::App* task : {&ctdi, &fit}) {
    task->add_option("--histories", options.histories,
                     "Photons in each phantom (default: 2e8 on GPUs, 4e6 on CPUs)")
        ->type_name("N");
    task->add_option("--seed", options.seed, "The seed of the random streams")->type_name("S");
    add_backend(*task, options);
  }
  for (CLI::App* task : {&spectrum, &ctdi, &fit})
    task->add_flag("--force", options.force, "Replace earlier files");
  name_tasks(tasks, options.task);
  tasks.footer("Example:\n  kerma scanner ctdi lightspeed16 --kvp 120 --collimation 20");
}

void add_bench(CLI::App& app, BenchOptions& options) {
  CLI::App& bench =
      *app.add_subcommand("bench", "Measure the rate, the efficiency and the wall time of a protocol");
  bench.add_option("protocol", options.protocol, "The protocol (default: the built-in chest scan)")
      ->type_name("FILE");
  add_overrides(bench, options, "Photons in the whole scan (default: the protocol's)");
  add_backend(bench, options);
  bench
      .add_option("--labels", options.labels,
                  "Take the efficiency over these label ids, and not over the organs")
      ->type_name("FIRST LAST");
  bench.add_option("--out", options.out, "Keep the results in this folder")->type_name("DIR");
  bench.add_flag("--force", options.force, "Replace an earlier result");
  bench.footer("Example:\n  kerma bench --set run.variance_reduction=true");
}

void add_compare(CLI::App& app, ComparisonRequest& options) {
  CLI::App& command =
      *app.add_subcommand("compare", "Compare a result with MCNP(X) output, a table or another result");
  const auto add = [&](const char* name, auto& member, const char* type, const char* help) {
    return command.add_option(name, member, help)->type_name(type)->allow_extra_args(false);
  };
  add("result", options.result, "DIR", "The folder that kerma run wrote")->required();
  add("reference", options.reference, "FILE", "An MCTAL file, printed output, a CSV table or a result")
      ->required();
  command
      .add_option("others", options.other_decks, "The outputs of the other decks, if several were exported")
      ->type_name("FILE");
  add("--out", options.out, "DIR",
      "For the tables and the chart (default: comparisons/<result>-vs-<reference>)");
  add("--tolerance", options.tolerance_percent, "PERCENT", "Exit with 1 if an organ differs by more");
  add("--max-error", options.max_error_percent, "PERCENT",
      "Leave out organs with a larger combined standard error");
  add("--relative-to", options.relative_to, "ORGAN", "Compare each dose's ratio to this organ's");
  command.add_flag("--labels", options.labels,
                   "Compare labels, with a result or the output of an exported deck");
  command.add_flag("--force", options.force, "Replace an earlier comparison");

  command.option_defaults()->group("Images and maps");
  const CLI::IsMember images({"total", "primary", "compton", "rayleigh", "multiple", "ray_traced", "dose",
                              "fluence", "reflectance"});
  CLI::Option* image = add("--image", options.image, "NAME",
                           "Compare this of two results, cell by cell; --tolerance is then for the L1 norm")
                           ->check(images);
  image->excludes("--labels", "--relative-to");
  add("--reference-image", options.reference_image, "NAME", "The reference's, if it is another")
      ->check(images)
      ->needs(image);
  add("--view", options.view, "N", "Of a projection, from 0")->check(CLI::Range(0, 1 << 20))->needs(image);

  command.option_defaults()->group("Normalisation of the reference");
  add_choice(command, "--source-particle", options.source_particle, {"after-bowtie", "before-bowtie"},
             "Where its source particles start");
  add("--transmission", options.transmission, "FRACTION",
      "Of those before the bowtie, the share that enters the field");
  add("--multiplier", options.multiplier, "X", "A constant that it was multiplied by, such as an FM card's");

  command.option_defaults()->group("MCNP(X) output");
  add("--tally", options.tallies, "N", "A tally to read, such as 16 or '*F18', or all; may be repeated");
  add("--map", options.map, "FILE", "A table with the columns cell or bin, and organ or labels");
  add("--cell-offset", options.cell_offset, "N",
      "In place of a map: a cell's number is its label's id plus N");
  add_choice(command, "--divided-by", options.divided_by, {"mass", "voxel", "one"},
             "The whole cell's mass, one voxel's mass, or 1");

  command.option_defaults()->group("Tables");
  add("--where", options.where, "COLUMN=VALUE", "Take only these rows; may be repeated");
  add("--column", options.column, "COLUMN", "The column of doses");
  add("--unit", options.unit, "UNIT", "Its unit, such as pGy/photon, MeV/g or 'pGy cm2'");
  add("--match", options.match, "COLUMN", "The column to match by: the organ's name, or lists of label ids");
  refuse_empty_values(command);
  command.footer(
      "Example:\n  kerma compare results/chest mctal --map cells.csv --source-particle after-bowtie "
      "--divided-by mass");
}

void add_export(CLI::App& app, ExportOptions& options) {
  CLI::App& formats = *app.add_subcommand("export", "Write a protocol as the input of another code");
  formats.require_subcommand(1);
  CLI::App& deck = *formats.add_subcommand("mcnp", "Write the same case as an MCNP(X) deck");
  deck.add_option("protocol", options.protocol, "The case to export")->required()->type_name("FILE");
  deck.add_option("--out", options.out, "The deck (default: <protocol's name>.i)")->type_name("FILE");
  deck.add_option("--views", options.views, "Tube angles in a rotation (default: 360)")
      ->check(CLI::Range(DeckRequest::kMinViews, DeckRequest::kMaxViews));
  add_choice(deck, "--source", options.source, {"full", "plain"},
             "The form of the SDEF card; plain follows published decks (default: full)");
  add_overrides(deck, options, "For the NPS card");
  add_example(formats, "export mcnp chest");
  deck.add_flag("--force", options.force, "Replace an earlier deck");
  deck.footer("Example:\n  kerma export mcnp protocols/chest.yaml --histories 1e8");
}

}  // namespace

CommandLine parse_command_line(int argc, char** argv, bool may_print) {
  CLI::App app("Monte Carlo organ doses from CT scans, on GPUs or CPUs.", "kerma");
  app.set_version_flag("--version", fmt::format("kerma {}\n{}", version(), build_description()));
  add_example(app, "run chest --phantom adult-female --out female");
  app.require_subcommand(0, 1);
  CommandLine line;
  add_run(app, line.run);
  add_check(app, line.check);
  add_exams(app, line.exams);
  add_effective(app, line.effective);
  add_phantom(app, line.phantom);
  add_scanner(app, line.scanner);
  add_sweep(app, line.sweep);
  add_db(app, line.db);
  add_compare(app, line.compare);
  add_export(app, line.deck);
  add_validate(app, line.validate);
  add_bench(app, line.bench);
  CLI::App& completion =
      *app.add_subcommand("completion", "Print a script that makes bash complete commands and options");
  add_example(completion, "completion >kerma.bash");
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    if (may_print) app.exit(request);
    return {};
  } catch (const CLI::ParseError& error) {
    throw InputError(std::string(error.what()) + "; see kerma --help");
  }
  if (app.get_subcommands().empty()) throw InputError("a command is needed, such as run; see kerma --help");
  if (may_print && completion.parsed()) std::cout << completion_script(app) << std::flush;
  line.command = app.get_subcommands().front()->get_name();
  return line;
}

}  // namespace kerma::cli
