#include "phantom/import/ct_numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "phantom/import/zero_fill.hpp"

namespace kerma {
namespace {

// CT numbers in this range count as air. The range includes the lungs, since a small field of view may hold
// no other air.
constexpr int kLeastAirHu = -1100, kMostAirHu = -700;
// Soft tissue lies above this value if the rescale intercept has not been applied. In a true CT only dense
// bone does. So an image with many voxels above it is doubted to be in HU.
constexpr int kDenseHu = 850;

struct HuStatistics {
  bool has_air = false;
  // This is set if there is air away from the corners of the slices. Air in the corners may be only padding
  // around the field of view.
  bool has_inner_air = false;
  double dense_fraction = 0;  // This fraction of the voxels denser than air is above kDenseHu.

  bool is_too_dense() const { return dense_fraction > (has_inner_air ? 1.0 / 3 : 0.05); }
};

// Returns each voxel's squared distance from the middle of the array along an axis, scaled so that the ends
// are at 1. Along the patient's long axis it returns zeros, so that a sum over the axes is a squared radius
// within an axial slice.
std::vector<double> squared_offsets(const Placement& place, int axis) {
  std::vector<double> offsets(place.shape[axis]);
  const char letter = letters_of(place.step_mm)[static_cast<std::size_t>(axis)];
  if (letter == 'S' || letter == 'I') return offsets;
  for (std::size_t i = 0; i < offsets.size(); ++i)
    offsets[i] = std::pow(static_cast<double>(2 * i + 1) / place.shape[axis] - 1, 2);
  return offsets;
}

HuStatistics hu_statistics_of(const Image& image) {
  constexpr double kInnerRadius = 0.95, kLeastAirFraction = 1e-3;
  const std::vector<double> along_x = squared_offsets(image.place, 0);
  const std::vector<double> along_y = squared_offsets(image.place, 1);
  const std::vector<double> along_z = squared_offsets(image.place, 2);
  std::size_t air_voxels = 0, inner = 0, matter = 0, dense = 0;
#pragma omp parallel for reduction(+ : air_voxels, inner, matter, dense)
  for (std::size_t slice = 0; slice < along_z.size(); ++slice) {
    const double z = along_z[slice];
    std::size_t voxel = slice * along_y.size() * along_x.size();
    for (const double y : along_y) {
      for (const double x : along_x) {
        const int hu = image.values[voxel++] + kLeastHu;
        const bool is_air = hu >= kLeastAirHu && hu <= kMostAirHu;
        air_voxels += is_air ? 1U : 0U;
        inner += is_air && x + y + z < kInnerRadius * kInnerRadius ? 1U : 0U;
        matter += hu > kMostAirHu ? 1U : 0U;
        dense += hu > kDenseHu ? 1U : 0U;
      }
    }
  }
  const double least = kLeastAirFraction * static_cast<double>(image.values.size());
  return {static_cast<double>(air_voxels) >= least, static_cast<double>(inner) >= least,
          static_cast<double>(dense) / static_cast<double>(std::max<std::size_t>(matter, 1))};
}

// Returns the reason to doubt that the values are HU, or an empty text if they look like HU.
std::string doubt_about(const HuStatistics& statistics) {
  const std::string dense =
      fmt::format("{:.0f}% of what is not air is above {} HU", 100 * statistics.dense_fraction, kDenseHu);
  if (statistics.has_air) return statistics.is_too_dense() ? dense : "";
  return "there is no air near -1000 HU" + (statistics.is_too_dense() ? ", and " + dense : "");
}

void add_offset(Image& image, double hu) {
  if (hu == 0) return;
  for (std::uint16_t& value : image.values) {
    if (value != kPaddingCode) value = hu_code(value + kLeastHu + hu);
  }
  image.notes.push_back(fmt::format("{:g} is added to the image's values to make them HU", hu));
}

[[noreturn]] void refuse_as_ct(const Source& ct, const std::string& cause, bool may_be_labels) {
  throw InputError(fmt::format(
      "{}: {}, so this is not taken for a CT in HU. If it is a CT, give `hu_offset` (--hu-offset), which is "
      "added to its values: -1024 if they are stored values with air near 0, or 0 if they are HU already{}",
      ct.file.value.string(), cause, may_be_labels ? ". If it is a label map, give `ct` or `table`" : ""));
}

}  // namespace

void settle_ct_numbers(Source& ct, const std::optional<Given<double>>& offset, bool may_be_labels) {
  Image& image = ct.image;
  if (offset) add_offset(image, offset->value);
  const HuStatistics statistics = hu_statistics_of(image);
  const std::string doubt = doubt_about(statistics);
  if (!offset) {
    if (image.ct_unit == CtUnit::kSuspect) {
      refuse_as_ct(ct,
                   "its RescaleType is 'US' (unspecified), as in a map of iodine or of electron density, and "
                   "nothing else in its header says HU",
                   false);
    }
    if (statistics.is_too_dense() || (!statistics.has_air && image.ct_unit != CtUnit::kHu))
      refuse_as_ct(ct, doubt, may_be_labels);
  } else if (offset->value > 0 && statistics.is_too_dense()) {
    offset->where.fail(fmt::format("once it is added, {}; stored values need a negative offset", doubt));
  }
  if (!doubt.empty()) image.notes.push_back(fmt::format("in the CT {}; check that its values are HU", doubt));
  if (mark_zero_fill(image))
    image.notes.emplace_back("the corners of the CT are filled with 0 HU, and are taken for air");
  const std::uint16_t air_code = hu_code(-1000);
#pragma omp parallel for
  for (std::uint16_t& value : image.values) value = value == kPaddingCode ? air_code : value;
}

}  // namespace kerma
