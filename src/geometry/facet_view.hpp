// Finds the label at a point of a tetrahedral mesh, which is all that delta tracking needs to follow it
// exactly.
//
// Only the facets matter, which are the faces that separate two labels. Each cell of a grid has one point
// whose label is known, and lists the facets that meet the cell. The label at any other point of the cell
// follows from the facets that the line between the two points crosses.
#pragma once

#include "geometry/grid_view.hpp"

namespace kerma {

struct alignas(8) FacetCell {
  std::uint32_t first_facet = 0;  // This indexes FacetView::listed.
  std::uint16_t facets = 0;
  std::uint16_t label = 0;  // This is the label at the cell's known point.
};

struct alignas(16) ListedFacet {
  // This is the plane's normal over its distance from the cell's known point. So a point lies beyond the
  // plane if the product of this with its offset from the known point exceeds 1.
  Vec3f normal_over_distance;
  std::uint32_t facet = 0;
};

// The corners are in cells from the grid's low corner, and in the order of their nodes' numbers.
struct alignas(16) FacetCorners {
  Vec3f first;
  std::uint32_t change = 0;  // This is the exclusive or of the labels on the two sides.
  alignas(16) Vec3f second;
  alignas(16) Vec3f third;
};

struct FacetView {
  Span<FacetCell> cells;  // This is empty unless the phantom is a mesh.
  Span<ListedFacet> listed;
  Span<FacetCorners> corners;
  std::uint32_t labels = 0;

  // The known point lies a little off the cell's centre, so that the facets of a regular mesh do not pass
  // through it. Its coordinates are exact as floats in a grid of up to 4096 cells a side.
  KERMA_HD static Vec3f known_point(Vec3u cell) {
    return cell.as<float>() + Vec3f{1995.F / 4096, 2103.F / 4096, 2017.F / 4096};
  }

  KERMA_HD LabelIndex label(std::uint32_t cell, Vec3f position) const {
    const FacetCell own = cells[cell];
    const Vec3f known = known_point(GridView::voxel_within(position)), line = position - known;
    std::uint32_t label = own.label;
    for (std::uint32_t next = own.first_facet, end = next + own.facets; next < end; ++next) {
      const ListedFacet plane = listed[next];
      if (dot(plane.normal_over_distance, line) <= 1) continue;
      const FacetCorners facet = corners[plane.facet];
      const Vec3f second = facet.second - known, third = facet.third - known;
      const Vec3f round_first = alike_cross(line, facet.first - known);
      const bool side = alike_dot(round_first, second) > 0;
      if (side == (alike_dot(alike_cross(line, second), third) > 0) &&
          side != (alike_dot(round_first, third) > 0))
        label ^= facet.change;
    }
    // Only elements that overlap within rounding can give a number that is no label.
    return LabelIndex{label < labels ? label : own.label};
  }

  template <class Visit>
  void for_each_span(Visit&& visit) {
    visit(cells);
    visit(listed);
    visit(corners);
  }

 private:
  // Two facets that share an edge must agree on which side of it a line passes, or the line would cross both
  // or neither. They take the edge's nodes in the same order, and these functions round alike wherever they
  // are used, which a GPU's compiler does not promise for ordinary arithmetic.
  KERMA_HD static float alike_sum(float a, float b, float c, float d) {
#ifdef __CUDA_ARCH__
    return __fmaf_rn(a, b, __fmul_rn(c, d));
#else
    return a * b + c * d;
#endif
  }
  KERMA_HD static Vec3f alike_cross(Vec3f a, Vec3f b) {
    return {alike_sum(a.y, b.z, -a.z, b.y), alike_sum(a.z, b.x, -a.x, b.z), alike_sum(a.x, b.y, -a.y, b.x)};
  }
  KERMA_HD static float alike_dot(Vec3f a, Vec3f b) {
    return alike_sum(a.x, b.x, 1, alike_sum(a.y, b.y, a.z, b.z));
  }
};

}  // namespace kerma
