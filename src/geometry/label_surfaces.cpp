#include "geometry/label_surfaces.hpp"

#include <algorithm>

namespace kerma {
namespace {

// The nodes run anticlockwise as seen from the label `outer`.
Facet facet_between(FaceNodes nodes, std::uint16_t inner, std::uint16_t outer) {
  const bool is_reversed = sort_face(nodes);
  return {nodes, is_reversed ? outer : inner, is_reversed ? inner : outer};
}

}  // namespace

LabelSurfaces LabelSurfaces::of(const Tetrahedra& mesh, const std::vector<std::uint16_t>& labels) {
  constexpr std::uint32_t kUnused = ~0U;
  LabelSurfaces surfaces;
  std::vector<std::uint32_t> numbers(mesh.nodes().size(), kUnused);
  for (std::uint32_t face = 0; face < 4 * labels.size(); ++face) {
    const std::uint32_t other = mesh.other_side(face);
    const std::uint16_t inner = labels[face / 4],
                        outer = other == Tetrahedra::kNoFace ? 0 : labels[other / 4];
    if (inner == outer || other < face) continue;
    FaceNodes nodes = mesh.nodes_of(face);
    for (std::uint32_t& node : nodes) {
      if (numbers[node] == kUnused) {
        numbers[node] = static_cast<std::uint32_t>(surfaces.nodes.size());
        surfaces.nodes.push_back(mesh.nodes()[node]);
      }
      node = numbers[node];
    }
    surfaces.facets.push_back(facet_between(nodes, inner, outer));
  }
  return surfaces;
}

void LabelSurfaces::add_box(const Bounds& box, LabelIndex label) {
  // Bits 0, 1 and 2 of a corner's number say whether it is at the high end of x, y and z.
  constexpr std::array<Element, 6> kSides = {
      {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}}};
  const auto first = static_cast<std::uint32_t>(nodes.size());
  for (std::uint32_t corner = 0; corner < 8; ++corner)
    nodes.push_back(box.low + Vec3u{corner & 1, corner >> 1 & 1, corner >> 2}.as<double>() * box.size());
  for (const Element& side : kSides) {
    for (const std::size_t i : {1U, 2U})
      facets.push_back(facet_between({first + side[0], first + side.at(i), first + side.at(i + 1)},
                                     static_cast<std::uint16_t>(row(label)), 0));
  }
}

// By the divergence theorem, a volume is the sum of the pyramids from any one point to its facets.
std::vector<double> LabelSurfaces::volumes_mm3(std::size_t labels) const {
  std::vector<double> volumes(labels);
  for (const Facet& facet : facets) {
    const auto [a, b, c] = corners(facet);
    const double pyramid = dot(a - nodes[0], cross(b - a, c - a)) / 6;
    volumes[facet.behind] += pyramid;
    volumes[facet.in_front] -= pyramid;
  }
  return volumes;
}

std::vector<std::optional<Bounds>> LabelSurfaces::boxes(std::size_t labels) const {
  std::vector<std::optional<Bounds>> found(labels);
  for (const Facet& facet : facets) {
    const Bounds own = box_of(corners(facet));
    for (const std::uint16_t label : {facet.behind, facet.in_front}) {
      std::optional<Bounds>& box = found[label];
      if (label == 0 || (box && box->contains(own.low) && box->contains(own.high))) continue;
      box = box ? box->joined(own) : own;
    }
  }
  return found;
}

}  // namespace kerma
