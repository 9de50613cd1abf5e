#pragma once

#include <vector>

#include "physics/doppler.hpp"
#include "physics/material.hpp"

namespace kerma {

// The electrons of one material, in order of their threshold.
class ElectronList {
 public:
  // One list for each material.
  static std::vector<ElectronList> of(const std::vector<Composition>& materials);

  const std::vector<std::uint32_t>& momenta() const { return momenta_; }
  const std::vector<Line>& ejectable() const { return ejectable_; }

  // The mean E' / E that scattered_energy gives.
  double mean_kept(float energy_keV, float versine) const;

 private:
  // Sums over the electrons up to one, of p, p^2, and of 1, p and p^2 times the bounded p.
  struct Moments {
    float p, p2, bounded, p_bounded, p2_bounded;
  };

  struct Electron {
    double threshold, momentum;
  };

  explicit ElectronList(std::vector<Electron> electrons);

  std::vector<std::uint32_t> momenta_;
  std::vector<Line> ejectable_;
  std::vector<Moments> sums_;
};

}  // namespace kerma
