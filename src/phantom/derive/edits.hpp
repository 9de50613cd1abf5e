// The changes with which `kerma phantom derive` makes one phantom from another. All but `resampled` need a
// phantom of voxels. A change that cannot be made is an InputError at the location of the option that asked
// for it.
#pragma once

#include "io/input_files.hpp"
#include "phantom/given.hpp"
#include "phantom/grid_keys.hpp"
#include "phantom/phantom.hpp"

namespace kerma {

// Returns the phantom on a grid of another voxel size. Each new voxel takes the label and density at its
// centre.
PhantomData resampled(const PhantomData& phantom, const VoxelSize& size);

// Returns the part of the phantom that lies within a box, whose faces are moved to the nearest faces of
// voxels.
PhantomData cropped(const PhantomData& phantom, const Bounds& limits, const InputLocation& where);
// Returns the slices of the phantom that lie within the z range of a named examination, such as chest.
PhantomData cropped(const PhantomData& phantom, const GivenName& range, InputFiles& inputs);

// Returns the box around the person. The box ends at the top of the head, even if the arms are raised above
// it.
std::optional<Bounds> stature_bounds(const PhantomData& phantom, const std::vector<LabelIndex>& arms);

// Returns the person's height. Fails at `where` unless the phantom is a whole body in voxels.
double stature_cm(const PhantomData& phantom, const std::vector<LabelIndex>& arms,
                  const InputLocation& where);

// Scales a phantom of voxels about the origin, by this factor along z and by its square root across. So the
// body mass index stays as it is.
PhantomData scaled_in_height(const PhantomData& phantom, double scale);

}  // namespace kerma
