#include "geometry/exact_mesh.hpp"

#include <algorithm>
#include <utility>

namespace kerma {
namespace {

// A FacetPiece is the part of a triangle that lies within the unit cube.
class FacetPiece {
 public:
  explicit FacetPiece(const Triangle& triangle) : corners_{triangle[0], triangle[1], triangle[2]} {
    for (int axis = 0; axis < 3; ++axis) {
      keep_where_positive([axis](Vec3d point) { return point[axis]; });
      keep_where_positive([axis](Vec3d point) { return 1 - point[axis]; });
    }
  }

  // Returns the area of the piece's shadow along x, and the volume that this shadow has within the cube. Both
  // are negative if the piece faces towards -x. A piece in the cube's far face belongs to the next cube.
  std::pair<double, double> shadow() const {
    double area = 0, volume = 0;
    for (std::size_t i = 2; i < count_; ++i) {
      const Vec3d a = corners_[0], b = corners_.at(i - 1), c = corners_.at(i);
      const double part = cross(b - a, c - a).x / 2, depth = 1 - (a.x + b.x + c.x) / 3;
      area += depth > 0 ? part : 0;
      volume += part * depth;
    }
    return {area, volume};
  }

 private:
  template <class Height>
  void keep_where_positive(Height height) {
    const auto all = corners_;
    for (std::size_t i = 0, count = std::exchange(count_, 0); i < count; ++i) {
      const Vec3d from = all.at(i), to = all.at(i + 1 < count ? i + 1 : 0);
      if (height(from) >= 0) corners_.at(count_++) = from;
      if (height(from) * height(to) < 0)
        corners_.at(count_++) = from + height(from) / (height(from) - height(to)) * (to - from);
    }
  }

  // Each of the six cuts adds at most one corner, and there is room for what rounding may add.
  std::array<Vec3d, 14> corners_;
  std::size_t count_ = 3;
};

}  // namespace

ExactMesh::ExactMesh(LabelSurfaces surfaces, std::size_t labels)
    : Geometry(FacetIndex::frame_for(surfaces)),
      surfaces_(std::move(surfaces)),
      index_(surfaces_, frame(), labels),
      boxes_(surfaces_.boxes(labels)) {}

std::size_t ExactMesh::bytes() const {
  std::size_t sum = surfaces_.nodes.size() * sizeof(Vec3d) + surfaces_.facets.size() * sizeof(Facet);
  facet_view().for_each_span([&](const auto& span) { sum += span.size * sizeof(*span.data); });
  return sum;
}

std::span<const ListedFacet> ExactMesh::facets_of(std::size_t cell) const {
  const FacetView view = facet_view();
  return {view.listed.data + view.cells.data[cell].first_facet, view.cells.data[cell].facets};
}

LabelIndex ExactMesh::label(Vec3u cell) const {
  const std::size_t index = frame().index(cell);
  const std::uint16_t known = facet_view().cells.data[index].label;
  if (known != 0 || facets_of(index).empty()) return LabelIndex{known};
  const Facet& facet = surfaces_.facets[facets_of(index).front().facet];
  return LabelIndex{std::max(facet.behind, facet.in_front)};
}

std::vector<LabelIndex> ExactMesh::labels_within(std::size_t cell) const {
  std::vector<LabelIndex> labels = {LabelIndex{facet_view().cells.data[cell].label}};
  for (const ListedFacet& listed : facets_of(cell)) {
    const Facet& facet = surfaces_.facets[listed.facet];
    for (const LabelIndex label : {LabelIndex{facet.behind}, LabelIndex{facet.in_front}}) {
      if (std::ranges::find(labels, label) == labels.end()) labels.push_back(label);
    }
  }
  return labels;
}

// Along each row, a facet changes the values of all that lies in its shadow.
std::vector<Vec3d> ExactMesh::means_in_layer(std::uint32_t z, const std::vector<Vec3d>& by_label) const {
  const FacetView view = facet_view();
  std::vector<Vec3d> means;
  for (Vec3u at = {0, 0, z}; at.y < frame().shape.y; ++at.y) {
    Vec3d on_face = by_label[0];  // This is the mean over the face through which the row enters a cell.
    for (at.x = 0; at.x < frame().shape.x; ++at.x) {
      const std::size_t cell = frame().index(at);
      if (facets_of(cell).empty()) on_face = by_label[view.cells.data[cell].label];
      Vec3d& mean = means.emplace_back(on_face);
      for (const ListedFacet& listed : facets_of(cell)) {
        Triangle triangle = triangle_of(view.corners[listed.facet]);
        if (triangle[0].y == triangle[1].y && triangle[1].y == triangle[2].y) continue;
        if (triangle[0].z == triangle[1].z && triangle[1].z == triangle[2].z) continue;
        for (Vec3d& corner : triangle) corner = corner - at.as<double>();
        const auto [area, volume] = FacetPiece(triangle).shadow();
        const Facet& facet = surfaces_.facets[listed.facet];
        const Vec3d step = by_label[facet.in_front] - by_label[facet.behind];
        mean = mean + volume * step;
        on_face = on_face + area * step;
      }
    }
  }
  return means;
}

void ExactMesh::divide(Vec3d from_mm, Vec3d to_mm,
                       const std::function<void(LabelIndex, double)>& visit) const {
  const Vec3u cell = frame().nearest_voxel(0.5 * (from_mm + to_mm));
  const Vec3d line = (to_mm - from_mm) / frame().voxel_mm;
  const Vec3d start =
      (from_mm - frame().bounds().low) / frame().voxel_mm - FacetView::known_point(cell).as<double>();
  // The label can change only at the plane of a facet.
  std::vector<double> cuts = {0, 1};
  for (const ListedFacet& listed : facets_of(frame().index(cell))) {
    const Vec3d plane = listed.normal_over_distance.as<double>();
    if (const double share = (1 - dot(plane, start)) / dot(plane, line); share > 0 && share < 1)
      cuts.push_back(share);
  }
  std::ranges::sort(cuts);
  for (std::size_t i = 1; i < cuts.size(); ++i) {
    if (cuts[i] == cuts[i - 1]) continue;
    const Vec3d middle = from_mm + (cuts[i - 1] + cuts[i]) / 2 * (to_mm - from_mm);
    visit(label_at(middle).value_or(LabelIndex{0}), (cuts[i] - cuts[i - 1]) * norm(to_mm - from_mm));
  }
}

}  // namespace kerma
