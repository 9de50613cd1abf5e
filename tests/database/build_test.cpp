#include <fmt/format.h>
#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include "io/text.hpp"
#include "io/text_table.hpp"
#include "support/image_files.hpp"
#include "support/inputs.hpp"
#include "support/program.hpp"
#include "support/refusal.hpp"
#include "workflow/database/database_file.hpp"
#include "workflow/database/growing_file.hpp"

namespace kerma::test {
namespace {

using testing::HasSubstr;

// The two halves of this phantom lie 40 mm apart in y, so each scan range has its own centroid.
constexpr const char* kBentBody = R"(
voxel_mm: 5
materials: {water: {density_g_cm3: 1, formula: H2O}}
shapes:
  - {name: lower, material: water, cylinder: {centre_mm: [0, -20, -50], radius_mm: 70, length_mm: 100}}
  - {name: upper, material: water, cylinder: {centre_mm: [0, 20, 50], radius_mm: 70, length_mm: 100}}
  - {name: front, material: water, box: {centre_mm: [0, -65, -50], size_mm: [70, 30, 40]}}
  - {name: back, material: water, box: {centre_mm: [0, 65, 50], size_mm: [70, 30, 40]}}
)";

class Databases : public testing::Test {
 protected:
  void SetUp() override { folder.write("bent.yaml", kBentBody); }

  Outcome build(const std::string& keys, const std::string& arguments = "", int ranks = 0) {
    folder.write("d.yaml", "scanner: lightspeed16\nbowtie: head\ncollimation_mm: 20\n" + keys);
    return kerma(folder, "db build d.yaml --backend cpu " + arguments, ranks);
  }

