// Reads one file of a DICOM CT series, through DCMTK. Nothing that identifies a patient is kept.
#pragma once

#include <functional>

#include "formats/dicom_facts.hpp"
#include "formats/image.hpp"

namespace kerma {

struct DicomSlice {
  // The UIDs are used only to tell series apart and to match labels to them, and are never stored.
  std::string series_uid, frame_of_reference_uid;
  std::string series_number, acquisition;
  std::uint32_t columns = 0, rows = 0;
  // These are the centre of the first pixel, and the steps from one pixel to the next along a row and along a
  // column.
  Vec3d first_centre_mm, along_row_mm, along_column_mm;
  double thickness_mm = 0;
  std::optional<double> milliamperes;
  DicomFacts facts;
  bool lossy = false;
  CtUnit unit = CtUnit::kHu;
  // These are the CT numbers row by row, each as its hu_code or as kPaddingCode.
  std::vector<std::uint16_t> values;
};

bool is_dicom(std::string_view first_bytes);

// Holds the slices of one file, which are described but have no values yet.
struct DicomSlices {
  std::vector<DicomSlice> described;
  // Decodes the pixels and returns the whole slices. It may be called on any thread, once.
  std::function<std::vector<DicomSlice>()> decode = {};
};

// Returns the slice in `bytes`, or one for each frame of an enhanced CT image. There are none if the file is
// a localiser or is not a CT image. `wanted` is shown a slice that holds only the series' UID and number, and
// the count of frames. If it returns false, no slice is read. `name` names the file in messages.
DicomSlices read_dicom_slices(std::string_view bytes, const std::string& name,
                              const std::function<bool(const DicomSlice&, std::size_t)>& wanted);

}  // namespace kerma
