// Tests checkpoints, signals and --resume by running the real program.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "result/checkpoint.hpp"
#include "support/program.hpp"
#include "support/refusal.hpp"

namespace kerma::test {
namespace {

using testing::HasSubstr;

class Resume : public testing::Test {
 protected:
  void SetUp() override { folder.write("scan.yaml", kSmallScan); }

  Outcome run(const std::string& arguments, int ranks = 0) {
    return kerma(folder, "run scan.yaml --backend cpu --threads 1 " + arguments, ranks);
  }

  // Starts kerma, and runs the shell command `action` once `condition` holds. In both, $pid is the process of
  // kerma or mpirun, and $ranks lists mpirun's children.
  Outcome interrupted(const std::string& arguments, int ranks, const std::string& condition,
                      const std::string& action) {
    return shell(folder,
                 fmt::format(R"(
      : >log; {} {} run scan.yaml --backend cpu --threads 1 {} 2>log & pid=$!
      until {} || grep -q done log; do sleep 0.005; done
      ranks=$(cat /proc/$pid/task/*/children); {}
      wait $pid; status=$?; cat log >&2; exit $status)",
                             ranks > 0 ? mpirun(ranks) : "", program(), arguments, condition, action));
  }

  void expect_same(const std::vector<const char*>& names = {"organs.csv", "labels.csv"}) {
    for (const char* name : names) {
      EXPECT_GT(folder.read(fmt::format("whole/{}", name)).size(), 100);
      EXPECT_TRUE(folder.read(fmt::format("parts/{}", name)) == folder.read(fmt::format("whole/{}", name)))
          << name;
    }
  }

  static constexpr const char* kStarted = "grep -q Running log";
  static constexpr const char* kAllTallies = "--set tally.by_rotation=true --set tally.dose_map=true ";
  Scratch folder;
};

TEST_F(Resume, TwentyKillsChangeNoByte) {
  const std::string options = fmt::format("{} --histories 4e6 --resume ", kAllTallies);
  ASSERT_EQ(run(options + "--out whole", 2).status, 0);
  const double seconds = read_checkpoint(folder / "whole/result.h5").state.seconds;
  std::mt19937 random(4);
  int resumed = 0;
  for (int i = 0; i < 20; ++i) {
    const double delay = std::uniform_real_distribution(0.0, seconds / 8)(random);
    const Outcome outcome = interrupted(
        options + "--out parts --checkpoint-seconds 0.01", i % 4, i % 5 == 4 ? "true" : kStarted,
        fmt::format("sleep {:.3f}; kill -STOP $pid; kill -KILL $(cat /proc/$pid/task/*/children) $pid",
                    delay));
    ASSERT_EQ(outcome.error_lines(), 0) << outcome.err;
    resumed += outcome.err.find("Going on after") != std::string::npos ? 1 : 0;
    if (std::filesystem::exists(folder / "parts/result.h5")) break;
  }
  EXPECT_GE(resumed, 5);
  ASSERT_EQ(run(options + "--out parts", 3).status, 0);
  expect_same({"organs.csv", "labels.csv", "rotations.csv", "dose_pGy_per_photon.nii.gz",
               "dose_rel_std_error.nii.gz"});
  EXPECT_EQ(shell(folder, "ls -A parts").out, shell(folder, "ls -A whole").out);
}

TEST_F(Resume, KeepsTheMapOfAProjectionFromViewToView) {
  const std::string options =
      "--set study=projection --set views_per_rotation=2 --set 'detector={distance_mm: 700, size_mm: [400, "
      "36], pixels: [8, 2]}' "
      "--set tally.dose_map=true --histories 6e6 --resume --checkpoint-seconds 0.05 ";
  ASSERT_EQ(run(options + "--out whole").status, 0);
  EXPECT_EQ(interrupted(options + "--out parts", 0, kStarted, "sleep 0.4; kill $pid").status, 75);
  EXPECT_THAT(run(options + "--out parts", 2).err, HasSubstr("Going on after"));
  expect_same({"organs.csv", "total.tif", "dose_pGy_per_photon.nii.gz", "dose_rel_std_error.nii.gz"});
}

TEST_F(Resume, ClearsWhatAKillLeftBesideAWholeResultButKeepsOtherWork) {
  ASSERT_EQ(run("--out parts --resume").status, 0);
  const std::string listing = shell(folder, "ls -A parts").out;
  const Checkpoint own = read_checkpoint(folder / "parts/result.h5");
  const auto listing_after_resume = [&] {
    folder.write("parts/.result.h5.node-1-0.part", "trial");
    EXPECT_THAT(run("--out parts --resume").out, HasSubstr("already done"));
    return shell(folder, "ls -A parts").out;
  };
  EXPECT_EQ(listing_after_resume(), listing);
  save_checkpoint(folder / "parts/checkpoint.h5", own.identity, own.state);
  EXPECT_EQ(listing_after_resume(), listing);

  RunIdentity longer = own.identity;
  longer.goal = "200000 histories";
  save_checkpoint(folder / "parts/checkpoint.h5", longer, own.state);
  EXPECT_THAT(listing_after_resume(), testing::AllOf(HasSubstr("checkpoint.h5"), HasSubstr(".part")));
}

TEST_F(Resume, EachSignalStopsAtACheckpoint) {
  const std::string options = "--histories 1e8 --set run.precision_percent=0.15 --resume ";
  ASSERT_EQ(run(options + "--out whole", 2).status, 0);
  std::uint64_t before = 0;
  for (const auto& [name, ranks] : {std::pair{"USR1", 0}, {"TERM", 0}, {"INT", 0}, {"USR1", 2}}) {
    const Outcome outcome = interrupted(options + "--out parts --checkpoint-seconds 0.05", ranks, kStarted,
                                        fmt::format("kill -{} $pid", name));
    ASSERT_EQ(outcome.status, 75) << name << outcome.err;
    EXPECT_THAT(outcome.err, HasSubstr("with --resume"));
    EXPECT_GT(read_checkpoint(folder / "parts/checkpoint.h5").state.histories, before);
    before = read_checkpoint(folder / "parts/checkpoint.h5").state.histories;
  }
  EXPECT_THAT(run("--out parts").err, HasSubstr("or go on from it with --resume"));
  ASSERT_EQ(run(options + "--out parts").status, 0);
  expect_same();
}

TEST_F(Resume, AStopDuringTheCalibrationKeepsTheScan) {
  const Outcome outcome =
      interrupted("--set dose= --set scan.mas_per_rotation=1 --out parts", 0, kStarted, "kill -USR1 $pid");
  EXPECT_EQ(outcome.status, 75) << outcome.err;
  EXPECT_EQ(read_checkpoint(folder / "parts/checkpoint.h5").state.histories, 100003);
}

TEST_F(Resume, AddsHistoriesToAFinishedRunWhereverItLies) {
  ASSERT_EQ(run(fmt::format("{} --histories 250001 --out whole", kAllTallies)).status, 0);
  EXPECT_THAT(run(fmt::format("{} --histories 3e5 --out whole --resume", kAllTallies)).err,
              HasSubstr("which only a run with --resume keeps"));
  ASSERT_EQ(run(fmt::format("{} --out first --resume", kAllTallies)).status, 0);
  std::filesystem::rename(folder / "first", folder / "parts");
  folder.write("scan.yaml",
               fmt::format("# Edited.{}tally: {{dose_map: true, by_rotation: true}}", kSmallScan));
  EXPECT_THAT(run("--histories 250001 --out parts --resume", 2).err, HasSubstr("Going on after 100003"));
  expect_same({"organs.csv", "rotations.csv", "dose_pGy_per_photon.nii.gz"});
  const std::string stored = folder.read("parts/result.h5");
  const Outcome again = run("--out parts --resume");
  EXPECT_EQ(again.status, 0);
  EXPECT_THAT(again.out, HasSubstr("already done"));
  EXPECT_TRUE(folder.read("parts/result.h5") == stored);
  std::filesystem::remove(folder / "parts/organs.csv");
  EXPECT_EQ(run("--histories 250001 --out parts --resume").status, 0);
  expect_same();
}

TEST_F(Resume, RefusesTheCheckpointOfAnotherRun) {
  folder.write("mA.csv", "z_mm,mA\n-40,100\n40,300\n");
  const std::string current = "--set scan.current=mA.csv --set scan.rotation_time_s=1 ";
  ASSERT_EQ(run(current + "--out first").status, 0);
  const Checkpoint own = read_checkpoint(folder / "first/result.h5");
  const auto expect_refused = [&](const std::string& arguments, const RunIdentity& identity,
                                  const char* cause) {
    save_checkpoint(folder / "parts/checkpoint.h5", identity, own.state);
    const std::string before = folder.read("parts/checkpoint.h5");
    const Outcome outcome = run(current + "--out parts --resume " + arguments);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(cause));
    EXPECT_TRUE(folder.read("parts/checkpoint.h5") == before);
  };
  expect_refused("--seed 8", own.identity, "another protocol, seed or input file");
  expect_refused("--set scan.kvp=100", own.identity, "another protocol");
  expect_refused("--histories 5000", own.identity, "more than the 5000 wanted");
  expect_refused("", {own.identity.inputs, "0.0.1", "cpu", ""}, "it is from kerma 0.0.1");
  expect_refused("", {own.identity.inputs, own.identity.build, "gpu", ""}, "the back end gpu");
  folder.write("mA.csv", "z_mm,mA\n-40,100\n40,301\n");
  expect_refused("", own.identity, "or input file");
  folder.write("parts/checkpoint.h5", folder.read("parts/checkpoint.h5").substr(0, 3000));
  EXPECT_THAT(run("--out parts --resume").err, HasSubstr("damaged"));
  EXPECT_EQ(run("--out parts --resume --force").status, 0);
}

TEST_F(Resume, ADeadRankOrAFullDiskEndsTheRunAndHarmsNothing) {
  ASSERT_EQ(run("--out parts").status, 0);
  const std::string before = shell(folder, "sha256sum parts/*").out;
  const Outcome dead = interrupted("--out parts --resume --histories 1e12", 2, kStarted,
                                   "kill -KILL $(echo $ranks | cut -d' ' -f2)");
  EXPECT_EQ(dead.status, 137);
  const Outcome full = shell(folder, fmt::format("ulimit -f 8; {} run scan.yaml --backend cpu --out parts "
                                                 "--resume --histories 1e12 --checkpoint-seconds 0.01",
                                                 program()));
  EXPECT_EQ(full.status, 1);
  EXPECT_THAT(full.err, HasSubstr("cannot write parts/checkpoint.h5"));
  EXPECT_EQ(shell(folder, "sha256sum parts/*").out, before);
  const Outcome unwritable = run("--out /proc/kerma --resume --histories 1e12", 2);
  EXPECT_EQ(unwritable.status, 1);
  EXPECT_THAT(unwritable.err, testing::AllOf(HasSubstr("cannot write"), testing::Not(HasSubstr("Running"))));
}

TEST_F(Resume, FormatVersion1Opens) {
  const Checkpoint checkpoint = read_checkpoint(KERMA_SOURCE_DIR "/tests/fixtures/checkpoint-v1.h5");
  EXPECT_EQ(checkpoint.identity.backend, "cpu");
  EXPECT_EQ(checkpoint.state.histories, 200000);
  EXPECT_GT(checkpoint.state.tally.at(1, 1), 0);
}

TEST_F(Resume, ALaterFormatVersionIsRefused) {
  for (const char* format : {"kerma checkpoint", "kerma result"}) {
    EXPECT_REFUSED(read_checkpoint(folder.write("later.h5", Hdf5File::create(format, 99).image())),
                   "format version 99 needs a newer kerma");
  }
}

}  // namespace
}  // namespace kerma::test
