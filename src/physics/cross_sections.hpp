// Cross sections as straight lines over narrow energy bins, with every absorption edge on a bin's boundary.
#pragma once

#include "core/index.hpp"
#include "core/octave_grid.hpp"

namespace kerma {

using EnergyGrid = OctaveGrid<0, 10, 6>;

struct EnergyBinView {
  struct alignas(8) Start {
    std::uint32_t bin;
    float end_keV;
  };

  std::uint32_t count = 0;
  Span<Start> first_bin;  // Of each EnergyGrid cell. An edge within a cell splits it.
  Span<float> end_keV;

  KERMA_HD std::uint32_t find(float energy_keV) const {
    Start found = first_bin[EnergyGrid::cell(energy_keV)];
    while (energy_keV >= found.end_keV) found.end_keV = end_keV[++found.bin];
    return found.bin;
  }

  template <class Visit>
  void for_each_span(Visit&& visit) {
    visit(first_bin);
    visit(end_keV);
  }
};

// A share of collisions, in 256ths, that absorb the photon and emit none. It is the last byte of the slope of
// the first line of each record below, so that it costs no further read.
KERMA_HD float sure_absorption(Line first) {
#ifdef __CUDA_ARCH__
  return math::float_of(__byte_perm(math::bits_of(first.slope), 0x47000000U, 0x7650)) - 0x1p15F;
#else
  return math::float_of((math::bits_of(first.slope) & 0xFFU) | 0x47000000U) - 0x1p15F;
#endif
}

// In 1/mm at a density of 1 g/cm3.
struct alignas(16) Attenuation {
  Line total;
  Line absorption;  // mu_en: the part of a photon's energy that is left in matter, for each mm it travels.
};

// The probabilities that a collision is photoelectric, and that it is photoelectric or Compton.
struct alignas(16) Branching {
  Line photoelectric;
  Line inelastic;
};

// kFluorescence is a photoelectric absorption after which the atom emits a photon.
enum class Interaction { kFluorescence, kPhotoelectric, kCompton, kRayleigh };

struct CrossSectionView {
  EnergyBinView bins;
  Span<Attenuation> attenuations;  // These three by material and bin.
  Span<Branching> branchings;
  Span<float> fluorescence_yields;

  KERMA_HD Attenuation attenuation(MaterialIndex material, std::uint32_t bin) const {
    return attenuations[row(material) * bins.count + bin];
  }

  // With `survived`, among the collisions that are not sure absorptions.
  KERMA_HD Interaction choose(MaterialIndex material, std::uint32_t bin, float energy_keV, float uniform,
                              bool survived = false) const {
    const std::uint32_t index = row(material) * bins.count + bin;
    const Branching branching = branchings[index];
    const float passed = survived ? sure_absorption(branching.photoelectric) : 0;
    uniform = passed + (1 - passed) * uniform;
    const float photoelectric = branching.photoelectric(energy_keV);
    if (uniform >= photoelectric)
      return uniform < branching.inelastic(energy_keV) ? Interaction::kCompton : Interaction::kRayleigh;
    return uniform > photoelectric * (1 - fluorescence_yields[index]) ? Interaction::kFluorescence
                                                                      : Interaction::kPhotoelectric;
  }

  template <class Visit>
  void for_each_span(Visit&& visit) {
    bins.for_each_span(visit);
    visit(attenuations);
    visit(branchings);
    visit(fluorescence_yields);
  }
};

}  // namespace kerma
