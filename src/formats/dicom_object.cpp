#include "formats/dicom_object.hpp"

#include <dcmtk/dcmdata/dcdeftag.h>
#include <dcmtk/dcmdata/dcdict.h>
#include <dcmtk/dcmdata/dcpixel.h>
#include <dcmtk/dcmdata/dcpixseq.h>
#include <dcmtk/dcmdata/dcpxitem.h>
#include <dcmtk/dcmdata/dcrledrg.h>
#include <dcmtk/dcmdata/dcsequen.h>
#include <dcmtk/dcmdata/dcuid.h>
#include <dcmtk/dcmjpeg/djdecode.h>
#include <dcmtk/dcmjpls/djdecode.h>
#include <dcmtk/oflog/appender.h>
#include <dcmtk/oflog/spi/logevent.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "formats/dicom_header.hpp"
#include "formats/dicom_rle.hpp"
#include "formats/dicom_stream.hpp"
#include "formats/jpeg2000.hpp"
#include "io/own_binary.hpp"
#include "io/text.hpp"

namespace kerma {
namespace {

// Catches DCMTK's log, and keeps the last warning of each thread. DCMTK's decoders fill in what a damaged
// image lacks and only log a warning, so the log is the only sign of that damage.
class DecoderWarnings final : public dcmtk::log4cplus::Appender {
 public:
  DecoderWarnings() = default;
  DecoderWarnings(const DecoderWarnings&) = delete;
  DecoderWarnings& operator=(const DecoderWarnings&) = delete;
  ~DecoderWarnings() override { destructorImpl(); }

  static std::string& last() {
    thread_local std::string text;
    return text;
  }
  void close() override {}

