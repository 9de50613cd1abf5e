#include <fmt/format.h>

#include "dose/dose_tables.hpp"
#include "engine/rounds.hpp"
#include "support/program.hpp"
#include "support/simulation.hpp"

namespace kerma::test {
namespace {

class Executors : public OnEachBackend {
 protected:
  static Tally tally_of(const ct::Problem& problem, const std::vector<Round>& rounds) {
    const std::unique_ptr<Executor> executor = executor_for(problem, GetParam());
    Tally tally(problem.tally_shape());
    for (const Round round : rounds)
      tally.add(executor->run({{problem.layout(), problem.layout().ranges(round)}}).front());
    return tally;
  }
};
RUN_ON_EACH_BACKEND(Executors);

TEST_P(Executors, TalliesDoNotDependOnWhereRoundsEnd) {
  for (const char* setting : {"tally.estimator=expected", "tally.estimator=collision", "run.schedule=history",
                              "run.variance_reduction=true"}) {
    const std::unique_ptr<ct::Problem> built = problem_of(protocol_text(kSmallScan, {setting}));
    const ct::Problem& problem = *built;
    EXPECT_TRUE(tally_of(problem, {{0, 60000}}) ==
                tally_of(problem, {{0, 1}, {1, 1}, {1, 777}, {777, 31001}, {31001, 60000}}));
    EXPECT_FALSE(tally_of(problem, {{0, 60000}}) == tally_of(problem, {{0, 59900}}));
  }
}

// There are enough lists for a GPU to run several at once.
TEST_P(Executors, ListsThatRunTogetherKeepTheirOwnTallies) {
  const std::unique_ptr<ct::Problem> built =
      problem_of(protocol_text(kSmallScan, {"run.variance_reduction=true", "run.batches=512"}));
  const ct::Problem& problem = *built;
  const std::unique_ptr<Executor> executor = executor_for(problem, GetParam());
  std::vector<WorkList> lists;
  lists.reserve(70);
  for (std::uint64_t i = 0; i < 70; ++i)
    lists.emplace_back(problem.layout(), problem.layout().ranges({i * 1000, i * 1000 + i % 7 * 150}));
  const std::vector<RoundTally> together = executor->run(lists);
  for (std::size_t i = 0; i < lists.size(); ++i)
    EXPECT_EQ(together.at(i), executor->run({lists[i]}).front()) << i;
  EXPECT_NE(together[1], together[8]);
}

// On a GPU the results may differ by rounding, since the compiler may fuse different multiplications and
// additions in the two kernels.
TEST_P(Executors, TheTwoSchedulesFollowTheSameHistories) {
  for (const char* setting : {"tally.estimator=expected", "tally.estimator=collision",
                              "run.variance_reduction=true", "phantom.voxel_mm="}) {
    const auto result_by = [&](const char* schedule) {
      return run(
          protocol_text(kSmallScan, {setting, schedule, "phantom.materials.bone=Ti", histories(2e5, 1e8)}));
    };
    const ResultData event = result_by("run.schedule=event");
    const ResultData history = result_by("run.schedule=history");
    EXPECT_TRUE(GetParam() == Backend::kGpu || event.energy.quanta == history.energy.quanta) << setting;
    for (const DoseRow& row : organ_rows(event)) {
      EXPECT_NEAR(named(organ_rows(history), row.name).energy_eV_per_photon / row.energy_eV_per_photon, 1,
                  row.rel_std_error.value() / 2)
          << setting;
    }
  }
}

TEST(ParkedPhoton, KeepsEveryFieldAtItsLargest) {
  Photon photon;
  photon.bin = Photon::kMaxBins - 1;
  photon.batch = Photon::kMaxBatches - 2;
  photon.safety = {0xFE};
  photon.label = LabelIndex{kMaxLabelId + 1};
  Photon resumed;
  EXPECT_EQ(ParkedPhoton::at_event(photon, PhotonPhase::kApproach).resume_event(resumed),
            PhotonPhase::kApproach);
  const auto fields = [](const Photon& of) {
    return std::array{of.bin, of.batch, of.safety.bits, row(of.label)};
  };
  EXPECT_EQ(fields(resumed), fields(photon));
}

// The target is a small organ far from a thin beam.
TEST_P(Executors, VarianceReductionKeepsTheMeanAndLowersTheError) {
  const auto result_of = [](std::vector<std::string> settings) {
    settings.insert(settings.end(),
                    {"scan.range=[-70, -50]",
                     "phantom.shapes.2.cylinder={centre_mm: [20, 0, 40], radius_mm: 12, length_mm: 24}",
                     "phantom.shapes.2.material=water", "run.batches=1024", histories(2e6, 1e9)});
    return run(protocol_text(kSmallScan, settings));
  };
  const ResultData plain = result_of({"run.seed=1"});
  const ResultData reduced = result_of({"run.variance_reduction=true"});
  EXPECT_TRUE(agree(organ_rows(plain), organ_rows(reduced)));
  EXPECT_LT(named(organ_rows(reduced), "rod").rel_std_error.value(),
            0.7 * named(organ_rows(plain), "rod").rel_std_error.value());

  const ResultData counted = result_of({"run.variance_reduction=true", "tally.estimator=collision"});
  EXPECT_TRUE(agree(organ_rows(plain), organ_rows(counted)));
  EXPECT_NEAR((counted.quantity("energy_absorbed") + counted.quantity("energy_in_surroundings") +
               counted.quantity("energy_escaped") + counted.quantity("energy_unmade")) /
                  (counted.quantity("energy_emitted") + counted.quantity("energy_made")),
              1, 1e-7);
  const Quantity made = named(counted.summary, "energy_made");
  const Quantity unmade = named(counted.summary, "energy_unmade");
  EXPECT_NEAR(made.value / unmade.value, 1,
              4.5 * std::hypot(made.rel_std_error.value(), unmade.rel_std_error.value()));
}

TEST_P(Executors, HistoriesBeyond32BitsAreNewOnes) {
  const std::unique_ptr<ct::Problem> built = problem_of(protocol_text(kSmallScan));
  const ct::Problem& problem = *built;
  const std::uint64_t far = std::uint64_t{1} << 32;
  const BatchTally low = {tally_of(problem, {{0, 256000}}), std::vector<std::uint64_t>(64, 4000)};
  const BatchTally high = {tally_of(problem, {{far, far + 256000}}), low.histories};
  EXPECT_FALSE(low.quanta == high.quanta);
  EXPECT_NEAR(high.per_history({1}).mean / low.per_history({1}).mean, 1,
              6 * low.per_history({1}).rel_std_error.value());
}

// This phantom has too many labels for one byte, and too many for a GPU's shared memory.
TEST_P(Executors, ThousandsOfLabelsAddUpToOne) {
  std::string slices;
  for (int i = 0; i < 2000; ++i) {
    slices +=
        fmt::format("{{name: block, material: m, box: {{centre_mm: [0, 0, {}], size_mm: [50, 50, 0.05]}}}},",
                    (i - 999.5) * 0.05);
  }
  const auto absorbed = [](const std::string& shapes) {
    const std::string text = "phantom: {voxel_mm: [50, 50, 0.05], materials: {m: Al}, shapes: [" + shapes +
                             "]}\nbeam: {direction: [0, 0, 1], spectrum: {energy_keV: 300}}";
    return organ_rows(run(protocol_text(text, {histories(2e5, 2e6)}))).at(0).energy_eV_per_photon;
  };
  EXPECT_EQ(absorbed(slices),
            absorbed("{name: block, material: m, box: {centre_mm: [0, 0, 0], size_mm: [50, 50, 100]}}"));
}

}  // namespace
}  // namespace kerma::test
