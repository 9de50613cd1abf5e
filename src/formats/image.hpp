// A voxel array as another program's file holds it, before it becomes a phantom, and the steps that the
// readers of such files share.
#pragma once

#include <map>

#include "formats/placement.hpp"
#include "io/input_stream.hpp"
#include "phantom/phantom.hpp"

namespace kerma {

inline constexpr std::uint64_t kMaxImageVoxels = std::uint64_t{1} << 29;

// Holds says what the values of an image mean. A CT number is stored as its hu_code, and a density as its
// density_code.
enum class Holds { kLabels, kCtNumbers, kDensities };
inline constexpr int kLeastHu = -32768;
// This code stands for a pixel that the file marks as lying outside the field of view.
inline constexpr std::uint16_t kPaddingCode = 0;

// CtUnit says how sure a CT's header makes it that the values are in Hounsfield units, from the most sure to
// the least.
enum class CtUnit { kHu, kUnknown, kSuspect };

struct Image {
  Placement place;
  Holds holds = Holds::kLabels;
  CtUnit ct_unit = CtUnit::kUnknown;
  // There is one value for each voxel, and the array's first axis varies fastest.
  std::vector<std::uint16_t> values;
  // If the file has densities as well as labels, this holds each voxel's density_code.
  std::vector<std::uint16_t> densities;
  std::map<std::uint32_t, std::string> names;   // The labels' names by id, if the file gives them.
  std::map<std::uint32_t, Material> materials;  // The labels' materials by id, if the file gives them.
  std::vector<SliceCurrent> currents;
  std::map<std::string, std::string> facts;  // These become the phantom's facts.
  // Each note tells the user of something that the reader assumed. The notes are stored, so they must not
  // name a file or a folder, which may identify a patient.
  std::vector<std::string> notes;
};

enum class SampleType {
  kUint8,
  kInt8,
  kUint16,
  kInt16,
  kUint32,
  kInt32,
  kUint64,
  kInt64,
  kFloat32,
  kFloat64
};

// Samples says how a file stores the voxels' values in binary. A value is slope * sample + intercept.
struct Samples {
  SampleType type = SampleType::kUint8;
  bool big_endian = false;
  double slope = 1, intercept = 0;

  // Returns the size of one sample in bytes.
  std::size_t width() const;
};

// These three functions check what a file claims: its numbers of voxels, its voxels' size and position, and a
// density. They throw an InputError that names the file if a value is impossible or past kerma's limits.
Vec3u image_shape(Vec3d voxels, const NamedInput& file);
void check_steps(const Placement& place, const NamedInput& file);
std::uint16_t checked_density_code(double density_g_cm3, const NamedInput& file);

// Returns an empty vector with capacity for one value for each voxel. Throws InputError first if the file is
// too small to hold `least_bytes` for each voxel. The memory is touched only as values are added.
std::vector<std::uint16_t> room_for(Vec3u shape, std::size_t least_bytes, const InputStream& file);

// Returns the 16-bit code of a CT number, which is its distance above kLeastHu, rounded and clamped.
std::uint16_t hu_code(double hu);

// Converts binary samples to the codes that an image of this kind holds, and appends those to `codes`.
void append_codes(std::string bytes, const Samples& samples, Holds holds, const NamedInput& file,
                  std::vector<std::uint16_t>& codes);

// Fills image.values from binary samples, which must be the rest of the file.
void read_samples(InputStream& file, const Samples& samples, Image& image);

}  // namespace kerma
