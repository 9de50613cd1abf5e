// Tests the doses that `kerma exams` gives.
#include <gmock/gmock.h>

#include "exams/exam_support.hpp"
#include "support/shared_data.hpp"
#include "support/simulation.hpp"

namespace kerma::test {
namespace {

class ExamDoses : public testing::Test {
 protected:
  TextTable events_of(const std::string& table, const std::string& options) {
    folder.write("t.csv", table);
    const Outcome outcome = run_exams(folder, "t.csv --out out " + options);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return exam_table(folder, "out/events.csv");
  }

  // Runs the protocol that was written for an event of the exam `a`, with other random numbers.
  void expect_the_same_from_its_protocol(const TextTable& events, std::size_t line) {
    const Outcome outcome =
        kerma(folder,
              fmt::format("run out/protocols/a-{}.yaml --backend cpu --seed 5 --out run --force", line + 1));
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const TextTable summary = TextTable::parse(folder.read("run/summary.csv"), "summary", {{"quantity"}}),
                    organs = TextTable::parse(folder.read("run/organs.csv"), "organs", {{"organ"}});
    std::map<std::string, double> values;
    for (std::size_t i = 0; i < summary.rows(); ++i)
      values[summary.text(i, "quantity")] = summary.number(i, "value");
    EXPECT_NEAR(values.at("ctdivol") / events.number(line, "ctdivol_mGy"), 1, 1e-4);
    EXPECT_NEAR(values.at("dlp") / events.number(line, "dlp_mGy_cm"), 1, 1e-4);
    EXPECT_NEAR(values.at("effective_dose") / events.number(line, "effective_dose_mSv"), 1,
                6 * events.number(line, "effective_dose_rel_std_error"));
    int compared = 0;
    for (std::size_t i = 0; i < organs.rows(); ++i) {
      const std::string organ = organs.text(i, "organ");
      if (organs.text(i, "rel_std_error").empty() || organs.number(i, "rel_std_error") > 0.03) continue;
      const double error =
          std::hypot(organs.number(i, "rel_std_error"), events.number(line, organ + "_rel_std_error"));
      EXPECT_NEAR(organs.number(i, "dose_mGy") / events.number(line, organ + "_mGy"), 1, 4.5 * error)
          << organ << " of event " << line + 1;
      ++compared;
    }
    EXPECT_GE(compared, 8);
  }

