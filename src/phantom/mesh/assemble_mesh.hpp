// Puts a phantom together from a mesh of tetrahedra and its list of labels.
#pragma once

#include "formats/mesh_files.hpp"
#include "geometry/label_surfaces.hpp"
#include "phantom/given.hpp"
#include "phantom/phantom.hpp"

namespace kerma {

// Returns the geometry of these surfaces, and sets each label's volume. Throws InputError if they enclose
// nothing, are not closed, or overlap.
std::shared_ptr<const Geometry> mesh_geometry(LabelSurfaces surfaces, LabelSet& set);

// The first label must have the id 0, and fills the space around the mesh. If an element's id has no label,
// this throws an InputError that names `table`.
PhantomData phantom_of_mesh(LabelSet set, MeshFile file, const GivenPath& table);

}  // namespace kerma
