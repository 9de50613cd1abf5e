// Holds a copy of a phantom's arrays in which voxels can be changed, and from which a new phantom is then
// made.
#pragma once

#include <functional>

#include "phantom/given.hpp"
#include "phantom/phantom.hpp"

namespace kerma {

struct Canvas {
  LabelSet set;
  GridFrame frame;
  // For each voxel, `rows` holds the index of its label and `densities` its density code. `densities` is
  // empty if the labels give the densities.
  std::vector<std::uint16_t> rows, densities;
  std::vector<std::string> notes;
  LabelIndex air = {};  // This label fills the space around the body.

  // Samples the phantom at the centre of each voxel of the frame `on`. Voxels beyond the phantom are air.
  Canvas(const PhantomData& phantom, const GridFrame& on);

  bool is_gas(std::size_t voxel) const;
  void paint(std::size_t voxel, LabelIndex label);
  // Gives a voxel the label and the density of one of another canvas, which has the same labels.
  void copy_voxel(std::size_t voxel, const Canvas& other, std::size_t of_other);
  // Flood-fills each axial slice from its border, through the voxels for which `open` is true. Returns 1 for
  // each voxel that is reached, and 0 for the others.
  std::vector<std::uint8_t> reached_from_outside(const std::function<bool(std::size_t)>& open) const;
  PhantomData phantom() &&;
};

// Returns the phantom's voxel grid, and fails at `where` if the phantom is of exact shapes.
const GridFrame& voxels_of(const PhantomData& phantom, const InputLocation& where);

// Returns a voxel grid that is aligned with the grid `frame`, and that ends at the voxel faces nearest to
// those of the box. It may reach beyond `frame`. Fails at `where` if it would be empty or too large.
GridFrame on_grid_of(const GridFrame& frame, const Bounds& box, const InputLocation& where);

}  // namespace kerma
