// Tests the variance reduction for organs that lie beyond the beam.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/simulation.hpp"

namespace kerma::test {
namespace {

// A column of water, with an organ in the beam, and two that lie 250 mm beyond it. The one at the surface
// gets much of its dose from photons that scatter in the air.
constexpr const char* kColumn = R"(
phantom:
  materials: {water: 'Water, Liquid'}
  voxel_mm: 10
  shapes:
    - {name: body, material: water, box: {centre_mm: [0, 0, 0], size_mm: [240, 200, 600]}}
    - {name: near, material: water, box: {centre_mm: [0, 0, 200], size_mm: [60, 60, 60]}}
    - {name: deep, material: water, box: {centre_mm: [0, 0, -140], size_mm: [80, 80, 60]}}
    - {name: surface, material: water, box: {centre_mm: [0, -90, -200], size_mm: [240, 20, 160]}}
scanner: lightspeed16
scan: {mode: helical, kvp: 120, bowtie: body, collimation_mm: 20, pitch: 1, range: [280, 150]}
dose: {absolute: false}
run: {precision_percent: 0.001, precision_organs: [deep, surface]}
)";

class DistantOrgans : public OnEachBackend {
 protected:
  static std::vector<DoseRow> doses(const std::vector<std::string>& settings) {
    return organ_rows(simulate(protocol_text(kColumn, settings), GetParam()));
  }
};
RUN_ON_EACH_BACKEND(DistantOrgans);

TEST_P(DistantOrgans, KeepTheirMeansAndTheirStatedErrorsOver100Seeds) {
  constexpr int kSeeds = 100;
  const std::vector<DoseRow> analogue = doses({"run.variance_reduction=false", histories(2e7, 1e10)});
  std::vector<std::vector<DoseRow>> runs(kSeeds);
  for (std::size_t seed = 0; seed < runs.size(); ++seed)
    runs[seed] = doses({fmt::format("run.seed={}", seed + 2), histories(1e5, 1e7)});
  for (const char* name : {"near", "deep", "surface"}) {
    double mean = 0, squares = 0, stated = 0;
    for (const std::vector<DoseRow>& run : runs) {
      const double dose = named(run, name).dose_pGy_per_photon.value();
      mean += dose / kSeeds;
      squares += dose * dose / kSeeds;
      stated += std::pow(dose * named(run, name).rel_std_error.value(), 2) / kSeeds;
    }
    const DoseRow expected = named(analogue, name);
    const double error = std::hypot(expected.rel_std_error.value(), std::sqrt(stated / kSeeds) / mean);
    EXPECT_NEAR(mean / expected.dose_pGy_per_photon.value(), 1, 4 * error) << name;
    EXPECT_NEAR(std::sqrt((squares - mean * mean) / stated), 1, 0.25) << name;
    fmt::print("{}: mean {:.4f} +- {:.4f}, spread {:.2f} of the stated\n", name,
               mean / expected.dose_pGy_per_photon.value(), error,
               std::sqrt((squares - mean * mean) / stated));
  }
}

TEST_P(DistantOrgans, GetVarianceReductionByDefaultAndNearOnesDoNot) {
  const std::string count = "run.histories=2e6";
  const auto error = [](const std::vector<DoseRow>& rows, const char* name) {
    return named(rows, name).rel_std_error.value();
  };
  const std::vector<DoseRow> analogue = doses({count, "run.variance_reduction=false"});
  EXPECT_LT(error(doses({count}), "deep"), error(analogue, "deep") / 2);
  EXPECT_EQ(error(doses({count, "run.precision_organs=near"}), "near"), error(analogue, "near"));
}

TEST_P(DistantOrgans, AreSaidToBeFavouredAndToHaveScoredNothing) {
  const auto run_with = [](const char* setting) {
    return simulate(protocol_text(kColumn, {"run.histories=1000", setting}), GetParam());
  };
  EXPECT_THAT(run_with("run.seed=1").notes,
              testing::Contains(testing::HasSubstr("Variance reduction was aimed")));
  const ResultData plain = run_with("run.variance_reduction=false");
  EXPECT_THAT(plain.notes,
              testing::Not(testing::Contains(testing::HasSubstr("Variance reduction was aimed"))));
  EXPECT_THAT(plain.provenance.warnings, testing::Contains(testing::HasSubstr("has scored nothing")));
}

}  // namespace
}  // namespace kerma::test
