// Tests the reading of dose reports and of tables of exams.
#include <gmock/gmock.h>

#include <fstream>
#include <numeric>

#include "exams/exam_support.hpp"
#include "formats/dose_report.hpp"
#include "io/digest.hpp"
#include "io/text.hpp"
#include "support/clinical_files.hpp"
#include "support/refusal.hpp"
#include "support/shared_data.hpp"

namespace kerma::test {
namespace {

std::string report_path(const std::string& name) { return shared_path("dose-reports/" + name).string(); }

std::string report_bytes(const std::string& name) {
  std::ifstream file(report_path(name), std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

double dlp_of(const ReportedExam& exam) {
  return std::accumulate(
      exam.events.begin(), exam.events.end(), 0.0,
      [](double sum, const ReportedEvent& event) { return sum + event.dlp_mGy_cm.value_or(0); });
}

void expect_event(const ReportedEvent& event, const TextTable& expected, std::size_t line) {
  const auto cell = [&](const char* column) { return expected.text(line, column); };
  const std::map<std::string, EventType> types = {{"113804", EventType::kAxial},
                                                  {"113805", EventType::kLocaliser},
                                                  {"113806", EventType::kStationary},
                                                  {"P5-08001", EventType::kHelical}};
  EXPECT_EQ(event.type, types.at(cell("type_code")));
  EXPECT_EQ(event.uid, cell("event_uid"));
  EXPECT_EQ(event.region, cell("target_region"));
  // One name is UTF-8 in a file that declares Latin-1, and the table shows it as declared.
  EXPECT_EQ(event.protocol,
            cell("protocol").starts_with("test") ? "test\u00E6\u00F8\u00E5" : cell("protocol"));
  for (const auto& [column, value] : {std::pair("ctdivol_mGy", event.ctdivol_mGy),
                                      {"dlp_mGy_cm", event.dlp_mGy_cm},
                                      {"phantom_cm", event.ctdi_phantom_cm},
                                      {"scan_length_mm", event.length_mm},
                                      {"pitch", event.pitch},
                                      {"total_collimation_mm", event.collimation_mm},
                                      {"exposure_time_s", event.exposure_s}})
    EXPECT_EQ(value, parse_number(cell(column))) << column;
  ASSERT_EQ(event.tubes.size(), parse_count(cell("source_containers")));
  for (const auto& [column, member] : {std::pair("kvp", &ReportedTube::kvp),
                                       {"mA", &ReportedTube::milliamperes},
                                       {"max_mA", &ReportedTube::most_milliamperes},
                                       {"rotation_time_s", &ReportedTube::rotation_s}}) {
    const std::vector<std::string_view> values = split(expected.text(line, column), '|');
    for (std::size_t i = 0; i < event.tubes.size(); ++i)
      EXPECT_EQ(event.tubes[i].*member, i < values.size() ? parse_number(values[i]) : std::nullopt) << column;
  }
}

TEST(DoseReports, GiveTheValuesOfEveryEvent) {
  SKIP_WITHOUT_SHARED("dose-reports");
  const TextTable expected = shared_table("dose-reports/expected.csv", "event_uid");
  ASSERT_EQ(expected.rows(), 58);
  for (std::size_t line = 0; line < expected.rows(); ++line) {
    const std::string name = expected.text(line, "file");
    SCOPED_TRACE(name + " " + expected.text(line, "event"));
    const ReportedExam exam = read_dose_report(report_bytes(name), name).value_or(ReportedExam());
    EXPECT_FALSE(exam.lacks_events);
    expect_event(exam.events.at(static_cast<std::size_t>(expected.number(line, "event")) - 1), expected,
                 line);
  }
}

TEST(DoseReports, GiveTheirPatients) {
  SKIP_WITHOUT_SHARED("dose-reports");
  const ReportedPatient patient = read_exams({report_path("CT-RDSR-Siemens_Flash-TAP-SS.dcm")}).at(0).patient;
  EXPECT_EQ(patient.sex, "male");
  EXPECT_EQ(patient.age_years, 67);
  EXPECT_NEAR(patient.height_cm.value_or(0), 186, 1e-9);
  EXPECT_EQ(patient.mass_kg, 87);
}

TEST(DoseReports, CountEachEventOnceInAnyOrderOfFiles) {
  SKIP_WITHOUT_SHARED("dose-reports");
  std::vector<std::string> paths;
  for (const char* name : {"Multi-1", "Multi-2", "Multi-3", "Continued-1", "Continued-2"})
    paths.push_back(report_path(fmt::format("CT-RDSR-Siemens-{}.dcm", name)));
  paths.insert(paths.begin(), report_path("reencoded/Multi-3_implicit.dcm"));
  const std::vector<exams::Exam> read = read_exams(paths),
                                 reversed = read_exams({paths.rbegin(), paths.rend()});
  ASSERT_EQ(read.size(), 2);
  EXPECT_EQ(read[0].events.size(), 3);
  EXPECT_NEAR(dlp_of(read[0]), 236.09, 1e-9);
  EXPECT_EQ(read[1].events.size(), 4);
  EXPECT_NEAR(dlp_of(read[1]), 116.61, 1e-9);
  for (std::size_t i = 0; i < 4; ++i) EXPECT_EQ(reversed.at(0).events.at(i).uid, read[1].events.at(i).uid);
}

TEST(DoseReports, GiveWayToTheirCorrections) {
  for (const auto& [first, second] : {std::pair("a", "b"), {"b", "a"}}) {
    ReportedExam report;
    report.ids.study_uid = report.events.emplace_back().uid = "1.2";
    exams::Collection collection;
    for (const auto& [file, written, dlp] : {std::tuple(first, "20240301", 900), {second, "20240302", 905}}) {
      report.ids.written = written;
      report.events[0].dlp_mGy_cm = dlp;
      collection.add_report(report, file);
    }
    EXPECT_EQ(dlp_of(collection.take_exams().at(0)), 905);
  }
}

TEST(DoseReports, AreFoundInArchivesAndADamagedOneCostsOnlyItsExam) {
  SKIP_WITHOUT_SHARED("dose-reports");
  const std::string whole = report_bytes("CT-RDSR-Siemens_Flash-TAP-SS.dcm");
  const std::vector<std::string> members = {whole.substr(0, whole.size() / 2),
                                            report_bytes("not-ct-rdsr/DX-RDSR-Canon_CXDI.dcm"), "notes",
                                            report_bytes("CT-RDSR-Siemens-Multi-3.dcm")};
  const Scratch folder;
  for (const std::filesystem::path& path :
       {folder.write("a.zip", zip_file(members)), folder.write_gzipped("a.tar.gz", tar_file(members))}) {
    InputFiles inputs = test_inputs();
    exams::Collection collection = exams::read_inputs({path.string()}, exams::Headings({}, inputs), inputs);
    const std::vector<exams::Exam> read = collection.take_exams();
    ASSERT_EQ(read.size(), 2) << path;
    EXPECT_TRUE(read[0].lacks_events);
    EXPECT_FALSE(read[1].lacks_events);
    EXPECT_NEAR(dlp_of(read[1]), 236.09, 1e-9);
    EXPECT_EQ(collection.counts.damaged, 1);
    EXPECT_EQ(collection.counts.other_objects, 2);
  }
}

TEST(ExamTables, OfOpenRemAndNcictAreRead) {
  SKIP_WITHOUT_SHARED("dose-reports");
  const std::vector<exams::Exam> studies =
      read_exams({report_path("exports/openrem_layout_reconstructed.csv")});
  ASSERT_EQ(studies.size(), 8);
  EXPECT_EQ(studies[0].events.size(), 27);
  EXPECT_NEAR(dlp_of(studies[0]), 2002.39, 1e-6);
  const exams::Exam older = read_exams({report_path("exports/ncict1_batch_input.csv")}).at(0);
  EXPECT_EQ(older.patient.sex, "female");
  EXPECT_EQ(older.events.at(0).start_cm, 24);
  EXPECT_EQ(older.events.at(0).ctdi_phantom_cm, 32);
  const ReportedEvent newer = read_exams({report_path("exports/ncict4_batch_input.csv")}).at(1).events.at(0);
  EXPECT_THAT(newer.currents_mA, testing::ElementsAre(100, 200, 300, 400, 500, 600, 700));
  EXPECT_EQ(newer.water_diameter_mm, 250);
  EXPECT_EQ(newer.ctdi_phantom_cm, 16);
}

TEST(ExamTables, KnowTheUsualUnitsAndSpellings) {
  const exams::Exam exam =
      exams_of_table(
          "\xEF\xBB\xBF"
          "Dose export\r\n\r\nPATIENT SEX;Patient Age;Weight (lbs);Patient Size;kV;Collimation;"
          "Scan length [cm];CTDIw Phantom Type;DLP (mGy*cm)\r\n"
          "F;018M;22,5;0,82;100/Sn140;64 x 0,625;12,5;IEC Body Dosimetry Phantom;31,5\r\n")
          .at(0);
  EXPECT_EQ(exam.patient.sex, "female");
  EXPECT_EQ(exam.patient.age_years, 1.5);
  EXPECT_NEAR(exam.patient.mass_kg.value_or(0), 10.206, 1e-3);
  EXPECT_NEAR(exam.patient.height_cm.value_or(0), 82, 1e-9);
  const ReportedEvent& event = exam.events.at(0);
  EXPECT_EQ(event.tubes.at(1).kvp, 140);
  EXPECT_TRUE(event.tubes.at(1).has_tin);
  EXPECT_FALSE(event.tubes.at(0).has_tin);
  EXPECT_EQ(event.collimation_mm, 40);
  EXPECT_EQ(event.length_mm, 125);
  EXPECT_EQ(event.ctdi_phantom_cm, 32);
  EXPECT_EQ(event.dlp_mGy_cm, 31.5);
}

// The fixture is jobs/events.csv as openpyxl saves it, below a title row.
TEST(ExamTables, AreTheSameInAWorkbook) {
  const auto digest = [](const std::string& path) {
    std::string all;
    for (const exams::Exam& exam : read_exams({path})) {
      for (const ReportedEvent& event : exam.events)
        all += Digest::of(exam.own_name, exam.patient, event.type, event.protocol, event.tubes, event.pitch,
                          event.ctdivol_mGy, event.dlp_mGy_cm);
    }
    return all;
  };
  EXPECT_THAT(digest(KERMA_SOURCE_DIR "/tests/fixtures/events.xlsx"),
              testing::AllOf(testing::Not(""), digest(KERMA_SOURCE_DIR "/jobs/events.csv")));
}

TEST(ExamTables, TakeTheUsersHeadings) {
  const Scratch folder;
  const std::string
      table = folder.write("t.csv", "Untersuchung,Masse,Dosis\nThorax,176,0.3\n").string(),
      columns =
          folder
              .write("c.csv", "heading,field,unit\nUntersuchung,protocol,\nMasse,mass,lb\nDosis,dlp,Gy cm\n")
              .string();
  const exams::Exam exam = read_exams({table}, columns).at(0);
  EXPECT_NEAR(exam.patient.mass_kg.value_or(0), 79.83, 0.01);
  EXPECT_EQ(exam.events.at(0).dlp_mGy_cm, 300);
  EXPECT_REFUSED(read_exams({table}), "DLP or CTDIvol");
}

TEST(ExamTables, CountLikeRowsTwiceButARepeatedTableOnce) {
  const Scratch folder;
  const std::string path = folder.write("t.csv", "exam,protocol,DLP\na,Chest,200\na,Chest,200\n").string();
  EXPECT_EQ(dlp_of(read_exams({path, path}).at(0)), 400);
}

TEST(ExamTables, CountAnExamOnceOrAreRefusedIfTheyDifferAboutIt) {
  const Scratch folder;
  const auto with = [&](const std::string& row) {
    const std::string headings = "accession,date,protocol,DLP\n";
    return read_exams({folder.write("a.csv", headings + "7,2024-02-01,Head,900\n").string(),
                       folder.write("b.csv", headings + row).string()});
  };
  EXPECT_EQ(with("7,01/02/2024,Head,900\n").size(), 1);
  EXPECT_EQ(dlp_of(with("7,1.2.2024,Head,900\n7,1.2.2024,Neck,200\n").at(0)), 1100);
  EXPECT_REFUSED(with("7,2024-02-01,Head,905\n"), "a.csv:2, with other events");
}

TEST(ExamTables, GiveWayToAReportOfTheSameExam) {
  ReportedExam report;
  report.ids.accession = "7";
  report.events.resize(2);
  report.events[0].dlp_mGy_cm = report.events[1].dlp_mGy_cm = 251.2;
  for (const auto& [dlp, count] : {std::pair(251.0, 1U), {502.0, 1U}, {900.0, 2U}}) {
    ReportedExam row = report;
    row.events.resize(1);
    row.events[0].dlp_mGy_cm = dlp;
    exams::Collection collection;
    collection.add_rows("row", row, {"key"});
    // The report is sent twice, and its events have no UIDs.
    report.ids.study_uid = "1.2";
    collection.add_report(report, "first file");
    collection.add_report(report, "second file");
    const std::vector<exams::Exam> read = collection.take_exams();
    EXPECT_EQ(read.size(), count) << dlp;
    EXPECT_EQ(dlp_of(read.back()), 502.4);
  }
}

TEST(ExamTables, IgnoreTheCaseOfIdsAndARowOfTotals) {
  const std::vector<exams::Exam> read =
      exams_of_table("exam,patient id,protocol,DLP\na,p1,Head,800\nA,P1,Neck,200\nTotal,,,1000\n");
  ASSERT_EQ(read.size(), 1);
  EXPECT_EQ(dlp_of(read[0]), 1000);
}

TEST(ExamTables, BelieveADeniedPregnancy) {
  EXPECT_FALSE(exams_of_table("pregnant,gestational age,DLP\nno,30,200\n").at(0).patient.is_pregnant);
  EXPECT_TRUE(exams_of_table("pregnant,gestational age,DLP\n,30,200\n").at(0).patient.is_pregnant);
}

TEST(ExamTables, AreRefusedByNameWhereTheyAreAmbiguous) {
  EXPECT_REFUSED(exams_of_table("sex,protocol,DLP\n1,Chest,200\n"), "write M or F");
  EXPECT_REFUSED(exams_of_table("protocol,length,CTDIvol\nChest,35,8\n"), "needs its unit");
  EXPECT_REFUSED(exams_of_table("exam,sex,protocol,DLP\na,F,Chest,200\na,M,Head,800\n"),
                 "give each exam its own name");
  EXPECT_REFUSED(exams_of_table("exam,date,DLP\nCT Head,2024-01-05,800\nCT Head,2024-06-05,800\n"),
                 "date or study UID differs");
  EXPECT_REFUSED(exams_of_table("protocol,weight,DLP\nChest,heavy,200\n"), "'heavy' is not a number");
}

}  // namespace
}  // namespace kerma::test
