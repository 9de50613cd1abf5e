#include "formats/detect.hpp"

#include <algorithm>

#include "formats/dicom_header.hpp"
#include "formats/dicom_slice.hpp"
#include "formats/segmentation.hpp"
#include "formats/tar_archive.hpp"
#include "formats/zip_archive.hpp"
#include "io/held_files.hpp"
#include "io/text.hpp"

namespace kerma {
namespace {

// Whether the text looks like an MCNP deck. It does if a line after the title starts as a cell card or a READ
// card does, before any line starts as a YAML key does.
bool is_deck(std::string text) {
  std::ranges::replace(text, '\r', '\n');
  const std::vector<std::string_view> lines = split(text, '\n');
  for (std::size_t i = 1; i < lines.size(); ++i) {
    const std::vector<std::string_view> parts = words(lines[i]);
    if (!parts.empty() && parts[0].ends_with(':')) return false;
    if (parts.size() > 1 && parts[0] == "read" && parts[1].starts_with("file")) return true;
    if (parts.size() > 2 && parse_count(parts[0]) && (parse_count(parts[1]) || parts[1] == "like"))
      return true;
  }
  return false;
}

Format format_of_folder(const std::filesystem::path& folder) {
  if (mask_files_in(folder).empty()) return Format::kDicom;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
    if (entry.is_directory(ignored) ||
        (entry.is_regular_file(ignored) && is_dicom(InputStream(entry.path()).peek(512))))
      return Format::kDicom;
  }
  return Format::kMaskFolder;
}

}  // namespace

bool is_medical_image(Format format) {
  return format == Format::kNifti || format == Format::kMetaImage || format == Format::kNrrd ||
         format == Format::kSlicerSegmentation || format == Format::kMaskFolder || format == Format::kDicom ||
         format == Format::kDicomLabels || format == Format::kHeldImage;
}

Format format_of(const std::filesystem::path& path) {
  constexpr std::size_t kSampleBytes = 1 << 15;
  if (const std::optional<std::string> kind = held_kind(path)) {
    if (*kind == kHeldPhantomKind) return Format::kNative;
    return std::ranges::count(kHeldImageKinds, *kind) > 0 ? Format::kHeldImage : Format::kOther;
  }
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) return format_of_folder(path);
  const auto is = [name = path.filename().string()](const std::string& extension) {
    return matches_wildcard(name, "*." + extension) || matches_wildcard(name, "*." + extension + ".gz");
  };
  if (is("yaml") || is("yml") || !std::filesystem::is_regular_file(path, ignored)) return Format::kOther;
  InputStream file(path);
  const std::string_view start = file.peek(512);
  if (start.starts_with("\x89HDF") || is("h5")) return Format::kNative;
  // A NIfTI file starts with the size of its header, which is 348 or 540 bytes.
  if (is("nii") || start.starts_with({"\x5C\x01\0\0", 4}) || start.starts_with({"\x1C\x02\0\0", 4}))
    return Format::kNifti;
  if (is_dicom(start) && dicom_header_of(start).holds_labels()) return Format::kDicomLabels;
  if (is_tar(start) || is_zip(start) || is_dicom(start)) return Format::kDicom;
  if (start.starts_with("NRRD")) {
    const bool has_segments = file.peek(kSampleBytes).find("\nSegment0_") != std::string_view::npos;
    return has_segments ? Format::kSlicerSegmentation : Format::kNrrd;
  }
  if (lower_case(trimmed(start)).starts_with("!interfile")) {
    file.fail(
        "Interfile is not read, since programs disagree on its slice spacing and directions. Describe its "
        "file of data in a MetaImage header (.mhd) with the keys DimSize, ElementSpacing, ElementType and "
        "ElementDataFile, and give that header");
  }
  if (is("ele") || is("node") || is("vtk") || is("mesh")) return Format::kMesh;
  if (is("mhd") || is("mha")) return Format::kMetaImage;
  if (is("egsphant")) return Format::kEgsphant;
  const bool has_zero_bytes = file.peek(kSampleBytes).find('\0') != std::string_view::npos;
  file.start_text();
  const std::string text = lower_case(file.peek(kSampleBytes));
  if (is("vox") || text.find("[section voxels") != std::string::npos) return Format::kVox;
  if (is("dat") && text.find_first_of("abcdefghijklmnopqrstuvwxyz") == std::string::npos)
    return Format::kIcrp;
  if (text.find('\0') == std::string::npos && is_deck(text)) return Format::kMcnp;
  return is("dat") && has_zero_bytes ? Format::kIcrp : Format::kOther;
}

}  // namespace kerma
