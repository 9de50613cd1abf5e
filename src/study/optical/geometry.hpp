// Defines the geometry of the optical study as the host sees it, for setting up a run and writing its
// results. The cells are layers, voxels or tetrahedra. Transport reads the views in spaces.hpp.
#pragma once

#include <string>
#include <vector>

#include "geometry/grid_frame.hpp"
#include "geometry/tet_mesh.hpp"
#include "study/optical/model.hpp"

namespace kerma::optical {

inline constexpr std::uint64_t kMaxCells = 1U << 26;

// A triangle or a rectangle on the boundary of a cell.
struct Face {
  std::vector<Vec3d> corners;  // The corners run anticlockwise as seen from outside.

  double area_mm2() const {
    return norm(cross(corners[1] - corners[0], corners[2] - corners[0])) / (corners.size() == 3 ? 2 : 1);
  }
};

class Geometry {
 public:
  virtual ~Geometry() = default;

  // Returns the view that transport reads. The geometry must outlive it.
  virtual AnySpace space() const = 0;
  // Returns the box around all cells. Layers are infinitely wide, but count as 1 mm square here and in their
  // volumes and faces.
  virtual Bounds bounds() const = 0;
  // Returns the dimensions of the array of cells, with the slowest-varying one first.
  virtual std::vector<std::size_t> shape() const = 0;
  // Returns the region of each cell. Region r is the set of cells filled by medium r - 1, which is one of the
  // protocol's tissues, and region 0 is the outside.
  virtual Span<std::uint16_t> regions() const = 0;
  virtual double volume_mm3(std::uint32_t cell) const = 0;
  // Returns the keys of the faces through which light can leave, in rising order. A face's key is kSides *
  // cell + side, where `side` numbers the faces of one cell.
  virtual std::vector<std::uint32_t> surface() const = 0;
  // Returns the region on the other side of a face. That is the cell's own if the face does not exist.
  virtual std::uint32_t region_beyond(std::uint32_t key) const = 0;
  virtual Face face(std::uint32_t key) const = 0;
  // Returns the part of a legacy VTK file that defines the cells.
  virtual std::string vtk_cells() const = 0;

  // Returns the mesh, or null if the cells are not tetrahedra.
  virtual const TetMesh* mesh() const { return nullptr; }
  bool is_layered() const { return std::holds_alternative<LayerSpace>(space()); }
};

// `depths_mm` holds the boundaries of the layers, so it has one more entry than `regions`.
std::unique_ptr<Geometry> make_layers(const std::vector<double>& depths_mm,
                                      std::vector<std::uint16_t> regions);
std::unique_ptr<Geometry> make_voxels(const GridFrame& frame, std::vector<std::uint16_t> regions,
                                      Sides sides);
std::unique_ptr<Geometry> make_mesh(TetMesh mesh);

}  // namespace kerma::optical
