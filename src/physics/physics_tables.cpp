#include "physics/physics_tables.hpp"

#include <algorithm>
#include <cmath>

#include "core/vec3.hpp"
#include "physics/element_cache.hpp"
#include "physics/xray_data.hpp"

namespace kerma {
namespace {

// Returns the two Gauss-Legendre points of each bin. A line through a function's values at those points has
// almost no mean error over the bin, and neither point can lie on an absorption edge.
std::vector<double> sample_energies(const EnergyBins& bins) {
  const double offset = 0.5 / std::sqrt(3.0);
  std::vector<double> energies;
  for (std::uint32_t bin = 0; bin < bins.count(); ++bin) {
    energies.insert(energies.end(), {bins.energy_keV(bin, 0.5 - offset), bins.energy_keV(bin, 0.5 + offset)});
  }
  return energies;
}

// Returns the line with the lowest byte of its slope replaced by `byte`, and with its offset corrected so
// that its value at x stays the same. sure_absorption() reads the byte back.
Line with_last_byte(Line line, std::uint32_t byte, double x) {
  const float slope = math::float_of((math::bits_of(line.slope) & ~0xFFU) | byte);
  return {static_cast<float>(line.offset + (double{line.slope} - slope) * x), slope};
}

// Returns the share of the transferred energy that is radiated. `transfers` weighs the three processes.
double radiated_share(const RadiativeLoss& loss, Vec3d transfers, double energy_keV,
                      double fluorescence_keV) {
  if (energy_keV <= kLastTubeKeV) return 0;
  const Vec3d shares = {loss.of_electron(energy_keV - fluorescence_keV), loss.of_compton(energy_keV),
                        loss.of_pair(energy_keV)};
  return std::min(1.0, energy_keV / kLastTubeKeV - 1) * dot(shares, transfers) / dot({1, 1, 1}, transfers);
}

}  // namespace

// The mass coefficients of an element or a material at each of the sample energies, in cm2/g.
struct PhysicsTables::Sampled {
  explicit Sampled(std::size_t count) : photoelectric(count), compton(count), pair(count), total(count) {}

  Sampled(int z, const std::vector<double>& energies) {
    for (const double energy : energies) {
      const xray::CrossSections sections = xray::cross_sections(z, energy);
      photoelectric.push_back(sections.photoelectric);
      compton.push_back(sections.compton);
      pair.push_back(sections.pair);
      total.push_back(sections.total());
    }
  }

  void add(double fraction, const Sampled& element) {
    add_scaled(photoelectric, fraction, element.photoelectric);
    add_scaled(compton, fraction, element.compton);
    add_scaled(pair, fraction, element.pair);
    add_scaled(total, fraction, element.total);
  }

  std::vector<double> photoelectric, compton, pair, total;
};

PhysicsTables::PhysicsTables(const std::vector<Composition>& materials, double max_energy_keV,
                             PhysicsOptions options)
    : bins_(materials, max_energy_keV),
      compton_(materials, options.doppler),
      rayleigh_(materials),
      fluorescence_(materials, bins_, options.fluorescence) {
  const std::vector<double> energies = sample_energies(bins_);
  const auto elements = for_each_element(materials, [&](int z) { return Sampled(z, energies); });
  for (std::uint32_t i = 0; i < materials.size(); ++i) {
    Sampled mix(energies.size());
    for (const auto& [z, fraction] : materials[i]) mix.add(fraction, elements.at(z));
    tabulate(MaterialIndex{i}, energies, mix,
             max_energy_keV > kLastTubeKeV ? std::optional(RadiativeLoss(materials[i])) : std::nullopt);
  }
}

void PhysicsTables::tabulate(MaterialIndex material, const std::vector<double>& energies,
                             const Sampled& sections, const std::optional<RadiativeLoss>& loss) {
  for (std::uint32_t bin = 0; bin < bins(); ++bin) {
    const std::size_t first = std::size_t{2} * bin;
    const auto line = [&](auto value) {
      return Line::through(energies[first], value(first), energies[first + 1], value(first + 1));
    };
    const double emitted_keV = fluorescence_.emitted_keV()[row(material) * bins() + bin];
    // These are the mass energy-transfer coefficients of photoelectric absorption, Compton scattering and
    // pairs.
    const auto transfers = [&](std::size_t i) {
      return Vec3d{sections.photoelectric[i] * (1 - emitted_keV / energies[i]),
                   sections.compton[i] * compton_.mean_recoil_fraction(material, energies[i]),
                   sections.pair[i] * (1 - kPairKeV / energies[i])};
    };
    const std::array<Vec3d, 2> given = {transfers(first), transfers(first + 1)};
    const double radiated =
        loss ? radiated_share(*loss, given[0] + given[1], bins_.energy_keV(bin, 0.5), emitted_keV) : 0;
    if (loss)
      high_energies_.push_back({line([&](std::size_t i) { return sections.pair[i] / sections.total[i]; }),
                                static_cast<float>(radiated)});
    const auto absorption = [&](std::size_t i) {
      const Vec3d own = given.at(i - first);
      return (1 - radiated) * (own.x + own.y + own.z) / kMmPerCm;
    };
    const Line photoelectric =
        line([&](std::size_t i) { return sections.photoelectric[i] / sections.total[i]; });
    const double least_absorption = (1 - fluorescence_.yields()[row(material) * bins() + bin]) *
                                    std::min(photoelectric(static_cast<float>(bins_.energy_keV(bin, 0))),
                                             photoelectric(static_cast<float>(bins_.energy_keV(bin, 1))));
    const auto with_sure_absorption = [&](Line plain) {
      return with_last_byte(plain, static_cast<std::uint32_t>(std::clamp(256 * least_absorption, 0.0, 255.0)),
                            bins_.energy_keV(bin, 0.5));
    };
    attenuations_.push_back(
        {with_sure_absorption(line([&](std::size_t i) { return sections.total[i] / kMmPerCm; })),
         line(absorption)});
    branchings_.push_back({with_sure_absorption(photoelectric), line([&](std::size_t i) {
                             return (sections.photoelectric[i] + sections.compton[i]) / sections.total[i];
                           })});
  }
}

std::size_t PhysicsTables::bytes() const {
  std::size_t sum = 0;
  view().for_each_span([&](const auto& span) { sum += span.size * sizeof(*span.data); });
  return sum;
}

void PhysicsTables::absorb_like(MaterialIndex material, MaterialIndex other) {
  for (std::uint32_t bin = 0; bin < bins(); ++bin)
    attenuations_[row(material) * bins() + bin].absorption =
        attenuations_[row(other) * bins() + bin].absorption;
}

PhysicsView PhysicsTables::view() const {
  return {{bins_.view(), Span(attenuations_), Span(branchings_), Span(fluorescence_.yields()),
           Span(high_energies_)},
          compton_.angles(),
          compton_.energies(),
          rayleigh_.view(),
          fluorescence_.view()};
}

double PhysicsTables::peak_attenuation(MaterialIndex material, std::uint32_t bin) const {
  const Line total = attenuations_[row(material) * bins() + bin].total;
  return std::max(total(static_cast<float>(bins_.energy_keV(bin, 0))),
                  total(static_cast<float>(bins_.energy_keV(bin, 1))));
}

double PhysicsTables::mass_energy_absorption(MaterialIndex material, double energy_keV) const {
  const auto energy = static_cast<float>(energy_keV);
  return kMmPerCm * attenuations_[row(material) * bins() + bins_.view().find(energy)].absorption(energy);
}

}  // namespace kerma
