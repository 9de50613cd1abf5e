// Tests the examples in jobs/, and the ways in which people start kerma, under a real SLURM.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "io/text_table.hpp"
#include "support/program.hpp"

namespace kerma::test {
namespace {

using testing::HasSubstr;

class Slurm : public testing::Test {
 protected:
  void SetUp() override {
    if (shell(folder,
              "PATH=$PATH:/usr/sbin; for name in sbatch slurmctld slurmd munged; do command -v $name || "
              "exit; done")
            .status != 0)
      GTEST_SKIP() << "needs SLURM: slurmctld, slurmd, slurm-client and munge";
    folder.write("scan.yaml", kSmallScan);
  }

  // Runs a script on a private one-node cluster. In the script, `await` repeats a command until it succeeds.
  Outcome on_cluster(const std::string& script, const char* mpi_default = "none") {
    folder.write("script", fmt::format(R"(set -e
      export KERMA={} JOBS='{}/jobs' OMPI_MCA_btl=self,vader OMPI_MCA_pml=ob1 OMPI_MCA_mpi_yield_when_idle=1
      export OMPI_MCA_oob_tcp_if_include=lo OMP_NUM_THREADS=1
      await() {{ until "$@"; do sleep 0.05; done; }}
      is_idle() {{ ! squeue --noheader | grep -q .; }}
      {})",
                                       program(), KERMA_SOURCE_DIR, script));
    return shell(folder, fmt::format("MPI_DEFAULT={} '{}/tests/support/one-node-slurm' bash script",
                                     mpi_default, KERMA_SOURCE_DIR));
  }

  std::string logs() {
    return shell(folder, "find . -name '*.out' -o -name '*.log' | xargs -d '\\n' tail -v -n 60").out;
  }

  Scratch folder;
};

// The sweep is that of jobs/family.yaml, reduced to two coarse phantoms and one voltage.
TEST_F(Slurm, AnArrayIsCompletedAfterACancelAndARequeue) {
  ASSERT_EQ(shell(folder, fmt::format(R"(mkdir 'a "b" $(c) %j'; ln -s '{0}/protocols' .; cd a*
    sed -e 's/run.histories: 1e9/{{run.histories: 6e5, phantom.voxel_mm: 12, dose.absolute: false}}/; s/adults$/reference-adults/; s/to: 140/to: 80/' '{0}/jobs/family.yaml' >f.yaml)",
                                      KERMA_SOURCE_DIR))
                .status,
            0);
  const Outcome outcome = on_cluster(R"(cd a*
    submit() { "$KERMA" sweep submit f.yaml --ranks 2 --cpus 1 --tasks 9 --backend cpu --checkpoint-seconds 0.02 "$@"; }
    submit --throttle 1
    first=$(cat results/f/slurm/1/job-id)
    scancel "${first}_2"
    submit || echo "refused with $?"
    await grep -qs Running results/f/slurm/1/task-0.log
    scancel --signal=USR1 "${first}_0"
    await is_idle
    cat results/f/slurm/1/collect.log results/f/slurm/1/task-0.log
    submit
    await is_idle
    cat results/f/slurm/2/collect.log
    cp results/f/sweep.csv ../array.csv)");
  ASSERT_EQ(outcome.status, 0) << outcome.out << outcome.err << logs();
  EXPECT_THAT(outcome.out, testing::ContainsRegex(
                               "4 of 4 cases, in 3 tasks.*refused with 2.*2 of 4 cases done, 2 missing.*"
                               "Running on 2 ranks.*stopped at a checkpoint.*Going on after.*2 of 4 cases, "
                               "in 2 tasks.*4 of 4 cases done"));
  ASSERT_EQ(kerma(folder, "sweep run a*/f.yaml --backend cpu --out serial").status, 0);
  EXPECT_GT(folder.read("array.csv").size(), 10000);
  EXPECT_TRUE(folder.read("array.csv") == folder.read("serial/sweep.csv"));
}

