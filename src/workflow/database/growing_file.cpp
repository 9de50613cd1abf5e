#include "workflow/database/growing_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"
#include "io/staged_file.hpp"
#include "workflow/database/database_file.hpp"

namespace kerma::database {

GrowingFile::GrowingFile(std::filesystem::path path, const Plan& plan, bool replace)
    : path_(std::move(path)),
      plan_(plan),
      replace_(replace),
      at_start_(stored()),
      builds_(at_start_.builds()) {
  plan_.take_names_from(at_start_);
}

Database GrowingFile::stored() const {
  std::error_code ignored;
  return std::filesystem::exists(path_, ignored) ? read_database(path_) : Database{};
}

std::size_t GrowingFile::gaining_thickness() const {
  return static_cast<std::size_t>(std::ranges::count_if(plan_.patients(), [&](const Patient& patient) {
    const Patient* earlier = at_start_.find(patient.name);
    return earlier != nullptr && earlier->fingerprint == patient.fingerprint && !earlier->thickness;
  }));
}

void GrowingFile::add(std::vector<Entry> entries, double save_seconds) {
  std::ranges::move(entries, std::back_inserter(unsaved_));
  if (std::chrono::steady_clock::now() - last_saved_ > std::chrono::duration<double>(save_seconds)) save();
}

// Throws InputError if the plan conflicts with `all`, the file's present contents. With `replace_`, the plan
// may replace the entries that were in the file when this process first read it, but not those that other
// processes have saved since.
void GrowingFile::refuse_conflicts(const Database& all) const {
  plan_.missing_from(all, replace_);
  if (!replace_) return;
  Database saved_by_others = {all.settings, {}, {}};
  for (const Entry& entry : all.entries) {
    const Entry* seen = at_start_.find(entry.phantom, entry.beam);
    if (seen != nullptr && seen->is_as_good_as(entry)) continue;
    saved_by_others.add(*all.find(entry.phantom));
    saved_by_others.entries.push_back(entry);
  }
  plan_.missing_from(saved_by_others, false);
}

std::filesystem::path GrowingFile::unused_name() const {
  const std::string stem = fmt::format("{}-{}", path_.stem().string(), unsaved_[0].fingerprint.substr(0, 8));
  std::filesystem::path name = path_.parent_path() / (stem + ".h5");
  std::error_code ignored;
  for (int number = 2; std::filesystem::exists(name, ignored); ++number)
    name.replace_filename(fmt::format("{}-{}.h5", stem, number));
  return name;
}

std::size_t GrowingFile::save() {
  const FileLock lock(path_);
  // Only the holder of the lock writes a temporary (staged) copy of this file. Any copy that exists now was
  // therefore left by a process that was killed, and is removed.
  remove_staged(std::filesystem::absolute(path_).parent_path(), path_.filename().string());
  Database all;
  try {
    all = stored();
    refuse_conflicts(all);
  } catch (const InputError& error) {
    if (unsaved_.empty()) throw;
    const std::filesystem::path separate_file = unused_name();
    write({}, separate_file, lock);
    throw RunError(fmt::format("{} has changed meanwhile, so the new entries are in {}: {}", path_.string(),
                               separate_file.string(), error.what()));
  }
  return write(std::move(all), path_, lock);
}

// Merges the unsaved entries into `all` and writes it to `path`. A phantom that has changed keeps its old
// entries until its first new entry is saved.
std::size_t GrowingFile::write(Database all, const std::filesystem::path& path, const FileLock& lock) {
  all.settings = plan_.settings().text_for(all);
  for (const Patient& patient : plan_.patients()) {
    const Patient* earlier = all.find(patient.name);
    if ((earlier != nullptr && earlier->fingerprint == patient.fingerprint) ||
        std::ranges::find(unsaved_, patient.name, &Entry::phantom) != unsaved_.end())
      all.add(patient);
  }
  // A stored entry may come from a version that did not record these facts of its scanner.
  for (const Plan::Item& item : plan_.items()) {
    const Entry* earlier = all.find(item.entry.phantom, item.entry.beam);
    if (earlier == nullptr || earlier->fingerprint != item.entry.fingerprint) continue;
    Entry& same = all.entries[static_cast<std::size_t>(earlier - all.entries.data())];
    same.is_predicted = item.entry.is_predicted;
    same.has_heel = item.entry.has_heel;
  }
  for (const Entry& entry : unsaved_) {
    const Entry* earlier = all.find(entry.phantom, entry.beam);
    if (earlier != nullptr && earlier->is_as_good_as(entry)) {
      ++outdone_;
    } else {
      all.add(entry);
    }
  }
  if (!all.entries.empty()) replace_file(path, database_bytes(all), lock);
  unsaved_.clear();
  builds_ = all.builds();
  last_saved_ = std::chrono::steady_clock::now();
  return all.entries.size();
}

}  // namespace kerma::database
