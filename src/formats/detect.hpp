// Decides which format a phantom's file or folder is in, so that the right reader can be called.
#pragma once

#include <array>
#include <filesystem>

namespace kerma {

// kNative is kerma's own phantom, in an HDF5 file or in memory. kOther is anything not recognised, such as
// YAML or a raw array.
enum class Format {
  kOther,
  kNative,
  kNifti,
  kMetaImage,
  kNrrd,
  kHeldImage,  // This is an array that the caller holds in memory.
  kSlicerSegmentation,
  kMaskFolder,
  kDicom,
  kDicomLabels,  // This is an RT structure set or a DICOM segmentation.
  kVox,
  kEgsphant,
  kMcnp,
  kMesh,
  kIcrp
};

// These are the kinds of the files that are held in memory and are not text. Those of images are in the order
// of Holds.
inline constexpr std::array<const char*, 3> kHeldImageKinds = {"labels", "ct", "densities"};
inline constexpr const char* kHeldPhantomKind = "phantom";

// Whether the format is one for medical images or their labels, as opposed to another transport code's
// phantom.
bool is_medical_image(Format format);

// Returns the format, judged by the file's first bytes and its extension. A folder is taken for DICOM, unless
// it holds masks and neither DICOM files nor folders. Throws InputError for a format that is recognised but
// cannot be read, such as Interfile.
Format format_of(const std::filesystem::path& path);

}  // namespace kerma
