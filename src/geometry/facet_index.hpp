// Builds and owns the tables of a FacetView.
#pragma once

#include "geometry/facet_view.hpp"
#include "geometry/grid_frame.hpp"
#include "geometry/label_surfaces.hpp"

namespace kerma {

class FacetIndex {
 public:
  // Returns a grid of cubes round the surfaces, with up to 16 cells for each facet. Their side is a round
  // number.
  static GridFrame frame_for(const LabelSurfaces& surfaces);

  // Throws InputError if the surfaces are not closed, or if their labels overlap.
  FacetIndex(const LabelSurfaces& surfaces, const GridFrame& frame, std::size_t labels);

  FacetView view() const { return {Span(cells_), Span(listed_), Span(corners_), labels_}; }

 private:
  std::vector<FacetCell> cells_;
  std::vector<ListedFacet> listed_;
  std::vector<FacetCorners> corners_;
  std::uint32_t labels_;
};

inline Triangle triangle_of(const FacetCorners& corners) {
  return {corners.first.as<double>(), corners.second.as<double>(), corners.third.as<double>()};
}

}  // namespace kerma