// A script that copies kerma's own doses stands in for MCNPX. The jobs of one task are given an srun that has
// no PMIx.
TEST_F(Slurm, TheOtherExamplesRun) {
  folder.write("mcnpx", R"(#!/bin/sh
    echo "$SLURM_PROCID" >>copies
    test "$SLURM_PROCID" = 0 || exit 0
    test "$*" = 'i=case.i o=case.o r=case.r mctal=case.m' && test -s case.i && cp kerma/organs.csv case.m)");
  const Outcome outcome = on_cluster(R"(chmod +x mcnpx
    sed 's/: adults/: [{phantom: {built_in: adult-female, voxel_mm: 12}, name: her}]/; s/\[80.*/120/; s/\[head, body\]/head/' "$JOBS/database.yaml" >plan.yaml
    sbatch --cpus-per-task=1 "$JOBS/scan.sbatch" scan.yaml --backend cpu --out four
    MCNPX=./mcnpx sbatch --ntasks=2 --cpus-per-task=1 "$JOBS/mcnpx.sbatch" scan.yaml both --seed 2
    MCNPX=./mcnpx MCNPX_MPI=pmix sbatch --ntasks=2 --cpus-per-task=1 "$JOBS/mcnpx.sbatch" scan.yaml parallel
    mkdir no-pmix
    printf '#!/bin/sh\ncase "$*" in *=pmix*) exit 1;; esac\nexec %s "$@"\n' $(command -v srun) >no-pmix/srun
    chmod +x no-pmix/srun
    PATH=$PWD/no-pmix:$PATH
    MCNPX=./mcnpx sbatch "$JOBS/mcnpx.sbatch" scan.yaml serial
    sbatch --cpus-per-task=2 "$JOBS/database.sbatch" plan.yaml --histories 600 --out d.h5
    await is_idle)");
  ASSERT_EQ(outcome.status, 0) << outcome.err << logs();
  ASSERT_EQ(kerma(folder, "run scan.yaml --backend cpu --out one").status, 0);
  EXPECT_THAT(logs(), HasSubstr("Running on 4 ranks"));
  EXPECT_EQ(folder.read("four/organs.csv"), folder.read("one/organs.csv"));
  EXPECT_THAT(shell(folder, "cat both/comparison/*.csv").out, HasSubstr("rod,")) << logs();
  EXPECT_EQ(folder.read("serial/copies"), "0\n");
  EXPECT_EQ(folder.read("both/copies"), "0\n");
  EXPECT_EQ(shell(folder, "sort parallel/copies").out, "0\n1\n");
  const Outcome doses = kerma(folder, fmt::format("db query d.h5 '{}/jobs/exams.csv'", KERMA_SOURCE_DIR));
  const TextTable table = TextTable::parse(doses.out, doses.err, {{"exam"}});
  EXPECT_THAT(table.text(1, "status"), HasSubstr("kvp is '100'; the database has 120"));
  EXPECT_NEAR(table.number(2, "brain_mGy") / 52, 0.8, 0.2);
}

TEST_F(Slurm, AnArrayOfExamsGivesTheTablesOfOneProcess) {
  folder.write("t.csv", "sex,protocol,DLP\nF,Chest,300\nM,Chest,350\nF,Pelvis,250\n");
  const Outcome outcome = on_cluster(R"(
    sbatch --array=1-2 --cpus-per-task=1 "$JOBS/exams.sbatch" t.csv --key key --histories 2000 --out array
    await is_idle)");
  ASSERT_EQ(outcome.status, 0) << outcome.err << logs();
  ASSERT_EQ(kerma(folder, "exams t.csv --key key --histories 2000 --out one").status, 0);
  EXPECT_THAT(logs(), HasSubstr("3 of 3 events have doses"));
  EXPECT_EQ(folder.read("array/events.csv"), folder.read("one/events.csv"));
}

TEST_F(Slurm, ASweepSubmittedFromAnSrunShellIsCompleted) {
  folder.write("s.yaml", "protocol: scan.yaml\nvary: {scan.kvp: [80, 120]}\nslurm: {gpus: 0, cpus: 1}\n");
  const Outcome outcome = on_cluster(R"(
    for ranks in 1 2; do srun -n1 "$KERMA" sweep submit s.yaml --ranks $ranks --out by-$ranks; done
    await is_idle)",
                                     "pmix");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  for (const std::string out : {"by-1", "by-2"})
    EXPECT_THAT(folder.read(out + "/slurm/1/collect.log"), HasSubstr("2 of 2 cases done")) << logs();
  EXPECT_THAT(folder.read("by-2/slurm/1/task-0.log"), HasSubstr("Running on 2 ranks"));
}

