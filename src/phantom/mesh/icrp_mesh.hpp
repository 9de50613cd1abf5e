// What is particular to the mesh phantoms of ICRP Publications 145 and 156: their files of materials, and the
// meaning of their organ ids.
#pragma once

#include "io/input_files.hpp"
#include "phantom/phantom.hpp"

namespace kerma {

// Reads a .material file. Each material has a line "C NAME DENSITY g/cm3", and then "mID" with pairs of 1000
// Z and minus the mass fraction, as in MCNP. Geant4's example ICRP145_HumanPhantoms reads the same form.
LabelSet read_icrp_materials(const std::filesystem::path& path, InputFiles& inputs);

// Whether the labels have ICRP's ids, as judged by the names of a few large organs.
bool has_icrp_mesh_ids(const std::vector<Label>& labels);

// Sets the organs and the skeleton of a phantom that has those ids. `name` is that of the reference person,
// such as AM or 05F, or is empty if it is not known.
void pool_icrp_mesh(std::string name, PhantomData& phantom, InputFiles& inputs);

}  // namespace kerma
