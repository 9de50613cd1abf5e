// Finds the energy that electrons and positrons radiate as they slow down, which collision kerma leaves out.
//
// The model has the parts that Seltzer lists (Radiat. Res. 136, 147, 1993): bremsstrahlung with its large
// single losses, knock-on electrons, and annihilation in flight.
#pragma once

#include <vector>

#include "physics/material.hpp"

namespace kerma {

class RadiativeLoss {
 public:
  explicit RadiativeLoss(const Composition& material);

  // Returns the share of its kinetic energy that an electron radiates until it stops.
  double of_electron(double kinetic_keV) const;
  // These two return that share as a mean over the particles that a photon of this energy sets in motion.
  double of_compton(double photon_keV) const;
  double of_pair(double photon_keV) const;

 private:
  // These hold the radiated energy in keV, at equal steps of the root of the kinetic energy.
  std::vector<double> electron_keV_, positron_keV_;
};

}  // namespace kerma
