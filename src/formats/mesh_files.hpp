// Reads tetrahedral meshes in the formats of TetGen, TIM-OS, MMC and VTK. Each file may be compressed with
// gzip.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "geometry/tetrahedra.hpp"
#include "io/yaml.hpp"

namespace kerma {

struct MeshFile {
  std::vector<Vec3d> nodes;
  std::vector<Element> elements;     // Each element holds four indices into `nodes`, from 0.
  std::vector<std::int32_t> labels;  // There is one label for each element.
  std::uint32_t first_number = 1;    // The file numbers its elements from this.
  std::filesystem::path path = {};   // This is the file of the elements.

  // Takes the nodes and the elements. Throws InputError, naming the file, if the mesh is broken.
  Tetrahedra take_tetrahedra();
};

// These are the keys of a mapping that names a mesh.
Node::Names mesh_keys();
// Reads the mesh that a path or such a mapping names, and gives its nodes in mm. Without the key `unit_mm`,
// the file's unit is `usual_unit_mm`.
MeshFile read_mesh_file(Node value, double usual_unit_mm, InputFiles& inputs);

// Whether the path is that of one of TetGen's two files.
bool is_tetgen(const std::filesystem::path& path);
// Returns the path of the file beside one of TetGen's that has this extension in its place, gzipped or not.
std::filesystem::path beside_tetgen(const std::filesystem::path& path, const std::string& extension);
MeshFile read_tetgen_mesh(const std::filesystem::path& nodes, const std::filesystem::path& elements);
MeshFile read_timos_mesh(const std::filesystem::path& path);
MeshFile read_mmc_mesh(const std::filesystem::path& nodes, const std::filesystem::path& elements);
// Reads a legacy VTK file, as text or binary. Cells of fewer than three dimensions are left out.
// `label_array` names the cell data that holds the labels. By default that is the array `region`, or else the
// only array.
MeshFile read_vtk_mesh(const std::filesystem::path& path, const std::optional<std::string>& label_array);

}  // namespace kerma
