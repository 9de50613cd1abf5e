// Changes a body's mass by deforming it. docs/derive.md describes the model.
//
// In each slice, fat is added or taken away along rays that run outwards from the middle of the trunk, of
// each leg and of each arm. Whatever lies further out moves along its ray in a way that keeps its area.
#pragma once

#include "phantom/derive/arm_edits.hpp"

namespace kerma {

// Returns the body at this mass, in kg. Every label but those of fat, muscle and skin keeps its number of
// voxels. Fails at the mass's location if the body cannot be brought to it.
PhantomData with_mass(const ArmedBody& body, const Given<double>& mass_kg, const BodyModel& model);

}  // namespace kerma