TEST_F(Slurm, OneTaskRunsAnyNumberOfCommands) {
  const Outcome outcome = on_cluster(R"(
    for mpi in pmix pmi2; do
      srun --mpi=$mpi -n1 "$KERMA" run scan.yaml --backend cpu --out $mpi
      srun --mpi=$mpi -n1 sh -ec '"$KERMA" --version; "$KERMA" compare $0 $0' $mpi
    done)");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(folder.read("pmi2/organs.csv"), folder.read("pmix/organs.csv"));
}

// An interactive sh reads the file that ENV names, which stands for what the user types. The batch job
// inherits the variables of a step with as many tasks as it has itself.
TEST_F(Slurm, ACommandTypedInAShellOfSeveralTasksRunsAlone) {
  folder.write("typed", fmt::format(R"(
    run() {{ out=$MPI-$1; shift; "$@" "$KERMA" run scan.yaml --backend cpu --out $out 2>$out.log; }}
    run first
    run second
    run mpirun {}
    run srun srun --overlap --mpi=pmix -n2
    sbatch -n2 --wrap '"$KERMA" run scan.yaml --backend cpu --out $MPI-batch 2>$MPI-batch.log'
    exit)",
                                    mpirun(2)));
  const Outcome outcome = on_cluster(R"(
    for mpi in pmix pmi2 none; do
      MPI=$mpi ENV=$PWD/typed script -qec 'srun --mpi=$MPI -n2 --pty sh' /dev/null
    done
    await is_idle)");
  ASSERT_EQ(outcome.status, 0) << outcome.out << outcome.err << logs();
  for (const char* mpi : {"pmix", "pmi2", "none"}) {
    for (const std::string way : {"first", "second", "batch", "mpirun", "srun"}) {
      const std::string out = fmt::format("{}-{}", mpi, way);
      EXPECT_TRUE(std::filesystem::exists(folder / (out + "/result.h5"))) << out << logs();
      EXPECT_THAT(folder.read(out + ".log"),
                  HasSubstr(way.ends_with("run") ? "Running on 2 ranks" : "Running on CPU"));
    }
  }
}

TEST_F(Slurm, SeveralTasksJoinOrAreRefused) {
  folder.write("wrapper", R"("$KERMA" run scan.yaml --backend cpu --out "$1"; exit)");
  const Outcome outcome = on_cluster(R"(
    srun --mpi=pmix -n2 sh wrapper joined 2>joined.log
    srun --mpi=none -n2 sh wrapper copies 2>copies.log || echo "refused with $?"
    srun --mpi=pmix -n1 sbatch -n2 --wrap 'srun --mpi=none sh wrapper copies 2>inherited.log'
    srun --mpi=pmi2 -n2 sh wrapper pmi2 2>pmi2.log || true
    KERMA_SEPARATE_TASKS=1 srun --mpi=none -n2 sh -c 'sh wrapper own-$SLURM_PROCID'
    await is_idle)");
  ASSERT_EQ(outcome.status, 0) << outcome.err << logs();
  EXPECT_THAT(folder.read("joined.log"), HasSubstr("Running on 2 ranks"));
  EXPECT_THAT(outcome.out, HasSubstr("refused with 2"));
  for (const char* log : {"copies.log", "inherited.log"})
    EXPECT_THAT(folder.read(log), HasSubstr("2 tasks were started that MPI does not join"));
  EXPECT_FALSE(std::filesystem::exists(folder / "copies"));
  // Whether PMI-2 can join them depends on how MPI was built.
  EXPECT_THAT(folder.read("pmi2.log"),
              testing::AllOf(HasSubstr("srun --mpi=pmix"), testing::Not(HasSubstr("Running on CPU"))));
  for (const std::string out : {"own-0", "own-1"})
    EXPECT_EQ(folder.read(out + "/organs.csv"), folder.read("joined/organs.csv"));
}

}  // namespace
}  // namespace kerma::test
