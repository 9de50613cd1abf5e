#include "formats/image.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>
#include <span>

#include "core/huge_pages.hpp"
#include "geometry/density_code.hpp"
#include "phantom/grid_keys.hpp"
#include "physics/material_reader.hpp"

namespace kerma {
namespace {

std::string describe_shape(Vec3u shape) {
  return fmt::format("{} x {} x {} voxels", shape.x, shape.y, shape.z);
}

template <class T>
void decode(std::string_view bytes, std::vector<double>& numbers) {
  numbers.resize(bytes.size() / sizeof(T));
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    T value = 0;
    std::memcpy(&value, &bytes[i * sizeof value], sizeof value);
    numbers[i] = static_cast<double>(value);
  }
}

// The decoders are in the order of SampleType.
constexpr std::array kDecoders = {decode<std::uint8_t>,  decode<std::int8_t>,   decode<std::uint16_t>,
                                  decode<std::int16_t>,  decode<std::uint32_t>, decode<std::int32_t>,
                                  decode<std::uint64_t>, decode<std::int64_t>,  decode<float>,
                                  decode<double>};

std::uint16_t code_of(double value, Holds holds, const NamedInput& file) {
  if (holds == Holds::kDensities) return checked_density_code(value, file);
  if (holds == Holds::kCtNumbers) {
    if (!std::isfinite(value)) file.fail("a voxel's CT number is not finite");
    return hu_code(value);
  }
  // A label that was saved with a scale factor comes back only nearly whole.
  constexpr double kRounding = 0.02;
  const double label = std::nearbyint(value);
  if (!(label >= 0 && label <= kMaxLabelId) || std::abs(value - label) > kRounding) {
    file.fail(fmt::format("a voxel holds {:g}, but a label is a whole number from 0 to {}; is this a CT?",
                          value, kMaxLabelId));
  }
  return static_cast<std::uint16_t>(label);
}

}  // namespace

void append_codes(std::string bytes, const Samples& samples, Holds holds, const NamedInput& file,
                  std::vector<std::uint16_t>& codes) {
  const std::size_t width = samples.width();
  for (std::size_t at = 0; samples.big_endian && at < bytes.size(); at += width)
    std::reverse(&bytes[at], &bytes[at] + width);
  std::vector<double> numbers;
  kDecoders.at(static_cast<std::size_t>(samples.type))(bytes, numbers);
  for (const double number : numbers)
    codes.push_back(code_of(samples.slope * number + samples.intercept, holds, file));
}

std::size_t Samples::width() const {
  constexpr std::array<std::size_t, kDecoders.size()> kWidths = {1, 1, 2, 2, 4, 4, 8, 8, 4, 8};
  return kWidths.at(static_cast<std::size_t>(type));
}

Vec3u image_shape(Vec3d voxels, const NamedInput& file) {
  const std::string size = fmt::format("{:g} x {:g} x {:g} voxels", voxels.x, voxels.y, voxels.z);
  for (int axis = 0; axis < 3; ++axis) {
    if (voxels[axis] < 1 || voxels[axis] != std::floor(voxels[axis]))
      file.fail(size + " is not an array's size");
  }
  if (std::max({voxels.x, voxels.y, voxels.z}) > kMaxVoxelsPerAxis ||
      voxels.x * voxels.y * voxels.z > static_cast<double>(kMaxImageVoxels)) {
    file.fail(fmt::format("{} is past the limit of {} an axis and {} in all", size, kMaxVoxelsPerAxis,
                          kMaxImageVoxels));
  }
  return voxels.as<std::uint32_t>();
}

void check_steps(const Placement& place, const NamedInput& file) {
  const Axes& step = place.step_mm;
  for (const Vec3d& one : step) {
    if (norm(one) >= kMinLengthMm && norm(one) <= kMaxLengthMm) continue;
    file.fail(fmt::format("a voxel's side of {:g} mm is outside the allowed {:g} to {:g}", norm(one),
                          kMinLengthMm, kMaxLengthMm));
  }
  if (std::abs(dot(normalised(step[0]), cross(normalised(step[1]), normalised(step[2])))) < 0.5)
    file.fail("the array's axes are nearly in one plane");
  if (!(norm(place.corner_mm.value_or(Vec3d{})) <= kMaxLengthMm))
    file.fail(fmt::format("the origin is not within {:g} mm of zero", kMaxLengthMm));
}

std::uint16_t checked_density_code(double density_g_cm3, const NamedInput& file) {
  if (!(density_g_cm3 >= 0) || density_g_cm3 > kMaxDensity)
    file.fail(
        fmt::format("the density {:g} is outside the allowed 0 to {:g} g/cm3", density_g_cm3, kMaxDensity));
  return density_code(static_cast<float>(density_g_cm3));
}

std::vector<std::uint16_t> room_for(Vec3u shape, std::size_t least_bytes, const InputStream& file) {
  const std::uint64_t voxels = std::uint64_t{shape.x} * shape.y * shape.z;
  file.require(voxels * least_bytes, describe_shape(shape));
  std::vector<std::uint16_t> values;
  try {
    values.reserve(voxels);
  } catch (const std::bad_alloc&) {
    file.fail("there is not enough memory for " + describe_shape(shape));
  }
  advise_huge_pages(values.data(), voxels * sizeof(std::uint16_t));
  return values;
}

std::uint16_t hu_code(double hu) {
  return static_cast<std::uint16_t>(std::clamp(hu - kLeastHu + 0.5, 0.0, 65535.0));
}

void read_samples(InputStream& file, const Samples& samples, Image& image) {
  constexpr std::uint64_t kSamplesPerRead = 8192;
  const Vec3u shape = image.place.shape;
  const std::size_t width = samples.width();
  const std::string what = "its " + describe_shape(shape);
  image.values = room_for(shape, width, file);
  // Bytes that are labels need no conversion. A folder of masks holds a hundred such images.
  const bool is_plain = image.holds == Holds::kLabels && samples.type == SampleType::kUint8 &&
                        samples.slope == 1 && samples.intercept == 0;
  // A CT usually has samples of two bytes, so every possible one is converted in advance.
  std::vector<std::uint16_t> codes;
  if (image.holds == Holds::kCtNumbers && width == 2) {
    std::vector<std::uint16_t> words(std::size_t{1} << 16);
    std::iota(words.begin(), words.end(), std::uint16_t{0});
    append_codes({reinterpret_cast<const char*>(words.data()), 2 * words.size()}, samples, image.holds, file,
                 codes);
  }
  const std::uint64_t voxels = std::uint64_t{shape.x} * shape.y * shape.z;
  while (image.values.size() < voxels) {
    const std::size_t done = image.values.size();
    std::string bytes = file.read(std::min(voxels - done, kSamplesPerRead) * width, what);
    if (is_plain) {
      const auto* first = reinterpret_cast<const std::uint8_t*>(bytes.data());
      image.values.insert(image.values.end(), first, first + bytes.size());
    } else if (codes.empty()) {
      append_codes(std::move(bytes), samples, image.holds, file, image.values);
    } else {
      image.values.resize(done + bytes.size() / 2);
      std::memcpy(&image.values[done], bytes.data(), bytes.size());
      for (std::uint16_t& value : std::span(image.values).subspan(done)) value = codes[value];
    }
  }
  if (!file.peek(1).empty()) file.fail("the file holds more than " + what);
}

}  // namespace kerma
