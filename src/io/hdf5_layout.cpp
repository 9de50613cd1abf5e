#include "io/hdf5_layout.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "io/deflate.hpp"

namespace kerma {
namespace {

// Returns the bytes in the order of HDF5's shuffle filter, which puts the first bytes of all the elements
// first, then their second bytes, and so on.
std::string shuffled(std::span<const std::byte> values, std::size_t element_bytes) {
  const std::size_t count = values.size() / element_bytes;
  std::string bytes(values.size(), '\0');
  for (std::size_t byte = 0; byte < element_bytes; ++byte) {
    for (std::size_t i = 0; i < count; ++i)
      bytes[byte * count + i] = static_cast<char>(values[i * element_bytes + byte]);
  }
  return bytes;
}

}  // namespace

void choose_layout(hid_t layout, std::vector<hsize_t> extents, std::size_t element_bytes) {
  constexpr std::size_t kMostInHeader = 1 << 15, kChunkBytes = 1 << 20;
  std::size_t bytes = element_bytes;
  for (const hsize_t extent : extents) bytes *= extent;
  if (bytes == 0 || (bytes <= kMostInHeader && extents.size() != 3)) {
    H5Pset_layout(layout, H5D_COMPACT);
    return;
  }
  if (extents.empty()) return;
  const bool compressed = extents.size() == 3;
  extents[0] = compressed ? 1 : std::clamp<hsize_t>(extents[0] * kChunkBytes / bytes, 1, extents[0]);
  H5Pset_chunk(layout, static_cast<int>(extents.size()), extents.data());
  if (compressed) {
    H5Pset_shuffle(layout);
    H5Pset_deflate(layout, 1);
  } else {
    H5Pset_fletcher32(layout);
  }
}

herr_t write_compressed(hid_t set, std::span<const std::byte> values, std::size_t element_bytes,
                        std::size_t slices) {
  const std::size_t size = values.size() / slices;
  std::vector<std::string> chunks(slices);
#pragma omp parallel for schedule(dynamic) if (values.size() / element_bytes > 1U << 16)
  for (std::size_t slice = 0; slice < slices; ++slice)
    chunks[slice] = zlib_stream(shuffled(values.subspan(slice * size, size), element_bytes));
  for (std::size_t slice = 0; slice < slices; ++slice) {
    const std::string chunk = std::move(chunks[slice]);
    const std::array<hsize_t, 3> offset = {slice, 0, 0};
    if (H5Dwrite_chunk(set, H5P_DEFAULT, 0, offset.data(), chunk.size(), chunk.data()) < 0) return -1;
  }
  return 0;
}

}  // namespace kerma
