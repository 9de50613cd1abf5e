#include "physics/radiative_loss.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/quadrature.hpp"
#include "core/units.hpp"
#include "physics/xray_data.hpp"

namespace kerma {
namespace {

constexpr std::size_t kSlowingSteps = 200;
// This is pi r_e^2 N_A, in cm2/mol.
constexpr double kElectronDiscs = 0.150230;

double kinetic_at(std::size_t step) {
  return kMaxEnergyKeV * std::pow(static_cast<double>(step) / kSlowingSteps, 2);
}

// Interpolates in a table of radiated energies, which need reach only as far as this kinetic energy.
double radiated_keV(const std::vector<double>& table, double kinetic_keV) {
  const std::size_t low = std::min(
      static_cast<std::size_t>(kSlowingSteps * std::sqrt(kinetic_keV / kMaxEnergyKeV)), table.size() - 2);
  return std::lerp(table[low], table[low + 1],
                   (kinetic_keV - kinetic_at(low)) / (kinetic_at(low + 1) - kinetic_at(low)));
}

// Returns an element's radiative stopping power in keV cm2/g. The table holds that of NIST's ESTAR (Berger,
// Coursey, Zucker and Chang, Standard Reference Database 124) times 1000 A / (Z (Z + 1) (T + mc^2)), which
// varies slowly.
double radiative_stopping(int z, double kinetic_keV) {
  using Row = std::array<double, 9>;
  constexpr Row kElements = {1, 2, 4, 8, 13, 26, 47, 82, 98},
                kKeV = {10, 30, 100, 300, 1e3, 2e3, 4e3, 1e4, 2e4};
  constexpr std::array<Row, 9> kScaled = {{{0.9385, 0.963, 1.003, 1.151, 1.718, 2.332, 3.108, 4.224, 5.028},
                                           {1.266, 1.269, 1.263, 1.343, 1.846, 2.426, 3.155, 4.179, 4.895},
                                           {1.569, 1.54, 1.485, 1.502, 1.944, 2.492, 3.179, 4.143, 4.821},
                                           {1.82, 1.789, 1.676, 1.637, 2.024, 2.539, 3.188, 4.084, 4.705},
                                           {1.866, 1.934, 1.814, 1.734, 2.079, 2.568, 3.189, 4.031, 4.595},
                                           {1.737, 2.013, 2.016, 1.919, 2.19, 2.634, 3.199, 3.948, 4.439},
                                           {1.5, 1.93, 2.151, 2.139, 2.354, 2.718, 3.176, 3.778, 4.181},
                                           {1.195, 1.737, 2.219, 2.425, 2.598, 2.812, 3.092, 3.494, 3.791},
                                           {1.08, 1.652, 2.219, 2.531, 2.72, 2.849, 3.027, 3.337, 3.597}}};
  const auto between = [](const Row& nodes, double x, const auto& value) {
    const auto low =
        static_cast<std::size_t>(std::upper_bound(nodes.begin() + 1, nodes.end() - 1, x) - nodes.begin() - 1);
    return std::lerp(value(low), value(low + 1),
                     std::log(x / nodes.at(low)) / std::log(nodes.at(low + 1) / nodes.at(low)));
  };
  const double scaled = between(kElements, z, [&](std::size_t element) {
    return between(kKeV, std::max(kinetic_keV, kKeV[0]),
                   [&](std::size_t i) { return kScaled.at(element).at(i); });
  });
  return scaled * z * (z + 1) / xray::atomic_weight(z) * (kinetic_keV + kElectronMassKeV) / 1000;
}

// Gives the rates, for each g/cm2, at which an electron or a positron loses energy in a material.
class Stopping {
 public:
  explicit Stopping(const Composition& material) : material_(material) {
    double log_excitation = 0, volume = 0;
    for (const auto& [z, fraction] : material) {
      const double electrons = fraction * z / xray::atomic_weight(z);
      // This is the usual fit to the elements' mean excitation energies in eV.
      log_excitation += electrons * std::log(z == 1 ? 19.2 : z < 14 ? 11.2 + 11.7 * z : 52.8 + 8.71 * z);
      electrons_ += electrons;
      mean_z_ += electrons * z;
      volume += fraction / std::max(1.0, xray::if_known(ElementDensity, z).value_or(1));
    }
    mean_z_ /= electrons_;
    excitation_eV_ = std::exp(log_excitation / electrons_);
    // The tables serve a material at every density, so it is taken as a solid or a liquid.
    plasma_eV_ = 28.816 * std::sqrt(electrons_ / volume);
  }

  // This is Bethe's formula (ICRU Report 37).
  double by_collisions(double kinetic_keV) const {
    const double t = kinetic_keV / kElectronMassKeV,
                 excitation = excitation_eV_ / kEvPerKeV / kElectronMassKeV;
    return collision_scale(t) *
           (std::log(t * t * (t + 2) / 2 / (excitation * excitation)) +
            (1 + t * t / 8 - (2 * t + 1) * std::numbers::ln2) / ((t + 1) * (t + 1)) - density_effect(t));
  }