 private:
  void append(const dcmtk::log4cplus::spi::InternalLoggingEvent& event) override {
    // NOLINTNEXTLINE(readability-redundant-string-cstr): OFString is std::string only in some builds.
    const std::string_view text = event.getMessage().c_str();
    // The JPEG warning about SOS parameters is common and harmless, so it is ignored.
    if (!text.starts_with("Invalid SOS parameters")) last() = text;
  }
};

void prepare_library() {
  static const bool kReady = [] {
    OFLog::configure(OFLogger::WARN_LOG_LEVEL);
    dcmtk::log4cplus::Logger root = dcmtk::log4cplus::Logger::getRoot();
    root.removeAllAppenders();
    root.addAppender(dcmtk::log4cplus::SharedAppenderPtr(new DecoderWarnings));
    DcmRLEDecoderRegistration::registerCodecs();
    DJDecoderRegistration::registerCodecs();
    DJLSDecoderRegistration::registerCodecs();
    // A self-contained build carries DCMTK's dictionary beside the library.
    const std::filesystem::path dictionary = own_binary().parent_path() / "dicom.dic";
    if (std::error_code ignored; std::filesystem::exists(dictionary, ignored)) {
      dcmDataDict.wrlock().loadDictionary(dictionary.c_str());
      dcmDataDict.wrunlock();
    }
    return dcmDataDict.isDictionaryLoaded();
  }();
  if (!kReady)
    throw RunError("DCMTK's dicom.dic was not found; set DCMDICTPATH, or import the series elsewhere");
}

// Returns the items of an element, or none if it is not a sequence.
std::vector<DcmItem*> items_of(DcmObject* element) {
  std::vector<DcmItem*> items;
  if (element == nullptr || element->ident() != EVR_SQ) return items;
  for (DcmObject* item = element->nextInContainer(nullptr); item != nullptr;
       item = element->nextInContainer(item))
    items.push_back(static_cast<DcmItem*>(item));
  return items;
}

// Appends the item of each standard functional group. Private groups are skipped, since they may repeat an
// attribute with another meaning.
void append_groups(DcmItem* groups, std::vector<DcmItem*>& items) {
  constexpr std::size_t kMostGroups = 200;
  for (DcmObject* group = groups->nextInContainer(nullptr); group != nullptr && items.size() < kMostGroups;
       group = groups->nextInContainer(group)) {
    const std::vector<DcmItem*> within = items_of(group);
    if (!within.empty() && group->getGTag() % 2 == 0) items.push_back(within[0]);
  }
}

// Returns the fragments of compressed pixels. The first item of their sequence is skipped, since it is a
// table of offsets.
std::vector<std::string_view> fragments_of(DcmDataset& data) {
  DcmElement* element = nullptr;
  data.findAndGetElement(DCM_PixelData, element);
  auto* pixels = dynamic_cast<DcmPixelData*>(element);
  DcmPixelSequence* items = nullptr;
  if (pixels == nullptr ||
      pixels->getEncapsulatedRepresentation(data.getOriginalXfer(), nullptr, items).bad())
    return {};
  std::vector<std::string_view> fragments;
  DcmObject* item = items->nextInContainer(nullptr);
  while (item != nullptr && (item = items->nextInContainer(item)) != nullptr) {
    auto* fragment = static_cast<DcmPixelItem*>(item);
    Uint8* bytes = nullptr;
    if (fragment->getUint8Array(bytes).bad()) return {};
    if (bytes != nullptr) fragments.emplace_back(reinterpret_cast<const char*>(bytes), fragment->getLength());
  }
  return fragments;
}

}  // namespace

DcmElement* DicomAttributes::element(const DcmTagKey& tag) const {
  DcmElement* found = nullptr;
  for (DcmItem* item : items_) {
    if (item->findAndGetElement(tag, found).good()) return found;
  }
  return nullptr;
}

std::string DicomAttributes::text(const DcmTagKey& tag) const {
  constexpr Uint32 kLongestBinaryValue = 1024;
  DcmElement* found = element(tag);
  if (found == nullptr) return "";
  // DCMTK takes a time to join an attribute's values that grows with the square of their number, so a text is
  // taken as it is stored. One of over 64 KiB, such as a long contour, may be stored with an unknown type.
  const auto cleaned = [](const void* bytes, std::size_t size) {
    return bytes == nullptr ? "" : std::string(trimmed(printable({static_cast<const char*>(bytes), size})));
  };
  if (found->isaString()) {
    char* letters = nullptr;
    Uint32 size = 0;
    return found->getString(letters, size).good() ? cleaned(letters, size) : "";
  }
  if (found->getLength() > kLongestBinaryValue) {
    Uint8* bytes = nullptr;
    return found->getUint8Array(bytes).good() ? cleaned(bytes, found->getLength()) : "";
  }
  OFString value;
  found->getOFStringArray(value);
  return cleaned(value.c_str(), value.size());
}

std::vector<double> DicomAttributes::numbers(const DcmTagKey& tag) const {
  const std::string values = text(tag);
  std::vector<double> found;
  if (values.empty()) return found;
  for (const std::string_view part : split(values, '\\')) {
    const std::optional<double> value = parse_number(trimmed(part));
    if (!value || std::abs(*value) > 1e9) fail(fmt::format("{} is not a number", DcmTag(tag).getTagName()));
    found.push_back(*value);
  }
  return found;
}

std::optional<double> DicomAttributes::find(const DcmTagKey& tag, std::size_t index) const {
  const std::vector<double> values = numbers(tag);
  if (values.empty()) return std::nullopt;
  if (index >= values.size()) fail(fmt::format("{} has too few numbers", DcmTag(tag).getTagName()));
  return values[index];
}

double DicomAttributes::number(const DcmTagKey& tag, std::size_t index) const {
  const std::optional<double> value = find(tag, index);
  if (!value) fail(fmt::format("{} is missing", DcmTag(tag).getTagName()));
  return *value;
}

Vec3d DicomAttributes::vector(const DcmTagKey& tag, std::size_t first) const {
  return {number(tag, first), number(tag, first + 1), number(tag, first + 2)};
}

std::vector<DicomAttributes> DicomAttributes::items(const DcmTagKey& tag) const {
  std::vector<DicomAttributes> found;
  for (DcmItem* item : items_of(element(tag))) found.emplace_back(std::vector{item}, *name_);
  return found;
}

Placement DicomAttributes::plane() const {
  constexpr double kMostPixelsASide = 4096;
  // The size of a frame is always that of the whole image, whose attributes are the last of the items.
  const DicomAttributes image({items_.back()}, *name_);
  const double columns = image.number(DCM_Columns), rows = image.number(DCM_Rows);
  if (std::min(columns, rows) < 1 || std::max(columns, rows) > kMostPixelsASide)
    fail(fmt::format("{:g} x {:g} pixels is outside the limit of 1 to {:g} a side", columns, rows,
                     kMostPixelsASide));
  const Vec3d along_row = vector(DCM_ImageOrientationPatient, 0);
  const Vec3d along_column = vector(DCM_ImageOrientationPatient, 3);
  if (std::abs(norm(along_row) - 1) + std::abs(norm(along_column) - 1) +
          std::abs(dot(along_row, along_column)) >
      0.01)
    fail("ImageOrientationPatient is not two unit vectors at right angles");
  // PixelSpacing gives the distance between rows first, and then the distance between columns.
  const double between_rows = number(DCM_PixelSpacing, 0), between_columns = number(DCM_PixelSpacing, 1);
  if (std::min(between_rows, between_columns) < 1e-3) fail("PixelSpacing is under 0.001 mm");
  Placement place;
  place.shape = {static_cast<std::uint32_t>(columns), static_cast<std::uint32_t>(rows), 1};
  place.step_mm = {between_columns * normalised(along_row), between_rows * normalised(along_column),
                   normalised(cross(along_row, along_column))};
  place.oriented = true;
  return place;
}

std::vector<DicomAttributes> DicomAttributes::frames() const {
  const double count = find(DCM_NumberOfFrames).value_or(1);
  const std::vector<DcmItem*> own = items_of(element(DCM_PerFrameFunctionalGroupsSequence));
  if (own.empty() && count == 1) return {*this};
  if (own.empty() || count != static_cast<double>(own.size())) {
    fail(fmt::format("it has {:g} frames, but describes {}; export the series as a file for each slice",
                     count, own.size()));
  }
  std::vector<DcmItem*> common;
  for (DcmItem* shared : items_of(element(DCM_SharedFunctionalGroupsSequence))) append_groups(shared, common);
  common.insert(common.end(), items_.begin(), items_.end());
  std::vector<DicomAttributes> found;
  for (DcmItem* groups : own) {
    std::vector<DcmItem*> sources;
    append_groups(groups, sources);
    sources.insert(sources.end(), common.begin(), common.end());
    found.emplace_back(std::move(sources), *name_);
  }
  return found;
}

void DicomAttributes::fail(const std::string& message) const {
  throw InputError(fmt::format("{}: {}", *name_, message));
}

DicomObject::DicomObject(std::string_view bytes, std::string name) : name_(std::move(name)) {
  prepare_library();
  const DicomHeader header = dicom_header_of(bytes);
  class_in_header_ = header.sop_class;
  // DCMTK would inflate a deflated data set without any limit on its size, so that is done here.
  if (header.is_deflated()) inflated_ = inflated_data_set(bytes, header, name_);
  if (!header.is_deflated() && bytes.substr(0, 1024).find(kDeflatedSyntax) != std::string_view::npos &&
      header.transfer_syntax.empty())
    attributes().fail("the header of the deflated DICOM file is damaged");
  DicomStream stream(header.is_deflated() ? inflated_ : bytes);
  file_.transferInit();
  const OFCondition status =
      header.is_deflated() ? data().read(stream, EXS_LittleEndianExplicit) : file_.read(stream);
  file_.transferEnd();
  if (stream.too_deep()) attributes().fail("its sequences are nested too deeply");
  if (status.bad())
    attributes().fail(fmt::format("the DICOM file is truncated or damaged ({})", status.text()));
}

std::string DicomObject::sop_class() {
  const std::string own = attributes().text(DCM_SOPClassUID);
  return own.empty() ? class_in_header_ : own;
}

bool DicomObject::is_lossy() {
  const DcmXfer syntax(data().getOriginalXfer());
#if OFFIS_DCMTK_VERSION_NUMBER >= 369
  const bool compressed = syntax.isPixelDataLossyCompressed();
#else
  const bool compressed = syntax.isLossy();
#endif
  return compressed || attributes().text(DCM_LossyImageCompression) == "01";
}

// Joins the fragments into frames. A frame may be cut into several fragments, but no fragment holds parts of
// two frames (DICOM PS3.5 A.4).
std::vector<std::string> DicomObject::compressed_frames(std::size_t frames) {
  const std::vector<std::string_view> fragments = fragments_of(data());
  std::vector<std::string> joined;
  for (const std::string_view fragment : fragments) {
    if (joined.empty() || (frames > 1 && (fragments.size() == frames || starts_jpeg2000(fragment))))
      joined.emplace_back();
    joined.back() += fragment;
  }
  if (joined.size() != frames)
    attributes().fail(fmt::format("its compressed pixels are damaged (they hold {} frames, not {})",
                                  joined.size(), frames));
  return joined;
}

std::string_view DicomObject::pixels(std::size_t frames, std::size_t count, std::size_t bits) {
  const DicomAttributes file = attributes();
  if (!file.has(DCM_PixelData)) file.fail("the DICOM file is truncated before its pixels");
  const E_TransferSyntax syntax = data().getOriginalXfer();
  if (bits == 1 && !fragments_of(data()).empty())
    file.fail("its one-bit pixels are compressed; export the segmentation without compression");
  if (syntax == EXS_JPEG2000LosslessOnly || syntax == EXS_JPEG2000) {
    const auto columns = static_cast<std::uint32_t>(file.number(DCM_Columns));
    const auto rows = static_cast<std::uint32_t>(file.number(DCM_Rows));
    for (const std::string& frame : compressed_frames(frames))
      decoded_ += decode_jpeg2000(frame, columns, rows, bits / 8, name_);
    return decoded_;
  }
  if (syntax == EXS_RLELossless) {
    for (std::string& frame : compressed_frames(frames)) {
      if (!rle_segments_fit(std::move(frame), count, bits / 8))
        file.fail("its compressed pixels are damaged (the RLE segments do not match its rows and columns)");
    }
  }
  DecoderWarnings::last().clear();
  if (data().chooseRepresentation(EXS_LittleEndianExplicit, nullptr).bad()) {
    file.fail(fmt::format("its pixels ({}) cannot be decoded; decompress the series, say with gdcmconv --raw",
                          DcmXfer(syntax).getXferName()));
  }
  if (!DecoderWarnings::last().empty())
    file.fail(fmt::format("its compressed pixels are damaged ({})", printable(DecoderWarnings::last())));
  const Uint16* words = nullptr;
  const Uint8* bytes = nullptr;
  unsigned long found = 0;
  if (bits == 16) data().findAndGetUint16Array(DCM_PixelData, words, &found);
  if (bits != 16) data().findAndGetUint8Array(DCM_PixelData, bytes, &found);
  const void* start = bits == 16 ? static_cast<const void*>(words) : bytes;
  const std::size_t size = start == nullptr ? 0 : bits == 16 ? 2 * found : found;
  // The pixels are padded to an even number of bytes.
  const std::size_t needed = (frames * count * bits + 7) / 8;
  if (size != needed && size != needed + needed % 2)
    file.fail(
        fmt::format("it holds {} pixels, but its rows and columns make {}", 8 * size / bits, frames * count));
  return {static_cast<const char*>(start), needed};
}

}  // namespace kerma
