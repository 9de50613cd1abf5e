// The parts of a legacy VTK file, in its binary form.
#pragma once

#include <algorithm>
#include <cstring>
#include <string>
#include <vector>

namespace kerma::vtk {

inline std::string header(const std::string& title) {
  return "# vtk DataFile Version 3.0\n" + title + "\nBINARY\n";
}

// A line, and then the numbers with their highest bytes first.
template <class T>
std::string block(const std::string& line, const std::vector<T>& values) {
  std::string bytes = line + "\n" + std::string(values.size() * sizeof(T), '\0') + "\n";
  for (std::size_t i = 0; i < values.size(); ++i) {
    char* const place = &bytes[line.size() + 1 + i * sizeof(T)];
    std::memcpy(place, &values[i], sizeof(T));
    std::reverse(place, place + sizeof(T));
  }
  return bytes;
}

// One of the arrays that follow CELL_DATA and FIELD.
inline std::string array(const std::string& name, const std::vector<float>& values) {
  return block(name + " 1 " + std::to_string(values.size()) + " float", values);
}

}  // namespace kerma::vtk
