// The cells that light is followed through, as set-up and results see them.
#pragma once

#include <string>
#include <vector>

#include "geometry/grid_frame.hpp"
#include "geometry/tet_mesh.hpp"
#include "study/optical/model.hpp"

namespace kerma::optical {

inline constexpr std::uint64_t kMaxCells = 1U << 26;

struct Face {
  std::vector<Vec3d> corners;  // Anticlockwise as seen from outside.

  double area_mm2() const {
    return norm(cross(corners[1] - corners[0], corners[2] - corners[0])) / (corners.size() == 3 ? 2 : 1);
  }
};

class Geometry {
 public:
  virtual ~Geometry() = default;

  virtual AnySpace space() const = 0;
  // Layers count as 1 mm square, here and in their volumes and faces.
  virtual Bounds bounds() const = 0;
  // Of the array of cells, slowest first.
  virtual std::vector<std::size_t> shape() const = 0;
  virtual Span<std::uint16_t> regions() const = 0;
  virtual double volume_mm3(std::uint32_t cell) const = 0;
  // The faces through which light can leave, each as kSides x cell + side, rising.
  virtual std::vector<std::uint32_t> surface() const = 0;
  virtual Face face(std::uint32_t key) const = 0;
  // The lines of a legacy VTK file that give the cells.
  virtual std::string vtk_cells() const = 0;

  virtual const TetMesh* mesh() const { return nullptr; }
  bool is_layered() const { return std::holds_alternative<LayerSpace>(space()); }
};

// `depths_mm` has one more than `regions`.
std::unique_ptr<Geometry> make_layers(const std::vector<double>& depths_mm,
                                      std::vector<std::uint16_t> regions);
std::unique_ptr<Geometry> make_voxels(const GridFrame& frame, std::vector<std::uint16_t> regions,
                                      Sides sides);
std::unique_ptr<Geometry> make_mesh(TetMesh mesh);

}  // namespace kerma::optical
