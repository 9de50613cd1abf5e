#include "formats/mesh_files.hpp"

#include <algorithm>
#include <functional>

#include "core/error.hpp"
#include "formats/word_file.hpp"

namespace kerma {
namespace {

// The file numbers its nodes from `first`.
void read_corners(WordFile& file, std::uint32_t first, MeshFile& mesh) {
  const auto last = static_cast<std::uint32_t>(mesh.nodes.size() + first - 1);
  for (std::uint32_t& node : mesh.elements.emplace_back())
    node = file.whole(first, last, "the number of a node") - first;
}

void read_label(WordFile& file, MeshFile& mesh) {
  const double label = file.real("a label");
  if (label != std::round(label) || std::abs(label) > 1e9)
    file.fail(fmt::format("the label {:g} is not a whole number", label));
  mesh.labels.push_back(static_cast<std::int32_t>(label));
}

void read_element(WordFile& file, MeshFile& mesh) {
  read_corners(file, 1, mesh);
  read_label(file, mesh);
}

// Reads so many rows of TetGen's, and returns the number of the first, which is 0 or 1. `read` reads the
// start of each row, and `unused` more numbers follow that.
std::uint32_t read_tetgen_rows(WordFile& file, std::uint32_t rows, std::uint32_t unused,
                               const std::function<void()>& read) {
  const std::uint32_t first = file.whole(0, 1, "the number of the first row");
  for (std::uint32_t row = first; row < first + rows; ++row) {
    if (row > first) file.whole(row, row, "the number of the row");
    read();
    for (std::uint32_t i = 0; i < unused; ++i) file.real("an attribute");
  }
  file.require_end();
  return first;
}

// Reads a table of MMC, whose rows are numbered from 1. `read` is called to read the rest of each row.
void read_numbered_rows(WordFile& file, const std::function<void()>& read) {
  file.whole(1, 1, "the 1 that opens an MMC file");
  const std::uint32_t rows = file.whole(1, kMaxElements, "the count of rows");
  for (std::uint32_t row = 1; row <= rows; ++row) {
    file.whole(row, row, "the number of the row");
    read();
  }
  file.require_end();
}

}  // namespace

Tetrahedra MeshFile::take_tetrahedra() {
  try {
    return {std::move(nodes), std::move(elements), first_number};
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path.string(), error.what()));
  }
}

Node::Names mesh_keys() { return {"file", "label_array", "nodes", "elements", "unit_mm"}; }

MeshFile read_mesh_file(Node value, double usual_unit_mm, InputFiles& inputs) {
  const auto option = [&](const char* key) { return value.is_mapping() ? value.find(key) : std::nullopt; };
  const bool is_pair = value.is_mapping() && value.one_of({"file", "elements"}) == "elements";
  std::filesystem::path path = (!value.is_mapping() ? value : value.at(is_pair ? "elements" : "file")).path();
  const bool is_vtk = !is_pair && matches_wildcard(path.filename().string(), "*.vtk*");
  if (value.is_mapping() && !is_vtk) value.forbid({"label_array"}, "to a mesh that is not VTK's");
  if (value.is_mapping() && !is_pair) value.forbid({"nodes"}, "without `elements`");
  const std::optional<Node> array = option("label_array"), unit = option("unit_mm");
  const double unit_mm = unit ? unit->number(1e-6, 1e3) : usual_unit_mm;
  std::vector<std::filesystem::path> paths = {path};
  if (is_pair) {
    paths = {value.at("nodes").path(), path};
  } else if (is_tetgen(path)) {
    paths = {beside_tetgen(path, ".node"), beside_tetgen(path, ".ele")};
  }
  MeshFile mesh;
  inputs.record_while(paths, [&] {
    mesh = is_tetgen(path) ? read_tetgen_mesh(paths[0], paths[1])
           : is_pair       ? read_mmc_mesh(paths[0], paths[1])
           : is_vtk        ? read_vtk_mesh(path, array ? std::optional(array->text()) : std::nullopt)
                           : read_timos_mesh(path);
  });
  mesh.path = paths.back();
  for (Vec3d& node : mesh.nodes) node = unit_mm * node;
  return mesh;
}

bool is_tetgen(const std::filesystem::path& path) {
  return std::ranges::any_of(
      std::array{"*.ele", "*.node", "*.ele.gz", "*.node.gz"},
      [&](const char* pattern) { return matches_wildcard(path.filename().string(), pattern); });
}

std::filesystem::path beside_tetgen(const std::filesystem::path& path, const std::string& extension) {
  const std::filesystem::path plain = path.parent_path() / (bare_name(path) + extension),
                              packed = plain.string() + ".gz";
  std::error_code ignored;
  return path == packed ||
                 (!std::filesystem::exists(plain, ignored) && std::filesystem::exists(packed, ignored))
             ? packed
             : plain;
}

// The two files are described in the manual of TetGen 1.6, sections 5.2.1 and 5.2.4.
MeshFile read_tetgen_mesh(const std::filesystem::path& nodes, const std::filesystem::path& elements) {
  constexpr std::uint32_t kMostAttributes = 100;
  MeshFile mesh;
  WordFile first(nodes), second(elements);
  const std::uint32_t points = first.whole(4, kMaxElements, "the count of nodes");
  first.whole(3, 3, "the number of dimensions");
  std::uint32_t unused = first.whole(0, kMostAttributes, "the count of attributes");
  unused += first.whole(0, 1, "the count of boundary markers");
  const std::uint32_t count = second.whole(1, kMaxElements, "the count of tetrahedra");
  // An element of the second order also lists a node on each of its six edges, which are straight.
  const std::uint32_t corners = second.whole(4, 10, "the count of each element's nodes");
  const std::uint32_t attributes = second.whole(0, kMostAttributes, "the count of attributes");
  const std::uint32_t first_node = read_tetgen_rows(
      first, points, unused, [&] { mesh.nodes.push_back(first.three("a node's coordinate")); });
  mesh.first_number = read_tetgen_rows(second, count, std::max(attributes, 1U) - 1, [&] {
    read_corners(second, first_node, mesh);
    for (std::uint32_t i = 4; i < corners; ++i) second.real("the number of a node");
    if (attributes > 0) read_label(second, mesh);
  });
  mesh.labels.resize(count, 1);
  return mesh;
}

MeshFile read_timos_mesh(const std::filesystem::path& path) {
  WordFile file(path);
  MeshFile mesh;
  const std::uint32_t nodes = file.whole(4, kMaxElements, "the count of nodes");
  const std::uint32_t elements = file.whole(1, kMaxElements, "the count of tetrahedra");
  while (mesh.nodes.size() < nodes) mesh.nodes.push_back(file.three("a node's coordinate"));
  while (mesh.elements.size() < elements) read_element(file, mesh);
  file.require_end();
  return mesh;
}

MeshFile read_mmc_mesh(const std::filesystem::path& nodes, const std::filesystem::path& elements) {
  MeshFile mesh;
  WordFile first(nodes), second(elements);
  read_numbered_rows(first, [&] { mesh.nodes.push_back(first.three("a node's coordinate")); });
  read_numbered_rows(second, [&] { read_element(second, mesh); });
  return mesh;
}

}  // namespace kerma
