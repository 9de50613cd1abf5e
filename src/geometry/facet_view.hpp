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
    // The planes are tested first, and then the few facets whose planes the line crosses. Otherwise the lanes
    // of a GPU's warp would wait for each other's corners at nearly every plane.
    for (std::uint32_t first = own.first_facet, end = first + own.facets; first < end;
         first += kPlanesAtOnce) {
      const std::uint32_t count = end - first < kPlanesAtOnce ? end - first : kPlanesAtOnce;
      for (std::uint32_t crossed = planes_crossed(first, count, line); crossed != 0; crossed &= crossed - 1)
        label ^= change_across(corners[listed[first + math::lowest_bit(crossed)].facet], known, line);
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
  static constexpr std::uint32_t kPlanesAtOnce = 32;

  // Returns a bit for each of so many listed facets, which is set if the line crosses its plane.
  KERMA_HD std::uint32_t planes_crossed(std::uint32_t first, std::uint32_t count, Vec3f line) const {
    std::uint32_t crossed = 0;
    const auto test = [&](std::uint32_t i) {
      const ListedFacet plane = listed[first + i];
      crossed |= (dot(plane.normal_over_distance, line) > 1 ? 1U : 0U) << i;
    };
#ifdef __CUDA_ARCH__
    // Four reads are under way at once.
    for (std::uint32_t i = 0; i < count; i += 4) {
#pragma unroll
      for (std::uint32_t next = i; next < i + 4; ++next) test(next < count ? next : i);
    }
#else
    for (std::uint32_t i = 0; i < count; ++i) test(i);
#endif
    return crossed;
  }

  // Returns the facet's change of label if the line from the known point passes within its edges, or else 0.
  KERMA_HD static std::uint32_t change_across(FacetCorners facet, Vec3f known, Vec3f line) {
    const Vec3f second = facet.second - known, third = facet.third - known;
    const Vec3f round_first = alike_cross(line, facet.first - known);
    const bool side = alike_dot(round_first, second) > 0,
               next = alike_dot(alike_cross(line, second), third) > 0,
               last = alike_dot(round_first, third) > 0;
    return side == next && side != last ? facet.change : 0;
  }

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
