#include "formats/dicom_slice.hpp"

#include <dcmtk/dcmdata/dcdeftag.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <memory>

#include "formats/dicom_header.hpp"
#include "formats/dicom_object.hpp"
#include "io/text.hpp"

namespace kerma {
namespace {

// Returns the number that the lowest `bits` of a 16-bit word hold, in two's complement if `is_signed` is set.
int low_bits(int word, int bits, bool is_signed) {
  const int span = 1 << bits, value = word & (span - 1);
  return is_signed && value >= span / 2 ? value - span : value;
}

// Whether the file is a CT image. Raw data, dose sheets and reports have the modality CT too, so the SOP
// class decides if the file has one.
bool is_ct_image(DicomObject& object) {
  if (is_other_than_ct(object.sop_class())) return false;
  const DicomAttributes file = object.attributes();
  if (file.text(DCM_Modality).empty() && !file.has(DCM_DirectoryRecordSequence))
    file.fail("the DICOM file is truncated, or has no Modality");
  return file.text(DCM_Modality) == "CT";
}

// Returns how sure it is that the pixels are in Hounsfield units. By DICOM PS3.3 C.8.2.1, a CT image
// without a RescaleType is in HU, and so is an original image of a single energy.
CtUnit unit_of(const DicomAttributes& frame) {
  const std::string type = lower_case(frame.text(DCM_RescaleType));
  // Some files spell the unit's name out, or misspell it, so those forms are accepted too.
  if (type.empty() || type == "hu" || matches_wildcard(type, "houn*sfield") ||
      matches_wildcard(type, "houn*sfield*unit") || matches_wildcard(type, "houn*sfield*units"))
    return CtUnit::kHu;
  if (type != "us")
    frame.fail(fmt::format("its RescaleType is {}, not HU", quoted_text(frame.text(DCM_RescaleType))));
  const bool original =
      frame.text(DCM_ImageType).starts_with("ORIGINAL") && frame.text(DCM_MultienergyCTAcquisition) != "YES";
  // Plastimatch writes the RescaleType US (unspecified) whatever its input was, and that input is nearly
  // always in HU. So its files are not marked as suspect.
  const bool converted = same_letters(frame.text(DCM_Manufacturer), "Plastimatch");
  return original || converted ? CtUnit::kUnknown : CtUnit::kSuspect;
}

// Returns the least and the greatest stored value that marks padding (DICOM PS3.3 C.7.5.1.1.2), or an empty
// range if no value does. Files give these tags as signed or as unsigned numbers regardless of the pixels'
// type, so their bits are reinterpreted.
std::pair<int, int> padding_range(const DicomAttributes& frame, bool is_signed) {
  if (!frame.find(DCM_PixelPaddingValue) && !frame.find(DCM_PixelPaddingRangeLimit)) return {1, 0};
  const double value = frame.number(DCM_PixelPaddingValue);
  const int first = low_bits(static_cast<int>(value), 16, is_signed);
  const int last =
      low_bits(static_cast<int>(frame.find(DCM_PixelPaddingRangeLimit).value_or(value)), 16, is_signed);
  return {std::min(first, last), std::max(first, last)};
}

// Converts the stored 16-bit pixels of one frame to the codes of their CT numbers.
std::vector<std::uint16_t> ct_numbers_of(const DicomAttributes& frame, std::string_view pixels) {
  const double bits = frame.number(DCM_BitsStored);
  if (bits < 8 || bits > 16 || frame.find(DCM_HighBit).value_or(bits - 1) != bits - 1)
    frame.fail("its BitsStored and HighBit are not those of a CT image");
  const double slope = frame.number(DCM_RescaleSlope), intercept = frame.number(DCM_RescaleIntercept);
  const bool is_signed = frame.number(DCM_PixelRepresentation) == 1;
  const auto [least_padding, most_padding] = padding_range(frame, is_signed);
  // If the padding value does not fit in BitsStored, the padded pixels use all 16 bits, so they must be
  // compared whole.
  const int span = 1 << static_cast<int>(bits), least_stored = is_signed ? -span / 2 : 0;
  const bool wide_padding = most_padding < least_stored || least_padding >= least_stored + span;

  std::vector<std::uint16_t> values(pixels.size() / 2);
  std::memcpy(values.data(), pixels.data(), pixels.size());
  for (std::uint16_t& value : values) {
    const int stored = low_bits(value, static_cast<int>(bits), is_signed);
    const int compared = wide_padding ? low_bits(value, 16, is_signed) : stored;
    const bool is_padding = compared >= least_padding && compared <= most_padding;
    value = is_padding ? kPaddingCode : hu_code(slope * stored + intercept);
  }
  return values;
}

// Fills in everything of a slice that an enhanced image may give for each frame, except the pixels.
void describe_frame(const DicomAttributes& frame, DicomSlice& slice) {
  const Placement plane = frame.plane();
  slice.columns = plane.shape.x;
  slice.rows = plane.shape.y;
  slice.first_centre_mm = frame.vector(DCM_ImagePositionPatient, 0);
  slice.along_row_mm = plane.step_mm[0];
  slice.along_column_mm = plane.step_mm[1];
  slice.thickness_mm = frame.find(DCM_SliceThickness).value_or(0);
  slice.milliamperes = frame.find(DCM_XRayTubeCurrent);
  if (!slice.milliamperes) slice.milliamperes = frame.find(DCM_XRayTubeCurrentInmA);
  slice.acquisition = frame.text(DCM_FrameAcquisitionNumber) + "/" + frame.text(DCM_AcquisitionNumber);
  slice.unit = unit_of(frame);
}

// Keeps a file's bytes for as long as its pixels may still be decoded.
struct KeptFile {
  KeptFile(std::string_view contents, const std::string& name) : bytes(contents), object(bytes, name) {}

