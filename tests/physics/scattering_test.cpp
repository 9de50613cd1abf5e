// Tests each scattering sampler against its probability density, which is taken directly from xraylib's
// differential cross sections.
#include "physics/compton_tables.hpp"
#include "physics/rayleigh_tables.hpp"
#include "physics/xray_data.hpp"
#include "support/chi_square.hpp"
#include "support/materials.hpp"

namespace kerma::test {
namespace {

constexpr int kDraws = 1000000;

std::vector<Composition> materials() { return {water(), cortical_bone(), element(82)}; }

template <class Differential>
std::function<double(double)> density_of(const Composition& material, double energy_keV,
                                         Differential differential) {
  return [=](double versine) {
    double sum = 0;
    for (const auto& [z, fraction] : material) {
      // Where xraylib has no value, in the first thousandths of a degree, Compton scattering is negligible.
      sum += fraction * xray::if_known(differential, z, energy_keV, std::acos(1 - versine)).value_or(0);
    }
    return sum;
  };
}

template <class Trial>
auto until_accepted(Trial trial) {
  auto outcome = trial();
  while (!outcome.accepted) outcome = trial();
  return outcome;
}

TEST(Compton, AngleFollowsKleinNishinaTimesTheIncoherentFunction) {
  const ComptonTables tables(materials(), false);
  Random random({1, 0}, 0);
  for (std::uint32_t i = 0; i < materials().size(); ++i) {
    for (const float energy : {5.F, 30.F, 120.F, 800.F, 20000.F}) {
      const auto sample = [&] {
        return until_accepted([&] { return try_compton(tables.angles(), MaterialIndex{i}, energy, random); })
            .versine;
      };
      EXPECT_TRUE(samples_follow(sample, density_of(materials()[i], energy, DCS_Compt),
                                 edges_between(0, 2, 60, 2), kDraws))
          << "material " << i << " at " << energy << " keV";
    }
  }
}

TEST(Compton, EnergyHasTheMeanThatTheExpectedEstimatorScores) {
  Random random({2, 0}, 0);
  for (const bool doppler : {false, true}) {
    const ComptonTables tables(materials(), doppler);
    for (std::uint32_t i = 0; i < materials().size(); ++i) {
      for (const float energy : {5.F, 20.F, 100.F, 800.F, 20000.F}) {
        double sum = 0;
        double squares = 0;
        for (int draw = 0; draw < kDraws; ++draw) {
          const float versine = until_accepted([&] {
                                  return try_compton(tables.angles(), MaterialIndex{i}, energy, random);
                                }).versine;
          const double recoil =
              1 - scattered_energy(tables.energies(), MaterialIndex{i}, energy, versine, random) / energy;
          ASSERT_TRUE(recoil >= 0 && recoil < 1);
          sum += recoil;
          squares += recoil * recoil;
        }
        const double mean = sum / kDraws;
        EXPECT_NEAR(mean, tables.mean_recoil_fraction(MaterialIndex{i}, energy),
                    4 * std::sqrt((squares / kDraws - mean * mean) / kDraws))
            << "material " << i << " at " << energy << " keV, Doppler " << doppler;
      }
    }
  }
}

TEST(Compton, WithoutDopplerTheEnergyIsOnTheComptonLine) {
  Random random({2, 0}, 0);
  const ComptonTables tables({water()}, false);
  EXPECT_FLOAT_EQ(scattered_energy(tables.energies(), MaterialIndex{0}, 510.99895F, 2, random),
                  510.99895F / 3);
}

// Returns the density of the scattered energy in the relativistic impulse approximation, with exact
// kinematics and binding, as PENELOPE's manual gives it.
double impulse_density(const Composition& material, double energy, double versine, double scattered) {
  const auto transfer = [&](double out) {
    return std::sqrt((energy - out) * (energy - out) + 2 * energy * out * versine);
  };
  const auto momentum = [&](double out) {
    return (energy * out * versine / kElectronMassKeV - (energy - out)) / transfer(out);
  };
  const double line = energy / (1 + energy / kElectronMassKeV * versine);
  const double tilt =
      transfer(line) / energy * (1 + line * (line - energy * (1 - versine)) / std::pow(transfer(line), 2));
  const double p = momentum(scattered);
  double profile = 0;
  for (const auto& [z, fraction] : material) {
    for (const xray::Shell& shell : xray::shells(z)) {
      if (energy - scattered < shell.binding_keV || std::abs(p) >= kFineStructure * xray::kMaxProfileMomentum)
        continue;
      profile += fraction / xray::atomic_weight(z) * shell.electrons *
                 xray::compton_profile(z, shell, std::abs(p) / kFineStructure);
    }
  }
  return profile * (1 + tilt * std::clamp(p, -0.2, 0.2)) *
         (momentum(scattered + 1e-4) - momentum(scattered - 1e-4));
}

// The list of electrons resolves probabilities to about 1/1000, which sets the number of draws.
TEST(Compton, DopplerBroadeningFollowsTheImpulseApproximation) {
  const ComptonTables tables(materials(), true);
  Random random({5, 0}, 0);
  for (std::uint32_t i = 0; i < 2; ++i) {
    for (const auto& [energy, versine] :
         {std::pair(30.F, 0.3F), {60.F, 1.F}, {60.F, 2.F}, {140.F, 0.1F}, {500.F, 1.F}}) {
      const double line = energy * compton_line(energy, versine);
      const double width = line * DopplerShift::at(energy, versine).linear * kFineStructure;
      std::vector<double> edges = {0.2 * line};
      for (const double p : {-40., -20., -10., -5., -3., -2., -1., -0.5, 0., 0.5, 1., 2., 3., 5., 10., 20.}) {
        if (line + p * width < energy) edges.push_back(line + p * width);
      }
      edges.push_back(energy);
      EXPECT_TRUE(samples_follow(
          [&, e = energy, v = versine] {
            return scattered_energy(tables.energies(), MaterialIndex{i}, e, v, random);
          },
          [&, e = energy, v = versine](double out) { return impulse_density(materials()[i], e, v, out); },
          edges, 50000))
          << "material " << i << " at " << energy << " keV and versine " << versine;
    }
  }
}

TEST(Rayleigh, AngleFollowsThomsonTimesTheSquaredFormFactor) {
  const RayleighTables tables(materials());
  Random random({3, 0}, 0);
  for (std::uint32_t i = 0; i < materials().size(); ++i) {
    for (const float energy : {1.F, 10.F, 30.F, 120.F, 800.F, 1100.F}) {
      const auto sample = [&] {
        return until_accepted([&] { return try_rayleigh(tables.view(), MaterialIndex{i}, energy, random); })
            .versine;
      };
      const std::vector<double> edges = edges_between(0, 2, 60, energy < 20 ? 2 : 5);
      EXPECT_TRUE(samples_follow(sample, density_of(materials()[i], energy, DCS_Rayl), edges, kDraws))
          << "material " << i << " at " << energy << " keV";
    }
  }
}

}  // namespace
}  // namespace kerma::test
