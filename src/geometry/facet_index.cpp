#include "geometry/facet_index.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <numeric>
#include <span>
#include <utility>

#include "core/error.hpp"
#include "core/huge_pages.hpp"

namespace kerma {
namespace {

constexpr double kMostCellsASide = 4096;
constexpr std::size_t kMostListed = std::size_t{1} << 28;
// The grid is built in slabs of this many layers of cells, each by one thread.
constexpr std::uint32_t kSlabLayers = 4;
// A facet is listed in every cell that it comes within this fraction of a cell of.
constexpr double kListingMargin = 1e-6;

// Finds the cells that a triangle meets. Apart from the three axes, a triangle and a box can be told apart
// only along the triangle's normal or across one of its edges (Akenine-Moller, J. Graphics Tools 6, 29,
// 2001).
class CellsOfTriangle {
 public:
  explicit CellsOfTriangle(const Triangle& triangle)
      : normal_(cross(triangle[1] - triangle[0], triangle[2] - triangle[0])) {
    const auto add = [&](Vec3d direction) {
      if ((direction.x == 0 ? 1 : 0) + (direction.y == 0 ? 1 : 0) + (direction.z == 0 ? 1 : 0) > 1) return;
      const auto [low, high] = std::minmax(
          {dot(direction, triangle[0]), dot(direction, triangle[1]), dot(direction, triangle[2])});
      shadows_.at(count_++) = {direction, low, high};
    };
    add(normal_);
    for (std::size_t i = 0; i < 3; ++i) {
      const Vec3d edge = triangle.at((i + 1) % 3) - triangle.at(i);
      for (const Vec3d across :
           {Vec3d{0, edge.z, -edge.y}, Vec3d{-edge.z, 0, edge.x}, Vec3d{edge.y, -edge.x, 0}})
        add(across);
    }
  }

  Vec3d normal() const { return normal_; }

  // Calls visit(cell) for each cell from `first` up to but not including `end` that the triangle meets.
  template <class Visit>
  void for_each(Vec3u first, Vec3u end, const Visit& visit) const {
    const Vec3u size = end - first;
    const Vec3d centre = 0.5 * (first + end).as<double>(), half = (0.5 + kListingMargin) * size.as<double>();
    for (const Shadow& shadow : std::span(shadows_).first(count_)) {
      const double middle = dot(shadow.direction, centre), reach = dot(abs(shadow.direction), half);
      if (middle + reach < shadow.low || middle - reach > shadow.high) return;
    }
    const int longest = size.x >= std::max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    if (size[longest] == 1) return visit(first);
    Vec3u lower_end = end, upper_first = first;
    lower_end[longest] = upper_first[longest] = first[longest] + size[longest] / 2;
    for_each(first, lower_end, visit);
    for_each(upper_first, end, visit);
  }

 private:
  struct Shadow {
    Vec3d direction;
    double low, high;
  };

  Vec3d normal_;
  std::array<Shadow, 10> shadows_ = {};
  std::size_t count_ = 0;
};

// Returns the first cell of a triangle's box, and the one past its last. The grid has room on every side.
std::pair<Vec3u, Vec3u> cells_around(const Triangle& triangle) {
  const Bounds box = box_of(triangle).grown(kListingMargin);
  return {box.low.as<std::uint32_t>(), box.high.as<std::uint32_t>() + Vec3u{1, 1, 1}};
}

// Returns whether the line along x through a point passes through the triangle.
bool is_on_line(const Triangle& triangle, Vec3d point) {
  const auto side = [&](std::size_t from, std::size_t to) {
    return cross(triangle.at(from) - point, triangle.at(to) - point).x > 0;
  };
  return side(0, 1) == side(1, 2) && side(0, 1) != side(0, 2);
}

// A Slab holds the lists of some layers of cells, which are numbered from the slab's own first.
struct Slab {
  std::vector<std::uint32_t> facets;
  std::vector<ListedFacet> listed;
  std::string fault;
};

class SlabBuilder {
 public:
  SlabBuilder(const GridFrame& frame, std::uint32_t first_layer, std::vector<FacetCell>& all_cells)
      : frame_(frame),
        first_layer_(first_layer),
        end_layer_(std::min(first_layer + kSlabLayers, frame.shape.z)),
        first_cell_(frame.index({0, 0, first_layer})),
        cells_(std::span(all_cells).subspan(first_cell_, frame.index({0, 0, end_layer_}) - first_cell_)) {}

