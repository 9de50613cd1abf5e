#include "study/projection/ray_paths.hpp"

#include "geometry/density_code.hpp"
#include "geometry/exact_mesh.hpp"

namespace kerma::projection {
namespace {

// Returns the part of a stretch of a ray that lies within a box.
Chord clip_to_box(const Bounds& box, Vec3d from, Vec3d direction, Chord stretch) {
  for (int axis = 0; axis < 3; ++axis) {
    const double cosine = direction[axis] == 0 ? 1e-300 : direction[axis];
    const double first = (box.low[axis] - from[axis]) / cosine,
                 second = (box.high[axis] - from[axis]) / cosine;
    stretch = stretch.common({std::min(first, second), std::max(first, second)});
  }
  return stretch;
}

}  // namespace

void RayPaths::find(Vec3d from_mm, Vec3d to_mm, std::vector<double>& paths) const {
  const Geometry& grid = *subject_.phantom.geometry;
  paths.assign(subject_.phantom.materials.size() + 1, 0);
  const Vec3d direction = normalised(to_mm - from_mm);
  double outside_mm = norm(to_mm - from_mm);
  if (const Chord stretch = clip_to_box(grid.frame().bounds(), from_mm, direction, {0, outside_mm});
      !stretch.empty()) {
    outside_mm -= grid.as_shapes() != nullptr ? through_shapes(from_mm, direction, stretch, paths)
                                              : through_voxels(from_mm, direction, stretch, paths);
  }
  paths.back() = outside_mm * subject_.surroundings.density_g_cm3;
}

// Steps from one voxel face to the next, following Amanatides and Woo, "A fast voxel traversal algorithm for
// ray tracing", Eurographics (1987). The cells of a mesh are stepped through alike.
double RayPaths::through_voxels(Vec3d from_mm, Vec3d direction, Chord stretch,
                                std::vector<double>& paths) const {
  const PhantomData& phantom = subject_.phantom;
  const GridFrame& frame = phantom.geometry->frame();
  const GridView grid = phantom.geometry->view();
  const Vec3u first = frame.nearest_voxel(from_mm + stretch.low * direction);
  const Vec3d centre = frame.voxel_centre_mm(first);
  const std::array<std::uint32_t, 3> strides = {1, frame.shape.x, frame.shape.x * frame.shape.y};
  std::array<double, 3> next = {}, spacing = {};
  std::array<std::uint32_t, 3> voxels_left = {}, step = {};
  for (std::size_t i = 0; i < 3; ++i) {
    const int axis = static_cast<int>(i);
    const double cosine = direction[axis] == 0 ? 1e-300 : direction[axis];
    spacing[i] = frame.voxel_mm[axis] / std::abs(cosine);
    next[i] = (centre[axis] - from_mm[axis]) / cosine + spacing[i] / 2;
    voxels_left[i] = cosine > 0 ? frame.shape[axis] - 1 - first[axis] : first[axis];
    step[i] = cosine > 0 ? strides[i] : -strides[i];
  }
  const ExactMesh* mesh = phantom.geometry->as_mesh();
  const std::function add_piece = [&](LabelIndex piece, double length_mm) {
    const Label& label = phantom.labels[row(piece)];
    paths[row(label.material)] += length_mm * label.density_g_cm3;
  };
  auto voxel = static_cast<std::uint32_t>(frame.index(first));
  for (double at = stretch.low;;) {
    const std::size_t i = next[0] < std::min(next[1], next[2]) ? 0 : next[1] < next[2] ? 1 : 2;
    const double end = std::min(next[i], stretch.high);
    if (mesh != nullptr) {
      mesh->divide(from_mm + at * direction, from_mm + end * direction, add_piece);
    } else {
      const Label& label = phantom.labels[row(grid.label(voxel))];
      paths[row(label.material)] +=
          (end - at) * (grid.densities.size == 0 ? label.density_g_cm3 : density_of(grid.densities[voxel]));
    }
    at = end;
    if (at == stretch.high || voxels_left[i]-- == 0) return at - stretch.low;
    next[i] += spacing[i];
    voxel += step[i];
  }
}

// Follows a ray through a phantom of exact shapes. Each piece, which is one shape with its label, is moved
// into a frame in which the ray runs along x, where its chords can be found. `open` holds the stretches of
// the ray that no piece has claimed yet.
double RayPaths::through_shapes(Vec3d from_mm, Vec3d direction, Chord stretch,
                                std::vector<double>& paths) const {
  const Vec3d second =
      normalised(cross(direction, std::abs(direction.x) < 0.7 ? Vec3d{1, 0, 0} : Vec3d{0, 1, 0}));
  const Vec3d third = cross(direction, second);
  Affine to_ray = {};
  for (int axis = 0; axis < 3; ++axis)
    to_ray.axes.at(static_cast<std::size_t>(axis)) = {direction[axis], second[axis], third[axis]};
  to_ray.offset = -1.0 * to_ray.linear(from_mm);
  std::vector<Chord> open = {stretch}, chords;
  double covered_mm = 0;
  for (const Piece& piece : pieces_) {
    if (clip_to_box(piece.solid.bounds(), from_mm, direction, stretch).empty()) continue;
    const Label& label = subject_.phantom.labels[row(piece.label)];
    piece.mapped(to_ray).find_chords(0, 0, chords);
    for (const Chord chord : chords) {
      const double length_mm = cut_out(chord, open);
      paths[row(label.material)] += length_mm * label.density_g_cm3;
      covered_mm += length_mm;
    }
  }
  return covered_mm;
}

}  // namespace kerma::projection
