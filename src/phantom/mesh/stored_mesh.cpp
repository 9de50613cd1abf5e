#include "phantom/mesh/stored_mesh.hpp"

#include "phantom/grid_keys.hpp"

namespace kerma {
namespace {

constexpr const char* kMeshNodes = "mesh/nodes_mm";
constexpr const char* kMeshFacets = "mesh/facets";
constexpr const char* kMeshSides = "mesh/sides";

}  // namespace

void write_surfaces(const LabelSurfaces& surfaces, Hdf5File& file) {
  std::vector<double> nodes;
  std::vector<std::uint32_t> corners;
  std::vector<std::uint16_t> sides;
  for (const Vec3d node : surfaces.nodes) nodes.insert(nodes.end(), {node.x, node.y, node.z});
  for (const Facet& facet : surfaces.facets) {
    corners.insert(corners.end(), facet.nodes.begin(), facet.nodes.end());
    sides.insert(sides.end(), {facet.behind, facet.in_front});
  }
  file.write(kMeshNodes, nodes, {surfaces.nodes.size(), 3});
  file.write(kMeshFacets, corners, {surfaces.facets.size(), 3});
  file.write(kMeshSides, sides, {surfaces.facets.size(), 2});
}

LabelSurfaces read_surfaces(const Hdf5File& file, std::size_t labels) {
  const auto require = [&](bool holds, const char* name) {
    if (!holds) file.fail(std::string(name) + " has a wrong size or a value out of range");
  };
  const auto nodes = file.read<double>(kMeshNodes, std::size_t{3} * kMaxElements);
  const auto corners = file.read<std::uint32_t>(kMeshFacets, std::size_t{12} * kMaxElements);
  const auto sides = file.read<std::uint16_t>(kMeshSides, std::size_t{8} * kMaxElements);
  require(nodes.size() % 3 == 0, kMeshNodes);
  require(!sides.empty() && sides.size() % 2 == 0 && corners.size() == sides.size() / 2 * 3, kMeshSides);
  LabelSurfaces surfaces = {std::vector<Vec3d>(nodes.size() / 3), std::vector<Facet>(sides.size() / 2)};
  for (std::size_t i = 0; i < surfaces.nodes.size(); ++i) {
    surfaces.nodes[i] = {nodes[3 * i], nodes[3 * i + 1], nodes[3 * i + 2]};
    require(norm(surfaces.nodes[i]) <= kMaxLengthMm, kMeshNodes);
  }
  for (std::size_t i = 0; i < surfaces.facets.size(); ++i) {
    const Facet facet = {
        {corners[3 * i], corners[3 * i + 1], corners[3 * i + 2]}, sides[2 * i], sides[2 * i + 1]};
    require(facet.nodes[0] < facet.nodes[1] && facet.nodes[1] < facet.nodes[2] &&
                facet.nodes[2] < surfaces.nodes.size(),
            kMeshFacets);
    require(facet.behind < labels && facet.in_front < labels, kMeshSides);
    surfaces.facets[i] = facet;
  }
  return surfaces;
}

}  // namespace kerma