  // Lists the facet in its cells. Where it crosses a row of known points, it notes the change of label in the
  // first cell beyond.
  void add(std::uint32_t facet, const FacetCorners& corners) {
    const Triangle triangle = triangle_of(corners);
    auto [first, end] = cells_around(triangle);
    first.z = std::max(first.z, first_layer_);
    end.z = std::min(end.z, end_layer_);
    const CellsOfTriangle met(triangle);
    const Vec3d normal = met.normal();
    met.for_each(first, end, [&](Vec3u cell) {
      const Vec3d known = FacetView::known_point(cell).as<double>();
      const double distance = dot(normal, triangle[0] - known);
      const auto index = static_cast<std::uint32_t>(frame_.index(cell) - first_cell_);
      if (distance != 0)
        found_.emplace_back(index, ListedFacet{((1 / distance) * normal).as<float>(), facet});
    });
    if (normal.x == 0) return;
    for (Vec3u cell = {0, first.y, first.z}; cell.z < end.z; ++cell.z) {
      for (cell.y = first.y; cell.y < end.y; ++cell.y) {
        const Vec3d start = FacetView::known_point(cell).as<double>();
        if (!is_on_line(triangle, start)) continue;
        const double beyond =
            std::clamp<double>(std::ceil(dot(normal, triangle[0] - start) / normal.x), first.x, end.x);
        cells_[frame_.index(cell) - first_cell_ + static_cast<std::size_t>(beyond)].label ^=
            static_cast<std::uint16_t>(corners.change);
      }
    }
  }

  void finish(std::uint32_t labels, Slab& slab) {
    for (const auto& [cell, facet] : found_) ++cells_[cell].first_facet;
    std::uint32_t listed = 0;
    std::uint16_t label = 0;
    for (std::size_t i = 0; i < cells_.size(); ++i) {
      FacetCell& cell = cells_[i];
      if (cell.first_facet > std::numeric_limits<std::uint16_t>::max())
        return note("its elements are too small beside its others", i, slab);
      listed += std::exchange(cell.first_facet, listed);
      cell.label = label ^= cell.label;
      if (label >= labels || (label != 0 && (i + 1) % frame_.shape.x == 0))
        return note("its elements overlap, or its surfaces are not closed,", i, slab);
    }
    slab.listed.resize(listed);
    for (const auto& [cell, facet] : found_)
      slab.listed[cells_[cell].first_facet + cells_[cell].facets++] = facet;
  }

 private:
  void note(const char* fault, std::size_t cell, Slab& slab) const {
    const auto line = static_cast<std::uint32_t>(cell / frame_.shape.x);
    const Vec3d at = frame_.voxel_centre_mm({0, line % frame_.shape.y, first_layer_ + line / frame_.shape.y});
    slab.fault = fmt::format("{} near y = {:.4g}, z = {:.4g} mm", fault, at.y, at.z);
  }

  const GridFrame& frame_;
  std::uint32_t first_layer_, end_layer_;
  std::size_t first_cell_;
  std::span<FacetCell> cells_;
  std::vector<std::pair<std::uint32_t, ListedFacet>> found_;
};

std::vector<FacetCorners> corners_in_cells(const LabelSurfaces& surfaces, const GridFrame& frame) {
  std::vector<FacetCorners> corners = huge_page_vector<FacetCorners>(surfaces.facets.size());
  const Vec3d origin = frame.bounds().low;
#pragma omp parallel for
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Facet& facet = surfaces.facets[i];
    const auto corner = [&](std::size_t which) {
      return ((surfaces.nodes[facet.nodes.at(which)] - origin) / frame.voxel_mm).as<float>();
    };
    corners[i] = {corner(0), static_cast<std::uint32_t>(facet.behind ^ facet.in_front), corner(1), corner(2)};
  }
  return corners;
}

}  // namespace

