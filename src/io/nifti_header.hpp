// The fields of a NIfTI-1 or NIfTI-2 header that kerma uses. Names and codes are those of the standard's
// nifti1.h. conda-forge has no NIfTI library, so the build needs none.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace kerma {

struct NiftiHeader {
  static constexpr std::uint32_t kVersion1Bytes = 348, kVersion2Bytes = 540;
  static constexpr int kMetre = 1, kMillimetre = 2, kMicron = 3;
  static constexpr int kUint16 = 512, kFloat32 = 16;
  static constexpr int kIntentLabel = 1002;

  std::array<std::int64_t, 8> dim = {};
  std::array<double, 8> pixdim = {};
  int datatype = 0, bitpix = 0, intent_code = 0, xyzt_units = 0, qform_code = 0, sform_code = 0;
  double vox_offset = 0, scl_slope = 0, scl_inter = 0;
  std::array<double, 3> quatern = {}, qoffset = {};
  std::array<std::array<double, 4>, 3> srow = {};
  bool holds_data = true;  // Or else the data are in a second file.

  // `bytes` is a whole header of either version.
  static NiftiHeader decode(std::string_view bytes, bool swapped);
  // As version 1.
  std::string encode(const std::string& description) const;
};

}  // namespace kerma
