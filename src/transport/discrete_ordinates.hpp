// Solves the transport equation roughly, by discrete ordinates on blocks of voxels, forward or adjoint.
//
// The method is source iteration with step characteristics (Lewis and Miller, Computational Methods of
// Neutron Transport, 1984). Photons have a few energies, and scatter by the Klein-Nishina cross section,
// expanded to the second Legendre order. Rayleigh scattering hardly turns a photon, so it is left out. The
// solutions only guide variance reduction, for which an error of a factor of two does little harm.
#pragma once

#include <array>
#include <functional>
#include <vector>

#include "transport/splitting_view.hpp"

namespace kerma {

// Holds a function of direction as its moments in the nine real spherical harmonics up to the second order.
// The first is its mean over all directions.
using Moments = std::array<float, 9>;

// Returns the moments of a beam in one direction, whose mean over all directions is 1. The dot product of
// these with the moments of a function is that function's value in the direction.
Moments harmonics_of(Vec3f direction);
float value_along(const Moments& function, const Moments& harmonics);

// Holds a value for each energy node, and then for each block.
template <class T>
using ByNode = std::array<std::vector<T>, EnergyNodes::kCount>;

struct CoarseMatter {
  Vec3u shape;
  Vec3f edge_mm;
  EnergyNodes nodes;
  // These are each block's mean linear coefficients, in 1/mm. `removal` is Compton scattering and absorption.
  ByNode<float> removal, compton;

  std::size_t blocks() const { return std::size_t{shape.x} * shape.y * shape.z; }
};

// Returns the fluence of the photons that have collided, given that of those that have not.
ByNode<Moments> scattered_fluence(const CoarseMatter& matter, const ByNode<Moments>& uncollided);

struct Adjoint {
  // This is the expected score of a photon that leaves a block, by block and then by DirectionBins.
  ByNode<float> leaving;
  // This is the expected score for each mm that a photon flies in a block: at once, or after it collides
  // there. It is a function of the direction from which the photon comes.
  ByNode<Moments> gathered;
};

// Solves the adjoint equation for a tally that scores `response` for each mm of a photon's track.
Adjoint adjoint_of(const CoarseMatter& matter, const ByNode<float>& response);

}  // namespace kerma
