// Reads tetrahedral meshes in the legacy format of VTK's user guide, versions 2 to 5.1.
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>
#include <map>

#include "formats/mesh_files.hpp"
#include "formats/word_file.hpp"

namespace kerma {
namespace {

using Numbers = std::vector<double>;

template <class T>
double big_endian(std::string bytes) {
  std::ranges::reverse(bytes);
  T value = 0;
  std::memcpy(&value, bytes.data(), sizeof value);
  return static_cast<double>(value);
}

class VtkReader {
 public:
  explicit VtkReader(const std::filesystem::path& path) : file_(path) {
    if (!lower_case(file_.line().value_or("")).starts_with("# vtk datafile"))
      file_.fail("this is not a legacy VTK file");
    file_.line();
    next_line();
    binary_ = token(0) == "binary";
    if (!next_line() || token(1) != "unstructured_grid")
      file_.fail("its DATASET must be an UNSTRUCTURED_GRID");
    while (next_line()) read_section();
  }

  MeshFile mesh(const std::optional<std::string>& label_array) const {
    constexpr double kTetrahedron = 10;
    const Numbers* labels = labels_of(label_array);
    if (types_.size() + 1 != starts_.size() || (labels != nullptr && labels->size() != types_.size()))
      file_.fail("its CELLS, CELL_TYPES and CELL_DATA differ in number");
    MeshFile mesh;
    for (std::size_t i = 0; i + 2 < points_.size(); i += 3)
      mesh.nodes.push_back({points_[i], points_[i + 1], points_[i + 2]});
    if (!std::ranges::all_of(points_, [](double value) { return std::abs(value) < 1e6; }))
      file_.fail("a point is not within 1e6 of the origin");
    for (std::size_t cell = 0; cell < types_.size(); ++cell) {
      if (types_[cell] < kTetrahedron) continue;
      if (types_[cell] != kTetrahedron || starts_[cell + 1] - starts_[cell] != 4)
        file_.fail(
            fmt::format("cell {} is of type {:g}, and not a tetrahedron of four points", cell, types_[cell]));
      const std::size_t first = checked_index(starts_[cell] + 3, points_of_cells_.size(), "an offset") - 3;
      Element& element = mesh.elements.emplace_back();
      for (std::size_t i = 0; i < 4; ++i)
        element[i] = checked_index(points_of_cells_.at(first + i), mesh.nodes.size(), "a cell's point");
      mesh.labels.push_back(labels == nullptr ? 1
                                              : static_cast<std::int32_t>(checked_index(
                                                    (*labels)[cell] + 1, 1U << 30, "a label plus 1")) -
                                                    1);
    }
    return mesh;
  }

 private:
  bool next_line() {
    for (tokens_.clear(); tokens_.empty();) {
      const std::optional<std::string_view> line = file_.line();
      if (!line) return false;
      for (const std::string_view word : words(*line)) tokens_.push_back(lower_case(word));
    }
    return true;
  }

  std::string token(std::size_t i) const { return i < tokens_.size() ? tokens_[i] : ""; }
  std::size_t count_in_token(std::size_t i, std::uint32_t most = kMaxElements) const {
    return file_.count(token(i), 0, most, "a count");
  }

  // Returns `value` as an index, and fails unless it is a whole number from 0 to `end` - 1.
  std::uint32_t checked_index(double value, std::size_t end, const char* what) const {
    if (!(value >= 0 && value < static_cast<double>(end) && value == std::floor(value)))
      file_.fail(fmt::format("{} is {:g}, and not a whole number below {}", what, value, end));
    return static_cast<std::uint32_t>(value);
  }

  Numbers numbers(std::size_t count, const std::string& type) {
    const std::map<std::string, std::pair<std::size_t, double (*)(std::string)>> types = {
        {"float", {4, big_endian<float>}},
        {"double", {8, big_endian<double>}},
        {"char", {1, big_endian<std::int8_t>}},
        {"unsigned_char", {1, big_endian<std::uint8_t>}},
        {"short", {2, big_endian<std::int16_t>}},
        {"unsigned_short", {2, big_endian<std::uint16_t>}},
        {"int", {4, big_endian<std::int32_t>}},
        {"unsigned_int", {4, big_endian<std::uint32_t>}},
        {"long", {8, big_endian<std::int64_t>}},
        {"unsigned_long", {8, big_endian<std::uint64_t>}},
        {"vtkidtype", {4, big_endian<std::int32_t>}},
        {"vtktypeint32", {4, big_endian<std::int32_t>}},
        {"vtktypeint64", {8, big_endian<std::int64_t>}}};
    const auto found = types.find(type);
    if (found == types.end()) file_.fail(quoted_text(type) + " is not a type of number");
    if (count > 5 * std::size_t{kMaxElements})
      file_.fail("an array is larger than any mesh within the limit has");
    Numbers values;
    while (values.size() < count) {
      const std::string_view word = binary_ ? "" : file_.word();
      values.push_back(binary_ ? found->second.second(file_.read(found->second.first, "an array"))
                       : same_letters(word, "nan") ? std::nan("")
                                                   : file_.number(word, "a number of an array"));
    }
    return values;
  }

