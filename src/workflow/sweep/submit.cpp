#include "workflow/sweep/submit.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "io/output_files.hpp"
#include "io/own_binary.hpp"
#include "io/shell.hpp"
#include "io/staged_file.hpp"
#include "io/text.hpp"
#include "run/studies.hpp"

namespace kerma::sweep {
namespace {

namespace fs = std::filesystem;

// Returns the largest number of tasks that this cluster allows in a job array.
std::uint64_t max_array_tasks() {
  constexpr std::uint64_t kSlurmDefault = 1001;
  std::string config = output_of({"scontrol", "show", "config"}, true).value_or("");
  std::ranges::replace_if(
      config, [](char c) { return c == '=' || c == ',' || c == '\n'; }, ' ');
  const std::vector<std::string_view> parts = words(config);
  const auto value = [&](std::string_view key, std::uint64_t otherwise) {
    const auto found = std::ranges::find(parts, key);
    return parts.end() - found < 2 ? otherwise : parse_count(found[1]).value_or(otherwise);
  };
  return std::min(value("MaxArraySize", kSlurmDefault), value("max_array_tasks", kMaxCases));
}

// Returns the number of tasks to submit. By default there is one for each phantom that has cases to run.
std::size_t task_count(const std::vector<Case>& pending, const SlurmSettings& slurm, InputFiles& notes) {
  std::set<std::string> phantoms;
  for (const Case& one : pending) phantoms.insert(one.phantom);
  const std::size_t wanted = std::min(slurm.tasks > 0 ? slurm.tasks : phantoms.size(), pending.size());
  const std::uint64_t most = max_array_tasks();
  if (most == 0)
    throw RunError("this cluster allows no job arrays; put kerma sweep run in a job of your own");
  if (wanted > most)
    notes.warn(
        fmt::format("an array here has at most {} tasks, so the cases are shared among so many", most));
  return std::min(wanted, most);
}

// Reads the protocols of the first, middle and last cases, so that a mistake that spoils every case is found
// before the job waits in the queue. Throws InputError if all of those fail, and warns if only some do.
void check_sample_of_cases(const Sweep& sweep, const std::vector<Case>& pending, InputFiles& notes) {
  const std::set<std::size_t> places = {0, pending.size() / 2, pending.size() - 1};
  std::vector<std::string> faults;
  for (const std::size_t place : places) {
    try {
      read_study(sweep.protocol(pending[place]), notes);
    } catch (const InputError& error) {
      faults.push_back(fmt::format("{} (case {})", error.what(), sweep.description(pending[place])));
    }
  }
  if (faults.size() == places.size()) throw InputError(faults[0]);
  for (const std::string& fault : faults) notes.warn(fmt::format("a case will fail: {}", fault));
}

// Returns the first unused folder slurm/N, and creates it if `make` is set. Only one process can succeed in
// creating a folder, so two submissions never share one.
fs::path new_folder(const fs::path& out, bool make) {
  if (make) make_writable_folder(out / "slurm");
  for (int number = 1;; ++number) {
    fs::path folder = out / "slurm" / std::to_string(number);
    if (make ? fs::create_directory(folder) : !fs::exists(folder)) return folder;
  }
}

// Submits a script and returns its job id, or nothing if sbatch refuses it. SLURM expands % anywhere in a
// log's path, so each % in the folder's path is doubled.
std::optional<std::string> sbatch(const fs::path& script, const char* log, std::vector<std::string> options) {
  std::string folder;
  for (const char c : script.parent_path().string()) folder.append(c == '%' ? 2 : 1, c);
  options.insert(options.begin(), {"sbatch", "--parsable", "--output", fmt::format("{}/{}", folder, log)});
  options.push_back(script.string());
  const std::string output = output_of(options, false).value_or("");
  const std::string_view id = split(split(trimmed(output), '\n').back(), ';').front();
  return parse_count(id) ? std::optional(std::string(id)) : std::nullopt;
}

}  // namespace

std::vector<std::string> queued_arrays(const Sweep& sweep, const fs::path& out) {
  std::vector<std::string> ids;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(out / "slurm", ignored)) {
    if (fs::exists(entry.path() / "job-id", ignored))
      ids.emplace_back(trimmed(read_text_file(entry.path() / "job-id")));
  }
  if (ids.empty()) return ids;
  const std::string queue =
      output_of({"squeue", "--noheader", "--name", job_name(sweep.path()), "--format", "%F"}, true)
          .value_or("");
  const std::vector<std::string_view> lines = split(queue, '\n');
  std::erase_if(ids, [&](const std::string& id) { return std::ranges::find(lines, id) == lines.end(); });
  return ids;
}

std::string submit(const Sweep& sweep, const std::vector<Case>& pending, const Submission& submission,
                   InputFiles& notes) {
  const fs::path out = fs::absolute(submission.out);
  const bool for_real = !submission.dry_run;
  if (for_real && !output_of({"sh", "-c", "command -v sbatch"}, true))
    throw RunError("sbatch is not found; kerma sweep run needs no SLURM, and --dry-run shows the scripts");
  if (const std::vector<std::string> ids = queued_arrays(sweep, out);
      for_real && !submission.force && !ids.empty())
    throw InputError(fmt::format(
        "the array {} of this sweep is still queued or running; wait for it, cancel it, or give --force",
        fmt::join(ids, ", ")));
  if (out.string().find('\\') != std::string::npos)
    throw InputError(fmt::format("SLURM cannot write logs in {}, which has a backslash; choose another --out",
                                 out.string()));
  check_sample_of_cases(sweep, pending, notes);
  JobArray array = {job_name(sweep.path()), task_count(pending, submission.slurm, notes), {}, {}};
  const fs::path folder = new_folder(out, for_real);
  const std::string program = own_program().string();
  array.collect = {program, "sweep", "collect", sweep.path().string(), "--out", out.string()};
  array.run = {program, "sweep",      "run",     sweep.path().string(),
               "--out", out.string(), "--cases", (folder / "cases.txt").string()};
  std::ranges::copy(submission.run_options, std::back_inserter(array.run));
  std::string ids;
  for (const Case& one : pending) ids += one.id + "\n";
  const std::vector<OutputFile> files = {{folder / "array.sh", array_script(submission.slurm, array)},
                                         {folder / "collect.sh", collect_script(submission.slurm, array)},
                                         {folder / "cases.txt", ids}};
  const std::string share = fmt::format("{} of {} cases, in {} task{}", pending.size(), sweep.cases().size(),
                                        array.tasks, array.tasks > 1 ? "s" : "");
  if (!for_real)
    return fmt::format("{}\n{}\n# Not submitted: {}, and the job that collects them.\n", files[0].contents,
                       files[1].contents, share);

  write_outputs(files, {}, false);
  const std::optional<std::string> id = sbatch(files[0].path, "task-%a.log", {});
  if (!id) throw RunError(fmt::format("sbatch refused {}; nothing is submitted", files[0].path.string()));
  replace_file(folder / "job-id", *id + "\n");
  const std::optional<std::string> collector =
      sbatch(files[1].path, "collect.log", {"--dependency", fmt::format("afterany:{}", *id)});
  if (!collector)
    throw RunError(
        fmt::format("the array {} is submitted, but sbatch refused {}; run kerma sweep collect after it, and "
                    "see collect_partition",
                    *id, files[1].path.string()));
  return fmt::format("Submitted the array {}: {}. Job {} will collect them. The logs are in {}\n", *id, share,
                     *collector, folder.string());
}

}  // namespace kerma::sweep