  Scratch folder;
};

TEST_F(ExamDoses, AreThoseOfTheProtocolThatIsWritten) {
  const TextTable events = events_of(
      "exam,sex,age,weight,model,protocol,type,kVp,collimation,pitch,CTDIvol,DLP\n"
      "a,F,50,80,SOMATOM Definition Flash,Topogram,Constant angle,120,3.6,,0.14,6\n"
      "a,F,50,80,SOMATOM Definition Flash,Thorax,Spiral,100/Sn140,38.4,0.8,9,310\n"
      "a,F,50,80,SOMATOM Definition Flash,Liver,Sequence,120,38.4,1,12,230\n",
      "--protocols --histories 4e5");
  for (std::size_t line = 0; line < 3; ++line) expect_the_same_from_its_protocol(events, line);
  const TextTable sums = exam_table(folder, "out/exams.csv");
  EXPECT_NEAR(sums.number(0, "liver_mGy"),
              events.number(0, "liver_mGy") + events.number(1, "liver_mGy") + events.number(2, "liver_mGy"),
              1e-3);
}

TEST_F(ExamDoses, PerDlpAreNearNcisAndBolusTrackingGivesLittle) {
  SKIP_WITHOUT_SHARED("scanners");
  const TextTable events = events_of(
      "exam,protocol,kVp,CTDIvol,DLP\nhead,Head,120,55,880\nchest,Chest,120,10,350\n"
      "abdomen_pelvis,Abdomen and pelvis,120,12,580\nchest,Monitoring,120,12,12\n",
      "");
  const TextTable nci = shared_table("scanners/effective_dose_per_dlp.csv", "data_set");
  std::map<std::string, double> per_dlp;
  for (std::size_t i = 0; i < nci.rows(); ++i) {
    if (nci.text(i, "data_set") + nci.text(i, "tissue_weights") + nci.text(i, "kvp") +
            nci.text(i, "age_years") ==
        "NCIICRP10312030")
      per_dlp[nci.text(i, "region")] = nci.number(i, "k_mSv_per_mGy_cm");
  }
  for (const std::size_t line : {0U, 1U, 3U}) {
    const std::string exam = events.text(line, "exam");
    EXPECT_NEAR(
        events.number(line, "effective_dose_mSv") / events.number(line, "dlp_mGy_cm") / per_dlp.at(exam), 1,
        0.25)
        << exam;
    EXPECT_LT(events.number(line, "effective_dose_rel_std_error"), 0.01) << exam;
  }
  EXPECT_EQ(events.text(2, "type"), "stationary");
  EXPECT_THAT(events.number(2, "effective_dose_mSv"), testing::AllOf(testing::Gt(0.1), testing::Lt(0.5)));
  // The kidneys lie at the edge of a chest scan, and the heart well within it.
  EXPECT_GT(events.number(1, "kidneys_mGy_high") / events.number(1, "kidneys_mGy_low"), 1.3);
  EXPECT_LT(events.number(1, "heart_mGy_high") / events.number(1, "heart_mGy_low"), 1.15);
}

TEST_F(ExamDoses, OfAnUnknownSexAreTheMeanOfBothAndAFetusHasItsOwn) {
  const TextTable events = events_of(
      "exam,sex,age,pregnant weeks,protocol,DLP\nf,F,30,,Pelvis,300\nm,M,30,,Pelvis,300\nx,O,30,,Pelvis,300\n"
      "p,F,30,20,Pelvis,300\n",
      "--histories 5e4");
  EXPECT_NEAR(events.number(2, "colon_mGy"),
              (events.number(0, "colon_mGy") + events.number(1, "colon_mGy")) / 2, 1e-4);
  EXPECT_EQ(events.text(2, "ovaries_mGy"), events.text(0, "ovaries_mGy"));
  EXPECT_EQ(events.text(1, "ovaries_mGy"), "");
  EXPECT_EQ(events.text(0, "fetus_mGy"), "");
  EXPECT_GT(events.number(3, "fetus_mGy"), events.number(3, "ctdivol_mGy") / 3);
}

TEST_F(ExamDoses, AreTheSameFromAReportAndFromItsTable) {
  SKIP_WITHOUT_SHARED("dose-reports");
  const std::string report = shared_path("dose-reports/CT-RDSR-Siemens_Flash-TAP-SS.dcm").string();
  const exams::Exam exam = read_exams({report}).at(0);
  std::string table =
      "exam,sex,age,height (m),weight,model,protocol,region,type,modulation,kVp,mA,max "
      "mA,collimation,pitch,length,CTDIvol,DLP,phantom\n";
  for (const ReportedEvent& event : exam.events) {
    const auto cell = [](std::optional<double> value) { return value ? fmt::format("{}", *value) : ""; };
    const ReportedTube& tube = event.tubes.at(0);
    const char* type = event.type == EventType::kLocaliser ? "Constant Angle"
                       : event.type == EventType::kHelical ? "Spiral"
                                                           : "Stationary";
    table += fmt::format("a,M,067Y,1.86,87,{},{},{},{},{},{},{},{},{},{},{},{},{},Body\n", event.model,
                         event.protocol, event.region, type, event.modulation, cell(tube.kvp),
                         cell(tube.milliamperes), cell(tube.most_milliamperes), cell(event.collimation_mm),
                         cell(event.pitch), cell(event.length_mm), cell(event.ctdivol_mGy),
                         cell(event.dlp_mGy_cm));
  }
  const TextTable events = events_of(table, fmt::format("--histories 2e4 '{}'", report));
  ASSERT_EQ(events.rows(), 8);
  for (std::size_t line = 0; line < 4; ++line) {
    for (const char* column : {"assumed", "start_cm", "effective_dose_mSv", "lungs_mGy"})
      EXPECT_EQ(events.text(line, column), events.text(line + 4, column)) << column;
  }
}

TEST(ExamsOnTheGpu, AgreeWithThoseOnTheCpu) {
  SKIP_WITHOUT_GPU();
  const Scratch folder;
  const std::string command = "exams '" KERMA_SOURCE_DIR "/jobs/events.csv' --key key ";
  ASSERT_EQ(kerma(folder, command + "--backend gpu --out gpu").status, 0);
  ASSERT_EQ(kerma(folder, command + "--backend cpu --out cpu").status, 0);
  const TextTable gpu = exam_table(folder, "gpu/events.csv"), cpu = exam_table(folder, "cpu/events.csv");
  ASSERT_EQ(gpu.rows(), 5);
  for (std::size_t line = 0; line < gpu.rows(); ++line)
    EXPECT_NEAR(gpu.number(line, "effective_dose_mSv") / cpu.number(line, "effective_dose_mSv"), 1, 0.05);
}

}  // namespace
}  // namespace kerma::test
