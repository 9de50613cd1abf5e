#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/error.hpp"
#include "core/units.hpp"
#include "core/vec3.hpp"
#include "io/input_files.hpp"
#include "result/batch_tally.hpp"
#include "result/checkpoint.hpp"
#include "result/image_stack.hpp"

namespace kerma {

// Above this, so few histories have scored that the error itself is not to be trusted.
inline constexpr double kWeakRelError = 0.1;

// The flags of a dose that is not the energy absorbed in the labels of one of the phantom's organs.
inline constexpr const char* kFlagResponse = "response";
inline constexpr const char* kFlagSpongiosa = "spongiosa";
inline constexpr const char* kFlagAirKerma = "air_kerma";

// A label or an organ. "Per photon" is per photon that leaves the filters into the field.
struct DoseRow {
  std::uint32_t id = 0;  // Labels only.
  std::string name;
  double mass_g = 0;
  double energy_eV_per_photon = 0;
  std::optional<double> dose_pGy_per_photon;  // None without mass.
  std::optional<double> rel_std_error;
  std::string flags;  // Separated by blanks.
  std::optional<double> dose_mGy = {}, dose_mGy_per_100mAs = {}, dose_per_ctdivol = {};

  bool has_flag(const std::string& flag) const {
    return (" " + flags + " ").find(" " + flag + " ") != std::string::npos;
  }
  bool operator==(const DoseRow&) const = default;
};

// What one rotation adds to an organ's dose.
struct RotationRow {
  std::uint32_t rotation = 0;  // From 1.
  double z_mm = 0;             // Of the beam's centre, halfway through it.
  std::string organ;
  std::optional<double> dose_pGy_per_photon, rel_std_error;
  std::optional<double> dose_mGy = {};

  bool operator==(const RotationRow&) const = default;
};

// By voxel, with x fastest. The dose is NaN without mass, and the error where nothing was scored.
struct DoseMap {
  Vec3u shape;
  Vec3d voxel_mm;
  Vec3d first_centre_mm;
  std::vector<float> dose_pGy_per_photon, rel_std_error;
};

struct Quantity {
  std::string name;
  double value = 0;
  std::string unit;
  std::optional<double> rel_std_error;

  bool operator==(const Quantity&) const = default;
};

struct Provenance {
  std::string program_version;
  std::string backend;  // cpu or gpu
  std::string hardware;
  std::string protocol_yaml;
  std::vector<InputFile> inputs;
  std::vector<std::string> warnings;
};

// An array of result.h5 that only some studies have.
struct Dataset {
  std::string name;
  Hdf5File::Shape shape;
  std::variant<std::vector<float>, std::vector<double>, std::vector<std::uint64_t>, std::vector<std::string>>
      values;
};

// Likewise a file of the result's folder.
struct StudyFile {
  std::string name, contents;
};

struct Result {
  std::vector<DoseRow> organs;
  std::vector<DoseRow> labels;
  std::vector<Quantity> summary;
  BatchTally energy;  // In eV. Its first bins are the labels, in order.
  std::vector<RotationRow> rotations;
  std::optional<DoseMap> map;
  std::vector<std::string> notes;  // Sentences on how the doses were found.
  Provenance provenance;
  Checkpoint restart = {};
  std::vector<Dataset> datasets = {};
  std::vector<StudyFile> files = {};
  std::shared_ptr<ImageStack> images = {};

  // With the two rows that every summary starts with.
  static Result of(const Transported& transported) {
    Result result;
    result.summary = {{"histories", static_cast<double>(transported.histories), "1", {}},
                      {"transport_seconds", transported.seconds, "s", {}}};
    result.restart.state = transported;
    return result;
  }

  // One that it must have.
  template <class T>
  const std::vector<T>& dataset(const std::string& name) const {
    const auto found = std::ranges::find(datasets, name, &Dataset::name);
    KERMA_ASSERT(found != datasets.end());
    return std::get<std::vector<T>>(found->values);
  }

  const Quantity* find(const std::string& name) const {
    const auto found = std::ranges::find(summary, name, &Quantity::name);
    return found == summary.end() ? nullptr : &*found;
  }

  bool is_calibrated() const {
    return find("photons_per_mAs") != nullptr || find("ctdiw_per_photon") != nullptr;
  }

  // What turns pGy for each photon into mGy, if the scan's output is known.
  std::optional<double> milligray_scale() const {
    const Quantity* photons = find("photons");
    return photons == nullptr ? std::nullopt : std::optional(photons->value * kMilliPerPico);
  }

  // A value that the summary must have.
  double quantity(const std::string& name) const {
    const Quantity* found = find(name);
    KERMA_ASSERT(found != nullptr);
    return found->value;
  }
};

}  // namespace kerma