  std::string bytes;
  DicomObject object;
};

}  // namespace

bool is_dicom(std::string_view first_bytes) {
  constexpr std::size_t kPreamble = 128;
  // An old file has no preamble. It starts with one of these elements of group 8: the group's length, the
  // character set, the image type or the SOP class.
  constexpr std::string_view kFirstElements = {"\0\x05\x08\x16", 4};
  return (first_bytes.size() >= kPreamble + 4 && first_bytes.substr(kPreamble, 4) == "DICM") ||
         (first_bytes.size() >= 4 && first_bytes.starts_with({"\x08\0", 2}) && first_bytes[3] == '\0' &&
          kFirstElements.find(first_bytes[2]) != std::string_view::npos);
}

DicomSlices read_dicom_slices(std::string_view bytes, const std::string& name,
                              const std::function<bool(const DicomSlice&, std::size_t)>& wanted) {
  if (const DicomHeader header = dicom_header_of(bytes);
      header.is_deflated() && is_other_than_ct(header.sop_class))
    return {};
  const auto shared = std::make_shared<KeptFile>(bytes, name);
  DicomObject& object = shared->object;
  const DicomAttributes file = object.attributes();
  if (!is_ct_image(object) || file.text(DCM_ImageType).find("LOCALIZER") != std::string::npos) return {};
  DicomSlice common;
  common.series_uid = file.text(DCM_SeriesInstanceUID);
  common.series_number = file.text(DCM_SeriesNumber);
  if (!wanted(common, std::max<std::size_t>(1, file.items(DCM_PerFrameFunctionalGroupsSequence).size())))
    return {};
  common.frame_of_reference_uid = file.text(DCM_FrameOfReferenceUID);
  common.facts = read_dicom_facts(object.data());
  common.lossy = object.is_lossy();

  const std::vector<DicomAttributes> frames = file.frames();
  std::vector<DicomSlice> slices(frames.size(), common);
  for (std::size_t i = 0; i < frames.size(); ++i) describe_frame(frames[i], slices[i]);
  const std::size_t count = std::size_t{slices[0].columns} * slices[0].rows;
  if (frames.size() * count > kMaxImageVoxels)
    file.fail(fmt::format("its frames are past the limit of {} voxels", kMaxImageVoxels));
  if (file.number(DCM_BitsAllocated) != 16 || file.find(DCM_SamplesPerPixel).value_or(1) != 1)
    file.fail("its pixels are not one 16-bit number each");
  const auto decode = [shared, frames, slices, count]() mutable {
    const std::string_view pixels = shared->object.pixels(frames.size(), count, 16);
    for (std::size_t i = 0; i < frames.size(); ++i)
      slices[i].values = ct_numbers_of(frames[i], pixels.substr(2 * i * count, 2 * count));
    return std::move(slices);
  };
  return {slices, decode};
}

}  // namespace kerma
