// Makes meshes of tetrahedra, and writes them as TetGen does.
#pragma once

#include <functional>

#include "geometry/tetrahedra.hpp"
#include "support/scratch.hpp"

namespace kerma::test {

struct TestMesh {
  std::vector<Vec3d> nodes;
  std::vector<Element> elements;
  std::vector<int> ids;

  // Cuts a cube into six tetrahedra for each cell between the planes at plus and minus these rising distances
  // from its centre. No element crosses a concentric cube whose faces lie in those planes. `id_at` is given
  // each element's centre.
  static TestMesh cube(const std::vector<double>& planes, const std::function<int(Vec3d)>& id_at);

  // Returns the texts of the .node and the .ele file, whose rows are numbered from `first`.
  std::string node_text(int first = 0) const;
  std::string ele_text(int first = 0) const;
  // Writes STEM.node and STEM.ele.
  void write(const Scratch& folder, const std::string& stem, int first = 0) const;
};

// Returns half of the side of the concentric cube on which a point lies.
double cube_radius(Vec3d point);

}  // namespace kerma::test
