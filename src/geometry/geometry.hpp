// Says which label lies at each point of a phantom. This is all that the host needs to know of its geometry.
//
// Every geometry has a regular grid of cells. For a VoxelGrid these are its voxels. For ExactShapes and an
// ExactMesh they only narrow down which surfaces a point must be tested against. A geometry never changes, so
// phantoms share it.
#pragma once

#include <optional>
#include <vector>

#include "geometry/grid_frame.hpp"
#include "geometry/grid_view.hpp"

namespace kerma {

class ExactMesh;
class ExactShapes;
class VoxelGrid;

class Geometry {
 public:
  virtual ~Geometry() = default;

  // Returns the position and the size of the grid of cells.
  const GridFrame& frame() const { return frame_; }
  // Returns the grid as transport sees it. For a VoxelGrid, the view includes its arrays.
  virtual GridView view() const;

  // Returns the label at a point, or nothing if the point is outside the grid.
  std::optional<LabelIndex> label_at(Vec3d point_mm) const;
  // Returns the label at a position that lies in this cell. The cell is an index from GridView::index_at, and
  // the position is in cells from the grid's low corner.
  virtual LabelIndex label_in(std::uint32_t cell, Vec3f position) const = 0;
  // Returns one label that stands for a whole cell. It is label 0, the background, only if the cell can hold
  // no other label.
  virtual LabelIndex label(Vec3u cell) const = 0;
  // Returns every label that may occur in a cell.
  virtual std::vector<LabelIndex> labels_within(std::size_t cell) const = 0;

  // Returns the density_code of each cell. The array is empty if each label has one density.
  const std::vector<std::uint16_t>& densities() const { return densities_; }

  // as_voxels(), as_shapes() and as_mesh() each return null unless the geometry is of that kind.
  virtual const VoxelGrid* as_voxels() const { return nullptr; }
  virtual const ExactShapes* as_shapes() const { return nullptr; }
  virtual const ExactMesh* as_mesh() const { return nullptr; }
  // Returns a grid of finer voxels that overrides this one within its own box, or null. This grid then holds
  // a coarse copy of the inset there, so code that needs no detail may ignore the inset.
  virtual const VoxelGrid* inset() const { return nullptr; }
  // Returns the inset if there is one, and otherwise this geometry. A dose map is scored in its cells.
  const Geometry& finest() const;
  bool is_exact() const { return as_voxels() == nullptr; }

 protected:
  explicit Geometry(const GridFrame& frame, std::vector<std::uint16_t> densities = {});
  Geometry(Geometry&&) = default;

 private:
  GridFrame frame_;
  std::vector<std::uint16_t> densities_;
  GridView cells_;  // This is the view without any arrays.
};

}  // namespace kerma
