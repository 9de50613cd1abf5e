// The energy after incoherent scattering off bound, moving electrons, in the relativistic impulse
// approximation.
//
// An electron of binding energy U and momentum p along the scattering vector, in units of mc, leaves the
// photon
//   E' / E = t (1 + a p + b p^2),   a^2 = (1 - t)^2 + 2 t v,   b = t (t - 1 + v),
// to second order in p, where t is the Compton line and v = 1 - cos(theta). Its weight in the cross section
// is its Compton profile times 1 + (a + b / a) p.
//
// It can be ejected only if E' < E - U. For U << E that means q > p + sqrt(p^2 + 2 U / mc^2), where the
// momentum transfer q depends on x alone. So each material has a list of equally likely electrons in order of
// that threshold, and those that can be ejected are always the first part of the list: nothing is ever
// rejected.
#pragma once

#include "physics/compton.hpp"

namespace kerma {

struct DopplerView {
  static constexpr std::uint32_t kElectrons = 4096;

  // p, by material and electron, as the upper half of a float; two to a word, the first in the low half.
  // Empty if electrons are free and at rest.
  Span<std::uint32_t> momenta;
  Span<Line> ejectable;  // How many of them, against x^2, by material and MomentumGrid cell.

  KERMA_HD float momentum(std::uint32_t index) const {
#ifdef __CUDA_ARCH__
    Span<std::uint16_t> halves;
    halves.data = reinterpret_cast<const std::uint16_t*>(momenta.data);
    return math::float_of(halves.read_once(index) << 16);
#else
    return math::float_of(momenta[index / 2] >> 16 * (index % 2) << 16);  // Vectors gather whole words.
#endif
  }

  KERMA_HD float reach(MaterialIndex material, float energy_keV, float versine) const {
    const float x2 = momentum_squared_per_versine(energy_keV) * versine;
    return math::clamp(at_momentum(ejectable, material, x2), 1, kElectrons);
  }

  template <class Visit>
  void for_each_span(Visit&& visit) {
    visit(momenta);
    visit(ejectable);
  }
};

struct DopplerShift {
  float line, linear, quadratic, tilt;  // t, a, b and a + b / a.

  KERMA_HD static DopplerShift at(float energy_keV, float versine) {
    const float t = compton_line(energy_keV, versine);
    const float a = math::sqrt((1 - t) * (1 - t) + 2 * t * versine);
    const float b = t * (t - 1 + versine);
    return {t, a, b, a + b / a};
  }

  // The first-order weight holds only for slow electrons. This bound keeps it positive, as the tilt is at
  // most 3.
  static constexpr float kBound = 1.F / 6;
  KERMA_HD static float bounded(float momentum) { return math::clamp(momentum, -kBound, kBound); }
};

KERMA_HD float scattered_energy(const DopplerView& tables, MaterialIndex material, float energy_keV,
                                float versine, Random& random) {
  if (tables.momenta.size == 0) return energy_keV * compton_line(energy_keV, versine);
  const float reach = tables.reach(material, energy_keV, versine);
  const std::uint32_t first = row(material) * DopplerView::kElectrons;
  const std::uint32_t drawn = first + math::floor_index(random.uniform() * reach);
  const std::uint32_t rival = first + math::floor_index(random.uniform() * reach);
  // Changing one for another with probability tilt (other - one), where that is positive, weights each p by
  // 1 + tilt (p - mean p). Mostly no other could win, and none is read. That is known before the first
  // arrives, so the two reads wait together.
  const DopplerShift shift = DopplerShift::at(energy_keV, versine);
  const float uniform = random.uniform();
  const float one = tables.momentum(drawn);
  const bool contested = uniform < 2 * DopplerShift::kBound * shift.tilt;
#ifdef __CUDA_ARCH__
  const float other = contested ? tables.momentum(rival) : -1;
#else
  const float other = tables.momentum(contested ? rival : drawn);         // A vector cannot branch.
#endif
  const float to_beat = uniform + shift.tilt * DopplerShift::bounded(one);
  const float p = to_beat < shift.tilt * DopplerShift::bounded(other) ? other : one;
  return energy_keV * math::min(1, shift.line * (1 + p * (shift.linear + p * shift.quadratic)));
}

}  // namespace kerma
