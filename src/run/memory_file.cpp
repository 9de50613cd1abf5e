#include "kerma/memory_file.hpp"

#include <fmt/format.h>

#include <bit>
#include <cstring>
#include <utility>

#include "formats/detect.hpp"
#include "formats/readers.hpp"
#include "io/digest.hpp"

namespace kerma {
namespace {

SampleType sample_type_of(const ImageView& view, const NamedInput& input) {
  const std::size_t bytes = view.number_bytes;
  const bool is_float = view.number == ImageView::Number::kFloat;
  if (!std::has_single_bit(bytes) || bytes > 8 || (is_float && bytes < 4))
    input.fail(fmt::format("numbers of {} bytes cannot be read", bytes));
  if (is_float) return bytes == 4 ? SampleType::kFloat32 : SampleType::kFloat64;
  // SampleType lists an unsigned and a signed integer of each size in turn.
  return static_cast<SampleType>(2 * std::countr_zero(bytes) +
                                 (view.number == ImageView::Number::kSigned ? 1 : 0));
}

Placement placement_of_view(const ImageView& view, const NamedInput& input) {
  const auto vector = [](const auto& parts) {
    return Vec3d{static_cast<double>(parts[0]), static_cast<double>(parts[1]), static_cast<double>(parts[2])};
  };
  Placement place;
  place.shape = image_shape(vector(view.shape), input);
  place.step_mm = {vector(view.step_mm[0]), vector(view.step_mm[1]), vector(view.step_mm[2])};
  place.oriented = view.is_oriented;
  if (view.first_centre_mm) place.set_first_centre(vector(*view.first_centre_mm));
  check_steps(place, input);
  return place;
}

// Returns the bytes of the voxels that have this j and this k.
std::string line_of(const ImageView& view, std::ptrdiff_t j, std::ptrdiff_t k) {
  const char* voxel =
      static_cast<const char*>(view.first_voxel) + j * view.stride_bytes[1] + k * view.stride_bytes[2];
  const std::size_t width = view.number_bytes;
  if (std::cmp_equal(view.stride_bytes[0], width)) return {voxel, view.shape[0] * width};
  std::string bytes(view.shape[0] * width, '\0');
  for (std::size_t i = 0; i < view.shape[0]; ++i)
    std::memcpy(&bytes[i * width], voxel + static_cast<std::ptrdiff_t>(i) * view.stride_bytes[0], width);
  return bytes;
}

}  // namespace

MemoryFile MemoryFile::of_text(const std::string& kind, std::string text) {
  if (text.size() > kMaxTextFileBytes)
    throw InputError(
        fmt::format("the {} is larger than the limit of {} MiB for a text", kind, kMaxTextFileBytes >> 20));
  std::string digest = sha256(text);
  return MemoryFile(std::make_shared<HeldFile>(kind, std::move(digest), std::move(text)));
}

MemoryFile MemoryFile::of_image(const ImageView& view) {
  const char* kind = kHeldImageKinds.at(static_cast<std::size_t>(view.content));
  const NamedInput input(kind);
  Image image;
  image.holds = static_cast<Holds>(view.content);
  image.place = placement_of_view(view, input);
  if (image.holds == Holds::kLabels) image.names = nifti_label_names(view.nifti_extension);
  const Samples samples = {sample_type_of(view, input)};
  image.values.reserve(view.shape[0] * view.shape[1] * view.shape[2]);
  for (std::uint32_t k = 0; k < image.place.shape.z; ++k) {
    for (std::uint32_t j = 0; j < image.place.shape.y; ++j)
      append_codes(line_of(view, j, k), samples, image.holds, input, image.values);
  }
  const std::string_view voxels(reinterpret_cast<const char*>(image.values.data()), 2 * image.values.size());
  std::string digest = Digest::of(sha256(voxels), view.shape, view.step_mm, view.first_centre_mm,
                                  view.is_oriented, image.names);
  return MemoryFile(std::make_shared<HeldFile>(kind, std::move(digest), std::move(image)));
}

const std::string& MemoryFile::name() const { return held_->name; }

}  // namespace kerma