  // Reads the section CELLS. Version 5 has an array of offsets and an array of points, whereas older versions
  // put a count before each cell's points.
  void read_cells() {
    const std::size_t cells = count_in_token(1, kMaxElements + 1), size = count_in_token(2, 5 * kMaxElements);
    if (lower_case(trimmed(file_.peek(9))).starts_with("offsets")) {
      next_line();
      starts_ = numbers(cells, token(1));
      next_line();
      points_of_cells_ = numbers(size, token(1));
      for (const double start : starts_) checked_index(start, size + 1, "an offset");
      return;
    }
    const Numbers lists = numbers(size, "int");
    for (std::size_t at = 0; at < size;) {
      const std::size_t end = at + 1 + checked_index(lists[at], size - at, "a cell's count of points");
      while (++at < end) points_of_cells_.push_back(lists[at]);
      starts_.push_back(static_cast<double>(points_of_cells_.size()));
    }
  }

  void read_array(const std::string& name, std::size_t components, std::size_t tuples,
                  const std::string& type) {
    Numbers values = numbers(components * tuples, type);
    if (in_cell_data_ && components == 1) cell_arrays_[name] = std::move(values);
  }

  void read_section() {
    const std::string key = token(0), name = token(1), type = token(2);
    if (key == "points") {
      points_ = numbers(3 * count_in_token(1), type);
    } else if (key == "cells") {
      read_cells();
    } else if (key == "cell_types") {
      types_ = numbers(count_in_token(1), "int");
    } else if (key == "cell_data" || key == "point_data") {
      in_cell_data_ = key == "cell_data";
      tuples_ = count_in_token(1);
    } else if (key == "scalars") {
      const std::size_t components = tokens_.size() > 3 ? count_in_token(3, 4) : 1;
      if (!next_line() || token(0) != "lookup_table") file_.fail("LOOKUP_TABLE must follow SCALARS");
      read_array(name, components, tuples_, type);
    } else if (key == "vectors" || key == "normals" || key == "tensors") {
      read_array(name, key == "tensors" ? 9 : 3, tuples_, type);
    } else if (key == "metadata") {
      while (!trimmed(file_.line().value_or("")).empty()) {
      }
    } else if (tokens_.size() == 4 && parse_count(name)) {  // This line opens an array of a FIELD.
      read_array(key, count_in_token(1, 64), count_in_token(2), token(3));
    } else if (key != "field") {
      file_.fail(quoted_text(key) + " is not a section that kerma reads");
    }
  }

  const Numbers* labels_of(const std::optional<std::string>& name) const {
    const auto found = cell_arrays_.find(lower_case(name.value_or("region")));
    if (found != cell_arrays_.end()) return &found->second;
    if (!name && cell_arrays_.size() < 2)
      return cell_arrays_.empty() ? nullptr : &cell_arrays_.begin()->second;
    std::vector<std::string> names;
    names.reserve(cell_arrays_.size());
    for (const auto& array : cell_arrays_) names.push_back(quoted_text(array.first));
    file_.fail(fmt::format("label_array must name the cell data that holds the labels; it has {}",
                           fmt::join(names, ", ")));
  }

  WordFile file_;
  // These are the tokens of the line that was read last, in lower case.
  std::vector<std::string> tokens_;
  bool binary_ = false, in_cell_data_ = false;
  std::size_t tuples_ = 0;
  Numbers points_, types_, points_of_cells_, starts_ = {0};
  std::map<std::string, Numbers> cell_arrays_;
};

}  // namespace

MeshFile read_vtk_mesh(const std::filesystem::path& path, const std::optional<std::string>& label_array) {
  return VtkReader(path).mesh(label_array);
}

}  // namespace kerma
