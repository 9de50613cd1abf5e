#include "phantom/reference/family_folder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "formats/readers.hpp"
#include "io/text.hpp"
#include "io/text_table.hpp"
#include "phantom/family/curves.hpp"

namespace kerma {
namespace {

namespace fs = std::filesystem;

// If a person has files of several kinds, the first of these is taken, since it is the quickest to read.
enum class FileKind : std::uint8_t { kStored, kVoxels, kMesh };

// `person` is the word in the file's name that stands for a reference person.
std::optional<FileKind> kind_of_file(const fs::path& path, const std::string& person, InputFiles& inputs) {
  const auto is = [name = path.filename().string()](const std::string& pattern) {
    return matches_wildcard(name, pattern) || matches_wildcard(name, pattern + ".gz");
  };
  // Other names, such as am-90kg.h5 and AM_MRCP_skin.ele, are not of the whole reference person.
  const auto is_own = [&](const char* ending) {
    return is(person + ending) || is("MRCP_" + person + ending) || is("MRCP-" + person + ending);
  };
  if (is_own(".h5")) return FileKind::kStored;
  if (is_own(".ele")) return FileKind::kMesh;
  const bool is_array = is(person + ".dat") || is(person + "_binary.dat") || is(person + "_*.raw");
  return is_array && icrp_prefix_beside(path, inputs) ? std::optional(FileKind::kVoxels) : std::nullopt;
}

std::set<fs::path> files_within(const GivenPath& folder) {
  constexpr std::size_t kMostEntries = 100'000;
  std::set<fs::path> files;
  std::error_code error, ignored;
  std::size_t entries = 0;
  const auto options =
      fs::directory_options::follow_directory_symlink | fs::directory_options::skip_permission_denied;
  for (fs::recursive_directory_iterator entry(folder.value, options, error), end; !error && entry != end;
       entry.increment(error)) {
    if (++entries > kMostEntries)
      folder.where.fail(
          fmt::format("the folder holds over {} files; name the one that has ICRP's", kMostEntries));
    const std::string ending = lower_case(entry->path().extension().string());
    if (std::ranges::count(std::array{".dat", ".raw", ".gz", ".ele", ".h5"}, ending) > 0 &&
        entry->is_regular_file(ignored))
      files.insert(entry->path());
  }
  if (error) folder.where.fail(fmt::format("{}: {}", folder.value.string(), error.message()));
  return files;
}

}  // namespace

FamilyFolder::FamilyFolder(const GivenPath& folder, InputFiles& inputs) : path_(folder.value) {
  const TextTable table =
      TextTable::read(inputs.data_folder() / "phantoms/icrp/people.csv", {{"phantom"}}, inputs);
  const std::set<fs::path> files = files_within(folder);
  InputFiles unrecorded = inputs.fresh();
  for (std::size_t i = 0; i < table.rows(); ++i) {
    const std::string& name = table.text(i, "phantom");
    all_.push_back({name, table.text(i, "sex") == "female", table.number(i, "age_years"),
                    table.number(i, "height_cm"), table.number(i, "mass_kg")});
    std::map<FileKind, std::vector<fs::path>> found;
    for (const fs::path& path : files) {
      if (const std::optional<FileKind> kind = kind_of_file(path, name, unrecorded))
        found[*kind].push_back(path);
    }
    if (found.empty()) continue;
    const std::vector<fs::path>& best = found.begin()->second;
    if (best.size() > 1)
      folder.where.fail(fmt::format("both {} and {} are of {}; keep one of them in this folder",
                                    best[0].string(), best[1].string(), name));
    people_.emplace_back(all_.back()).file = best[0];
  }
  if (people_.empty())
    folder.where.fail(
        fmt::format("{} holds none of ICRP's phantoms, such as AM.dat with AM_organs.dat beside it, or "
                    "MRCP_AM.ele; unpack the download there",
                    path_.string()));
}

const ReferencePerson* FamilyFolder::nearest(bool is_female, double age_years, InputFiles& inputs) const {
  // A child is no small adult, so a phantom stands only for the ages that ICRP has no clearly better one for.
  constexpr double kLeeway = 0.02;
  const double wanted_cm = median_size(is_female, age_years, inputs).height_cm;
  const auto misfit = [&](const ReferencePerson& person) {
    if (person.is_female != is_female) return HUGE_VAL;
    return std::abs(std::log(median_size(is_female, person.age_years, inputs).height_cm / wanted_cm));
  };
  const auto best = std::ranges::min_element(people_, {}, misfit);
  return misfit(*best) <= misfit(*std::ranges::min_element(all_, {}, misfit)) + kLeeway ? &*best : nullptr;
}

}  // namespace kerma
