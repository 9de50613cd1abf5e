#include <fmt/format.h>
#include <gmock/gmock.h>

#include <map>

#include "dose/sex_average.hpp"
#include "io/text.hpp"
#include "support/shared_data.hpp"
#include "support/simulation.hpp"

namespace kerma::test {
namespace {

constexpr const char* kLeadInWater = R"(
phantom:
  voxel_mm: 5
  materials: {water: 'Water, Liquid', lead: Pb}
  shapes:
    - {name: body, material: water, box: {centre_mm: [0, 0, 0], size_mm: [200, 200, 200]}}
    - {name: plate, material: lead, box: {centre_mm: [0, 0, 0], size_mm: [100, 20, 100]}}
    - {name: beside, material: water, box: {centre_mm: [70, 0, 0], size_mm: [30, 30, 100]}}
beam: {position_mm: [0, -30, 0], spectrum: {energy_keV: 20000}}
)";

class HighEnergyDoses : public OnEachBackend {
 protected:
  static ResultData in_icrp(const char* who, const std::string& direction, double keV,
                            const std::string& count) {
    return run(shared_case(
        "icrp110-am-ap.yaml",
        {fmt::format("phantom={}", shared_path(fmt::format("cases/icrp110-{}-phantom.yaml", who)).string()),
         "beam.direction=" + direction, fmt::format("beam.spectrum={{energy_keV: {}}}", keV),
         "surroundings=vacuum", count, "dose.skeletal_response=spongiosa"}));
  }
};
RUN_ON_EACH_BACKEND(HighEnergyDoses);

TEST_P(HighEnergyDoses, ConserveEnergyAndAgreeByEveryMethod) {
  const std::string count = histories(5e5, 5e7);
  const ResultData counted =
      run(protocol_text(kLeadInWater, {"tally.estimator=collision", count, "run.seed=2"}));
  EXPECT_NEAR(counted.quantity("energy_absorbed") + counted.quantity("energy_in_surroundings") +
                  counted.quantity("energy_escaped"),
              2e7, 20);
  for (const char* method : {"run.schedule=event", "run.schedule=history",
                             "phantom.voxel_mm=", "tally.dose_map=true", "run.variance_reduction=true"})
    EXPECT_TRUE(agree(organ_rows(run(protocol_text(kLeadInWater, {method, count}))), organ_rows(counted)))
        << method;
}

// A projection follows one annihilation photon of twice the weight.
TEST_P(HighEnergyDoses, OfAProjectionAreThoseOfABeam) {
  const std::string count = histories(1e6, 5e7);
  const ResultData beam = run(
      protocol_text(kLeadInWater, {"beam.position_mm=", "beam.direction=AP", "surroundings=vacuum", count}));
  const ResultData view = run(protocol_text(
      kLeadInWater,
      {"study=projection", "beam=", "surroundings=vacuum", count,
       "source={position_mm: [0, -1e5, 0], spectrum: {energy_keV: 20000}, field: {centre_mm: [0, 0, 0]}}",
       ("detector={centre_mm: [0, 150, 0], column_axis: [1, 0, 0], row_axis: [0, 0, -1], size_mm: [200, "
        "200], "
        "pixels: [32, 32]}")}));
  for (const DoseRow& organ : organ_rows(view)) {
    EXPECT_TRUE(energy_is(organ, named(organ_rows(beam), organ.name).energy_eV_per_photon, 0.01))
        << organ.name;
    EXPECT_TRUE(organ.flags.has(DoseFlag::kKerma));
  }
}

TEST_P(HighEnergyDoses, AreFlaggedAsKermaOnlyAbove1MeV) {
  for (const int keV : {1000, 1001}) {
    const ResultData result = run(
        protocol_text(kLeadInWater, {fmt::format("beam.spectrum.energy_keV={}", keV), histories(1e4, 1e4)}));
    EXPECT_EQ(organ_rows(result).front().flags.has(DoseFlag::kKerma), keV > 1000);
    EXPECT_EQ(testing::Value(result.notes, testing::Contains(testing::HasSubstr("collision kerma"))),
              keV > 1000);
  }
}

TEST_P(HighEnergyDoses, OfMarrowFollowThoseOfItsBone) {
  const std::vector<DoseRow> organs = organ_rows(run(protocol_text(
      "{phantom: {built_in: adult-male, voxel_mm: 8}, beam: {direction: ISO, spectrum: {energy_keV: 20000}}}",
      {histories(3e5, 1e7)})));
  EXPECT_NEAR(named(organs, "red_marrow").dose_pGy_per_photon.value_or(0) /
                  named(organs, "liver").dose_pGy_per_photon.value_or(1),
              0.95, 0.08);
}

TEST_P(HighEnergyDoses, OfMarrowCanBeThoseOfTheWholeSpongiosa) {
  for (const char* energy : {"beam.spectrum.energy_keV=50", "beam.spectrum.energy_keV=9000"}) {
    const std::vector<DoseRow> organs = organ_rows(
        run(protocol_text(kLeadInWater, {energy, histories(1e5, 1e6), "dose.skeletal_response=spongiosa",
                                         "phantom.materials.water=Bone, Cortical (ICRP)",
                                         "phantom.skeleton=[{labels: beside, red_marrow_fraction: 0.3}]"})));
    EXPECT_NEAR(named(organs, "red_marrow").dose_pGy_per_photon.value_or(0) /
                    named(organs, "beside").dose_pGy_per_photon.value_or(1),
                1, 0.002);
  }
}

TEST_P(HighEnergyDoses, InTheIcrpMaleAreMcnps) {
  SKIP_WITHOUT_SHARED("high-energy");
  const TextTable mcnp = shared_table("high-energy/icrp110_am_ap_mcnp_kerma.csv", "icrp110_ids");
  std::map<double, ResultData> results;
  double worst = 0, sum = 0;
  for (std::size_t i = 0; i < mcnp.rows(); ++i) {
    const double keV = mcnp.number(i, "energy_keV");
    if (!results.contains(keV)) results.emplace(keV, in_icrp("am", "AP", keV, histories(1e7, 1e9)));
    const ResultData& result = results.at(keV);
    const std::vector<DoseRow> labels = label_rows(result);
    std::vector<std::uint32_t> bins;
    double mass_g = 0;
    for (const std::string_view id : words(mcnp.text(i, "icrp110_ids"))) {
      const auto label = std::ranges::find(labels, parse_count(id), &DoseRow::id);
      bins.push_back(static_cast<std::uint32_t>(label - labels.begin()));
      mass_g += label->mass_g;
    }
    const Estimate energy = result.energy.per_history(bins);
    const double ratio = energy.mean / mass_g * kPicograyPerEvPerGram * result.quantity("beam_area") / 100 /
                         mcnp.number(i, "dose_per_fluence_pGy_cm2");
    EXPECT_NEAR(
        ratio, 1,
        std::max(0.02, 3 * std::hypot(energy.rel_std_error.value_or(0), mcnp.number(i, "rel_uncertainty"))))
        << mcnp.text(i, "organ") << " at " << keV;
    sum += ratio;
    if (mcnp.number(i, "rel_uncertainty") < 0.01) worst = std::max(worst, std::abs(ratio - 1));
  }
  fmt::print("{} values, with a mean ratio of {:.4f}; those with errors under 1% are within {:.2f}%\n",
             mcnp.rows(), sum / static_cast<double>(mcnp.rows()), 100 * worst);
}

TEST_P(HighEnergyDoses, GiveIcrp116sEffectiveDoses) {
  SKIP_WITHOUT_SHARED("high-energy");
  const std::string text = read_text_file(shared_path("high-energy/icrp116_effective_dose_per_fluence.txt"));
  const std::array kGeometries = {"AP", "PA", "LLAT", "RLAT", "ROT", "ISO"};
  const std::vector<double> energies = GetParam() == Backend::kCpu
                                           ? std::vector{0.05, 0.3, 1.0}
                                           : std::vector{0.05, 0.07, 0.1, 0.15, 0.2, 0.3, 0.5, 0.8, 1.0};
  std::size_t compared = 0;
  for (const std::string_view line : split(text, '\n')) {
    const std::vector<std::string_view> cells = words(line);
    const double megavolts = cells.size() == 7 ? parse_number(cells[0]).value_or(0) : 0;
    if (std::ranges::count(energies, megavolts) == 0) continue;
    ++compared;
    fmt::print("{:4} MeV:", megavolts);
    for (std::size_t i = 0; i < kGeometries.size(); ++i) {
      const auto of = [&](const char* who) {
        return in_icrp(who, kGeometries.at(i), 1000 * megavolts, histories(2e6, 5e7));
      };
      const double ratio =
          sex_average(of("am"), of("af"), "male", "female").quantity("effective_dose_per_fluence") /
          parse_number(cells[i + 1]).value_or(0);
      fmt::print(" {} {:.3f}", kGeometries.at(i), ratio);
      EXPECT_NEAR(ratio, 1, 0.05) << kGeometries.at(i) << " at " << megavolts;
    }
    fmt::print("\n");
  }
  EXPECT_EQ(compared, energies.size());
}

}  // namespace
}  // namespace kerma::test