  Scratch folder;
};

TEST_F(Databases, AgreeWithHelicalRunsOnFiveRangesAndThreePitches) {
  ASSERT_EQ(build("phantoms: bent.yaml\nkvp: 120\nhistories_per_slice: 4e5").status, 0);
  folder.write("mA.csv", "z_mm,mA\n-100,50\n-45,300\n100,120\n");
  folder.write("s.yaml", R"(
protocol:
  phantom: bent.yaml
  scanner: lightspeed16
  scan: {mode: helical, kvp: 120, bowtie: head, collimation_mm: 20, start_angle_deg: average, centre: body,
         overrange_mm: 7, current: mA.csv, rotation_time_s: 0.5}
  run: {histories: 15e5}
vary:
  scan.range: [[-93, -12], [91, 8], [-100, 100], [-87, 33], [-26, 94]]
  scan.pitch: [0.6, 1, 1.5]
)");
  ASSERT_EQ(kerma(folder, "sweep run s.yaml --backend cpu --out direct").status, 0);
  const TextTable direct = TextTable::parse(folder.read("direct/sweep.csv"), "direct", {{"case"}});
  std::string exams = "phantom,from_mm,to_mm,pitch,overrange_mm,current,rotation_time_s\n";
  for (std::size_t row = 0; row < direct.rows(); ++row) {
    const std::string& range = direct.text(row, "scan.range");
    exams += fmt::format("bent,{},{},7,mA.csv,0.5\n", range.substr(1, range.size() - 2),
                         direct.text(row, "scan.pitch"));
  }
  folder.write("e.csv", exams);
  const TextTable found = TextTable::parse(kerma(folder, "db query d.h5 e.csv").out, "found", {{"exam"}});
  ASSERT_EQ(found.rows(), 15 * 4);
  int compared = 0;
  for (std::size_t row = 0; row < direct.rows(); ++row) {
    EXPECT_NEAR(found.number(row, "dlp_mGy_cm") / direct.number(row, "dlp_mGy_cm"), 1, 1e-3);
    if (direct.number(row, "dose_per_ctdivol") < 0.5) continue;
    EXPECT_NEAR(found.number(row, direct.text(row, "organ") + "_mGy") / direct.number(row, "dose_mGy"), 1,
                0.02)
        << row;
    ++compared;
  }
  EXPECT_GE(compared, 30);
}

// The beam is as wide as the organ is long, so a helix over the same length would give the organ about a
// quarter less dose than one axial rotation does.
TEST_F(Databases, AgreeWithAxialRunsOfAWideBeam) {
  folder.write("rod.yaml", R"(
materials: {water: {density_g_cm3: 1, formula: H2O}}
voxel_mm: 10
shapes:
  - {name: body, material: water, cylinder: {centre_mm: [0, 0, 0], radius_mm: 70, length_mm: 240}}
  - {name: core, material: water, cylinder: {centre_mm: [0, 0, 0], radius_mm: 60, length_mm: 80}}
)");
  folder.write("ct.yaml",
               "source_to_isocentre_mm: 600\nfan_angle_deg: 35\nspectrum: {anode_angle_deg: 10, "
               "filtration: [{material: Al, thickness_mm: 7}]}");
  folder.write("d.yaml", "{phantoms: rod.yaml, scanner: ct.yaml, kvp: 80, bowtie: none, collimation_mm: 80}");
  ASSERT_EQ(kerma(folder, "db build d.yaml --backend cpu --histories 4e4").status, 0);
  for (const int end_mm : {40, 70}) {
    folder.write("s.yaml",
                 fmt::format("{{phantom: rod.yaml, scanner: ct.yaml, run: {{histories: 4e5}}, scan: {{mode: "
                             "axial, kvp: 80, collimation_mm: 80, range: [-{0}, {0}], ctdivol_mGy: 50, "
                             "ctdi_phantom_cm: 16}}}}",
                             end_mm));
    ASSERT_EQ(kerma(folder, "run s.yaml --backend cpu --out direct --force").status, 0);
    const TextTable direct = TextTable::parse(folder.read("direct/organs.csv"), "direct", {{"organ"}});
    folder.write(
        "e.csv",
        fmt::format("phantom,from_mm,to_mm,mode,ctdivol_mGy,ctdi_phantom_cm\nrod,-{0},{0},axial,50,16\n",
                    end_mm));
    const TextTable found = TextTable::parse(kerma(folder, "db query d.h5 e.csv").out, "found", {{"exam"}});
    ASSERT_EQ(direct.rows(), 2);
    // A database blurs a rotation by 5 mm each way, which moves 3% of this beam out of the core.
    for (std::size_t row = 0; row < direct.rows(); ++row) {
      EXPECT_NEAR(found.number(0, direct.text(row, "organ") + "_mGy") / direct.number(row, "dose_mGy"), 1,
                  0.05)
          << end_mm << " " << row;
    }
  }
}

// The stored database is of version 0.1.0, whose default was the skeleton-averaged response.
TEST_F(Databases, OfTheFirstVersionGoOnWithTheirOwnResponse) {
  std::filesystem::copy_file(KERMA_SOURCE_DIR "/tests/fixtures/database-v1.h5", folder / "d.h5");
  folder.write("f.csv", "energy_keV,active_marrow_Gy_m2,endosteum_Gy_m2\n10,1e-16,1e-16\n200,1e-16,1e-16\n");
  const std::string plan = "phantoms: newborn-female\nslice_mm: 100\nhistories_per_slice: 100\nkvp: 100\n";
  const std::string by_file =
      plan + fmt::format("dose: {{skeletal_response: '{}'}}", (folder / "f.csv").string());
  EXPECT_THAT(build(by_file).err, HasSubstr("give the plan `dose: {skeletal_response: average}`"));
  EXPECT_THAT(build(plan + "dose: {skeletal_response: by_site}").err, HasSubstr("choose another --out"));
  const std::string respelt = plan + "physics: {doppler: yes}\n";
  const Outcome added = build(respelt);
  EXPECT_THAT(added.err, HasSubstr("begun with the skeleton-averaged response"));
  EXPECT_THAT(added.out, HasSubstr("2 entries, 1 of them new"));
  EXPECT_THAT(added.err, HasSubstr("mixes entries from different builds of kerma"));
  EXPECT_THAT(build(respelt + "dose: {skeletal_response: average}").out,
              HasSubstr("2 entries, 0 of them new"));
  EXPECT_THAT(build(respelt).out, HasSubstr("2 entries, 0 of them new"));
  ASSERT_EQ(build(plan, "--out new.h5").status, 0);
  EXPECT_THAT(database::read_database(folder / "new.h5").settings, HasSubstr("by_site"));

  // A file of responses is known by its contents, and not by its path.
  ASSERT_EQ(build(by_file, "--out f.h5").status, 0);
  EXPECT_THAT(lower_case(folder.read("f.h5")),
              testing::Not(HasSubstr(lower_case(folder.path().filename().string()))));
  EXPECT_THAT(build(plan + "dose: {skeletal_response: f.csv}", "--out f.h5").out, HasSubstr("0 of them new"));
}

class PatientDatabases : public Databases {
 protected:
  void SetUp() override {
    Stored ct = {{6, 6, 4}, {{{20, 0, 0}, {0, 20, 0}, {0, 0, 10}}}, {-50, -50, 0}, std::vector<int>(144, 1)};
    folder.write("DOE_JANE.nii", nifti_file(ct));
    folder.write("water.csv", water_table(1));
    folder.write("DOE_JANE.yaml", "{file: DOE_JANE.nii, table: water.csv}");
  }

