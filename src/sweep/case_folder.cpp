#include "sweep/case_folder.hpp"

#include <fmt/format.h>

#include "io/data_folder.hpp"
#include "io/staged_file.hpp"
#include "io/text.hpp"
#include "phantom/formats/dicom_files.hpp"
#include "result/result_hdf5.hpp"

namespace kerma::sweep {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kBuiltIn = "built in: ";

// A study may be moved or copied, and kerma installed elsewhere.
std::string portable_name(const fs::path& input, const fs::path& home) {
  const fs::path data = fs::absolute(input).lexically_relative(fs::absolute(data_folder()));
  if (!data.empty() && (*data.begin() == "phantoms" || *data.begin() == "protocols"))
    return fmt::format("{}{}", kBuiltIn, data.string());
  return input.lexically_proximate(home).string();
}

}  // namespace

const std::string& CaseFolder::digest_of(const std::string& name) {
  const auto [known, is_new] = digests_.try_emplace(name);
  if (!is_new) return known->second;
  const fs::path path = name.starts_with(kBuiltIn) ? data_folder() / name.substr(kBuiltIn.size())
                                                   : sweep_.path().parent_path() / name;
  try {
    InputFiles inputs;
    std::error_code ignored;
    if (fs::is_directory(path, ignored)) {
      for_each_dicom_file(path, inputs, [](std::string_view, const std::string&) {});
    } else {
      inputs.record(path);
    }
    known->second = inputs.files().at(0).sha256;
  } catch (const InputError&) {
    known->second = "unreadable";
  }
  return known->second;
}

Status CaseFolder::status_of_result(const Case& one) {
  std::error_code ignored;
  if (!fs::exists(result(one), ignored)) return {};
  try {
    const Hdf5File file = Hdf5File::open(result(one));
    const std::vector<std::string> made_from = file.read<std::string>("sweep_inputs");
    if (made_from.empty() || made_from[0] != one.definition)
      return {State::kChanged, "its protocol has changed"};
    for (std::size_t i = 1; i < made_from.size(); ++i) {
      const std::size_t blank = made_from[i].find(' ');
      const std::string name = made_from[i].substr(blank + 1);
      if (digest_of(name) != made_from[i].substr(0, blank))
        return {State::kChanged, printable(name) + " has changed or gone"};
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
    return {State::kFailed, std::string(trimmed(printable(InputFiles().read_text(failure(one)))))};
  return fs::exists(checkpoint(one), ignored) ? Status{State::kStopped, "it has a checkpoint"} : found;
}

std::vector<Status> CaseFolder::statuses() {
  std::vector<Status> all;
  all.reserve(sweep_.cases().size());
  for (const Case& one : sweep_.cases()) all.push_back(status(one));
  return all;
}

void CaseFolder::claim() const {
  make_writable_folder(folder_);
  const fs::path mark = folder_.parent_path() / "sweep-file.txt";
  std::error_code ignored;
  if (fs::exists(mark, ignored)) {
    const std::string text = InputFiles().read_text(mark);
    const fs::path owner = mark.parent_path() / trimmed(text);
    if (fs::equivalent(owner, sweep_.path(), ignored)) return;
    if (fs::is_regular_file(owner, ignored))
      throw InputError(fmt::format(
          "this folder holds the cases of {}; choose another --out, or remove {} to take them over",
          fs::weakly_canonical(owner).string(), mark.string()));
  }
  replace_file(
      mark,
      sweep_.path().lexically_proximate(fs::weakly_canonical(fs::absolute(mark)).parent_path()).string() +
          "\n");
}

void CaseFolder::store(const Case& one, const Result& done, const std::string& page) const {
  std::vector<std::string> made_from = {one.definition};
  for (const InputFile& input : done.provenance.inputs)
    made_from.push_back(
        fmt::format("{} {}", input.sha256, portable_name(input.path, sweep_.path().parent_path())));
  Hdf5File file = result_file(done);
  file.write("sweep_inputs", made_from);
  std::error_code ignored;
  fs::remove(report(one), ignored);
  if (!page.empty()) replace_file(report(one), page);
  StagedFile staged(result(one), file.image());
  add_images(staged, done);
  staged.commit();
  sync_folder(folder_);
  if (done.images) done.images->release();
  fs::remove(checkpoint(one), ignored);
  fs::remove(failure(one), ignored);
}

void CaseFolder::store_failure(const Case& one, const std::string& message) const {
  replace_file(failure(one), message + "\n");
}

}  // namespace kerma::sweep
