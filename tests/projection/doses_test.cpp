#include <fmt/format.h>

#include <numeric>

#include "dose/dose_map.hpp"
#include "kerma/kerma.hpp"
#include "support/program.hpp"
#include "support/refusal.hpp"
#include "support/simulation.hpp"
#include "workflow/compare/differences.hpp"

namespace kerma::test {
namespace {

using testing::HasSubstr;

// This makes kSmallScan a projection with enough views to stand for its helix.
std::vector<std::string> as_views(std::vector<std::string> settings) {
  settings.insert(settings.begin(), {"study=projection", "views_per_rotation=60", "run.seed=8",
                                     "detector={distance_mm: 700, size_mm: [400, 36], pixels: [8, 2]}"});
  return settings;
}

class ProjectionDoses : public OnEachBackend {
 protected:
  Scratch folder;
};
RUN_ON_EACH_BACKEND(ProjectionDoses);

TEST_P(ProjectionDoses, AndTheirMapFollowTheTubeCurrentAsInCt) {
  const std::vector<std::string> settings = {
      "scan.current=" + folder.write("i.csv", "angle_deg,mA\n0,100\n90,300\n180,100\n270,20\n").string(),
      "scan.rotation_time_s=1", "scan.range=[-40, 40]",
      "tally={dose_map: true, dose_map_voxel_mm: [16, 16, 160]}", histories(2e6, 2e7)};
  const ResultData views = run(protocol_text(kSmallScan, as_views(settings))),
                   helix = run(protocol_text(kSmallScan, settings));
  EXPECT_TRUE(agree(organ_rows(views), organ_rows(helix)));
  const auto noisy = [](const DoseMap& map) {
    return compare::NoisyArray{{map.dose_pGy_per_photon.begin(), map.dose_pGy_per_photon.end()},
                               {map.rel_std_error.begin(), map.rel_std_error.end()}};
  };
  const compare::Differences found =
      compare::differences_of(noisy(dose_map(views)), noisy(dose_map(helix)), 0.1);
  EXPECT_GT(found.judged, 60);
  EXPECT_LT(found.normalised_width, 1.5);

  const std::vector<double>& currents = views.values<double>("views/relative_current");
  EXPECT_NEAR(currents[15] / currents[45], 15, 0.01);
  // The tube is on the left and on the right, so the same matter lies in its way.
  const auto sum_of = [&](std::size_t view) {
    const std::vector<float> pixels = views.images->read("primary", view);
    return std::reduce(pixels.begin(), pixels.end());
  };
  EXPECT_NEAR(sum_of(75) / sum_of(105), 15, 2);
  EXPECT_REFUSED(run(protocol_text(kSmallScan, as_views({settings[0], settings[1], "views_per_rotation=2"}))),
                 "raise views_per_rotation");
}

TEST_P(ProjectionDoses, ReachAPrecisionInOneViewOrMany) {
  for (const char* mode :
       {"scan.pitch=1",
        "scan={mode: fixed, kvp: 120, bowtie: head, collimation_mm: 20, angle_deg: 0, z_mm: 0}"}) {
    std::vector<std::string> settings =
        as_views({mode, "run={precision_percent: 0.2, precision_organs: rod}"});
    if (std::string(mode).ends_with('}')) settings.emplace_back("views_per_rotation=");
    const ResultData result = run(protocol_text(kSmallScan, settings));
    EXPECT_LE(result.quantity("precision_reached"), 0.002);
    EXPECT_GT(result.quantity("precision_reached"), 0.0012);
    EXPECT_EQ(result.quantity("precision_reached"), named(organ_rows(result), "rod").rel_std_error);
    const std::vector<float> pixels = result.images->read("total", 0);
    EXPECT_NEAR(std::reduce(pixels.begin(), pixels.end()) / result.quantity("detector_total"), 1, 0.15);
    settings.emplace_back("run.histories=1e5");
    EXPECT_THAT(run(protocol_text(kSmallScan, settings)).provenance.warnings,
                testing::Contains(HasSubstr("stopped at the cap")));
  }
}

TEST_P(ProjectionDoses, ThatAreRepeatedToReachAPrecisionGoOnFromTheRepeatsCheckpoint) {
  // With so few batches the trials often misjudge the error, so one of the first seeds needs a repeat.
  const Protocol views = Protocol::parse(
      protocol_text(kSmallScan,
                    as_views({"views_per_rotation=2",
                              "run={precision_percent: 0.25, precision_organs: rod, batches: 8}"}))
          .dump());
  Runner& runner = runner_on(GetParam());
  for (int seed = 1; seed <= 30; ++seed) {
    const Protocol protocol = views.with("run.seed", seed);
    const RunFolder parts = {folder / std::to_string(seed), false, true};
    Progress first, stopped;
    Control control;
    control.progress = [&](const Progress& now) {
      if (first.total == 0) first = now;
      if (now.total == first.total || 2 * now.done < now.total) return;
      stopped = now;
      control.stop.request_stop();
    };
    try {
      runner.run_into(protocol, parts, control);
      continue;
    } catch (const Stopped&) {
      first = {};
    }
    const Control watch = {[&](const Progress& now) { first = first.total == 0 ? now : first; }};
    const Result resumed = runner.run_into(protocol, parts, watch).value(), whole = runner.run(protocol);
    EXPECT_EQ(first.total, stopped.total);
    EXPECT_GE(first.done, stopped.done);
    EXPECT_EQ(resumed.file("organs.csv"), whole.file("organs.csv"));
    EXPECT_TRUE(resumed.array("images/total").values == whole.array("images/total").values);
    return;
  }
  FAIL() << "no seed needed a repeat";
}

TEST(ProjectionCommands, DescribeTheScannersOutput) {
  const Scratch folder;
  folder.write("views.yaml", protocol_text(kSmallScan, as_views({"scan.mas_per_rotation=137"})).dump());
  EXPECT_THAT(kerma(folder, "check views.yaml").out, testing::ContainsRegex("Output +[^\n]*137 mAs"));
}

TEST(ProjectionCommands, GiveAnImagesEfficiency) {
  const Scratch folder;
  const Outcome bench = kerma(folder, "bench radiograph --histories 1e5 --set detector.pixels=[4,4]");
  EXPECT_THAT(bench.out,
              testing::ContainsRegex("\n  primary +[0-9.e+]+ a second, over [0-9]+ of 16 pixels\n"));
}

TEST(CramerVonMises, IsThatOfItsDefinition) {
  // The normalised differences are -1, 0 and 1, where the normal distribution has the values 0.158655, 0.5
  // and 0.841345.
  const compare::NoisyArray reference = {{100, 100, 100}, {}};
  compare::NoisyArray result = {{99, 100, 101}, {}};
  for (const float value : result.values) result.rel_std_errors.push_back(std::sqrt(0.01F / value));
  EXPECT_NEAR(compare::differences_of(result, reference, 1).cramer_von_mises,
              1.0 / 36 + 2 * std::pow(1.0 / 6 - 0.158655, 2), 1e-6);
}

}  // namespace
}  // namespace kerma::test
