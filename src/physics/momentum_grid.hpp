// Defines the grid of momentum transfer on which the tables of Compton and Rayleigh scattering are built.
//
// The momentum transfer is x = sin(theta / 2) / wavelength, for the scattering angle theta.
#pragma once

#include "core/index.hpp"
#include "core/octave_grid.hpp"
#include "core/units.hpp"

namespace kerma {

// The grid is in x^2, in units of 1/angstrom^2. It ends at 8192, which backscatter reaches at 1.1 MeV.
// Beyond that, all electrons scatter as if they were free, and none scatters coherently.
using MomentumGrid = OctaveGrid<-16, 13, 4>;

// Returns the lower edge of a cell. The first cell is taken to reach down to zero.
inline double momentum_edge(std::uint32_t cell) { return cell == 0 ? 0 : MomentumGrid::edge(cell); }

// Returns the value at x^2 of a table that has one linear fit for each material and MomentumGrid cell.
KERMA_HD float at_momentum(Span<Line> table, MaterialIndex material, float x2) {
  return line_at(table, row(material) * MomentumGrid::kCells + MomentumGrid::cell(x2), x2);
}

// Returns the factor that turns the versine 1 - cos(theta) into x^2, for a photon of this energy.
KERMA_HD float momentum_squared_per_versine(float energy_keV) {
  return static_cast<float>(0.5 / (kPlanckKeVAngstrom * kPlanckKeVAngstrom)) * energy_keV * energy_keV;
}

}  // namespace kerma
