// Reads the text files of TIM-OS and MMC, and the text within VTK files.
#pragma once

#include <fmt/format.h>

#include <cmath>

#include "core/vec3.hpp"
#include "io/input_stream.hpp"
#include "io/text.hpp"

namespace kerma {

// A text file of numbers that are separated by white space. A comment runs from # to the end of its line. In
// each method, `what` names the expected number in an error message.
class WordFile : public InputStream {
 public:
  explicit WordFile(const std::filesystem::path& path) : InputStream(path) { start_text(); }

  // Returns the next token that is not in a comment, or an empty one at the end of the file.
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

}  // namespace kerma
