// The closed surfaces between the labels of a tetrahedral mesh. For x rays they say all that the mesh does.
#pragma once

#include <optional>

#include "core/index.hpp"
#include "geometry/tetrahedra.hpp"

namespace kerma {

// A facet is a face with different labels on its two sides. Label 0 is the space around the mesh.
struct Facet {
  FaceNodes nodes;  // These are in rising order. Seen from the front, they run anticlockwise.
  std::uint16_t behind = 0, in_front = 0;
};

struct LabelSurfaces {
  std::vector<Vec3d> nodes;
  std::vector<Facet> facets;

  // `labels` has the index of each element's label. Only the nodes of the facets are kept.
  static LabelSurfaces of(const Tetrahedra& mesh, const std::vector<std::uint16_t>& labels);

  // Adds a box of this label, which must lie in the space around the mesh.
  void add_box(const Bounds& box, LabelIndex label);

  Triangle corners(const Facet& facet) const {
    return {nodes[facet.nodes[0]], nodes[facet.nodes[1]], nodes[facet.nodes[2]]};
  }
  // These two have an entry for each of so many labels. Label 0 gets no box, and minus the others' volume.
  std::vector<double> volumes_mm3(std::size_t labels) const;
  std::vector<std::optional<Bounds>> boxes(std::size_t labels) const;
};

}  // namespace kerma
