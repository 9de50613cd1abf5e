// Decides how the values of an HDF5 dataset lie in the file, and compresses those of three dimensions. The
// caller must keep other threads out of the HDF5 library.
#pragma once

#include <hdf5.h>

#include <cstddef>
#include <span>
#include <vector>

namespace kerma {

// Chooses how a dataset is stored, so that a checksum covers it. A small dataset goes into its object header,
// which always has a checksum. A large one is cut into chunks that each get their own, which for a compressed
// chunk is zlib's.
void choose_layout(hid_t layout, std::vector<hsize_t> extents, std::size_t element_bytes);

// Writes a dataset of three dimensions that has such a layout. Its slices are compressed on all cores.
herr_t write_compressed(hid_t set, std::span<const std::byte> values, std::size_t element_bytes,
                        std::size_t slices);

}  // namespace kerma
