#include "database/growing_file.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "database/database_file.hpp"
#include "io/file_lock.hpp"
#include "io/staged_file.hpp"

namespace kerma::database {

Database GrowingFile::stored() const {
  std::error_code ignored;
  return std::filesystem::exists(path_, ignored) ? read_database(path_) : Database{};
}

void GrowingFile::add(Entry entry, double save_seconds) {
  fresh_.push_back(std::move(entry));
  if (std::chrono::steady_clock::now() - saved_ > std::chrono::duration<double>(save_seconds)) save();
}

std::size_t GrowingFile::save() {
  const FileLock lock(path_);
  Database all;
  try {
    all = stored();
    plan_.missing_from(all, replace_);
  } catch (const InputError& error) {
    if (fresh_.empty()) throw;
    const std::filesystem::path aside = path_.parent_path() / fmt::format("{}-{}.h5", path_.stem().string(),
                                                                          fresh_[0].fingerprint.substr(0, 8));
    write({}, aside);
    throw RunError(fmt::format("{} has changed meanwhile, so the new entries are in {}: {}", path_.string(),
                               aside.string(), error.what()));
  }
  return write(std::move(all), path_);
}

// A phantom that has changed keeps its old entries until it has a new one.
std::size_t GrowingFile::write(Database all, const std::filesystem::path& path) {
  all.settings = plan_.settings();
  for (const Patient& patient : plan_.patients()) {
    const Patient* earlier = all.find(patient.name);
    if ((earlier != nullptr && earlier->fingerprint == patient.fingerprint) ||
        std::ranges::find(fresh_, patient.name, &Entry::phantom) != fresh_.end())
      all.add(patient);
  }
  for (const Entry& entry : fresh_) all.add(entry);
  if (!all.entries.empty()) replace_file(path, database_bytes(all));
  fresh_.clear();
  saved_ = std::chrono::steady_clock::now();
  return all.entries.size();
}

}  // namespace kerma::database
