// Owns a mesh of tetrahedra for light, which goes from element to element, and builds the tables of a
// MeshView.
#pragma once

#include <array>
#include <vector>

#include "geometry/mesh_view.hpp"
#include "geometry/tetrahedra.hpp"

namespace kerma {

class TetMesh : public Tetrahedra {
 public:
  // Throws InputError if the mesh is broken.
  TetMesh(Tetrahedra mesh, std::vector<std::uint16_t> regions);

  MeshView view() const;

 private:
  void join();
  void index();
  void refuse_seams() const;

  std::vector<std::uint16_t> regions_;
  std::vector<FacePlane> planes_;
  std::vector<Neighbour> neighbours_;
  std::vector<SurfaceTriangle> triangles_;
  std::vector<std::uint32_t> first_items_, items_;
  MeshView grid_;  // This is the view without its spans.
};

}  // namespace kerma
