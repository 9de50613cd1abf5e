// Texts and arrays in memory that stand in for files.
//
// A memory file has a name, such as "<table 0123456789abcdef>", which may be written wherever a protocol or a
// request takes the path of a YAML file, of a table or of an image. Protocol::with() or Runner::offer() makes
// it readable under that name. A memory file is immutable, and cheap to copy.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

namespace kerma {

struct HeldFile;

// An ImageView describes a caller's array of voxels. Its three axes are in the order i, j, k, and may lie in
// any direction in memory and in the patient.
struct ImageView {
  enum class Content : std::uint8_t { kLabels, kCtNumbers, kDensities };
  enum class Number : std::uint8_t { kUnsigned, kSigned, kFloat };
  using Vector = std::array<double, 3>;

  Content content = Content::kLabels;
  const void* first_voxel = nullptr;
  Number number = Number::kUnsigned;
  std::size_t number_bytes = 1;
  std::array<std::size_t, 3> shape = {};
  std::array<std::ptrdiff_t, 3> stride_bytes = {};
  // These vectors lead from a voxel to the next along each axis. They are in the phantom's axes, which point
  // to the patient's left, posterior and superior.
  std::array<Vector, 3> step_mm = {};
  std::optional<Vector> first_centre_mm = {};  // Without this, the array is centred on the origin.
  bool is_oriented = true;  // If this is false the steps' directions are a guess, and the user is told so.
  std::string nifti_extension = {};  // The labels' names are taken from this, as from a NIfTI file's header.
};

class MemoryFile {
 public:
  explicit MemoryFile(std::shared_ptr<const HeldFile> held) : held_(std::move(held)) {}

  // `kind` is a word of lower-case letters, such as "table", by which messages call the text. The paths
  // within the text are relative to the working folder.
  static MemoryFile of_text(const std::string& kind, std::string text);
  // Copies the voxels. Throws InputError for a size, a position or a value that a file could not have either.
  static MemoryFile of_image(const ImageView& view);

  const std::string& name() const;

  // Only kerma's own code should call held().
  const std::shared_ptr<const HeldFile>& held() const { return held_; }

 private:
  std::shared_ptr<const HeldFile> held_;
};

}  // namespace kerma
