#include <fmt/format.h>
#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include "database/database_file.hpp"
#include "database/growing_file.hpp"
#include "io/table.hpp"
#include "support/program.hpp"
#include "support/refusal.hpp"

namespace kerma::test {
namespace {

using testing::HasSubstr;

// Its halves lie 40 mm apart in y, so each range has its own centroid.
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
  const Table direct = Table::parse(folder.read("direct/sweep.csv"), "direct", {{"case"}});
  std::string exams = "phantom,from_mm,to_mm,pitch,overrange_mm,current,rotation_time_s\n";
  for (std::size_t row = 0; row < direct.rows(); ++row) {
    const std::string& range = direct.text(row, "scan.range");
    exams += fmt::format("bent,{},{},7,mA.csv,0.5\n", range.substr(1, range.size() - 2),
                         direct.text(row, "scan.pitch"));
  }
  folder.write("e.csv", exams);
  const Table found = Table::parse(kerma(folder, "db query d.h5 e.csv").out, "found", {{"exam"}});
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

TEST_F(Databases, AreExtendedAndKeepWhatTheyHad) {
  const std::string small = "kvp: 80\nhistories_per_slice: 900\n";
  ASSERT_EQ(build(small + "phantoms: bent.yaml").status, 0);
  const std::string first = kerma(folder, "db export d.h5").out;
  const std::string both =
      small +
      "phantoms: [{phantom: {built_in: child-1y-female, voxel_mm: 8, arms: up}, name: girl}, bent.yaml]";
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
    PhantomCache cache;
    InputFiles inputs;
    return {file, cache, inputs};
  }

  std::size_t store(const database::Plan& plan, bool replace) const {
    database::Entry entry = plan.items()[0].entry;
    entry.organs = entry.flags = {"all"};
    entry.dose = entry.std_error = std::vector<float>(entry.cell(entry.axis_y_mm.size(), 0), 1);
    database::GrowingFile file(folder / "d.h5", plan, replace);
    file.add(entry, 1e9);
    return file.save();
  }
};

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
