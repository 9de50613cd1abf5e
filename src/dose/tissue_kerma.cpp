#include "dose/tissue_kerma.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/error.hpp"
#include "core/units.hpp"
#include "phantom/import/ct_beam.hpp"
#include "physics/physics_tables.hpp"
#include "physics/xray_data.hpp"

namespace kerma {
namespace {

// The spectra and coefficients here are indexed by the energy in whole keV, below this limit.
// Photons above it count as if they were at it, where iodine absorbs little more than tissue.
constexpr auto kTopKeV = static_cast<std::size_t>(xray::kLastXraylibKeV);
// Iodine's K edge lies just above the first of these energies, and the mean of its K lines is near the
// second.
constexpr std::size_t kIodineEdgeKeV = 33, kIodineLineKeV = 29;

// Returns the mean chord of a sphere of this volume, which is four thirds of its radius.
double mean_chord_cm(double volume_mm3) {
  return 4.0 / 3 * std::cbrt(0.75 / std::numbers::pi * volume_mm3) / kMmPerCm;
}

// Returns the mean of the transmission along a chord of this optical depth. It is also the chance that a
// photon which starts on the chord gets out.
double mean_transmission(double depth) { return depth > 0 ? -std::expm1(-depth) / depth : 1; }

// Shares photons of one energy between the two whole keV on either side of it.
void deal_to_whole_keV(double energy_keV, double photons, std::vector<double>& spectrum) {
  const double held = std::clamp(energy_keV, 1.0, static_cast<double>(spectrum.size() - 2));
  const auto below = static_cast<std::size_t>(held);
  const double upper = held - static_cast<double>(below);
  spectrum[below] += (1 - upper) * photons;
  spectrum[below + 1] += upper * photons;
}

// Returns the distribution of a photon's energy after it scatters from a free electron (Klein and Nishina).
std::vector<double> compton_spectrum(std::size_t keV) {
  constexpr int kAngles = 64;
  const auto energy_keV = static_cast<double>(keV);
  std::vector<double> spectrum(keV + 2);
  double sum = 0;
  for (int i = 0; i < kAngles; ++i) {
    const double cosine = (2 * i + 1.0) / kAngles - 1;
    const double ratio = 1 / (1 + energy_keV / kElectronMassKeV * (1 - cosine));
    const double weight = ratio * ratio * (ratio + 1 / ratio - 1 + cosine * cosine);
    deal_to_whole_keV(ratio * energy_keV, weight, spectrum);
    sum += weight;
  }
  for (double& photons : spectrum) photons /= sum;
  return spectrum;
}

// Returns the fluence of primary and scattered photons within a trunk of water. The photons that have passed
// the outer layer slow down by Compton scattering, until they are absorbed or escape. They escape at a rate
// of one over the mean chord, which is Wigner's rational approximation. A long cylinder's mean chord is its
// diameter.
std::vector<double> fluence_in_trunk(const Spectrum& incident) {
  constexpr double kOuterLayerMm = 30, kMeanChordCm = 30;
  const Material water = {composition_of_formula("H2O").value_or(Composition()), 1};
  std::vector<double> arriving(kTopKeV), fluence(kTopKeV);
  for (const SpectrumBin& bin : filtered(incident, {{water, kOuterLayerMm}}))
    deal_to_whole_keV(bin.centre_keV(), bin.photons, arriving);
  for (std::size_t keV = kTopKeV - 1; keV > 1; --keV) {
    if (arriving[keV] == 0) continue;
    double absorption = 0, scattering = 0;
    for (const auto& [z, fraction] : water.composition) {
      const xray::CrossSections sections = xray::cross_sections(z, static_cast<double>(keV));
      absorption += fraction * sections.photoelectric;
      scattering += fraction * sections.compton;
    }
    const std::vector<double> scattered = compton_spectrum(keV);
    fluence[keV] = arriving[keV] / (absorption + scattering * (1 - scattered[keV]) + 1 / kMeanChordCm);
    for (std::size_t lower = 1; lower < keV; ++lower)
      arriving[lower] += fluence[keV] * scattering * scattered[lower];
  }
  return fluence;
}

}  // namespace

TissueKerma::TissueKerma(const PhantomData& phantom, const std::vector<LabelIndex>& dosimeters,
                         PhysicsOptions physics)
    : labels_(phantom.labels.size()) {
  for (std::uint32_t i = 0; i < labels_; ++i) {
    const Label& label = phantom.labels[i];
    const Composition& mixture = phantom.materials[row(label.material)];
    if (label.iodine_mg_per_ml == 0 || label.volume_mm3 == 0 || !mixture.contains(kIodine) ||
        std::ranges::binary_search(dosimeters, LabelIndex{i}))
      continue;
    const double chord_g_cm2 = label.density_g_cm3 * mean_chord_cm(label.volume_mm3);
    const double agent = std::min(mixture.at(kIodine), label.iodine_mg_per_ml / (1000 * label.density_g_cm3));
    enhanced_.push_back({i, {}, agent * chord_g_cm2});
    for (const auto& [z, fraction] : mixture) {
      enhanced_.back().elements_g_cm2[z] = fraction * chord_g_cm2;
      absorption_[z].resize(kTopKeV);
    }
  }
  if (enhanced_.empty()) return;
  std::vector<Composition> elements;
  elements.reserve(absorption_.size());
  for (const auto& element : absorption_) elements.push_back({{element.first, 1.0}});
  const PhysicsTables tables(elements, xray::kLastXraylibKeV, physics);
  std::uint32_t material = 0;
  for (auto& [z, coefficients] : absorption_) {
    for (std::size_t keV = 2; keV < kTopKeV; ++keV)
      coefficients[keV] = tables.mass_energy_absorption(MaterialIndex{material}, static_cast<double>(keV));
    ++material;
  }
}

TissueShares TissueKerma::shares(const Spectrum& incident) const {
  if (!has_iodine()) return {};
  const std::vector<double> fluence = fluence_in_trunk(incident);
  std::vector<double> photoelectric(kTopKeV);
  for (std::size_t keV = 2; keV < kTopKeV; ++keV) {
    if (fluence[keV] > 0)
      photoelectric[keV] = xray::cross_sections(kIodine, static_cast<double>(keV)).photoelectric;
  }
  const std::vector<double>& of_iodine = absorption_.at(kIodine);
  TissueShares all(labels_, 1);
  for (const Enhanced& one : enhanced_) {
    // This is the energy-absorption coefficient of the whole label, times its mean chord.
    const auto depth = [&](std::size_t keV) {
      double sum = 0;
      for (const auto& [z, g_cm2] : one.elements_g_cm2) sum += g_cm2 * absorption_.at(z)[keV];
      return sum;
    };
    double whole = 0, agent = 0, emitted = 0, whole_g_cm2 = 0;
    const auto absorb = [&](std::size_t keV, double energy_fluence) {
      whole += energy_fluence * depth(keV);
      agent += energy_fluence * one.agent_g_cm2 * of_iodine[keV];
    };
    // The agent shades its own label. Of the energy that it takes, it gives back a part as K fluorescence.
    for (std::size_t keV = 2; keV < kTopKeV; ++keV) {
      const double energy_fluence =
          static_cast<double>(keV) * fluence[keV] * mean_transmission(one.agent_g_cm2 * photoelectric[keV]);
      absorb(keV, energy_fluence);
      if (keV > kIodineEdgeKeV)
        emitted += energy_fluence * one.agent_g_cm2 * std::max(0.0, photoelectric[keV] - of_iodine[keV]);
    }
    const double line_depth = depth(kIodineLineKeV);
    absorb(kIodineLineKeV, emitted * (1 - mean_transmission(line_depth)) / line_depth);
    for (const auto& element : one.elements_g_cm2) whole_g_cm2 += element.second;
    // A label gets no dose from a beam that is too soft to enter the body, and then its share does not
    // matter.
    if (whole > 0 && one.agent_g_cm2 < whole_g_cm2)
      all[one.label] = (1 - agent / whole) / (1 - one.agent_g_cm2 / whole_g_cm2);
  }
  return all;
}

std::vector<WeightedBins> tissue_terms(const std::vector<std::uint32_t>& bins, const TissueShares& shares,
                                       double weight) {
  std::vector<WeightedBins> terms = {{{}, weight}};
  for (const std::uint32_t bin : bins) {
    // The bins after those of the labels, such as that of red marrow, hold no iodine.
    if (bin < shares.size() && shares[bin] != 1) {
      terms.push_back({{bin}, weight * shares[bin]});
    } else {
      terms.front().bins.push_back(bin);
    }
  }
  return terms;
}

TissueShares mixed_tissue_shares(const std::vector<BatchTally>& tallies, const std::vector<double>& weights,
                                 const std::vector<TissueShares>& shares) {
  KERMA_ASSERT(!shares.empty() && shares.size() == tallies.size() && weights.size() == tallies.size());
  TissueShares mixture = shares.front();
  for (std::uint32_t label = 0; label < mixture.size(); ++label) {
    double whole = 0, tissue = 0;
    for (std::size_t i = 0; i < tallies.size(); ++i) {
      const double energy = weights[i] * tallies[i].per_history({label}).mean;
      whole += energy;
      tissue += energy * shares[i][label];
    }
    if (whole > 0) mixture[label] = tissue / whole;
  }
  return mixture;
}

}  // namespace kerma
