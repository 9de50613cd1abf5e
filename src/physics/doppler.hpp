// Samples the energy of a photon after Compton scattering off a bound, moving electron (Doppler broadening).
//
// The model is the relativistic impulse approximation (Ribberfors, Phys. Rev. B 12, 2067, 1975), with the
// Compton profiles of Biggs, Mendelsohn and Mann (At. Data Nucl. Data Tables 16, 201, 1975).
//
// Let an electron have the binding energy U and the momentum p along the scattering vector, in units of mc.
// To second order in p, the photon keeps this fraction of its energy:
//   E' / E = t (1 + a p + b p^2),   a^2 = (1 - t)^2 + 2 t v,   b = t (t - 1 + v),
// where t is the Compton line (E' / E for a free electron at rest) and v = 1 - cos(theta). The electron's
// weight in the cross section is its Compton profile times 1 + (a + b / a) p.
//
// The electron can be ejected only if E' < E - U. For U << E that means q > p + sqrt(p^2 + 2 U / mc^2), where
// the momentum transfer q depends only on x = sin(theta / 2) / wavelength. So each material has a list of
// equally likely electrons, sorted by that threshold. The electrons that can be ejected are always at the
// front of the list, and no sample is ever rejected.
#pragma once

#include "physics/compton.hpp"

namespace kerma {

struct DopplerView {
  static constexpr std::uint32_t kElectrons = 4096;

  // This table gives the momentum p of each electron of each material, as the upper 16 bits of a float. Each
  // word holds two momenta, with the first in its low half. The table is empty if Doppler broadening is off.
  Span<std::uint32_t> momenta;
  // This table gives the number of electrons that can be ejected as a linear function of x^2, for each
  // material and MomentumGrid cell.
  Span<Line> ejectable;

  KERMA_HD float momentum(std::uint32_t index) const {
#ifdef __CUDA_ARCH__
    Span<std::uint16_t> halves;
    halves.data = reinterpret_cast<const std::uint16_t*>(momenta.data);
    halves.size = 2 * momenta.size;
    return math::float_of(halves.read_once(index) << 16);
#else
    // A CPU reads the whole word, because its vector instructions cannot gather half words.
    return math::float_of(momenta[index / 2] >> 16 * (index % 2) << 16);
#endif
  }

  // Returns the number of electrons, from the front of the material's list, that this collision can eject.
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

// The coefficients of the formulas at the top of this file, for one energy and one scattering angle.
struct DopplerShift {
  float line, linear, quadratic, tilt;  // These are t, a, b and a + b / a.

  KERMA_HD static DopplerShift at(float energy_keV, float versine) {
    const float t = compton_line(energy_keV, versine);
    const float a = math::sqrt((1 - t) * (1 - t) + 2 * t * versine);
    const float b = t * (t - 1 + versine);
    return {t, a, b, a + b / a};
  }

  // The first-order weight 1 + tilt p holds only for slow electrons, so the p in that weight is clamped to
  // this bound. The tilt is at most 3, so the weight stays positive. Above 1.5 MeV it falls as low as -1.
  static constexpr float kBound = 1.F / 6;
  KERMA_HD static float bounded(float momentum) { return math::clamp(momentum, -kBound, kBound); }
};

// Samples the energy in keV of a photon that has been Compton scattered through the angle with this versine.
KERMA_HD float scattered_energy(const DopplerView& tables, MaterialIndex material, float energy_keV,
                                float versine, Random& random) {
  if (tables.momenta.size == 0) return energy_keV * compton_line(energy_keV, versine);
  const float reach = tables.reach(material, energy_keV, versine);
  const std::uint32_t first = row(material) * DopplerView::kElectrons;
  const std::uint32_t drawn = first + math::floor_index(random.uniform() * reach);
  const std::uint32_t rival = first + math::floor_index(random.uniform() * reach);
  // Two electrons are drawn. If the rival has the higher momentum, it replaces the first with a probability
  // of tilt times the difference. This weights each p by 1 + tilt (p - mean p).
  //
  // Usually the random number is so large that no rival could win, and then the rival's momentum is not read.
  // That is known before the first momentum arrives from memory, so the two reads can overlap.
  const DopplerShift shift = DopplerShift::at(energy_keV, versine);
  const float uniform = random.uniform();
  const float drawn_momentum = tables.momentum(drawn);
  const bool contested = uniform < 2 * DopplerShift::kBound * math::abs(shift.tilt);
#ifdef __CUDA_ARCH__
  const float rival_momentum = contested ? tables.momentum(rival) : -1;
#else
  // Vectorised code cannot branch, so a CPU reads the first electron again when there is no contest.
  const float rival_momentum = tables.momentum(contested ? rival : drawn);
#endif
  const float to_beat = uniform + shift.tilt * DopplerShift::bounded(drawn_momentum);
  const float p =
      to_beat < shift.tilt * DopplerShift::bounded(rival_momentum) ? rival_momentum : drawn_momentum;
  return energy_keV * math::min(1, shift.line * (1 + p * (shift.linear + p * shift.quadratic)));
}

}  // namespace kerma
