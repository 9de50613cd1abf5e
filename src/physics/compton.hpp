// The angle of incoherent scattering: the Klein-Nishina cross section times the incoherent scattering
// function S(x) / Z. Polarisation is neglected.
#pragma once

#include "core/index.hpp"
#include "core/random.hpp"
#include "physics/momentum_grid.hpp"

namespace kerma {

struct ComptonView {
  Span<Line> incoherent;  // S / Z against x^2, by material and MomentumGrid cell.

  template <class Visit>
  void for_each_span(Visit&& visit) {
    visit(incoherent);
  }
};

struct ComptonTrial {
  bool accepted;
  float versine;  // 1 - cos(theta)
};

// E' / E for an electron that is free and at rest.
KERMA_HD float compton_line(float energy_keV, float versine) {
  return 1 / (1 + energy_keV * static_cast<float>(1 / kElectronMassKeV) * versine);
}

// One trial of Kahn's rejection method, with S / Z folded into its test. Repeat it until one is accepted.
// With k = E / mc^2 and r = E / E', the density of r is a mixture of a uniform part, kept with probability
// 4 (r - 1) / r^2, and a 1 / r^2 part, kept with (cos^2 + 1 / r) / 2.
KERMA_HD ComptonTrial try_compton(const ComptonView& tables, MaterialIndex material, float energy_keV,
                                  Random& random) {
  const float k = energy_keV * static_cast<float>(1 / kElectronMassKeV);
  // One draw chooses the part, and its place within that part's share decides the test.
  const float share = 1 + 2 * k;  // The other part has 8.
  const float draw = random.uniform() * (share + 8);
  const bool uniform_part = draw < share;
  const float u = random.uniform();
  const float versine = uniform_part ? 2 * u : 2 * (1 - u) / (1 + 2 * k * u);
  const float kept = compton_line(energy_keV, versine);
  const float cosine = 1 - versine;
  const float klein_nishina = uniform_part ? share * kept * (1 - kept) : cosine * cosine + kept;
  const float x2 = momentum_squared_per_versine(energy_keV) * versine;
  return {
      (uniform_part ? draw : draw - share) < 4 * klein_nishina * at_momentum(tables.incoherent, material, x2),
      versine};
}

}  // namespace kerma
