// Gives a phantom other voxels and another table of labels, and keeps the rest of what is known about it.
#pragma once

#include "phantom/given_table.hpp"

namespace kerma {

struct Repainting {
  GridFrame frame;
  std::vector<std::uint16_t> ids;
  std::vector<std::uint16_t> densities;  // This is empty, or has a density_code for each voxel.
  GivenTable table;
};

// Returns the phantom with these voxels and labels. A label keeps its place in the organs and in the skeleton
// by its id. A label with a new id joins the organ of its name, or makes one.
//
// If `base` has a density for each voxel and none are given, a voxel whose label has changed takes that
// label's density from the table. The other voxels keep their own, scaled by any change in their label's.
PhantomData repainted(const PhantomData& base, Repainting change);

}  // namespace kerma
