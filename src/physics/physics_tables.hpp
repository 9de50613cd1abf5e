// Builds and owns all the photon physics tables for a list of materials.
//
// The energy absorption coefficient is not looked up, but integrated from the samplers that are in use. So
// the expected estimator, which scores that coefficient, has the same mean as the collision estimator, which
// scores the energy that each collision leaves.
#pragma once

#include <vector>

#include "physics/compton_tables.hpp"
#include "physics/fluorescence_tables.hpp"
#include "physics/physics_view.hpp"
#include "physics/radiative_loss.hpp"
#include "physics/rayleigh_tables.hpp"

namespace kerma {

// No x-ray tube for CT goes beyond this energy. Radiative losses are neglected up to it, where they are under
// 0.1% in tissue, and are phased in up to twice this energy.
inline constexpr double kLastTubeKeV = 150;

class PhysicsTables {
 public:
  // The tables cover photons from 1 keV to max_energy_keV.
  PhysicsTables(const std::vector<Composition>& materials, double max_energy_keV,
                PhysicsOptions options = {});

  PhysicsView view() const;
  std::size_t bytes() const;
  std::uint32_t bins() const { return bins_.count(); }

  const EnergyBins& energy_bins() const { return bins_; }

  // Gives `material` the energy absorption coefficient of `other`, and leaves its interactions as they are.
  // This lets a dosimeter score the kerma of air.
  void absorb_like(MaterialIndex material, MaterialIndex other);

  // Returns the largest total attenuation coefficient within a bin, in 1/mm at a density of 1 g/cm3.
  double peak_attenuation(MaterialIndex material, std::uint32_t bin) const;

  // Returns the mass energy absorption coefficient mu_en / rho in cm2/g.
  double mass_energy_absorption(MaterialIndex material, double energy_keV) const;

 private:
  struct Sampled;

  void tabulate(MaterialIndex material, const std::vector<double>& energies, const Sampled& sections,
                const std::optional<RadiativeLoss>& loss);

  EnergyBins bins_;
  ComptonTables compton_;
  RayleighTables rayleigh_;
  FluorescenceTables fluorescence_;
  std::vector<Attenuation> attenuations_;
  std::vector<Branching> branchings_;
  std::vector<HighEnergy> high_energies_;
};

}  // namespace kerma
