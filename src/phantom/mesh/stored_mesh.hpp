// Writes and reads the group mesh/ of a phantom file, which holds the surfaces between a mesh's labels.
#pragma once

#include "geometry/label_surfaces.hpp"
#include "io/hdf5_file.hpp"

namespace kerma {

void write_surfaces(const LabelSurfaces& surfaces, Hdf5File& file);
// Throws InputError unless every facet names nodes that the file has, and labels below `labels`.
LabelSurfaces read_surfaces(const Hdf5File& file, std::size_t labels);

}  // namespace kerma
