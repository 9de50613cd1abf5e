// Meshes as other programs store them. Each may be gzipped.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "geometry/tet_mesh.hpp"

namespace kerma::optical {

struct MeshFile {
  std::vector<Vec3d> nodes;
  std::vector<Element> elements;  // Nodes are numbered from 0.
  std::vector<std::int32_t> labels;
};

MeshFile read_timos_mesh(const std::filesystem::path& path);
MeshFile read_mmc_mesh(const std::filesystem::path& nodes, const std::filesystem::path& elements);
// Legacy VTK, as text or binary. Cells of fewer dimensions are left out.
MeshFile read_vtk_mesh(const std::filesystem::path& path, const std::optional<std::string>& label_array);

}  // namespace kerma::optical
