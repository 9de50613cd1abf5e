#include "formats/placement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/huge_pages.hpp"
#include "core/units.hpp"
#include "io/text.hpp"

namespace kerma {
namespace {

constexpr std::string_view kLetters = "lpsrai";

int main_axis(Vec3d direction) {
  const Vec3d size = abs(direction);
  return size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
}

// Returns the sum of the three axes, each multiplied by its amount.
Vec3d along(const Axes& axes, Vec3d amounts) {
  return amounts.x * axes[0] + amounts.y * axes[1] + amounts.z * axes[2];
}

// Expresses a displacement as multiples of the three steps, by Cramer's rule. This is the inverse of along().
Vec3d in_steps(const Axes& step, Vec3d mm) {
  return (1 / dot(step[0], cross(step[1], step[2]))) * Vec3d{dot(mm, cross(step[1], step[2])),
                                                             dot(mm, cross(step[2], step[0])),
                                                             dot(mm, cross(step[0], step[1]))};
}

Vec3d centred_corner(const Placement& place) { return along(place.step_mm, -0.5 * place.shape.as<double>()); }

bool is_same_grid(const Placement& place, const GridFrame& frame) {
  const auto close = [&](Vec3d a, Vec3d b) { return norm((a - b) / frame.voxel_mm) < 1e-6; };
  return place.shape == frame.shape && close(place.corner_mm.value_or(Vec3d{}), frame.bounds().low) &&
         close(place.step_mm[0], {frame.voxel_mm.x, 0, 0}) &&
         close(place.step_mm[1], {0, frame.voxel_mm.y, 0}) &&
         close(place.step_mm[2], {0, 0, frame.voxel_mm.z}) &&
         std::ranges::all_of(place.planes, &std::vector<double>::empty);
}

// Returns a point's position in steps from the array's corner. The tiny offset makes a point that falls
// exactly on a face go to the same side everywhere, whatever the rounding.
Vec3d steps_to(Vec3d point_mm, const Placement& place) {
  return in_steps(place.step_mm, point_mm - place.corner_mm.value_or(Vec3d{})) + Vec3d{1e-7, 1e-7, 1e-7};
}

// Returns the array's lowest and highest corners, in multiples of the steps from voxel to voxel.
std::array<Vec3d, 2> ends_of(const Placement& place) {
  std::array<Vec3d, 2> ends = {Vec3d{}, place.shape.as<double>()};
  for (int axis = 0; axis < 3; ++axis) {
    const std::vector<double>& planes = place.planes[static_cast<std::size_t>(axis)];
    if (planes.empty()) continue;
    ends[0][axis] = planes.front();
    ends[1][axis] = planes.back();
  }
  return ends;
}

// Returns the index of the voxel at a position that is given in voxel steps from the array's corner, or -1 if
// the position is outside the array.
std::int64_t index_at(Vec3d steps, const Placement& place) {
  std::int64_t index = 0;
  for (int axis = 2; axis >= 0; --axis) {
    const std::vector<double>& planes = place.planes[static_cast<std::size_t>(axis)];
    const double cell =
        planes.empty()
            ? steps[axis]
            : static_cast<double>(std::ranges::upper_bound(planes, steps[axis]) - planes.begin() - 1);
    if (!(cell >= 0 && cell < place.shape[axis])) return -1;
    index = index * place.shape[axis] + static_cast<std::int64_t>(cell);
  }
  return index;
}

}  // namespace

void Placement::set_spacing(Vec3d voxel_mm) {
  step_mm = {{{voxel_mm.x, 0, 0}, {0, voxel_mm.y, 0}, {0, 0, voxel_mm.z}}};
}

void Placement::set_first_centre(Vec3d centre_mm) { corner_mm = centre_mm - along(step_mm, {0.5, 0.5, 0.5}); }

Placement placement_of(const GridFrame& frame) {
  Placement place;
  place.shape = frame.shape;
  place.set_spacing(frame.voxel_mm);
  place.corner_mm = frame.bounds().low;
  return place;
}

std::optional<Axes> axes_of_letters(std::string_view letters) {
  if (letters.size() != 3) return std::nullopt;
  Axes axes = {};
  for (std::size_t i = 0; i < 3; ++i) {
    const std::size_t letter = kLetters.find(lower_case(letters)[i]);
    if (letter == std::string_view::npos) return std::nullopt;
    axes[i][static_cast<int>(letter % 3)] = letter < 3 ? 1 : -1;
  }
  if (dot(axes[0], cross(axes[1], axes[2])) == 0) return std::nullopt;
  return axes;
}

std::string letters_of(const Axes& axes) {
  std::string letters;
  for (const Vec3d& direction : axes) {
    const int axis = main_axis(direction);
    letters += (direction[axis] > 0 ? "LPS" : "RAI")[axis];
  }
  return letters;
}

void reorient(Placement& place, const Axes& axes) {
  for (std::size_t i = 0; i < 3; ++i)
    place.step_mm[i] = place.oriented ? norm(place.step_mm[i]) * axes[i] : along(axes, place.step_mm[i]);
  if (place.oriented) place.corner_mm.reset();
  if (place.corner_mm) place.corner_mm = along(axes, *place.corner_mm);
  place.oriented = true;
}

void carry_along(Placement& place, const Placement& before, const Placement& after) {
  const auto moved = [&](Vec3d mm) { return along(after.step_mm, in_steps(before.step_mm, mm)); };
  for (Vec3d& step : place.step_mm) step = moved(step);
  place.corner_mm = after.corner_mm.value_or(centred_corner(after)) +
                    moved(place.corner_mm.value_or(Vec3d{}) - before.corner_mm.value_or(Vec3d{}));
}

std::optional<std::string> settle(Placement& place) {
  Axes straight = {};
  double worst_deg = 0;
  const Vec3d spacing = spacing_of(place);
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec3d step = place.step_mm[i];
    const int axis = main_axis(step);
    straight[i][axis] = step[axis];
    if (place.shape[static_cast<int>(i)] * norm((step - straight[i]) / spacing) > 0.1)
      worst_deg = std::max(worst_deg, degrees(std::asin(norm(step - straight[i]) / norm(step))));
  }
  if (worst_deg == 0) place.step_mm = straight;
  if (!place.corner_mm) place.corner_mm = centred_corner(place);
  if (!place.flaw.empty()) return place.flaw;
  if (worst_deg == 0) return std::nullopt;
  return fmt::format("the array is oblique, by {:.2g} degrees to the patient's axes", worst_deg);
}

