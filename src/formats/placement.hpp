// Describes where a file's voxel array lies in the patient, and resamples the array onto a grid along the
// phantom's axes. Those axes point to the patient's left, posterior and superior (LPS).
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "geometry/grid_frame.hpp"

namespace kerma {

using Axes = std::array<Vec3d, 3>;

struct Placement {
  Vec3u shape;
  Axes step_mm = {};  // These vectors lead from a voxel to the next along each axis of the array.
  // This is the outer corner of the first voxel, if the file gives an origin.
  std::optional<Vec3d> corner_mm;
  bool oriented = false;  // Whether the file relates its axes to the patient.
  // For an axis whose voxels are unevenly spaced, these are the positions of the voxels' faces, in steps from
  // the corner. For an even axis the list is empty.
  std::array<std::vector<double>, 3> planes = {};
  // This tells the user why the array is not a regular grid. It is empty if the reader found no such flaw.
  std::string flaw;

  // Makes the array's axes those of the phantom, with voxels of this size.
  void set_spacing(Vec3d voxel_mm);
  // Sets the corner from the centre of the first voxel. The steps must be set first.
  void set_first_centre(Vec3d centre_mm);
};

// Returns the placement of an array that lies on this grid.
Placement placement_of(const GridFrame& frame);

// Returns the three unit vectors that letters such as RAS stand for, or nothing if the letters do not name
// three different axes.
std::optional<Axes> axes_of_letters(std::string_view letters);
// Returns the letters, such as RAS, of the anatomical directions that lie nearest to these axes.
std::string letters_of(const Axes& axes);

// Makes the file's x, y and z point along `axes`. If the file gave an orientation of its own, its origin no
// longer applies and is dropped.
void reorient(Placement& place, const Axes& axes);

// Applies to `place` the change that took another array from `before` to `after`, so that the two arrays stay
// aligned. A label map follows its CT in this way.
void carry_along(Placement& place, const Placement& before, const Placement& after);

// Prepares a placement for use. Axes that stray from the phantom's by under a tenth of a voxel over the whole
// array are straightened, and an array without an origin is centred. Returns the reason why the array is
// still not a regular grid along the phantom's axes, or nothing if it is one.
std::optional<std::string> settle(Placement& place);

// Returns the smallest box along the phantom's axes that holds the array. settle() must have been called.
Bounds bounds_of(const Placement& place);
// Returns the size of the array's voxels along the phantom's x, y and z. Each step counts for the axis
// nearest to it.
Vec3d spacing_of(const Placement& place);

// Returns a point's position in steps from the array's corner, so that the first voxel's centre is at 0.5.
Vec3d position_in_steps(Vec3d point_mm, const Placement& place);

// Resamples the array onto `frame` by nearest neighbour: each new voxel takes the value at its centre, or
// `outside` if the array does not reach there.
std::vector<std::uint16_t> sampled(std::vector<std::uint16_t> values, const Placement& place,
                                   const GridFrame& frame, std::uint16_t outside);

// Returns the voxels of `frame` that lie within the array but within one voxel of its edge. There are none if
// the array already lies on that grid.
std::vector<Vec3u> border_voxels(const Placement& place, const GridFrame& frame);

}  // namespace kerma
