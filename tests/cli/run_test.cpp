#include <fmt/format.h>
#include <gmock/gmock.h>

#include "dose/dose_files.hpp"
#include "dose/dose_tables.hpp"
#include "io/sha256.hpp"
#include "result/result_hdf5.hpp"
#include "result/summary_csv.hpp"
#include "support/program.hpp"
#include "support/simulation.hpp"

namespace kerma::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class RunCommand : public testing::Test {
 protected:
  void SetUp() override { folder.write("scan.yaml", kSmallScan); }

  std::vector<std::string> files_in(const std::string& name) const {
    std::vector<std::string> names;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder / name))
      names.push_back(entry.path().filename());
    std::sort(names.begin(), names.end());
    return names;
  }

  Scratch folder;
};

TEST_F(RunCommand, WritesFiveFilesThatAgreeAndSaysWhatItDid) {
  const Outcome outcome = kerma(folder, "run scan.yaml --histories 2e4 --seed 3 --set scan.kvp=100");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr(gpu::probe().devices > 0 ? "Running on GPU" : "Running on CPU"));
  EXPECT_THAT(outcome.err, HasSubstr("100% of 2e+04 histories"));
  EXPECT_THAT(outcome.out, HasSubstr("\nrod "));
  EXPECT_THAT(files_in("results/scan"),
              testing::ElementsAre("labels.csv", "organs.csv", "report.html", "result.h5", "summary.csv"));

  const ResultData result = read_result_hdf5(folder / "results/scan/result.h5");
  EXPECT_EQ(organs_csv(result), folder.read("results/scan/organs.csv"));
  EXPECT_EQ(labels_csv(result), folder.read("results/scan/labels.csv"));
  EXPECT_EQ(summary_csv(result), folder.read("results/scan/summary.csv"));
  EXPECT_EQ(named(result.summary, "histories").value, 2e4);
  EXPECT_THAT(result.provenance.protocol_yaml, testing::AllOf(HasSubstr("kvp: 100"), HasSubstr("seed: 3")));
  EXPECT_EQ(result.provenance.inputs.at(0).sha256, shell(folder, "sha256sum scan.yaml").out.substr(0, 64));
  const DoseRow rod = named(organ_rows(result), "rod");
  EXPECT_NEAR(rod.dose_pGy_per_photon.value() /
                  (rod.energy_eV_per_photon * 1.602176634e-19 / (rod.mass_g / 1000) * 1e12),
              1, 1e-12);
}

TEST_F(RunCommand, TakesAPhantomFromTheCommandLine) {
  ASSERT_EQ(kerma(folder, "run scan.yaml --phantom adult-male --out a").status, 0);
  EXPECT_THAT(folder.read("a/organs.csv"), HasSubstr("\nprostate,"));
}

TEST_F(RunCommand, ReplacesAResultOnlyWhenForced) {
  ASSERT_EQ(kerma(folder, "run scan.yaml --out a").status, 0);
  const std::string first = folder.read("a/labels.csv");
  const Outcome refused = kerma(folder, "run scan.yaml --out a --seed 2");
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("--force"));
  EXPECT_EQ(kerma(folder, "run scan.yaml --out a --force --set scan.kvp=1").status, 2);
  EXPECT_EQ(folder.read("a/labels.csv"), first);
  EXPECT_EQ(kerma(folder, "run scan.yaml --out a --seed 2 --force").status, 0);
  EXPECT_NE(folder.read("a/labels.csv"), first);
}

TEST_F(RunCommand, NeverReplacesItsOwnInput) {
  const std::string table = "id,name,density_g_cm3,C\n65,block,1,1\n";
  folder.write("labels.csv", table);
  folder.write("a.raw", "A");
  const Outcome outcome = kerma(folder,
                                "run scan.yaml --out . --force --set 'phantom={labels: a.raw, shape: [1, 1, "
                                "1], voxel_mm: 50, table: labels.csv}'");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("is an input of this run"));
  EXPECT_EQ(folder.read("labels.csv"), table);
}

