#pragma once

#include <vector>

#include "physics/doppler_tables.hpp"

namespace kerma {

class ComptonTables {
 public:
  ComptonTables(const std::vector<Composition>& materials, bool doppler);

  ComptonView angles() const { return {Span(incoherent_)}; }
  DopplerView energies() const { return {Span(momenta_), Span(ejectable_)}; }

  // The mean fraction of a photon's energy that the two samplers leave in matter, by quadrature.
  double mean_recoil_fraction(MaterialIndex material, double energy_keV) const;

 private:
  std::vector<Line> incoherent_;
  std::vector<ElectronList> electrons_;
  std::vector<std::uint32_t> momenta_;
  std::vector<Line> ejectable_;
};

}  // namespace kerma
