// The parts of Hdf5File that its source files share. No other file needs them.
#pragma once

#include <hdf5.h>

#include <mutex>
#include <type_traits>

#include "io/hdf5_file.hpp"

namespace kerma {

// Many builds of HDF5 may be used by only one thread at a time, so every function that calls it holds this
// lock.
inline std::unique_lock<std::recursive_mutex> lock_hdf5() {
  static std::recursive_mutex mutex;
  return std::unique_lock(mutex);
}

// Owns one HDF5 identifier of any kind, and releases it on destruction.
class Hdf5File::Handle {
 public:
  explicit Handle(hid_t id) : id_(id) {}
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() {
    const auto lock = lock_hdf5();
    H5Idec_ref(id_);
  }

  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

// Returns a new HDF5 type for T, which the caller must release. `length` applies only to strings, and is
// their fixed size in bytes.
template <class T>
hid_t new_hdf5_type(std::size_t length = H5T_VARIABLE) {
  if constexpr (std::is_same_v<T, std::string>) {
    const hid_t type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, length);
    H5Tset_cset(type, H5T_CSET_UTF8);
    return type;
  } else if constexpr (std::is_same_v<T, float>) {
    return H5Tcopy(H5T_NATIVE_FLOAT);
  } else if constexpr (sizeof(T) == 4) {
    return H5Tcopy(H5T_NATIVE_UINT32);
  } else if constexpr (sizeof(T) <= 2) {
    return H5Tcopy(sizeof(T) == 1 ? H5T_NATIVE_UINT8 : H5T_NATIVE_UINT16);
  } else {
    return H5Tcopy(std::is_same_v<T, double> ? H5T_NATIVE_DOUBLE : H5T_NATIVE_UINT64);
  }
}

// Returns the strings one after another, each filled up with NULs to this length.
inline std::string padded_texts(const std::vector<std::string>& texts, std::size_t length) {
  std::string bytes(texts.size() * length, '\0');
  for (std::size_t i = 0; i < texts.size(); ++i) texts[i].copy(&bytes[i * length], length);
  return bytes;
}

}  // namespace kerma
