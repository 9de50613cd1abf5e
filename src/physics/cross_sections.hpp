// Looks up a material's cross sections during transport, and chooses the kind of each collision.
//
// Each cross section is a straight line within each of many narrow energy bins. Every absorption edge lies on
// the boundary between two bins, so no line has to cross a jump.
#pragma once

#include "core/index.hpp"
#include "core/octave_grid.hpp"
#include "core/units.hpp"

namespace kerma {

// This grid runs from 1 keV to 32.8 MeV, with 64 cells in each octave.
using EnergyGrid = OctaveGrid<0, 15, 6>;

// Finds the bin of an energy. The bins are the cells of EnergyGrid, split at any absorption edge within them.
struct EnergyBinView {
  struct alignas(8) Start {
    std::uint32_t bin;
    float end_keV;
  };

  std::uint32_t count = 0;
  // This table gives the first bin of each EnergyGrid cell, with the upper edge of that bin.
  Span<Start> first_bin;
  Span<float> end_keV;  // This table gives the upper edge of each bin.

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

// Returns a lower bound, over one energy bin, on the probability that a collision absorbs the photon without
// fluorescence. Transport ends that share of collisions at once, without reading a Branching.
//
// The bound is stored in 256ths, as the lowest byte of the slope of Attenuation::total and of
// Branching::photoelectric, so that it costs no further read. The argument must be one of those two linear
// fits. The byte is placed in the bits of the float 2^15, where it counts 256ths, and 2^15 is then
// subtracted.
KERMA_HD float sure_absorption(Line first) {
#ifdef __CUDA_ARCH__
  return math::float_of(__byte_perm(math::bits_of(first.slope), 0x47000000U, 0x7650)) - 0x1p15F;
#else
  return math::float_of((math::bits_of(first.slope) & 0xFFU) | 0x47000000U) - 0x1p15F;
#endif
}

// The linear coefficients of a material within one energy bin, in 1/mm at a density of 1 g/cm3.
struct alignas(16) Attenuation {
  Line total;
  // The energy absorption coefficient mu_en is the fraction of a photon's energy that is left in matter for
  // each mm that the photon travels.
  Line absorption;
};

// The cumulative probabilities of the kinds of collision within one energy bin. `photoelectric` is the
// probability of a photoelectric absorption, and `inelastic` is that of a photoelectric absorption or a
// Compton scattering. All other collisions are Rayleigh scatterings or pair productions.
struct alignas(16) Branching {
  Line photoelectric;
  Line inelastic;
};

// Holds what matters only above the energies of an x-ray tube, for one material and energy bin.
struct alignas(16) HighEnergy {
  Line pair;  // This is the probability that a collision makes a pair or a triplet.
  // Electrons and positrons radiate this share of the kinetic energy that collisions give them.
  float radiated = 0;
};

// kFluorescence is a photoelectric absorption after which the atom emits a photon.
enum class Interaction { kFluorescence, kPhotoelectric, kCompton, kRayleigh };

struct CrossSectionView {
  EnergyBinView bins;
  // Each of the next three tables is indexed by material, and then by energy bin.
  Span<Attenuation> attenuations;
  Span<Branching> branchings;
  Span<float> fluorescence_yields;
  // This is indexed likewise. It is empty if the tables reach no further than those for an x-ray tube.
  Span<HighEnergy> high_energies;

  KERMA_HD bool has_high_energies() const { return high_energies.size != 0; }

  KERMA_HD float radiated(MaterialIndex material, std::uint32_t bin) const {
    return has_high_energies() ? high_energies[row(material) * bins.count + bin].radiated : 0;
  }

  // Returns whether a collision that choose() took for a Rayleigh scattering makes a pair instead.
  KERMA_HD bool makes_pair(MaterialIndex material, std::uint32_t bin, float energy_keV, float uniform) const {
    const std::uint32_t index = row(material) * bins.count + bin;
    return energy_keV > static_cast<float>(kPairKeV) &&
           uniform * (1 - branchings[index].inelastic(energy_keV)) < high_energies[index].pair(energy_keV);
  }

  KERMA_HD Attenuation attenuation(MaterialIndex material, std::uint32_t bin) const {
    return attenuations[row(material) * bins.count + bin];
  }

  // Chooses the kind of a collision from a uniform random number. Set `survived` if the caller has already
  // ended the share of collisions that sure_absorption() gives, so that the choice is among the others.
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
    visit(high_energies);
  }
};

}  // namespace kerma