Bounds bounds_of(const Placement& place) {
  const Vec3d corner = place.corner_mm.value_or(Vec3d{});
  const std::array<Vec3d, 2> ends = ends_of(place);
  const Vec3d first = corner + along(place.step_mm, ends[0]);
  Bounds box = {first, first};
  for (std::size_t i = 1; i < 8; ++i) {
    const Vec3d point = corner + along(place.step_mm, {ends[i % 2].x, ends[i / 2 % 2].y, ends[i / 4].z});
    box = box.joined({point, point});
  }
  return box;
}

Vec3d spacing_of(const Placement& place) {
  const double least = std::min({norm(place.step_mm[0]), norm(place.step_mm[1]), norm(place.step_mm[2])});
  Vec3d spacing = {least, least, least};
  for (const Vec3d& step : place.step_mm) spacing[main_axis(step)] = norm(step);
  return spacing;
}

Vec3d position_in_steps(Vec3d point_mm, const Placement& place) { return steps_to(point_mm, place); }

std::vector<std::uint16_t> sampled(std::vector<std::uint16_t> values, const Placement& place,
                                   const GridFrame& frame, std::uint16_t outside) {
  if (values.empty() || is_same_grid(place, frame)) return values;
  const Vec3d stride = in_steps(place.step_mm, {frame.voxel_mm.x, 0, 0});
  std::vector<std::uint16_t> result = huge_page_vector<std::uint16_t>(frame.voxels());
#pragma omp parallel for
  for (std::uint32_t z = 0; z < frame.shape.z; ++z) {
    for (std::uint32_t y = 0; y < frame.shape.y; ++y) {
      const Vec3d start = steps_to(frame.voxel_centre_mm({0, y, z}), place);
      std::uint16_t* line = &result[frame.index({0, y, z})];
      for (std::uint32_t x = 0; x < frame.shape.x; ++x) {
        const std::int64_t index = index_at(start + static_cast<double>(x) * stride, place);
        line[x] = index < 0 ? outside : values[static_cast<std::size_t>(index)];
      }
    }
  }
  return result;
}

std::vector<Vec3u> border_voxels(const Placement& place, const GridFrame& frame) {
  std::vector<Vec3u> border;
  if (is_same_grid(place, frame)) return border;
  const std::array<Vec3d, 2> ends = ends_of(place);
  Vec3d reach;
  for (int along_frame = 0; along_frame < 3; ++along_frame) {
    Vec3d stride;
    stride[along_frame] = frame.voxel_mm[along_frame];
    stride = abs(in_steps(place.step_mm, stride));
    for (int axis = 0; axis < 3; ++axis) reach[axis] = std::max(reach[axis], stride[axis]);
  }
  const auto within = [&](Vec3d steps, Vec3d margin) {
    const Vec3d over = steps - margin - ends[0], under = ends[1] - margin - steps;
    return std::min({over.x, over.y, over.z, under.x, under.y, under.z}) >= 0;
  };
  const Vec3d stride = in_steps(place.step_mm, {frame.voxel_mm.x, 0, 0});
  for (std::uint32_t z = 0; z < frame.shape.z; ++z) {
    for (std::uint32_t y = 0; y < frame.shape.y; ++y) {
      const Vec3d start = steps_to(frame.voxel_centre_mm({0, y, z}), place);
      for (std::uint32_t x = 0; x < frame.shape.x; ++x) {
        const Vec3d steps = start + static_cast<double>(x) * stride;
        if (!within(steps, reach) && within(steps, {})) border.push_back({x, y, z});
      }
    }
  }
  return border;
}

}  // namespace kerma
