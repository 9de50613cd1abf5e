// The methods of Hdf5File for datasets that are too large for memory, and so are written and read in pieces.
#include <algorithm>
#include <array>

#include "core/error.hpp"
#include "io/hdf5_handle.hpp"
#include "io/hdf5_layout.hpp"

namespace kerma {
namespace {

// Selects one slice of a dataset of three dimensions, and returns a new space of that size.
hid_t select_slice(hid_t space, const Hdf5File::Shape& shape, std::size_t number) {
  const std::array<hsize_t, 3> start = {number, 0, 0}, count = {1, shape[1], shape[2]};
  H5Sselect_hyperslab(space, H5S_SELECT_SET, start.data(), nullptr, count.data(), nullptr);
  return H5Screate_simple(3, count.data(), nullptr);
}

// Returns new properties of access to a dataset, with the chunk cache switched off, so that a full disk makes
// the write itself fail. With a cache, the failure would come when the dataset is closed, and HDF5 2 crashes
// on that.
hid_t uncached_access() {
  const hid_t access = H5Pcreate(H5P_DATASET_ACCESS);
  H5Pset_chunk_cache(access, 0, 0, H5D_CHUNK_CACHE_W0_DEFAULT);
  return access;
}

}  // namespace

Hdf5File Hdf5File::extend(const std::filesystem::path& path) {
  const auto lock = lock_hdf5();
  const Handle access(H5Pcreate(H5P_FILE_ACCESS));
  H5Pset_file_locking(access, false, true);
  const hid_t file = H5Fopen(path.c_str(), H5F_ACC_RDWR, access);
  H5Fset_libver_bounds(file, H5F_LIBVER_V110, H5F_LIBVER_V110);
  return {file, ""};
}

void Hdf5File::write_slices(const std::string& name, const Shape& shape,
                            const std::function<std::vector<float>(std::size_t)>& slice) {
  const auto lock = lock_hdf5();
  const std::array<hsize_t, 3> extents = {shape[0], shape[1], shape[2]}, chunk = {1, shape[1], shape[2]};
  const Handle space(H5Screate_simple(3, extents.data(), nullptr));
  const Handle links(H5Pcreate(H5P_LINK_CREATE));
  H5Pset_create_intermediate_group(links, 1);
  const Handle layout(H5Pcreate(H5P_DATASET_CREATE));
  H5Pset_chunk(layout, 3, chunk.data());
  H5Pset_fletcher32(layout);
  const Handle access(uncached_access());
  const Handle set(
      checked(H5Dcreate2(*file_, name.c_str(), H5T_NATIVE_FLOAT, space, links, layout, access), name));
  for (std::size_t number = 0; number < shape[0]; ++number) {
    const Handle part(select_slice(space, shape, number));
    checked(H5Dwrite(set, H5T_NATIVE_FLOAT, part, space, H5P_DEFAULT, slice(number).data()), name);
  }
  checked(H5Fflush(*file_, H5F_SCOPE_GLOBAL), name);
}

std::vector<float> Hdf5File::read_slice(const std::string& name, std::size_t number) const {
  const auto lock = lock_hdf5();
  constexpr std::size_t kLongestSide = 1 << 14;
  const Shape extents = shape(name);
  if (extents.size() != 3 || number >= extents[0] || std::max(extents[1], extents[2]) > kLongestSide)
    fail(name + " is not a stack of images");
  const hid_t set = dataset(name);
  const Handle space(checked(H5Dget_space(set), name));
  const Handle part(select_slice(space, extents, number));
  std::vector<float> values(extents[1] * extents[2]);
  checked(H5Dread(set, H5T_NATIVE_FLOAT, part, space, H5P_DEFAULT, values.data()), name);
  return values;
}

template <class T>
void Hdf5File::write_in_pieces(const std::string& name, std::size_t rows, std::size_t longest_text,
                               const std::function<std::vector<T>()>& next_piece) {
  const auto lock = lock_hdf5();
  const std::size_t width = std::is_same_v<T, std::string> ? longest_text + 1 : sizeof(T);
  const hsize_t extent = rows;
  const Handle space(H5Screate_simple(1, &extent, nullptr));
  const Handle type(new_hdf5_type<T>(width));
  const Handle links(H5Pcreate(H5P_LINK_CREATE));
  H5Pset_create_intermediate_group(links, 1);
  const Handle layout(H5Pcreate(H5P_DATASET_CREATE));
  choose_layout(layout, {extent}, width);
  const Handle access(uncached_access());
  const Handle set(checked(H5Dcreate2(*file_, name.c_str(), type, space, links, layout, access), name));
  for (hsize_t first = 0; first < extent;) {
    const std::vector<T> values = next_piece();
    const hsize_t count = values.size();
    KERMA_ASSERT(count > 0 && first + count <= extent);
    const void* data = values.data();
    std::string texts;
    if constexpr (std::is_same_v<T, std::string>) {
      texts = padded_texts(values, width);
      data = texts.data();
    }
    H5Sselect_hyperslab(space, H5S_SELECT_SET, &first, nullptr, &count, nullptr);
    const Handle part(H5Screate_simple(1, &count, nullptr));
    checked(H5Dwrite(set, type, part, space, H5P_DEFAULT, data), name);
    first += count;
  }
  checked(H5Fflush(*file_, H5F_SCOPE_GLOBAL), name);
}

template void Hdf5File::write_in_pieces(const std::string&, std::size_t, std::size_t,
                                        const std::function<std::vector<float>()>&);
template void Hdf5File::write_in_pieces(const std::string&, std::size_t, std::size_t,
                                        const std::function<std::vector<double>()>&);
template void Hdf5File::write_in_pieces(const std::string&, std::size_t, std::size_t,
                                        const std::function<std::vector<std::uint64_t>()>&);
template void Hdf5File::write_in_pieces(const std::string&, std::size_t, std::size_t,
                                        const std::function<std::vector<std::string>()>&);

}  // namespace kerma
