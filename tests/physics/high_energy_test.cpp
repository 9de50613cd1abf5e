#include <fmt/format.h>

#include "physics/physics_tables.hpp"
#include "physics/xray_data.hpp"
#include "support/chi_square.hpp"
#include "support/materials.hpp"
#include "support/shared_data.hpp"

namespace kerma::test {
namespace {

double attenuation_in(const PhysicsTables& tables, double energy_keV) {
  const CrossSectionView view = tables.view().cross_sections;
  const auto energy = static_cast<float>(energy_keV);
  return kMmPerCm * view.attenuation(MaterialIndex{0}, view.bins.find(energy)).total(energy);
}

void expect_nists_table(const char* file, const char* column, const std::string& name,
                        const Composition& material) {
  const TextTable nist = shared_table(file, column);
  const PhysicsTables tables({material}, kMaxEnergyKeV);
  double worst_attenuation = 0, worst_absorption = 0;
  int energies = 0;
  for (std::size_t i = 0; i < nist.rows(); ++i) {
    const double keV = 1000 * nist.number(i, "energy_MeV");
    if (nist.text(i, column) != name || keV < 800) continue;
    ++energies;
    worst_attenuation = std::max(
        worst_attenuation, std::abs(attenuation_in(tables, keV) / nist.number(i, "mu_over_rho_cm2_g") - 1));
    worst_absorption =
        std::max(worst_absorption, std::abs(tables.mass_energy_absorption(MaterialIndex{0}, keV) /
                                                nist.number(i, "mu_en_over_rho_cm2_g") -
                                            1));
  }
  fmt::print("{}: attenuation within {:.2f}%, absorption within {:.2f}%\n", name, 100 * worst_attenuation,
             100 * worst_absorption);
  EXPECT_EQ(energies, 13);
  EXPECT_LT(worst_attenuation, 0.005) << name;
  EXPECT_LT(worst_absorption, 0.02) << name;
}

TEST(HighEnergyTables, AreNistsUpTo20MeV) {
  SKIP_WITHOUT_SHARED("high-energy");
  for (const auto& [name, material] :
       {std::pair("water", water()), std::pair("bone", cortical_bone()), std::pair("air", air().composition)})
    expect_nists_table("high-energy/nist_mu_compounds.csv", "material", name, material);
  for (const int z : {6, 13, 26, 53, 74, 82})
    expect_nists_table("high-energy/nist_mu_elements.csv", "Z", std::to_string(z), element(z));
}

TEST(HighEnergyTables, HaveNoStep) {
  for (int z = 1; z <= xray::kMaxAtomicNumber; ++z)
    EXPECT_NEAR(xray::cross_sections(z, 800.001).total() / xray::cross_sections(z, 800).total(), 1, 0.002)
        << z;
  for (const Composition& material : {water(), cortical_bone(), element(13), element(82)}) {
    const PhysicsTables tables({material}, 3000);
    for (const double keV : {150.0, 300.0, 800.0, kPairKeV, 1024.0, 2 * kPairKeV, 2048.0}) {
      EXPECT_NEAR(attenuation_in(tables, keV + 0.01) / attenuation_in(tables, keV - 0.01), 1, 0.001) << keV;
      EXPECT_NEAR(tables.mass_energy_absorption(MaterialIndex{0}, keV + 0.01) /
                      tables.mass_energy_absorption(MaterialIndex{0}, keV - 0.01),
                  1, 0.002)
          << keV;
    }
  }
}

TEST(HighEnergyTables, ReachOnlyAsFarAsTheyAreAskedTo) {
  const PhysicsTables tube({water()}, 150), linac({water()}, 6000);
  EXPECT_FALSE(tube.view().cross_sections.has_high_energies());
  EXPECT_LT(linac.energy_bins().energy_keV(linac.bins() - 1, 1), 6100);
  EXPECT_EQ(tube.mass_energy_absorption(MaterialIndex{0}, 149),
            linac.mass_energy_absorption(MaterialIndex{0}, 149));
}

TEST(HighEnergyTables, ChooseEachInteractionByItsCrossSection) {
  const PhysicsTables tables({element(82)}, kMaxEnergyKeV);
  const CrossSectionView view = tables.view().cross_sections;
  Random random({}, 1);
  for (const float keV : {1000.F, 1300.F, 2500.F, 19000.F}) {
    std::vector<double> counts(4);
    const std::uint32_t bin = view.bins.find(keV);
    for (int i = 0; i < 2'000'000; ++i) {
      const Interaction kind = view.choose(MaterialIndex{0}, bin, keV, random.uniform());
      ++counts[kind == Interaction::kCompton                                   ? 1
               : kind != Interaction::kRayleigh                                ? 0
               : view.makes_pair(MaterialIndex{0}, bin, keV, random.uniform()) ? 3
                                                                               : 2];
    }
    const xray::CrossSections own = xray::cross_sections(82, keV);
    EXPECT_TRUE(counts_follow(counts, {own.photoelectric, own.compton, own.rayleigh, own.pair})) << keV;
  }
}

}  // namespace
}  // namespace kerma::test
