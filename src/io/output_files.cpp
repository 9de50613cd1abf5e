#include "io/output_files.hpp"

#include <fstream>
#include <list>
#include <map>

#include "core/error.hpp"
#include "io/file_lock.hpp"
#include "io/staged_file.hpp"

namespace kerma {

namespace fs = std::filesystem;

void check_output(const fs::path& path, const std::vector<InputFile>& inputs, bool overwrite) {
  const auto refuse = [&](const std::string& cause) {
    throw InputError("'" + path.string() + "' " + cause + "; choose another --out" +
                     (cause == "exists" ? ", or replace it with --force" : ""));
  };
  std::error_code ignored;
  if (!path.has_filename()) refuse("is not a file's name");
  if (!fs::exists(path, ignored)) return;
  if (!fs::is_regular_file(path, ignored)) refuse("is a folder or a device");
  for (const InputFile& input : inputs) {
    if (fs::equivalent(path, input.path, ignored)) refuse("is an input");
  }
  if (!overwrite) refuse("exists");
}

bool is_drawing(const std::filesystem::path& path, std::string_view title) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return false;
  std::string start(400, '\0');
  std::ifstream(path).read(start.data(), static_cast<std::streamsize>(start.size()));
  return start.starts_with("<svg") && start.find(title) != std::string::npos;
}

void write_outputs(const std::vector<OutputFile>& files, const std::vector<InputFile>& inputs,
                   bool overwrite) {
  for (const OutputFile& file : files) check_output(file.path, inputs, overwrite);
  std::map<fs::path, const OutputFile*> in_order;
  for (const OutputFile& file : files) {
    std::error_code error;
    fs::create_directories(fs::absolute(file.path).parent_path(), error);
    if (error) throw RunError("cannot write " + file.path.string() + ": " + error.message());
    const fs::path place = fs::weakly_canonical(fs::absolute(file.path).parent_path()) / file.path.filename();
    if (!in_order.emplace(place, &file).second)
      throw InputError("'" + file.path.string() + "' is named for two of the files to be written");
  }
  // All processes take their locks in one order, so that no two wait for each other.
  std::list<FileLock> locks;
  std::list<StagedFile> staged;
  for (const auto& [place, file] : in_order) {
    locks.emplace_back(file->path);
    // Another process may have written the file while this one waited for the lock, so the check is repeated.
    check_output(file->path, inputs, overwrite);
    remove_staged(place.parent_path(), place.filename().string());
    staged.emplace_back(file->path, file->contents, locks.back());
    if (file->extend) staged.back().extend(file->extend);
  }
  for (StagedFile& file : staged) file.commit();
  for (const OutputFile& file : files) sync_folder(fs::absolute(file.path).parent_path());
}

}  // namespace kerma
