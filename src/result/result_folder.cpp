#include "result/result_folder.hpp"

#include <fmt/format.h>

#include <array>
#include <list>

#include "core/error.hpp"
#include "io/staged_file.hpp"
#include "result/result_csv.hpp"
#include "result/result_hdf5.hpp"
#include "result/result_nifti.hpp"
#include "result/result_tiff.hpp"

namespace kerma {
namespace {

namespace fs = std::filesystem;

constexpr const char* kOrgans = "organs.csv";
constexpr const char* kLabels = "labels.csv";
constexpr const char* kSummary = "summary.csv";
constexpr const char* kComplete = "result.h5";
constexpr const char* kCheckpoint = "checkpoint.h5";
constexpr const char* kReport = "report.html";
constexpr const char* kRegions = "regions.csv";
constexpr const char* kGenerations = "generations.csv";
constexpr const char* kRotations = "rotations.csv";
constexpr const char* kMapPerPhoton = "dose_pGy_per_photon.nii.gz";
constexpr const char* kMapInMilligray = "dose_mGy.nii.gz";
constexpr const char* kMapError = "dose_rel_std_error.nii.gz";

// The files that only some results have.
std::vector<std::string> optional_files() {
  std::vector<std::string> names = {kOrgans, kLabels, kRotations, kMapPerPhoton, kMapInMilligray, kMapError};
  names.insert(names.end(), {kRegions, "dvh.csv", "fluence.vtk", "exitance.vtk", "reflectance_drs.bin",
                             kGenerations, "flux.csv"});
  for (const std::string& image : image_names(true)) names.push_back(image + ".tif");
  return names;
}

std::vector<std::string> all_files() {
  std::vector<std::string> names = {kComplete, kCheckpoint, kSummary, kReport};
  std::ranges::copy(optional_files(), std::back_inserter(names));
  return names;
}

void fail_on(const std::error_code& error, const fs::path& path) {
  if (error) throw RunError(fmt::format("cannot write {}: {}", path.string(), error.message()));
}

}  // namespace

fs::path ResultFolder::checkpoint() const { return folder_ / kCheckpoint; }
fs::path ResultFolder::result() const { return folder_ / kComplete; }

bool ResultFolder::is_whole() const {
  std::error_code ignored;
  const auto has = [&](const char* name) { return fs::exists(folder_ / name, ignored); };
  return has(kComplete) && has(kSummary) && has(kReport) &&
         ((has(kOrgans) && has(kLabels)) || has(kRegions) || has(kGenerations));
}

void ResultFolder::check(const std::vector<InputFile>& inputs) const {
  std::error_code ignored;
  for (const std::string& name : all_files()) {
    const fs::path path = folder_ / name;
    if (!fs::exists(path, ignored)) continue;
    if (fs::is_directory(path, ignored))
      throw InputError(path.string() + " is a folder; choose another --out");
    for (const InputFile& input : inputs) {
      if (fs::equivalent(path, input.path, ignored)) {
        throw InputError(path.string() + " is an input of this run; choose another --out");
      }
    }
    if (!overwrite_)
      throw InputError(
          fmt::format("{} exists; choose another --out, or replace it with --force{}", path.string(),
                      path == result() || path == checkpoint() ? ", or go on from it with --resume" : ""));
  }

  fs::path existing = fs::absolute(folder_);
  while (!fs::exists(existing, ignored)) existing = existing.parent_path();
  if (!fs::is_directory(existing, ignored))
    throw InputError(existing.string() + " is not a folder; choose another --out");
  const StagedFile trial(existing / kComplete, "trial");
}

void ResultFolder::write(const Result& result, const std::string& report_html) const {
  std::error_code error;
  fs::create_directories(folder_, error);
  fail_on(error, folder_);
  std::list<StagedFile> files;
  if (!result.labels.empty()) {
    files.emplace_back(folder_ / kOrgans, organs_csv(result));
    files.emplace_back(folder_ / kLabels, labels_csv(result));
  }
  for (const StudyFile& file : result.files) {
    KERMA_ASSERT(std::ranges::count(optional_files(), file.name) == 1);
    files.emplace_back(folder_ / file.name, file.contents);
  }
  for (const std::string& name : result.images ? result.images->layout().names : std::vector<std::string>{}) {
    files.emplace_back(folder_ / (name + ".tif"), "").extend([&](const fs::path& staged) {
      write_tiff(staged, *result.images, name);
    });
  }
  files.emplace_back(folder_ / kSummary, summary_csv(result));
  files.emplace_back(folder_ / kReport, report_html);
  if (!result.rotations.empty()) files.emplace_back(folder_ / kRotations, rotations_csv(result));
  if (const std::optional<DoseMap>& map = result.map) {
    const std::optional<double> scale = result.milligray_scale();
    files.emplace_back(folder_ / (scale ? kMapInMilligray : kMapPerPhoton),
                       nifti_of(*map, map->dose_pGy_per_photon, scale.value_or(1),
                                scale ? "dose in mGy" : "dose in pGy per photon"));
    files.emplace_back(folder_ / kMapError,
                       nifti_of(*map, map->rel_std_error, 1, "relative standard error of dose"));
  }
  StagedFile complete(folder_ / kComplete, result_file(result).image());
  add_images(complete, result);
  if (!overwrite_ && fs::exists(folder_ / kComplete, error)) {
    throw RunError(fmt::format("another run has meanwhile written its result to {}", folder_.string()));
  }
  // An earlier result stays whole until all of this one is on disk, and never vouches for this one's tables.
  fs::remove(folder_ / kComplete, error);
  fail_on(error, folder_ / kComplete);
  for (const std::string& name : optional_files()) {
    fs::remove(folder_ / name, error);
    fail_on(error, folder_ / name);
  }
  for (StagedFile& file : files) file.commit();
  sync_folder(folder_);
  complete.commit();
  sync_folder(folder_);
  tidy();
  if (result.images) result.images->release();
}

void ResultFolder::tidy() const {
  std::error_code ignored;
  fs::remove(checkpoint(), ignored);
  for (const std::string& name : all_files()) remove_staged(folder_, name);
}

}  // namespace kerma
