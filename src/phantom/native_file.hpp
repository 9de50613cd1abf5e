// Reads and writes kerma's own HDF5 format for a phantom of voxels or a mesh, which docs/phantom-file.md
// describes.
#pragma once

#include "io/input_files.hpp"
#include "phantom/phantom.hpp"

namespace kerma {

// Returns the contents of the phantom's HDF5 file. Only the digests of the source files are stored, since a
// path may name a patient. Throws InputError if the phantom is of exact shapes, or has too many voxels.
std::string native_bytes(const PhantomData& phantom, const std::vector<InputFile>& sources);

PhantomData read_native_phantom(const std::filesystem::path& path, InputFiles& inputs);

}  // namespace kerma
