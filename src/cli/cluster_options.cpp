#include "cli/cluster_options.hpp"

#include <fmt/format.h>

#include "cli/common_options.hpp"

namespace kerma::cli {

namespace {

void add_shares(CLI::App& command, std::optional<std::size_t>& share, std::optional<std::size_t>& shares) {
  CLI::Option* task = command.add_option("--task", share, "Run only this share, from 0")->type_name("I");
  task->needs(command.add_option("--tasks", shares, "The number of shares")
                  ->check(CLI::Range(1, 100000))
                  ->needs(task));
}

}  // namespace

void add_sweep(CLI::App& app, SweepOptions& options) {
  CLI::App& tasks = *app.add_subcommand("sweep", "Run many cases from one file, here or as a SLURM array");
  tasks.require_subcommand(1);
  CLI::App& run = *tasks.add_subcommand("run", "Run the cases that are not done, and collect them");
  CLI::App& submit =
      *tasks.add_subcommand("submit", "Submit them as a SLURM array, with a job that collects them");
  CLI::App& status = *tasks.add_subcommand("status", "List the cases that are done, failed and missing");
  CLI::App& collect =
      *tasks.add_subcommand("collect", "Gather the finished cases into sweep.csv and sweep.h5");
  for (CLI::App* task : {&run, &submit, &status, &collect}) {
    task->add_option("sweep", options.file, "The sweep, a YAML file")->required()->type_name("FILE");
    task->add_option("--out", options.out, "Its folder (default: results/<sweep's name>)")->type_name("DIR");
  }
  add_backend(run, options);
  add_shares(run, options.share, options.shares);
  run.add_option("--cases", options.cases, "Run only the cases whose ids this file lists")->type_name("FILE");
  add_keys(submit, options.slurm,
           {{"--partition", "partition", "NAME", "The partition"},
            {"--account", "account", "NAME", "The account"},
            {"--time", "time", "TIME", "Each task's time limit (default: 1:00:00)"},
            {"--ranks", "ranks", "N", "MPI ranks in each task (default: 1)"},
            {"--gpus", "gpus", "N", "GPUs for each rank, 1 or 0 (default: 1)"},
            {"--cpus", "cpus", "N", "CPUs for each rank (default: 4)"},
            {"--tasks", "tasks", "N", "Tasks in the array (default: one for each phantom)"},
            {"--throttle", "throttle", "N", "The most tasks that run at once"}});
  submit.add_option("--backend", options.task_backend, "That of the tasks (default: by --gpus)")
      ->transform(CLI::IsMember({"auto", "gpu", "cpu"}, CLI::ignore_case));
  submit.add_flag("--dry-run", options.dry_run, "Print the scripts, and write and submit nothing");
  submit.add_flag("--force", options.force, "Submit although an earlier array is still in the queue");
  add_example(run, "sweep run jobs/family.yaml --out family");
  add_example(submit, "sweep submit jobs/family.yaml --partition gpu --dry-run");
  add_example(status, "sweep status jobs/family.yaml --all");
  add_example(collect, "sweep collect jobs/family.yaml --out family");
  status.add_flag("--all", options.all, "Print every case, as CSV");
  for (CLI::App* task : {&run, &submit}) {
    add_checkpoints(*task, options);
    task->add_flag("--html", options.html, "Also write each case's report");
  }
  name_tasks(tasks, options.task);
  tasks.footer("Example:\n  kerma sweep submit jobs/family.yaml --partition gpu --time 0:30:00");
}

void add_exams(CLI::App& app, ExamsOptions& options) {
  CLI::App& exams = *app.add_subcommand("exams", "Simulate every exam in a set of dose reports or tables");
  exams
      .add_option("inputs", options.inputs,
                  "DICOM dose reports, folders or archives of them, or CSV or XLSX tables")
      ->required()
      ->type_name("INPUT");
  exams.add_option("--out", options.out, "The folder for the results, which a later run adds to")
      ->required()
      ->type_name("DIR");
  exams
      .add_option("--histories", options.histories,
                  "Photons in each event (default: for 1% in effective dose)")
      ->type_name("N");
  exams
      .add_option("--family", options.family, "A folder of ICRP's phantoms, in place of the built-in bodies")
      ->type_name("DIR");
  exams.add_option("--regions", options.regions, "A table of further names of regions")->type_name("FILE");
  exams.add_option("--columns", options.columns, "A table of further headings of columns")->type_name("FILE");
  exams.add_option("--key", options.key, "The key of the codes (default: ~/.config/kerma/exams.key)")
      ->type_name("FILE");
  exams.add_flag("--keep-ids", options.keep_ids,
                 "Add the ids that join the tables to the hospital's records");
  exams.add_flag("--protocols", options.protocols, "Also write each event's protocol, for kerma run");
  add_shares(exams, options.share, options.shares);
  add_backend(exams, options);
  add_checkpoints(exams, options);
  exams.add_flag("--force", options.force, "Drop earlier exams that are not among the inputs");
  refuse_empty_values(exams);
  add_example(exams, "exams jobs/events.csv --out audit");
}

void add_db(CLI::App& app, DbOptions& options) {
  CLI::App& tasks = *app.add_subcommand("db", "Build, query or export a dose lookup database");
  tasks.require_subcommand(1);
  CLI::App& build = *tasks.add_subcommand("build", "Simulate the entries that a database lacks");
  CLI::App& query = *tasks.add_subcommand("query", "Look up the doses of one exam, or of a table of them");
  CLI::App& to = *tasks.add_subcommand("export", "Write each slice's doses as a table");
  build.add_option("plan", options.file, "Its phantoms and beams, a YAML file")
      ->required()
      ->type_name("FILE");
  build.add_option("--out", options.out, "The database to make or extend (default: <plan's name>.h5)")
      ->type_name("FILE");
  build.add_option("--histories", options.histories, "Photons for each slice, in place of the plan's")
      ->type_name("N");
  add_backend(build, options);
  add_checkpoints(build, options);
  build.add_flag("--force", options.force, "Replace entries whose inputs have changed");
  for (CLI::App* task : {&query, &to}) {
    task->add_option("database", options.file, "The database")->required()->type_name("FILE");
    task->add_option("--out", options.out, "The table (default: standard output)")->type_name("FILE");
    task->add_flag("--force", options.force, "Replace an earlier table");
  }
  to.add_option("--centre-on", options.centre_on,
                "The landmark range that the axis is centred on (default: whole-body)")
      ->type_name("RANGE");
  query.add_option("exams", options.exams, "A table with a row for each exam, in place of the options below")
      ->type_name("FILE");
  add_example(build, "db build jobs/database.yaml --out adults.h5");
  add_example(query, "db query adults.h5 jobs/exams.csv --out doses.csv");
  add_example(to, "db export adults.h5 --centre-on chest --out slices.csv");
  query.option_defaults()->group("One exam");
  for (const auto& [column, meaning] : exam_column_meanings()) {
    std::string name = "--" + column;
    for (char& letter : name) letter = letter == '_' ? '-' : static_cast<char>(std::tolower(letter));
    add_keys(query, options.exam, {{name.c_str(), column.c_str(), "X", meaning.c_str()}});
  }
  name_tasks(tasks, options.task);
  tasks.footer(
      "Examples:\n  kerma db build jobs/database.yaml --out adults.h5\n  kerma db query adults.h5 "
      "jobs/exams.csv --out doses.csv");
}

}  // namespace kerma::cli