TEST_F(RunCommand, AFailedWriteExitsOneAndKeepsTheEarlierResult) {
  ASSERT_EQ(kerma(folder, "run scan.yaml --out a").status, 0);
  const std::string earlier = sha256(folder.read("a/result.h5") + folder.read("a/organs.csv"));
  // The tables fit under this limit on file size, and the report does not.
  const Outcome outcome =
      shell(folder, "ulimit -f 8; " + program() + " run scan.yaml --out a --force --seed 2 --backend cpu");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("cannot write a/report.html"));
  EXPECT_EQ(sha256(folder.read("a/result.h5") + folder.read("a/organs.csv")), earlier);
  EXPECT_EQ(files_in("a").size(), 5);
}

TEST_F(RunCommand, FindsAnUnusableFolderBeforeTransport) {
  const Outcome outcome = kerma(folder, "run scan.yaml --out scan.yaml/a --histories 1e14");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("is not a folder"));
}

TEST_F(RunCommand, AskingForAMissingGpuIsAnError) {
  const Outcome outcome =
      shell(folder, "CUDA_VISIBLE_DEVICES= " + program() + " run scan.yaml --backend gpu");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("no usable GPU"));
  EXPECT_FALSE(fs::exists(folder / "results"));
}

TEST_F(RunCommand, MisuseExitsTwoAndHelpZero) {
  for (const char* arguments :
       {"", "rnu", "run", "run absent.yaml", "run .", "run scan.yaml --treads 2", "run scan.yaml --threads 0",
        "run scan.yaml --histories 0", "run scan.yaml --set scan.kvp", "run scan.yaml --backend tpu"}) {
    const Outcome outcome = kerma(folder, arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_EQ(outcome.error_lines(), 1) << arguments;
  }
  const Outcome help = kerma(folder, "run --help");
  EXPECT_EQ(help.status, 0);
  EXPECT_THAT(help.out, HasSubstr("--histories"));
}

TEST(Bench, PrintsTheFiguresOfTheResultAndLeavesNoFiles) {
  const Scratch folder;
  folder.write("scan.yaml", kSmallScan);
  const Outcome outcome = kerma(folder, "bench scan.yaml --backend cpu --labels 1 2 --out kept");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const auto figure = [&](const std::string& name) {
    return std::stod(outcome.out.substr(outcome.out.find(name) + name.size()));
  };
  const ResultData result = read_result_hdf5(folder / "kept/result.h5");
  const double seconds = result.quantity("transport_seconds");
  EXPECT_NEAR(figure("rate") * seconds / 100003, 1, 1e-3);
  EXPECT_NEAR(figure("efficiency") * seconds * label_rows(result)[1].rel_std_error.value() *
                  label_rows(result)[2].rel_std_error.value(),
              1, 1e-3);
  EXPECT_GT(figure("wall"), figure("transport"));
  EXPECT_THAT(outcome.out, testing::HasSubstr("hardware    CPU"));

  const Scratch empty;
  EXPECT_EQ(shell(empty, "env TMPDIR=. " + program() + " bench --histories 1e4").status, 0);
  EXPECT_TRUE(std::filesystem::is_empty(empty.path()));
}

// Each case has the rows of 600 organs, which take over 100 kB in the sweep's tables.
TEST(Memory, DoesNotGrowWithTheCasesThatAreCollected) {
  const Scratch folder;
  std::string organs;
  for (int organ = 0; organ < 600; ++organ) organs += fmt::format("organ-{}: rod, ", organ);
  folder.write("scan.yaml", kSmallScan);
  const auto peak_for = [&](int cases) {
    const std::string name = fmt::format("sweep-{}.yaml", cases);
    folder.write(name,
                 fmt::format("protocol: scan.yaml\nset: {{run.histories: 256, phantom.organs: {{{}}}}}\n"
                             "vary: {{run.seed: {{from: 1, to: {}, step: 1}}}}\n",
                             organs, cases));
    EXPECT_EQ(kerma(folder, "sweep run --backend cpu " + name).status, 0);
    return peak_kb(folder, "sweep collect " + name);
  };
  EXPECT_LT(peak_for(260) - peak_for(60), 4000);
}

TEST(Memory, DoesNotGrowWithTheHistories) {
  const Scratch folder;
  folder.write("scan.yaml", kSmallScan);
  const std::string run = "run scan.yaml --backend cpu --force --histories ";
  EXPECT_LT(peak_kb(folder, run + "1e7"), peak_kb(folder, run + "1e6") + 4e3);
}

}  // namespace
}  // namespace kerma::test