  // A positron radiates less than an electron (Kim, Pratt, Seltzer and Berger, Phys. Rev. A 33, 3002, 1986,
  // as fitted in PENELOPE).
  double by_radiation(double kinetic_keV, bool is_positron) const {
    double sum = 0, power = 0;
    for (const auto& [z, fraction] : material_) sum += fraction * radiative_stopping(z, kinetic_keV);
    const double x = std::log1p(1e6 * kinetic_keV / kElectronMassKeV / (mean_z_ * mean_z_));
    for (const double term : {1.808e-6, -7.0568e-5, 1.0595e-3, -7.7446e-3, 3.1516e-2, -6.1274e-2, 1.2359e-1})
      power = (power + term) * x;
    return is_positron ? -sum * std::expm1(-power) : sum;
  }

  // Returns Moller's cross section for giving this share of the energy to another electron, for each unit of
  // it.
  double knock_on(double kinetic_keV, double share) const {
    const double t = kinetic_keV / kElectronMassKeV, rest = 1 - share;
    return collision_scale(t) / kinetic_keV *
           (1 / (share * share) + 1 / (rest * rest) +
            (t * t - (2 * t + 1) / (share * rest)) / ((t + 1) * (t + 1)));
  }

  // This is Heitler's cross section.
  double annihilation(double kinetic_keV) const {
    const double g = 1 + kinetic_keV / kElectronMassKeV, root = std::sqrt(g * g - 1);
    return kElectronDiscs * electrons_ / (g + 1) *
           ((g * g + 4 * g + 1) / (root * root) * std::log(g + root) - (g + 3) / root);
  }

 private:
  double collision_scale(double t) const {
    return 2 * kElectronDiscs * kElectronMassKeV * electrons_ * (t + 1) * (t + 1) / (t * (t + 2));
  }

  // This is the general formula of Sternheimer and Peierls (Phys. Rev. B 3, 3681, 1971).
  double density_effect(double t) const {
    constexpr double kSlope = 2 * std::numbers::ln10;
    const double c = 1 + 2 * std::log(excitation_eV_ / plasma_eV_), x = std::log10(t * (t + 2)) / 2;
    const bool is_light = excitation_eV_ < 100;
    const double start = std::max(0.2, 0.326 * c - (is_light ? 1 : 1.5)), end = is_light ? 2 : 3;
    return x < start ? 0
                     : kSlope * x - c +
                           (c - kSlope * start) * std::pow(std::max(0.0, (end - x) / (end - start)), 3);
  }

  const Composition& material_;
  double electrons_ = 0;  // This is in mol/g.
  double mean_z_ = 0, excitation_eV_ = 0, plasma_eV_ = 0;
};

// Integrates the radiated energy W upwards in the kinetic energy. With continuous losses, its slope would be
// the radiative share of the stopping power. A large single loss changes W by more or less than its slope
// says.
std::vector<double> slow_down(const Stopping& stopping, bool is_positron) {
  std::vector<double> table = {0, 0};
  for (std::size_t step = 1; step < kSlowingSteps; ++step) {
    const double low = kinetic_at(step), width = kinetic_at(step + 1) - low, middle = low + width / 2;
    const double so_far = table[step], slope = (so_far - table[step - 1]) / (low - kinetic_at(step - 1));
    const auto excess = [&](double share) {
      return radiated_keV(table, (1 - share) * low) - so_far + slope * share * low;
    };
    // The spectrum of bremsstrahlung is that for complete screening.
    const double straggling = integrate(
        [&](double share) {
          return (1 - share + 0.75 * share * share) / 0.75 * excess(share) / (share * low);
        },
        0, 1, 3);
    const double knock_ons = integrate(
        [&](double share) {
          return stopping.knock_on(middle, share) * (excess(share) + radiated_keV(table, share * low));
        },
        0, 0.5, 3);
    const double radiative = stopping.by_radiation(middle, is_positron);
    const double in_flight = is_positron ? stopping.annihilation(middle) * (middle - so_far) : 0;
    table.push_back(so_far + width * (radiative * (1 + straggling) + knock_ons + in_flight) /
                                 (stopping.by_collisions(middle) + radiative));
  }
  return table;
}

}  // namespace

RadiativeLoss::RadiativeLoss(const Composition& material)
    : electron_keV_(slow_down(Stopping(material), false)),
      positron_keV_(slow_down(Stopping(material), true)) {}

double RadiativeLoss::of_electron(double kinetic_keV) const {
  return radiated_keV(electron_keV_, kinetic_keV) / kinetic_keV;
}

// The electrons are taken as free and at rest. The integral is over the logarithm of the photon's new energy.
double RadiativeLoss::of_compton(double photon_keV) const {
  const double k = photon_keV / kElectronMassKeV;
  double given = 0, radiated = 0;
  for (const double half : {0, 1}) {
    gauss_nodes(half / 2, (half + 1) / 2, [&](double x, double weight) {
      const double kept = std::pow(1 + 2 * k, -x), versine = (1 / kept - 1) / k;
      const double chance = weight * kept * (kept + 1 / kept - versine * (2 - versine));
      given += chance * (1 - kept) * photon_keV;
      radiated += chance * radiated_keV(electron_keV_, (1 - kept) * photon_keV);
    });
  }
  return radiated / given;
}

// Every division of the energy between the two particles is taken as equally likely.
double RadiativeLoss::of_pair(double photon_keV) const {
  const double kinetic_keV = photon_keV - kPairKeV;
  if (kinetic_keV <= 0) return 0;
  const auto both = [&](double keV) {
    return radiated_keV(electron_keV_, keV) + radiated_keV(positron_keV_, keV);
  };
  return integrate(both, 0, kinetic_keV) / (kinetic_keV * kinetic_keV);
}

}  // namespace kerma
