// The voxels of a loaded phantom, which a program can read, edit and store.
//
// For a patient's CT these functions see the images alone, as `kerma phantom import` stores them. The body
// beyond the images is fitted again to the edited phantom. All of them throw InputError for a phantom of
// exact shapes.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <vector>

#include "kerma/runner.hpp"

namespace kerma {

struct PhantomVoxels {
  // Each of these three is in the order x, y, z.
  std::array<std::size_t, 3> shape = {};
  std::array<double, 3> voxel_mm = {}, first_centre_mm = {};
  // These hold each voxel's label id and density, with x fastest. There are no densities if each label has
  // one.
  std::vector<std::uint16_t> ids;
  std::vector<float> densities_g_cm3;
  std::string table_csv;  // This gives the labels' names and materials, as the key `table` reads them.
};
PhantomVoxels voxels_of(Runner& runner, const Phantom& phantom);

// The image of labels may lie on another grid than the phantom does. docs/python.md says what the edited
// phantom keeps.
struct PhantomEdit {
  MemoryFile labels, table;
  std::optional<MemoryFile> densities = {};
};
Phantom edit_phantom(Runner& runner, const Phantom& phantom, const PhantomEdit& edit);

// Writes the phantom file that docs/phantom-file.md describes.
void save_phantom(Runner& runner, const Phantom& phantom, const std::filesystem::path& path,
                  bool force = false);

// Returns the columns that a material has in a table of labels, which are its density and its mass fractions.
// `yaml` is the material in any form that docs/phantoms.md allows.
std::map<std::string, double> material_columns(const std::string& yaml);

}  // namespace kerma
