// Tests how `kerma exams` shares, keeps and adds to its work, and what its results reveal.
#include <gmock/gmock.h>

#include "exams/exam_support.hpp"
#include "io/hdf5_file.hpp"
#include "support/shared_data.hpp"
#include "workflow/exams/exam_tables.hpp"

namespace kerma::test {
namespace {

using testing::HasSubstr;

constexpr const char* kExamHeadings =
    "Accession,Patient ID,Patient name,Study date,Sex,Age,Protocol,CTDIvol,DLP\n";

class ExamsCommand : public testing::Test {
 protected:
  void SetUp() override {
    folder.write("march-list.csv",
                 std::string(kExamHeadings) +
                     "ACC91234,PID55001,Quill^Zora,2024-03-01,F,40,Chest Quill,8,280\n"
                     "ACC91235,PID55001,Quill^Zora,2024-03-09,F,40,=Abdomen "
                     "<b>,9,250\nACC91236,PID55002,Yarrow^Ivo,2024-03-09,M,40,Routine,9,250\n");
    folder.write("april-list.csv",
                 std::string(kExamHeadings) + "ACC91240,PID55001,Quill^Zora,2024-04-02,F,40,Pelvis,9,200\n");
  }

  Outcome run(const std::string& arguments, int ranks = 0) const {
    return run_exams(folder, "--histories 1e4 " + arguments, ranks);
  }

  // Returns the files in the folder `out` that hold any of these texts.
  std::string files_with(const std::vector<std::string>& secrets) const {
    std::string list;
    for (const std::string& secret : secrets) list += secret + "\n";
    folder.write("secrets", list);
    const Outcome found = shell(folder, "grep -rlaiF -f secrets out");
    return found.out + found.err;
  }

  Scratch folder;
};

TEST_F(ExamsCommand, SumsByPatientAndAddsOnlyNewExams) {
  ASSERT_EQ(run("march-list.csv --out out").status, 0);
  const std::string earlier = folder.read("out/events.csv");
  EXPECT_THAT(run("april-list.csv --out out").err, HasSubstr("have 3 exams that these inputs lack"));
  EXPECT_THAT(kerma(folder, "exams march-list.csv --out out --key other").err, HasSubstr("another key"));
  EXPECT_EQ(folder.read("out/events.csv"), earlier);
  EXPECT_THAT(run("march-list.csv april-list.csv --out out").err,
              HasSubstr("3 of 4 distinct exams are already done"));
  EXPECT_THAT(folder.read("out/events.csv"), testing::StartsWith(earlier));
  const TextTable each = exam_table(folder, "out/exams.csv"),
                  patients = exam_table(folder, "out/patients.csv");
  ASSERT_EQ(patients.rows(), 2);
  EXPECT_EQ(patients.number(0, "dlp_mGy_cm"), 730);
  EXPECT_NEAR(patients.number(0, "liver_mGy"),
              each.number(0, "liver_mGy") + each.number(1, "liver_mGy") + each.number(3, "liver_mGy"), 1e-3);
  EXPECT_EQ(patients.text(0, "status") + " " + patients.text(1, "status") + " " + each.text(2, "status"),
            "ok incomplete incomplete");
  EXPECT_EQ(patients.text(1, "effective_dose_mSv"), "");
}

TEST_F(ExamsCommand, GivesTheSameTablesOnRanksAndAsAnArray) {
  const std::string inputs = "march-list.csv april-list.csv ";
  ASSERT_EQ(run(inputs + "--out alone").status, 0);
  ASSERT_EQ(run(inputs + "--out ranks", 2).status, 0);
  EXPECT_THAT(run(inputs + "--out array --task 1 --tasks 2").out, HasSubstr("exams left: 2"));
  ASSERT_EQ(run(inputs + "--out array --task 0 --tasks 2 --threads 1").status, 0);
  for (const std::string name : {"/events.csv", "/exams.csv", "/patients.csv", "/report.html"}) {
    EXPECT_EQ(folder.read("ranks" + name), folder.read("alone" + name)) << name;
    EXPECT_EQ(folder.read("array" + name), folder.read("alone" + name)) << name;
  }
}

TEST_F(ExamsCommand, KeepsIdsOnlyOnRequestAndTextAsText) {
  ASSERT_EQ(run("march-list.csv --out out --protocols").status, 0);
  EXPECT_EQ(files_with({"ACC9123", "PID5500", "Quill", "Yarrow", "20240301", "2024-03", "march-list",
                        folder.path().string()}),
            "");
  EXPECT_THAT(folder.read("out/events.csv"), HasSubstr("'=Abdomen <b>"));
  EXPECT_THAT(folder.read("out/report.html"),
              testing::AllOf(HasSubstr("Abdomen &lt;b&gt;"), testing::Not(HasSubstr("Abdomen <b>"))));
  ASSERT_EQ(run("march-list.csv --out out --keep-ids").status, 0);
  EXPECT_EQ(exam_table(folder, "out/exams.csv").text(2, "accession"), "ACC91236");
  EXPECT_EQ(files_with({"Quill", "Yarrow"}), "");
  EXPECT_THAT(kerma(folder, "exams march-list.csv --out out --key out/key").err,
              HasSubstr("would lie within the results"));
}

TEST_F(ExamsCommand, GivesEveryRealEventDosesOrAStatusAndNoId) {
  SKIP_WITHOUT_SHARED("dose-reports");
  const std::string reports = shared_path("dose-reports").string();
  ASSERT_EQ(run(fmt::format("'{}' --out out --protocols", reports)).status, 0);
  const TextTable events = exam_table(folder, "out/events.csv");
  std::map<std::string, int> statuses;
  for (std::size_t line = 0; line < events.rows(); ++line) ++statuses[events.text(line, "status")];
  // Both GE reports lack a region, and one Toshiba localiser has no values at all.
  EXPECT_EQ(statuses, (std::map<std::string, int>{{"ok", 25}, {"no region", 29}, {"no output", 1}}));
  std::vector<std::string> secrets = {"dose-reports", ".dcm"};
  for (const exams::Exam& exam : read_exams({reports})) {
    for (const std::string& id : {exam.ids.study_uid, exam.ids.accession, exam.ids.patient_id,
                                  exam.ids.patient_name, exam.ids.date, exam.events.at(0).uid}) {
      // A shorter id could turn up by chance among the digits of the doses.
      if (id.size() > 7) secrets.push_back(id);
    }
  }
  EXPECT_GT(secrets.size(), 40);
  EXPECT_EQ(files_with(secrets), "");
}

TEST(ExamsFile, OfVersionOneOpens) {
  Hdf5File file = Hdf5File::open(KERMA_SOURCE_DIR "/tests/fixtures/exams-v1.h5", exams::kExamsFormat,
                                 exams::kExamsFormatVersion);
  EXPECT_THAT(file.read<std::string>("exams/exam"), testing::ElementsAre("first"));
  EXPECT_THAT(file.read<double>("patients/dlp_mGy_cm"), testing::ElementsAre(testing::DoubleNear(158, 0.01)));
}

}  // namespace
}  // namespace kerma::test
