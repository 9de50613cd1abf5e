// Implements the sweep commands, which run a sweep's cases, submit them to SLURM, report their status and
// collect their results.
#include <fmt/format.h>

#include "io/sha256.hpp"
#include "io/text.hpp"
#include "workflow/serve.hpp"
#include "workflow/sweep/ownership.hpp"
#include "workflow/sweep/submit.hpp"
#include "workflow/sweep/tables.hpp"
#include "workflow/sweep/task.hpp"

namespace kerma {
namespace {

using sweep::Case;
using sweep::State;
using sweep::Sweep;

std::filesystem::path sweep_folder(const SweepRequest& request) {
  return request.out ? std::filesystem::path(*request.out)
                     : "results" / std::filesystem::path(request.file).stem();
}

// Returns the cases that this task must run. The sweep's cases, or those that --cases lists, are divided into
// consecutive shares of nearly equal size.
std::vector<Case> cases_of_task(const Sweep& sweep, const SweepRequest& request) {
  std::vector<Case> cases = sweep.cases();
  if (request.cases) {
    std::map<std::string, std::size_t> places;
    for (const Case& one : cases) places[one.id] = one.place;
    cases.clear();
    const std::string list = read_text_file(*request.cases);
    for (const std::string_view line : split(list, '\n')) {
      if (trimmed(line).empty()) continue;
      const auto found = places.find(std::string(trimmed(line)));
      if (found == places.end())
        throw InputError(
            fmt::format("{}: {} is not a case of the sweep as it now is", *request.cases, quoted_text(line)));
      cases.push_back(sweep.cases()[found->second]);
    }
  }
  const std::size_t share = request.share.value_or(0), shares = request.shares.value_or(1);
  if (shares == 0) throw InputError("--tasks: there must be at least one share");
  if (share >= shares) throw InputError(fmt::format("--task: tasks are numbered from 0 to {}", shares - 1));
  const auto start = [&](std::size_t number) {
    return cases.begin() + static_cast<std::ptrdiff_t>(cases.size() * number / shares);
  };
  return {start(share), start(share + 1)};
}

// Runs this task's cases, and returns whether none failed.
bool run_cases(const Sweep& sweep, const SweepRequest& request, const Control& control, Session& session) {
  Communicator& comm = session.comm();
  session.hardware().warm_up();
  sweep::CaseFolder folder(sweep, sweep_folder(request));
  std::vector<Case> cases;
  comm.on_all([&] { cases = cases_of_task(sweep, request); });
  std::string plan;
  for (const Case& one : cases) plan += one.definition;
  session.check_ranks_agree(sha256(plan));
  session.hardware().choose();
  comm.on_root([&] { claim_folder(sweep, sweep_folder(request)); });
  return sweep::run_task(sweep, cases, folder, request.html, control, session);
}

Outcome collect_cases(const Sweep& sweep, const SweepRequest& request, InputFiles& notes) {
  const std::filesystem::path out = sweep_folder(request);
  const std::vector<sweep::Status> statuses = sweep::collect(sweep, out, notes);
  const auto done = std::ranges::count(statuses, State::kDone, &sweep::Status::state);
  const std::string tables =
      done == 0 ? "No table was written, since no case is done. Any earlier tables are unchanged\n"
                : fmt::format("The doses are in {} and sweep.h5, and the totals in summary.csv\n",
                              (out / "sweep.csv").string());
  Outcome outcome = {status_text(sweep, statuses) + tables, done == std::ssize(statuses)};
  for (const char* table : {sweep::kDosesCsv, sweep::kSummaryCsv}) {
    if (std::error_code ignored; done > 0 && std::filesystem::exists(out / table, ignored))
      outcome.files.push_back({out / table});
  }
  return outcome;
}

Outcome submit_cases(const Sweep& sweep, const SweepRequest& request, const Control& control,
                     InputFiles& notes) {
  Node slurm = sweep.slurm();
  for (const auto& [key, value] : request.slurm) slurm.set_text(key, value, "option");
  sweep::Submission submission = {
      sweep_folder(request), sweep::read_slurm_settings(slurm), {}, request.dry_run, request.force};
  const char* usual = submission.slurm.gpus > 0 ? "gpu" : "cpu";
  submission.run_options = {"--backend", request.task_backend.value_or(usual), "--checkpoint-seconds",
                            fmt::format("{}", control.checkpoint_seconds)};
  if (request.html) submission.run_options.emplace_back("--html");
  sweep::CaseFolder folder(sweep, submission.out);
  if (!request.dry_run) claim_folder(sweep, submission.out);
  std::vector<Case> pending;
  std::ranges::copy_if(sweep.cases(), std::back_inserter(pending),
                       [&](const Case& one) { return folder.status(one).state != State::kDone; });
  if (!pending.empty()) return {submit(sweep, pending, submission, notes)};
  Outcome outcome = request.dry_run ? Outcome{} : collect_cases(sweep, request, notes);
  outcome.text.insert(0, "There is nothing to submit\n");
  return outcome;
}

}  // namespace

Outcome run_sweep(Runner& runner, const SweepRequest& request, const Control& control) {
  return serve_on_all(runner, [&](Session& session) {
    InputFiles notes = session.inputs();
    std::unique_ptr<Sweep> sweep;
    session.comm().on_all([&] { sweep = std::make_unique<Sweep>(request.file, notes); });
    Outcome outcome = {"", run_cases(*sweep, request, control, session)};
    // A task that ran the whole sweep also collects it. The collected status decides success, because another
    // process may have finished a case that failed here.
    if (!request.share && !request.cases) {
      outcome = {};
      session.comm().on_root([&] { outcome = collect_cases(*sweep, request, notes); });
    }
    session.log_warnings(notes);
    return outcome;
  });
}

Outcome submit_sweep(Runner& runner, const SweepRequest& request, const Control& control) {
  return serve_on_root(runner, [&](InputFiles& notes) {
    return submit_cases(Sweep(request.file, notes), request, control, notes);
  });
}

Outcome sweep_status(Runner& runner, const SweepRequest& request) {
  return serve_on_root(runner, [&](InputFiles& notes) {
    const Sweep sweep(request.file, notes);
    const std::vector<sweep::Status> statuses = sweep::CaseFolder(sweep, sweep_folder(request)).statuses();
    for (const std::string& id : queued_arrays(sweep, sweep_folder(request)))
      runner.session().log_status(fmt::format("The array {} is still queued or running", id));
    return Outcome{request.all ? status_csv(sweep, statuses) : status_text(sweep, statuses)};
  });
}

Outcome collect_sweep(Runner& runner, const SweepRequest& request) {
  return serve_on_root(
      runner, [&](InputFiles& notes) { return collect_cases(Sweep(request.file, notes), request, notes); });
}

}  // namespace kerma