  static constexpr const char* kSmall = "histories_per_slice: 100\nkvp: 80\nphantoms: ";
};

TEST_F(PatientDatabases, NameALabelMapAndItsPhantomFileByADigest) {
  ASSERT_EQ(kerma(folder, "phantom import DOE_JANE.nii --table water.csv --out DOE_JANE.h5").status, 0);
  const Outcome built =
      build(std::string(kSmall) + "[DOE_JANE.yaml, DOE_JANE.h5, {phantom: DOE_JANE.h5, name: p7}]");
  ASSERT_EQ(built.status, 0) << built.err;
  const database::Database stored = database::read_database(folder / "d.h5");
  ASSERT_EQ(stored.patients.size(), 3);
  EXPECT_THAT(stored.patients[1].name, testing::MatchesRegex("phantom-[0-9a-f]{12}"));
  EXPECT_THAT(built.err, HasSubstr("Phantom 2 is called " + stored.patients[1].name));
  EXPECT_EQ(stored.patients[2].name, "p7");
  EXPECT_THAT(lower_case(folder.read("d.h5")), testing::Not(HasSubstr("doe_jane")));
  // The labels reach the faces of the array, so the organs are flagged as truncated.
  EXPECT_THAT(stored.entries[0].flags, testing::Each("truncated"));
}

// Version 0.1.0 named every phantom after its file.
TEST_F(PatientDatabases, KeepTheNameThatAPhantomAlreadyHas) {
  ASSERT_EQ(build(std::string(kSmall) + "{phantom: DOE_JANE.yaml, name: DOE_JANE}").status, 0);
  const Outcome added = build("histories_per_slice: 100\nkvp: [80, 100]\nphantoms: DOE_JANE.yaml");
  EXPECT_THAT(added.out, HasSubstr("2 entries, 1 of them new"));
  EXPECT_THAT(added.err, HasSubstr("keeps the name of its file"));
  EXPECT_EQ(database::read_database(folder / "d.h5").patients.size(), 1);
}

TEST_F(Databases, GiveBeamsThatShareHistoriesTheDosesAndErrorsThatEachHasAlone) {
  const std::string keys = "phantoms: bent.yaml\nhistories_per_slice: 6e4\nkvp: ";
  ASSERT_EQ(build(keys + "[80, 100, 140]", "--out shared.h5").status, 0);
  const database::Database shared = database::read_database(folder.path() / "shared.h5");
  ASSERT_EQ(shared.entries.size(), 3);
  for (const database::Entry& entry : shared.entries) {
    const std::string name = fmt::format("{}.h5", entry.beam.kvp);
    ASSERT_EQ(build(fmt::format("{}{}", keys, entry.beam.kvp), "--out " + name).status, 0);
    const database::Entry alone = database::read_database(folder.path() / name).entries.at(0);
    double count = 0, squares = 0, log_ratios = 0, ours = 0, theirs = 0;
    for (std::size_t cell = 0; cell < alone.dose.size(); ++cell) {
      ours += entry.dose.at(cell);
      theirs += alone.dose[cell];
      if (!(alone.std_error[cell] < 0.1 * alone.dose[cell])) continue;
      ++count;
      squares += std::pow(
          (entry.dose[cell] - alone.dose[cell]) / std::hypot(entry.std_error[cell], alone.std_error[cell]),
          2);
      log_ratios += std::log(entry.std_error[cell] / alone.std_error[cell]);
    }
    ASSERT_GT(count, 150);
    EXPECT_NEAR(ours / theirs, 1, 0.01) << name;
    EXPECT_NEAR(std::sqrt(squares / count), 1, 0.2) << name;
    EXPECT_LT(std::exp(log_ratios / count), 1.07) << name;
  }
}

TEST_F(Databases, GiveAnAddedBeamWhatItHasInABuildOfTheWholePlanOnAnyRanks) {
  const std::string keys = "phantoms: bent.yaml\nhistories_per_slice: 1000\nkvp: ";
  ASSERT_EQ(build(keys + "[80, 120]", "--out whole.h5", 3).status, 0);
  ASSERT_EQ(build(keys + "80").status, 0);
  ASSERT_EQ(build(keys + "[80, 120]").status, 0);
  EXPECT_EQ(database::read_database(folder.path() / "d.h5").entries.at(1).dose,
            database::read_database(folder.path() / "whole.h5").entries.at(1).dose);
}

TEST_F(Databases, AreExtendedAndKeepWhatTheyHad) {
  const std::string small = "kvp: 80\nhistories_per_slice: 900\n";
  ASSERT_EQ(build(small + "phantoms: bent.yaml").status, 0);
  const std::string first = kerma(folder, "db export d.h5").out;
  const std::string both =
      small +
      "phantoms: [{phantom: {built_in: child-1y-female, voxel_mm: 5, arms: up}, name: girl}, bent.yaml]";
  EXPECT_THAT(build(both, "", 2).out, HasSubstr("2 entries, 1 of them new"));
  EXPECT_THAT(kerma(folder, "db export d.h5").out, testing::StartsWith(first));
  const database::Database stored = database::read_database(folder / "d.h5");
  const database::Patient& girl = stored.patients.at(1);
  EXPECT_EQ(fmt::format("{} {} {} {:.0f}", girl.sex, girl.age_years, girl.group, girl.mass_kg),
            "female 1 arms-up 10");
  EXPECT_EQ(stored.entries.at(1).organs.at(0), "effective_dose");

  const std::string before = folder.read("d.h5");
  EXPECT_THAT(build(both + "\ntable: true").err, HasSubstr("another position, table"));
  EXPECT_THAT(build(both + "\nseed: 2").err, HasSubstr("from other inputs"));
  EXPECT_THAT(build("phantoms: bent.yaml\nkvp: [100, 90]").err,
              HasSubstr("d.yaml:5: kvp[2]: this scanner offers"));
  EXPECT_THAT(build(both, "--out bent.yaml").err, HasSubstr("is an input"));
  folder.write("bent.yaml", fmt::format("{}organs: {{all: ['*']}}", kBentBody));
  EXPECT_THAT(build(both).err, HasSubstr("has 'bent' from other inputs"));
  EXPECT_TRUE(folder.read("d.h5") == before);
  EXPECT_THAT(build(both, "--force").out, HasSubstr("2 entries, 1 of them new"));
}

class GrowingDatabase : public Databases {
 protected:
  database::Plan plan_of(const std::string& phantom, int filter_mm, const std::string& position) {
    folder.write("ct.yaml",
                 fmt::format("source_to_isocentre_mm: 500\nfan_angle_deg: 50\nspectrum: {{anode_angle_deg: "
                             "7, filtration: [{{material: Al, thickness_mm: {}}}]}}",
                             filter_mm));
    const Node file =
        Node::parse(fmt::format("{{phantoms: {{phantom: bent.yaml, name: {}}}, scanner: ct.yaml, kvp: 80, "
                                "bowtie: none, collimation_mm: 20, position: {}}}",
                                phantom, position),
                    "plan", folder.path());
    InputFiles inputs = test_inputs();
    return {file, inputs};
  }

