#include "phantom/derive/canvas.hpp"

#include <fmt/format.h>

#include "formats/image.hpp"
#include "geometry/density_code.hpp"
#include "phantom/assemble.hpp"
#include "phantom/grid_keys.hpp"
#include "phantom/survey.hpp"

namespace kerma {

Canvas::Canvas(const PhantomData& phantom, const GridFrame& on)
    : set(phantom), frame(on), notes(phantom.notes) {
  if (!set.labels[0].is_gas()) air = set.append("surroundings", kerma::air());
  const auto outside = static_cast<std::uint16_t>(row(air));
  if (phantom.geometry->is_exact()) {
    const Probe probe(phantom);
    rows.resize(frame.voxels());
#pragma omp parallel for schedule(dynamic)
    for (std::uint32_t z = 0; z < frame.shape.z; ++z) {
      const Bounds slice = {frame.voxel_centre_mm({0, 0, z}),
                            frame.voxel_centre_mm({frame.shape.x - 1, frame.shape.y - 1, z})};
      frame.for_each_voxel(slice, [&](std::size_t voxel, Vec3d centre) {
        rows[voxel] = static_cast<std::uint16_t>(row(probe.at(centre).value_or(Probe::Matter{air}).label));
      });
    }
    return;
  }
  const Placement place = placement_of(phantom.geometry->frame());
  std::visit([&](const auto& values) { rows.assign(values.begin(), values.end()); },
             phantom.voxels().labels());
  rows = sampled(std::move(rows), place, frame, outside);
  densities = sampled(phantom.geometry->densities(), place, frame,
                      density_code(static_cast<float>(set.labels[outside].density_g_cm3)));
}

bool Canvas::is_gas(std::size_t voxel) const {
  return densities.empty() ? set.labels[rows[voxel]].is_gas() : density_of(densities[voxel]) < kGasDensity;
}

void Canvas::paint(std::size_t voxel, LabelIndex label) {
  rows[voxel] = static_cast<std::uint16_t>(row(label));
  if (!densities.empty())
    densities[voxel] = density_code(static_cast<float>(set.labels[row(label)].density_g_cm3));
}

void Canvas::copy_voxel(std::size_t voxel, const Canvas& other, std::size_t of_other) {
  rows[voxel] = other.rows[of_other];
  if (!densities.empty()) densities[voxel] = other.densities[of_other];
}

std::vector<std::uint8_t> Canvas::reached_from_outside(const std::function<bool(std::size_t)>& open) const {
  std::vector<std::uint8_t> reached(frame.voxels());
#pragma omp parallel for schedule(dynamic)
  for (std::uint32_t z = 0; z < frame.shape.z; ++z) {
    std::vector<Vec3u> front;
    const auto enter = [&](std::uint32_t x, std::uint32_t y) {
      if (x >= frame.shape.x || y >= frame.shape.y) return;
      const std::size_t voxel = frame.index({x, y, z});
      if (reached[voxel] != 0 || !open(voxel)) return;
      reached[voxel] = 1;
      front.push_back({x, y, z});
    };
    for (std::uint32_t i = 0; i < std::max(frame.shape.x, frame.shape.y); ++i) {
      enter(i, 0);
      enter(i, frame.shape.y - 1);
      enter(0, i);
      enter(frame.shape.x - 1, i);
    }
    while (!front.empty()) {
      const Vec3u at = front.back();
      front.pop_back();
      enter(at.x, at.y - 1);
      enter(at.x, at.y + 1);
      enter(at.x - 1, at.y);
      enter(at.x + 1, at.y);
    }
  }
  return reached;
}

PhantomData Canvas::phantom() && {
  PhantomData made = phantom_of_rows(std::move(set), frame, std::move(rows), std::move(densities));
  made.notes = std::move(notes);
  return made;
}

const GridFrame& voxels_of(const PhantomData& phantom, const InputLocation& where) {
  if (phantom.geometry->is_exact())
    where.fail("exact shapes and meshes have no voxels to change; give --resample-mm too");
  return phantom.geometry->frame();
}

GridFrame on_grid_of(const GridFrame& frame, const Bounds& box, const InputLocation& where) {
  const Vec3d corner = frame.bounds().low;
  Vec3d low = (box.low - corner) / frame.voxel_mm;
  Vec3d high = (box.high - corner) / frame.voxel_mm;
  for (int axis = 0; axis < 3; ++axis) {
    low[axis] = std::round(low[axis]);
    high[axis] = std::round(high[axis]);
    if (high[axis] <= low[axis]) where.fail(fmt::format("no voxel is left along {}", "xyz"[axis]));
  }
  const GridFrame part = {checked_shape(high - low, where), frame.voxel_mm,
                          corner + 0.5 * (low + high) * frame.voxel_mm};
  if (part.voxels() > kMaxImageVoxels)
    where.fail(fmt::format("this needs {} voxels, past the limit of {}; resample first", part.voxels(),
                           kMaxImageVoxels));
  return part;
}

}  // namespace kerma
