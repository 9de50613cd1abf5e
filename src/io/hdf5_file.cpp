#include "io/hdf5_file.hpp"

#include <fmt/format.h>
#include <hdf5.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <set>
#include <type_traits>

#include "core/error.hpp"
#include "core/huge_pages.hpp"
#include "io/hdf5_handle.hpp"
#include "io/hdf5_layout.hpp"

namespace kerma {

namespace {

constexpr std::size_t kMostTextBytes = std::size_t{1} << 28;

// Fills `values` by calling read(address). HDF5 delivers strings of variable length as pointers, which are
// copied and freed here.
template <class T, class Read>
herr_t read_values(std::vector<T>& values, Read read) {
  if constexpr (std::is_same_v<T, std::string>) {
    std::vector<char*> pointers(values.size());
    const herr_t status = read(static_cast<void*>(pointers.data()));
    for (std::size_t i = 0; status >= 0 && i < values.size(); ++i) {
      if (pointers[i] != nullptr) values[i] = pointers[i];
      H5free_memory(pointers[i]);
    }
    return status;
  } else {
    return read(values.data());
  }
}

// Returns the fixed length that holds any of these strings and its closing NUL. Strings of fixed length are
// stored within their dataset, under its checksum, whereas strings of variable length go to a heap that has
// no checksum.
std::size_t padded_length(const std::vector<std::string>& texts) {
  std::size_t length = 0;
  for (const std::string& text : texts) length = std::max(length, text.size());
  return length + 1;
}

// Stops HDF5 from printing its errors, and from cleaning up at exit. That clean-up crashes on a file that
// could not be closed because the disk was full.
void silence_library() {
  H5dont_atexit();
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

}  // namespace

Hdf5File::Hdf5File(std::int64_t file, std::string path) : path_(std::move(path)) {
  if (file < 0) fail(path_.empty() ? "cannot make a file" : "missing, damaged or not an HDF5 file");
  file_ = std::make_shared<Handle>(file);
}

Hdf5File Hdf5File::create() {
  const auto lock = lock_hdf5();
  silence_library();
  static std::atomic<int> serial = 0;  // HDF5 tells files in memory apart by name, so each needs a new one.
  const Handle access(H5Pcreate(H5P_FILE_ACCESS));
  H5Pset_fapl_core(access, std::size_t{1} << 18, false);
  const std::string name = fmt::format("/nonexistent/kerma-{}", serial++);
  // The format of HDF5 1.10 has checksums, but H5Fget_file_image spoils the checksum of its superblock. So
  // the file is created with the old superblock, and switched to the new format afterwards. Tracking the
  // order of creation forces the root group into the new format too.
  const Handle creation(H5Pcreate(H5P_FILE_CREATE));
  H5Pset_link_creation_order(creation, H5P_CRT_ORDER_TRACKED);
  H5Pset_attr_creation_order(creation, H5P_CRT_ORDER_TRACKED);
  H5Pset_obj_track_times(creation, false);
  const hid_t file = H5Fcreate(name.c_str(), H5F_ACC_TRUNC, creation, access);
  H5Fset_libver_bounds(file, H5F_LIBVER_V110, H5F_LIBVER_V110);
  return {file, ""};
}

Hdf5File Hdf5File::open(const std::filesystem::path& path) {
  const auto lock = lock_hdf5();
  silence_library();
  const Handle access(H5Pcreate(H5P_FILE_ACCESS));
  H5Pset_file_locking(access, false, true);
  // A small file is read in one piece, which spares a cluster's file system over a hundred small reads.
  constexpr std::uintmax_t kMostReadAtOnce = 1U << 20;
  if (std::error_code missing; std::filesystem::file_size(path, missing) <= kMostReadAtOnce)
    H5Pset_fapl_core(access, kMostReadAtOnce, false);
  return {H5Fopen(path.c_str(), H5F_ACC_RDONLY, access), path.string()};
}

Hdf5File Hdf5File::create(const std::string& format, std::uint64_t version) {
  Hdf5File file = create();
  file.set_attribute("format", format);
  file.set_attribute("format_version", version);
  return file;
}

Hdf5File Hdf5File::open(const std::filesystem::path& path, const std::string& format, std::uint64_t version) {
  Hdf5File file = open(path);
  if (!file.is_a(format)) file.fail("this is not a " + format);
  if (const auto found = file.attribute<std::uint64_t>("format_version"); found > version)
    file.fail(fmt::format("format version {} needs a newer kerma; this one reads up to {}", found, version));
  return file;
}

bool Hdf5File::is_a(const std::string& format) const {
  const auto lock = lock_hdf5();
  return H5Aexists(*file_, "format") > 0 && attribute<std::string>("format") == format;
}

std::int64_t Hdf5File::dataset(const std::string& name) const {
  if (!last_set_ || name != last_name_) {
    last_set_ = std::make_shared<Handle>(checked(H5Dopen2(*file_, name.c_str(), H5P_DEFAULT), name));
    last_name_ = name;
  }
  return *last_set_;
}

void Hdf5File::fail(const std::string& message) const {
  if (path_.empty()) throw RunError("HDF5: " + message);
  throw InputError(fmt::format("{}: {}", path_, message));
}

std::int64_t Hdf5File::checked(std::int64_t status, const std::string& name) const {
  if (status < 0)
    fail(path_.empty() ? "cannot write " + name
                       : fmt::format("cannot read {}; it is missing or damaged", name));
  return status;
}

template <class T>
void Hdf5File::write(const std::string& name, const std::vector<T>& values, const Shape& shape) {
  const auto lock = lock_hdf5();
  const std::vector<hsize_t> extents(shape.begin(), shape.end());
  const Handle space(shape.empty()
                         ? H5Screate(H5S_SCALAR)
                         : H5Screate_simple(static_cast<int>(shape.size()), extents.data(), nullptr));
  KERMA_ASSERT(H5Sget_simple_extent_npoints(space) == static_cast<hssize_t>(values.size()));
  std::size_t width = sizeof(T);
  const void* data = values.data();
  std::string texts;
  if constexpr (std::is_same_v<T, std::string>) {
    width = padded_length(values);
    texts = padded_texts(values, width);
    data = texts.data();
  }
  const Handle type(new_hdf5_type<T>(width));
  const Handle links(H5Pcreate(H5P_LINK_CREATE));
  H5Pset_create_intermediate_group(links, 1);
  const Handle layout(H5Pcreate(H5P_DATASET_CREATE));
  choose_layout(layout, extents, width);
  const Handle set(checked(H5Dcreate2(*file_, name.c_str(), type, space, links, layout, H5P_DEFAULT), name));
  if (values.empty()) return;
  const std::span bytes(static_cast<const std::byte*>(data), values.size() * width);
  checked(shape.size() == 3 ? write_compressed(set, bytes, width, shape[0])
                            : H5Dwrite(set, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, data),
          name);
}

bool Hdf5File::has(const std::string& name) const {
  const auto lock = lock_hdf5();
  return checked(H5Lexists(*file_, name.c_str(), H5P_DEFAULT), name) > 0;
}

Hdf5File::Shape Hdf5File::shape(const std::string& name) const {
  const auto lock = lock_hdf5();
  const hid_t set = dataset(name);
  const Handle space(checked(H5Dget_space(set), name));
  std::vector<hsize_t> extents(static_cast<std::size_t>(checked(H5Sget_simple_extent_ndims(space), name)));
  checked(H5Sget_simple_extent_dims(space, extents.data(), nullptr), name);
  return {extents.begin(), extents.end()};
}

std::vector<std::string> Hdf5File::datasets(const std::string& group) const {
  const auto lock = lock_hdf5();
  std::vector<std::string> names;
  const auto list = [](hid_t, const char* name, const H5L_info_t*, void* found) {
    static_cast<std::vector<std::string>*>(found)->emplace_back(name);
    return herr_t{0};
  };
  checked(H5Lvisit_by_name(*file_, group.empty() ? "/" : group.c_str(), H5_INDEX_NAME, H5_ITER_NATIVE, list,
                           &names, H5P_DEFAULT),
          "its list of datasets");
  // A group is known by its members, which is much quicker than to open every object.
  std::set<std::string> groups;
  for (const std::string& name : names) {
    if (const std::size_t slash = name.rfind('/'); slash != std::string::npos)
      groups.insert(name.substr(0, slash));
  }
  std::erase_if(names, [&](const std::string& name) { return groups.contains(name); });
  for (std::string& name : names) name.insert(0, group.empty() ? "" : group + "/");
  return names;
}

Hdf5File::Type Hdf5File::type_of(const std::string& name) const {
  const auto lock = lock_hdf5();
  const hid_t set = dataset(name);
  const Handle type(checked(H5Dget_type(set), name));
  if (H5Tget_class(type) == H5T_STRING) return Type::kText;
  if (H5Tget_class(type) != H5T_FLOAT) return Type::kInteger;
  return H5Tget_size(type) == sizeof(float) ? Type::kFloat : Type::kDouble;
}

void Hdf5File::verify() const {
  for (const std::string& name : datasets()) {
    const Shape extents = shape(name);
    if (type_of(name) == Type::kText) {
      read<std::string>(name);
    } else if (extents.size() != 3) {
      read<std::uint8_t>(name,
                         // HDF5 verifies the checksum whatever type is read, so bytes are enough.
                         ~std::size_t{0});
    } else {
      for (std::size_t slice = 0; slice < extents[0]; ++slice) read_slice(name, slice);
    }
  }
}

template <class T>
std::vector<T> Hdf5File::read(const std::string& name, std::size_t most) const {
  const auto lock = lock_hdf5();
  const hid_t set = dataset(name);
  const Handle space(checked(H5Dget_space(set), name));
  const hssize_t count = checked(H5Sget_simple_extent_npoints(space), name);
  if (static_cast<std::size_t>(count) > most) fail(fmt::format("{} has more than {} elements", name, most));
  const Handle type(new_hdf5_type<T>());
  std::vector<T> values = huge_page_vector<T>(static_cast<std::size_t>(count));
  if (values.empty()) return values;
  if constexpr (std::is_same_v<T, std::string>) {
    const Handle stored(checked(H5Dget_type(set), name));
    if (H5Tget_class(stored) == H5T_STRING && H5Tis_variable_str(stored) == 0) {
      const std::size_t width = H5Tget_size(stored);
      if (width > kMostTextBytes / values.size())
        fail(fmt::format("{} has more than {} bytes", name, kMostTextBytes));
      std::string bytes(values.size() * width, '\0');
      checked(H5Dread(set, stored, H5S_ALL, H5S_ALL, H5P_DEFAULT, bytes.data()), name);
      for (std::size_t i = 0; i < values.size(); ++i)
        values[i].assign(&bytes[i * width], strnlen(&bytes[i * width], width));
      return values;
    }
  }
  checked(read_values(values,
                      [&](void* data) { return H5Dread(set, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, data); }),
          name);
  return values;
}

template <class T>
void Hdf5File::set_attribute(const std::string& name, const T& value) {
  const auto lock = lock_hdf5();
  const Handle space(H5Screate(H5S_SCALAR));
  const Handle type(new_hdf5_type<T>());
  const Handle item(checked(H5Acreate2(*file_, name.c_str(), type, space, H5P_DEFAULT, H5P_DEFAULT), name));
  if constexpr (std::is_same_v<T, std::string>) {
    const char* text = value.c_str();
    checked(H5Awrite(item, type, static_cast<const void*>(&text)), name);
  } else {
    checked(H5Awrite(item, type, &value), name);
  }
}

template <class T>
T Hdf5File::attribute(const std::string& name) const {
  const auto lock = lock_hdf5();
  const Handle item(checked(H5Aopen(*file_, name.c_str(), H5P_DEFAULT), name));
  const Handle space(checked(H5Aget_space(item), name));
  if (H5Sget_simple_extent_npoints(space) != 1) fail(name + " is not a single value");
  const Handle type(new_hdf5_type<T>());
  std::vector<T> values(1);
  checked(read_values(values, [&](void* data) { return H5Aread(item, type, data); }), name);
  return values[0];
}

std::string Hdf5File::image() const {
  const auto lock = lock_hdf5();
  checked(H5Fflush(*file_, H5F_SCOPE_GLOBAL), "the file");
  const auto size = static_cast<std::size_t>(checked(H5Fget_file_image(*file_, nullptr, 0), "the file"));
  std::string bytes;
  reserve_huge_pages(bytes, size);
  bytes.resize(size);
  checked(H5Fget_file_image(*file_, bytes.data(), bytes.size()), "the file");
  return bytes;
}

template void Hdf5File::write(const std::string&, const std::vector<double>&, const Shape&);
template void Hdf5File::write(const std::string&, const std::vector<std::uint64_t>&, const Shape&);
template void Hdf5File::write(const std::string&, const std::vector<std::string>&, const Shape&);
template void Hdf5File::write(const std::string&, const std::vector<float>&, const Shape&);
template void Hdf5File::write(const std::string&, const std::vector<std::uint8_t>&, const Shape&);
template std::vector<std::uint8_t> Hdf5File::read(const std::string&, std::size_t) const;
template void Hdf5File::write(const std::string&, const std::vector<std::uint16_t>&, const Shape&);
template std::vector<std::uint16_t> Hdf5File::read(const std::string&, std::size_t) const;
template void Hdf5File::write(const std::string&, const std::vector<std::uint32_t>&, const Shape&);
template std::vector<std::uint32_t> Hdf5File::read(const std::string&, std::size_t) const;
template std::vector<float> Hdf5File::read(const std::string&, std::size_t) const;
template std::vector<double> Hdf5File::read(const std::string&, std::size_t) const;
template std::vector<std::uint64_t> Hdf5File::read(const std::string&, std::size_t) const;
template std::vector<std::string> Hdf5File::read(const std::string&, std::size_t) const;
template void Hdf5File::set_attribute(const std::string&, const std::uint64_t&);
template void Hdf5File::set_attribute(const std::string&, const std::string&);
template std::uint64_t Hdf5File::attribute(const std::string&) const;
template std::string Hdf5File::attribute(const std::string&) const;

}  // namespace kerma
