// Arrays of numbers as pictures, each with its scale.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace kerma {

struct Panel {
  enum class Scale : std::uint8_t { kLinear, kLogarithmic, kSigned };

  std::string title;
  std::size_t columns = 0;
  std::vector<float> values;  // By row from the top, and column. NaN is left grey.
  double aspect = 1;          // Its height over its width.
  Scale scale = Scale::kLinear;
};

// An SVG with three panels to a row.
std::string panels_picture(const std::string& title, const std::vector<Panel>& panels);

}  // namespace kerma
