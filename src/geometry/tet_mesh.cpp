#include "geometry/tet_mesh.hpp"

#include <algorithm>
#include <numeric>
#include <string>

#include "core/error.hpp"

namespace kerma {

TetMesh::TetMesh(Tetrahedra mesh, std::vector<std::uint16_t> regions)
    : Tetrahedra(std::move(mesh)), regions_(std::move(regions)) {
  grid_.tolerance_mm = static_cast<float>(tolerance_mm());
  join();
  index();
  refuse_seams();
}

void TetMesh::join() {
  const Vec3d centre = bounds().centre();
  for (std::uint32_t face = 0; face < 4 * elements().size(); ++face) {
    FaceNodes sorted = nodes_of(face);
    const double sense = sort_face(sorted) ? -1 : 1;
    const Vec3d corner = nodes()[sorted[0]],
                normal = cross(nodes()[sorted[1]] - corner, nodes()[sorted[2]] - corner);
    const Vec3f outward = norm(normal) > 0 ? (sense * normalised(normal)).as<float>() : Vec3f{};
    planes_.push_back({outward, static_cast<float>(dot(outward.as<double>(), corner - centre))});
    const std::uint32_t other = other_side(face) / 4;
    neighbours_.push_back({other, other_side(face) == kNoFace ? 0U : regions_[other]});
    if (neighbours_.back().region != 0 || regions_[face / 4] == 0) continue;
    const Triangle own = corners(face);
    triangles_.push_back(
        {(own[0] - centre).as<float>(), (own[1] - own[0]).as<float>(), (own[2] - own[0]).as<float>(), face});
  }
  if (triangles_.empty()) throw InputError("all of its elements are outside");
}

// Builds the grid in which each cell lists its elements, and then its triangles. A very flat element is left
// out, since its planes enclose points far from it, and its neighbours hold all of it within the tolerance.
void TetMesh::index() {
  const Vec3d size = bounds().grown(4 * grid_.tolerance_mm).size();
  grid_.half_size_mm = (0.5 * size).as<float>();
  std::vector<std::pair<std::uint32_t, Bounds>> boxes;
  for (std::uint32_t element = 0; element < elements().size(); ++element) {
    if (regions_[element] != 0 && thickness_mm(element) > grid_.tolerance_mm)
      boxes.emplace_back(element, box_of_element(element));
  }
  for (std::uint32_t i = 0; i < triangles_.size(); ++i)
    boxes.emplace_back(MeshView::kTriangle + i, box_of(corners(triangles_[i].face)));
  const auto corner = [&](Vec3d point, double side) {
    const double margin = side * 2 * grid_.tolerance_mm;
    return grid_.place_of((point - bounds().centre() + Vec3d{margin, margin, margin}).as<float>());
  };
  // The grid has about one cell for each element, but fewer if long elements would each be listed in too many
  // cells.
  for (double side = std::cbrt(size.x * size.y * size.z / static_cast<double>(elements().size()));;
       side *= 1.5) {
    for (int axis = 0; axis < 3; ++axis)
      grid_.shape[axis] = static_cast<std::uint32_t>(std::clamp(size[axis] / side, 1.0, 1024.0));
    grid_.cell_mm = (size / grid_.shape.as<double>()).as<float>();
    double listed = 0;
    for (const auto& [item, box] : boxes) {
      const Vec3d cells = (corner(box.high, 1) - corner(box.low, -1) + Vec3u{1, 1, 1}).as<double>();
      listed += cells.x * cells.y * cells.z;
    }
    if (listed <= 32.0 * static_cast<double>(boxes.size())) break;
  }
  const auto for_each_listing = [&](const auto& visit) {
    for (const auto& [item, box] : boxes) {
      const Vec3u first = corner(box.low, -1), last = corner(box.high, 1);
      for (Vec3u at = first; at.z <= last.z; ++at.z) {
        for (at.y = first.y; at.y <= last.y; ++at.y) {
          for (at.x = first.x; at.x <= last.x; ++at.x)
            visit(at.x + grid_.shape.x * (at.y + grid_.shape.y * at.z), item);
        }
      }
    }
  };
  first_items_.resize(std::size_t{grid_.shape.x} * grid_.shape.y * grid_.shape.z + 1);
  for_each_listing([&](std::uint32_t cell, std::uint32_t /*item*/) { ++first_items_[cell + 1]; });
  std::partial_sum(first_items_.begin(), first_items_.end(), first_items_.begin());
  items_.resize(first_items_.back());
  std::vector<std::uint32_t> next = first_items_;
  for_each_listing([&](std::uint32_t cell, std::uint32_t item) { items_[next[cell]++] = item; });
}

// Refuses a mesh in which two surfaces touch without sharing their nodes, since light would leave through
// such a seam. It looks for an element just outside each surface triangle, and skips a triangle that is less
// than about a thousand tolerances wide.
void TetMesh::refuse_seams() const {
  const MeshView mesh = view();
  for (const SurfaceTriangle& triangle : triangles_) {
    const Vec3d first = triangle.first_edge.as<double>(), second = triangle.second_edge.as<double>();
    if (norm(cross(first, second)) < 1e3 * mesh.tolerance_mm * (norm(first) + norm(second))) continue;
    const Vec3f middle = triangle.corner + (1.F / 3) * (triangle.first_edge + triangle.second_edge);
    const std::uint32_t other = mesh.locate(middle + 8 * mesh.tolerance_mm * planes_[triangle.face].outward);
    if (other != MeshView::kNone)
      fail(triangle.face / 4,
           "touches or overlaps " + name_of(other) + " without sharing a face; merge duplicate nodes");
  }
}

MeshView TetMesh::view() const {
  MeshView view = grid_;
  view.planes = Span(planes_);
  view.neighbours = Span(neighbours_);
  view.regions = Span(regions_);
  view.triangles = Span(triangles_);
  view.first_items = Span(first_items_);
  view.items = Span(items_);
  return view;
}

}  // namespace kerma
