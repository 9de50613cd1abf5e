// Reads a phantom that is a mesh of tetrahedra. docs/meshes.md describes its keys.
#pragma once

#include "io/yaml.hpp"
#include "phantom/phantom.hpp"

namespace kerma {

// Whether a phantom's mapping names the files of a mesh.
bool names_a_mesh(Node keys);

// `surroundings` fills the space around the mesh.
PhantomData read_mesh_phantom(Node keys, const Material& surroundings, InputFiles& inputs);

// Returns a mesh in voxels if the mapping asks for them, and otherwise as it is.
PhantomData voxelised_if_asked(PhantomData mesh, const Node& keys);

}  // namespace kerma