GridFrame FacetIndex::frame_for(const LabelSurfaces& surfaces) {
  Bounds box = {surfaces.nodes.at(0), surfaces.nodes.at(0)};
  for (const Vec3d node : surfaces.nodes) {
    if (!box.contains(node)) box = box.joined({node, node});
  }
  const Vec3d size = box.size();
  const double cells = std::clamp(16.0 * static_cast<double>(surfaces.facets.size()), 0x1p21, 4e7);
  for (double decade = 1e-6;; decade *= 10) {
    for (const double side : {decade, 1.25 * decade, 2 * decade, 2.5 * decade, 4 * decade, 5 * decade}) {
      // There is room on every side, and every row of known points ends outside the mesh.
      const Vec3d shape = {std::floor(size.x / side) + 3, std::floor(size.y / side) + 2,
                           std::floor(size.z / side) + 2};
      if (shape.x * shape.y * shape.z <= cells && std::max({shape.x, shape.y, shape.z}) <= kMostCellsASide)
        return {shape.as<std::uint32_t>(), {side, side, side}, box.centre()};
    }
  }
}

FacetIndex::FacetIndex(const LabelSurfaces& surfaces, const GridFrame& frame, std::size_t labels)
    : cells_(huge_page_vector<FacetCell>(frame.voxels())),
      corners_(corners_in_cells(surfaces, frame)),
      labels_(static_cast<std::uint32_t>(labels)) {
  std::vector<Slab> slabs((frame.shape.z + kSlabLayers - 1) / kSlabLayers);
  // A facet meets at most about twice as many cells as its area and its edges span.
  double most_listed = 0;
  for (std::uint32_t facet = 0; facet < corners_.size(); ++facet) {
    const Triangle triangle = triangle_of(corners_[facet]);
    const auto [first, end] = cells_around(triangle);
    const Vec3u span = end - first;
    most_listed +=
        norm(cross(triangle[1] - triangle[0], triangle[2] - triangle[0])) + span.x + span.y + span.z - 2;
    for (std::uint32_t slab = first.z / kSlabLayers; slab <= (end.z - 1) / kSlabLayers; ++slab)
      slabs[slab].facets.push_back(facet);
    if (most_listed > kMostListed)
      throw InputError(
          "the surfaces between its labels are too large for their number; do its elements overlap?");
  }
#pragma omp parallel for schedule(dynamic)
  for (std::uint32_t i = 0; i < slabs.size(); ++i) {
    SlabBuilder builder(frame, i * kSlabLayers, cells_);
    for (const std::uint32_t facet : slabs[i].facets) builder.add(facet, corners_[facet]);
    builder.finish(labels_, slabs[i]);
  }
  std::vector<std::size_t> starts = {0};
  for (const Slab& slab : slabs) {
    if (!slab.fault.empty()) throw InputError(slab.fault);
    starts.push_back(starts.back() + slab.listed.size());
  }
  listed_ = huge_page_vector<ListedFacet>(starts.back());
  const std::size_t slab_cells = frame.index({0, 0, kSlabLayers});
#pragma omp parallel for schedule(dynamic)
  for (std::size_t i = 0; i < slabs.size(); ++i) {
    std::ranges::copy(std::exchange(slabs[i].listed, {}),
                      listed_.begin() + static_cast<std::ptrdiff_t>(starts[i]));
    for (std::size_t cell = i * slab_cells; cell < std::min((i + 1) * slab_cells, cells_.size()); ++cell)
      cells_[cell].first_facet += static_cast<std::uint32_t>(starts[i]);
  }
}

}  // namespace kerma
