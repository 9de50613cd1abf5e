#pragma once

#include <cstring>

#include "io/input_stream.hpp"

namespace kerma::optical {

// The next number of one of YMC3D's files, which are in the machine's own byte order.
template <class T>
T read_native(InputStream& file, const std::string& what) {
  T value = 0;
  std::memcpy(&value, file.read(sizeof value, what).data(), sizeof value);
  return value;
}

}  // namespace kerma::optical
