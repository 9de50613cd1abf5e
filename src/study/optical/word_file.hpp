#pragma once

#include <fmt/format.h>

#include <cmath>

#include "core/vec3.hpp"
#include "io/input_stream.hpp"
#include "io/text.hpp"

namespace kerma::optical {

// Numbers between blanks, with comments from # to the end of the line.
class WordFile : public InputStream {
 public:
  explicit WordFile(const std::filesystem::path& path) : InputStream(path) { start_text(); }

  std::string_view next() {
    std::string_view found = word();
    for (; found.starts_with('#'); found = word()) line();
    return found;
  }

  double real(const char* what) { return number(next(), what); }
  std::uint32_t whole(std::uint32_t low, std::uint32_t high, const char* what) {
    return count(next(), low, high, what);
  }

  Vec3d three(const char* what) {
    Vec3d read;
    for (int axis = 0; axis < 3; ++axis) read[axis] = real(what);
    if (!(norm(read) < 1e6)) fail(fmt::format("{} is beyond 1e6", what));
    return read;
  }

  void require_end() {
    if (const std::string_view more = next(); !more.empty())
      fail(fmt::format("{} follows all that its counts announce", quoted_text(more)));
  }
};

}  // namespace kerma::optical
