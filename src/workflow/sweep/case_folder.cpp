#include "workflow/sweep/case_folder.hpp"

#include <fmt/format.h>

#include "io/recorded_names.hpp"
#include "io/staged_file.hpp"
#include "io/text.hpp"
#include "phantom/find_by_digest.hpp"
#include "result/result_hdf5.hpp"
#include "workflow/sweep/case_file.hpp"
#include "workflow/sweep/goal.hpp"

namespace kerma::sweep {
namespace {

namespace fs = std::filesystem;

// This dataset of a case's result holds the case's definition, which is a digest of its protocol, followed by
// the digest and the path of each file that the case read.
constexpr const char* kMadeFrom = "sweep_inputs";
// This dataset holds the digest that Sweep::definition_without_goal gave for the case.
constexpr const char* kWithoutGoal = "sweep_without_goal";

// Returns the path under which an input is recorded. The user may move the sweep or install kerma elsewhere,
// so the path is relative to the sweep file's folder, `home`, or to kerma's data folder.
std::string portable_name(const InputFile& input, const fs::path& home, bool of_a_patient) {
  if (!input.built_in_path.empty()) return fmt::format("{}{}", kBuiltInPrefix, input.built_in_path);
  const fs::path relative = fs::path(input.path).lexically_proximate(home);
  return (of_a_patient ? hide_names(relative, input.is_personal) : relative).string();
}

// Takes the lock of a result, or returns null if another process holds it.
std::unique_ptr<FileLock> lock_if_idle(const fs::path& result) {
  try {
    return std::make_unique<FileLock>(result, FileLock::WhenHeld::kRefuse);
  } catch (const FileLock::Held&) {
    return nullptr;
  }
}

}  // namespace

const std::optional<std::string>& CaseFolder::digest_of(const fs::path& path) {
  const auto [known, is_new] = digests_.try_emplace(path);
  if (is_new) known->second = digest_of_input(path);
  return known->second;
}

std::string CaseFolder::why_input_changed(const Case& one, const std::string& line) {
  const std::size_t blank = line.find(' ');
  const std::string stored = line.substr(blank + 1);
  const bool is_built_in = stored.starts_with(kBuiltInPrefix);
  const fs::path base = is_built_in ? sweep_.inputs().data_folder() : sweep_.path().parent_path();
  std::optional<fs::path> name =
      finder_.restore(stored.substr(is_built_in ? kBuiltInPrefix.size() : 0), base);
  if (!name) {
    finder_.learn_names(possible_paths(sweep_.protocol(one)));
    name = finder_.restore(stored, base);
  }
  if (!name) return "a file that it read has gone";
  if (digest_of(base / *name) == line.substr(0, blank)) return "";
  return printable(is_built_in ? stored : name->string()) + " has changed or gone";
}

Status CaseFolder::status_of_result(const Case& one) {
  std::error_code ignored;
  if (!fs::exists(result(one), ignored)) return {};
  try {
    check_undamaged(result(one));
    const Hdf5File file = Hdf5File::open(result(one));
    const std::vector<std::string> made_from = file.read<std::string>(kMadeFrom);
    if (made_from.empty()) file.fail("it does not say what it was made from");
    if (made_from[0] != one.definition) {
      const ResultData stored = read_result_hdf5(result(one), ResultPart::kTables);
      const bool only_goal_differs =
          file.has(kWithoutGoal)
              ? file.scalar<std::string>(kWithoutGoal) == sweep_.definition_without_goal(one)
              : sweep_.had_definition(one, made_from[0],
                                      Node::parse(stored.provenance.protocol_yaml, "protocol"));
      if (!only_goal_differs) return {State::kChanged, "its protocol has changed"};
      const std::optional<Goal> goal = read_goal(sweep_.protocol(one), organ_rows(stored));
      if (!goal || !meets_goal(stored, *goal)) return {State::kChanged, "it needs more histories"};
    }
    for (std::size_t i = 1; i < made_from.size(); ++i) {
      if (std::string change = why_input_changed(one, made_from[i]); !change.empty())
        return {State::kChanged, std::move(change)};
    }
    return {State::kDone};
  } catch (const InputError& error) {
    return {State::kMissing, error.what()};
  }
}

Status CaseFolder::status(const Case& one) {
  Status found = status_of_result(one);
  if (found.state == State::kDone) return found;
  std::error_code ignored;
  if (fs::exists(failure(one), ignored))
    return {State::kFailed, std::string(trimmed(printable(read_text_file(failure(one)))))};
  return fs::exists(checkpoint(one), ignored) ? Status{State::kStopped, "it has a checkpoint"} : found;
}

std::vector<Status> CaseFolder::statuses() {
  std::vector<Status> all;
  all.reserve(sweep_.cases().size());
  for (const Case& one : sweep_.cases()) all.push_back(status(one));
  return all;
}

std::unique_ptr<FileLock> CaseFolder::try_lock(const Case& one) const { return lock_if_idle(result(one)); }

void CaseFolder::store(const Case& one, ResultData& done, const std::vector<InputFile>& inputs,
                       const std::string& page, const FileLock& lock) {
  std::vector<std::string> made_from = {one.definition};
  for (const InputFile& input : inputs) {
    if (held_kind(input.path)) continue;  // Its digest is part of its name, and so of the case's definition.
    made_from.push_back(fmt::format(
        "{} {}", input.sha256, portable_name(input, sweep_.path().parent_path(), has_personal_file(inputs))));
  }
  Hdf5File file = result_file(done);
  file.write(kMadeFrom, made_from);
  file.write_scalar(kWithoutGoal, sweep_.definition_without_goal(one));
  StagedFile staged(result(one), file.image(), lock);
  add_images(staged, done);
  staged.extend(append_checksum);
  lock.remove(report(one));
  if (!page.empty()) replace_file(report(one), page, lock);
  staged.commit();
  sync_folder(folder_);
  if (done.images) done.images->release();
  lock.remove(checkpoint(one));
  lock.remove(failure(one));
}

void CaseFolder::store_failure(const Case& one, const std::string& message) {
  const ProtocolPaths paths = read_protocol_paths(sweep_.protocol(one), sweep_.inputs());
  replace_file(failure(one),
               without_paths(message, paths, folder_.parent_path(), sweep_.inputs().data_folder()) + "\n");
}

void CaseFolder::tidy(const std::vector<Status>& statuses) {
  // A staged file, which is one that is still being written, is named .ID.*.part and a lock .ID.*.locked,
  // where ID is the case's id.
  std::map<std::string, std::vector<fs::path>> staged_by_case;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_, ignored)) {
    const std::string name = entry.path().filename().string();
    if (!name.starts_with('.') || !(name.ends_with(".part") || name.ends_with(".locked"))) continue;
    std::vector<fs::path>& staged = staged_by_case[std::string(split(name, '.')[1])];
    if (name.ends_with(".part")) staged.push_back(entry.path());
  }
  // The staged files of an unfinished case are kept if it has a lock or a checkpoint. It may be running, or
  // may need its staged images in order to resume.
  for (const Case& one : sweep_.cases()) {
    if (statuses[one.place].state != State::kDone &&
        (fs::exists(FileLock::folder_of(result(one)), ignored) || fs::exists(checkpoint(one), ignored)))
      staged_by_case.erase(one.id);
  }
  for (const auto& [id, staged] : staged_by_case) {
    const std::unique_ptr<FileLock> lock = lock_if_idle(folder_ / (id + ".h5"));
    if (!lock) continue;
    for (const fs::path& path : staged) fs::remove_all(path, ignored);
  }
}

std::vector<std::string> CaseFolder::recorded_values(const Case& one, bool may_be_a_patient) {
  constexpr std::size_t kDigits = 16;
  return sweep_.values(one, [&](Node value, const std::string& phantom_key) {
    const fs::path written = value.text();
    if (!phantom_key.empty() && may_be_a_patient && !sweep_.keeps_names() &&
        names_a_file(value, phantom_key, sweep_.inputs())) {
      const std::optional<std::string>& digest = digest_of(value.folder() / written);
      return digest ? fmt::format("{}{}", kDigestPrefix, digest->substr(0, kDigits))
                    : std::string(kNameWithheld);
    }
    const fs::path shown =
        written.is_absolute() ? written.lexically_proximate(sweep_.path().parent_path()) : written;
    const bool hides_folders = may_be_a_patient && !sweep_.keeps_names() && shown.has_parent_path();
    return (hides_folders ? hide_names(shown, false) : shown).string();
  });
}

}  // namespace kerma::sweep