  static database::Entry entry_of(const database::Plan& plan, std::uint64_t histories = 100) {
    database::Entry entry = plan.items()[0].entry;
    entry.histories_per_slice = histories;
    entry.organs = entry.flags = {"all"};
    entry.dose = entry.std_error = std::vector<float>(entry.cell(entry.axis_y_mm.size(), 0), 1);
    return entry;
  }

  std::size_t store(const database::Plan& plan, bool replace, std::uint64_t histories = 100) const {
    database::GrowingFile file(folder / "d.h5", plan, replace);
    file.add({entry_of(plan, histories)}, 1e9);
    return file.save();
  }

  std::uint64_t stored_histories() const {
    return database::read_database(folder / "d.h5").entries.at(0).histories_per_slice;
  }
};

TEST_F(GrowingDatabase, ASlowBuildKeepsTheBetterEntryOfAnother) {
  const database::Plan plan = plan_of("a", 5, "HFS");
  for (const bool replace : {false, true}) {
    std::filesystem::remove(folder / "d.h5");
    database::GrowingFile slow(folder / "d.h5", plan, replace);
    slow.add({entry_of(plan, 100)}, 1e9);
    store(plan, false, 20000);
    EXPECT_EQ(slow.save(), 1);
    EXPECT_EQ(stored_histories(), 20000);
  }
  store(plan, false, 30000);
  EXPECT_EQ(stored_histories(), 30000);
}

TEST_F(GrowingDatabase, ForceReplacesOnlyWhatWasThereAtTheStart) {
  const database::Plan plan = plan_of("a", 5, "HFS");
  database::GrowingFile slow(folder / "d.h5", plan, true), slower(folder / "d.h5", plan, true);
  slow.add({entry_of(plan, 500)}, 1e9);
  slower.add({entry_of(plan, 100)}, 1e9);
  store(plan_of("a", 6, "HFS"), false, 20000);
  EXPECT_THROW(slow.save(), RunError);
  EXPECT_THROW(slower.save(), RunError);
  EXPECT_EQ(stored_histories(), 20000);
  EXPECT_EQ(shell(folder, "ls d-*.h5 | wc -l").out, "2\n");
}

TEST_F(GrowingDatabase, ClearsWhatAKilledBuildHadStaged) {
  folder.write(".d.h5.node7-123-0badf00d.part", "half");
  folder.write(".other.h5.node7-124-0badf00d.part", "half");
  ASSERT_EQ(build("phantoms: bent.yaml\nkvp: 80\nhistories_per_slice: 100").status, 0);
  EXPECT_EQ(shell(folder, "ls .*.part").out, ".other.h5.node7-124-0badf00d.part\n");
}

TEST_F(GrowingDatabase, NeverMixesTwoVersionsOfAScannerOrTwoPositions) {
  EXPECT_EQ(store(plan_of("a", 5, "HFS"), false), 1);
  EXPECT_EQ(store(plan_of("b", 5, "HFS"), false), 2);
  const database::Plan thicker = plan_of("c", 6, "HFS");
  EXPECT_REFUSED(database::GrowingFile(folder / "d.h5", thicker, false).missing(),
                 "the scanner 'ct' from other inputs");
  EXPECT_EQ(store(thicker, true), 1);
  EXPECT_THROW(store(plan_of("d", 6, "HFP"), true), RunError);
  EXPECT_EQ(database::read_database(folder / "d.h5").entries.at(0).phantom, "c");
  EXPECT_THAT(kerma(folder, "db export d-*.h5").out, HasSubstr("\nd,ct,80,"));
}

TEST_F(GrowingDatabase, KeepsTheEntriesOfBuildsThatSaveAtOnce) {
  constexpr std::size_t kBuilds = 8;
  std::vector<database::Plan> plans;
  plans.reserve(kBuilds);
  for (std::size_t i = 0; i < kBuilds; ++i) plans.push_back(plan_of(fmt::format("p{}", i), 5, "HFS"));
  std::vector<pid_t> builds;
  for (const database::Plan& plan : plans) {
    builds.push_back(fork());
    if (builds.back() == 0) _exit(store(plan, false) > 0 ? 0 : 1);
  }
  for (const pid_t one : builds) {
    int status = -1;
    waitpid(one, &status, 0);
    EXPECT_EQ(status, 0);
  }
  EXPECT_EQ(database::read_database(folder / "d.h5").entries.size(), kBuilds);
  EXPECT_EQ(shell(folder, "LC_ALL=C ls -A").out, "bent.yaml\nct.yaml\nd.h5\n");
}

}  // namespace
}  // namespace kerma::test
