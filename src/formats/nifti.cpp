// Reads a NIfTI-1 or NIfTI-2 image. A header can place its array in two ways: the sform is a full affine
// matrix, and the qform is a rotation quaternion with voxel sizes and an offset. The sform is used if there
// is one.
#include <fmt/format.h>

#include <utility>

#include "formats/readers.hpp"
#include "io/nifti_header.hpp"
#include "io/text.hpp"

namespace kerma {
namespace {

constexpr std::size_t kMaxExtensionBytes = std::size_t{16} << 20;

SampleType sample_type(int code, const InputStream& file) {
  // These are NIfTI's datatype codes, in the order of SampleType.
  constexpr std::array kCodes = {2, 256, 512, 4, 768, 8, 1280, 1024, 16, 64};
  const auto* found = std::ranges::find(kCodes, code);
  if (found == kCodes.end()) file.fail(fmt::format("datatype {} is not one real number in each voxel", code));
  return static_cast<SampleType>(found - kCodes.begin());
}

// Converts a vector to the phantom's axes. NIfTI's x and y point right and anterior, which is opposite to the
// phantom's.
Vec3d from_ras(double x, double y, double z) { return {-x, -y, z}; }

Placement sform_of(const NiftiHeader& header) {
  const auto column = [&](std::size_t i) {
    return from_ras(header.srow[0][i], header.srow[1][i], header.srow[2][i]);
  };
  Placement place;
  place.step_mm = {column(0), column(1), column(2)};
  place.set_first_centre(column(3));
  return place;
}

// Returns the placement that the qform gives. The header stores only the quaternion's vector part, and the
// scalar part follows from its unit length. A negative pixdim[0] mirrors the third axis.
Placement qform_of(NiftiHeader header) {
  Vec3d vector = {header.quatern[0], header.quatern[1], header.quatern[2]};
  const bool half_turn = 1 - dot(vector, vector) < 1e-7;
  const double scalar = half_turn ? 0 : std::sqrt(1 - dot(vector, vector));
  if (half_turn) vector = normalised(vector);
  for (std::size_t i = 0; i < 3; ++i) {
    Vec3d step;
    step[static_cast<int>(i)] =
        (header.pixdim[i + 1] > 0 ? header.pixdim[i + 1] : 1) * (i == 2 && header.pixdim[0] < 0 ? -1 : 1);
    step = step + 2.0 * cross(vector, cross(vector, step) + scalar * step);
    for (std::size_t row = 0; row < 3; ++row) header.srow[row][i] = step[static_cast<int>(row)];
    header.srow[i][3] = header.qoffset[i];
  }
  return sform_of(header);
}

void place_image(const NiftiHeader& header, const InputStream& file, Image& image) {
  if (header.dim[0] < 3 || header.dim[0] > 7)
    file.fail(fmt::format("it has {} dimensions, not 3", header.dim[0]));
  for (std::size_t axis = 4; std::cmp_less_equal(axis, header.dim[0]); ++axis) {
    if (header.dim[axis] != 1) file.fail(fmt::format("it holds {} volumes, not one", header.dim[axis]));
  }
  Placement& place = image.place;
  const Vec3d pixdim = {header.pixdim[1], header.pixdim[2], header.pixdim[3]};
  if (header.sform_code > 0) {
    place = sform_of(header);
    if (const std::string other = letters_of(qform_of(header).step_mm);
        header.qform_code > 0 && other != letters_of(place.step_mm)) {
      image.notes.push_back(
          fmt::format("the NIfTI header's sform has the axes {} and its qform {}; the sform is used",
                      letters_of(place.step_mm), other));
    }
    const Vec3d lengths = {norm(place.step_mm[0]), norm(place.step_mm[1]), norm(place.step_mm[2])};
    if (norm(abs(pixdim) / lengths - Vec3d{1, 1, 1}) > 0.01) {
      image.notes.push_back(
          fmt::format("the NIfTI header's sform has voxels of {:.4g} x {:.4g} x {:.4g} and its pixdim {:.4g} "
                      "x {:.4g} x {:.4g}; the sform is used",
                      lengths.x, lengths.y, lengths.z, pixdim.x, pixdim.y, pixdim.z));
    }
  } else {
    if (!(pixdim.x > 0 && pixdim.y > 0 && pixdim.z > 0)) file.fail("its pixdim gives no size of a voxel");
    place.set_spacing(pixdim);
    if (header.qform_code > 0) place = qform_of(header);
  }
  place.oriented = header.sform_code > 0 || header.qform_code > 0;
  place.shape = image_shape({static_cast<double>(header.dim[1]), static_cast<double>(header.dim[2]),
                             static_cast<double>(header.dim[3])},
                            file);
  const int unit = header.xyzt_units & 7;
  const double mm = unit == NiftiHeader::kMetre ? 1e3 : unit == NiftiHeader::kMicron ? 1e-3 : 1;
  for (Vec3d& step : place.step_mm) step = mm * step;
  if (place.corner_mm) place.corner_mm = mm * *place.corner_mm;
  check_steps(place, file);
}

Image read_header_and_voxels(InputStream& file, std::optional<Holds> holds, bool swapped,
                             std::uint32_t size) {
  const NiftiHeader header = NiftiHeader::decode(file.read(size, "its header"), swapped);
  if (!header.holds_data) file.fail("this is half of an Analyze or NIfTI pair; convert it to one .nii file");
  Image image;
  place_image(header, file, image);

  const double extension = header.vox_offset - size;
  if (!(extension >= 0 && extension <= kMaxExtensionBytes))
    file.fail(fmt::format("the data cannot start at byte {:g}", header.vox_offset));
  image.names = nifti_label_names(file.read(static_cast<std::size_t>(extension), "its extension"));
  const bool labelled = !image.names.empty() || header.intent_code == NiftiHeader::kIntentLabel;
  image.holds = holds.value_or(labelled ? Holds::kLabels : Holds::kCtNumbers);

  Samples samples = {sample_type(header.datatype, file), swapped};
  if (header.scl_slope != 0 && std::isfinite(header.scl_slope)) {
    samples.slope = header.scl_slope;
    samples.intercept = std::isfinite(header.scl_inter) ? header.scl_inter : 0;
  }
  read_samples(file, samples, image);
  return image;
}

}  // namespace

std::map<std::uint32_t, std::string> nifti_label_names(std::string_view xml) {
  constexpr std::string_view kKey = "<Label Key=\"", kOpen = "><![CDATA[";
  constexpr std::size_t kLongestEntry = 1000, kNone = std::string_view::npos;
  std::map<std::uint32_t, std::string> names;
  for (std::size_t at = xml.find(kKey); at != kNone; at = xml.find(kKey, at + 1)) {
    const std::string_view entry = xml.substr(at + kKey.size(), kLongestEntry);
    const std::optional<std::uint64_t> id = parse_count(entry.substr(0, entry.find('"')));
    const std::size_t open = entry.find(kOpen);
    const std::size_t close = entry.find("]]>", open);
    if (!id || *id == 0 || *id > kMaxLabelId || close == kNone) continue;
    const std::string name = printable(entry.substr(open + kOpen.size(), close - open - kOpen.size()));
    if (!trimmed(name).empty()) names[static_cast<std::uint32_t>(*id)] = trimmed(name);
  }
  return names;
}

Image read_nifti(const std::filesystem::path& path, std::optional<Holds> holds, InputFiles& inputs) {
  InputStream file(path);
  std::uint32_t size = 0;
  file.peek(sizeof size).copy(reinterpret_cast<char*>(&size), sizeof size);
  const bool swapped = size > 0xFFFF;
  if (swapped) size = __builtin_bswap32(size);
  if (size != NiftiHeader::kVersion1Bytes && size != NiftiHeader::kVersion2Bytes)
    file.fail("this is not a NIfTI file");
  Image image;
  inputs.record_while({path}, [&] { image = read_header_and_voxels(file, holds, swapped, size); });
  return image;
}

}  // namespace kerma
