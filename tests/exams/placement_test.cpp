// Tests where the events of an exam are placed, and what is assumed of them.
#include <gmock/gmock.h>

#include "exams/exam_support.hpp"
#include "phantom/phantom_cache.hpp"
#include "workflow/exams/body_choice.hpp"
#include "workflow/exams/codes.hpp"
#include "workflow/exams/technique.hpp"

namespace kerma::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

class EventPlaces : public testing::Test {
 protected:
  // Places the first exam of a table on the adult man.
  void place(const std::string& table) {
    exam = exams_of_table(table).at(0);
    facts.resize(exam.events.size());
    std::ranges::transform(exam.events, facts.begin(), exams::EventFacts::of);
    places = exams::place_events(exam, facts, regions, body);
  }

  exams::Technique technique(std::size_t event) {
    return exams::TechniqueChooser(inputs).choose(exam.events.at(event), facts.at(event), places.at(event));
  }

  std::string region_named(const char* text) const {
    const exams::Region* region = regions.named_by(text);
    return region == nullptr ? "" : region->name;
  }

  InputFiles inputs = test_inputs();
  exams::Regions regions = {{}, inputs};
  exams::BodyLandmarks body{landmark_ranges(
      kerma::load_phantom(Node::parse("phantom: adult-male", "the test"), air(), inputs)->data, inputs)};
  exams::Exam exam;
  std::vector<exams::EventFacts> facts;
  std::vector<exams::EventPlace> places;
};

TEST_F(EventPlaces, FollowNamesInSeveralLanguages) {
  for (const auto& [text, region] : {std::pair("SCH\u00C4DEL nativ", "head"),
                                     {"Thorax^ChestAbdPelvis3mm", "chest-abdomen-pelvis"},
                                     {"Scanner du cr\u00E2ne", "head"},
                                     {"T\u00F3rax", "chest"},
                                     {"LWS", "lumbar-spine"},
                                     {"Abdomen feet first", "abdomen"},
                                     {"Hals-Thorax", "neck-chest"},
                                     {"Femoral neck", "hips"},
                                     {"Radial head", "arm"},
                                     {"Venous sinus", "head"},
                                     {"Chest (arm down)", "chest"},
                                     {"Capture QA", ""},
                                     {"Unknown", ""}})
    EXPECT_EQ(region_named(text), region) << text;
}

TEST_F(EventPlaces, FollowTheUsersNamesFirst) {
  const Scratch folder;
  regions =
      exams::Regions(folder.write("r.csv", "region,names\nliver,HCC 3 / chest study\n").string(), inputs);
  EXPECT_EQ(region_named("hcc 3 phase"), "liver");
  EXPECT_EQ(region_named("Chest study"), "liver");
  EXPECT_EQ(region_named("Chest"), "chest");
}

TEST_F(EventPlaces, FollowTheLengthWhereTheLabelCannotHoldIt) {
  place("region,type,CTDIvol,DLP\nAbdomen,Spiral,10,737\n");
  EXPECT_EQ(places[0].region->name, "chest-abdomen-pelvis");
  EXPECT_NEAR(places[0].length_mm(), 737, 1e-6);
  EXPECT_THAT(places[0].assumed, Contains(HasSubstr("too long for abdomen")));
}

TEST_F(EventPlaces, AreFoundAmongTheRegionsOfAnExamsName) {
  // Each row has the protocol, the target region, the phantom, the CTDIvol and the DLP.
  for (const auto& [cells, region] :
       {std::pair("Head and C-spine,Head,16,55,950", "head"),
        {"Head and C-spine,,,55,950", "head"},
        {"Head and C-spine,,32,15,300", "cervical-spine"},
        {"Head and C-spine,Neck,16,35,700", "cervical-spine"},
        {"Brain and Chest,,,55,950", "head"},
        {"Brain and Chest,,,10,350", "chest"},
        {"Polytrauma,,16,55,950", "head"},
        {"Polytrauma,,32,10,700", "chest-abdomen-pelvis"},
        {"Trauma Head C-Spine CAP,,32,10,700", "chest-abdomen-pelvis"},
        {"CAP,,32,10,340", "chest"},
        {"CAP,,32,10,480", "abdomen-pelvis"},
        {"CAP,Abdomen,32,10,480", "abdomen-pelvis"},
        {"CAP,Abdomen,32,10,640", "chest-abdomen-pelvis"},
        {"Neck Chest Abdomen Pelvis,,32,10,220", "neck"},
        {"Chest Abdomen Pelvis with L spine,,32,10,650", "chest-abdomen-pelvis"},
        {"Neck Chest,,32,10,500", "neck-chest"},
        {"Abdomen^Liver,Abdomen,32,10,230", "liver"},
        {"Chest,Abdomen,32,10,330", "chest"},
        {"Whole body,,32,3,520", "whole-body"}}) {
    place(fmt::format("exam,protocol,region,phantom,CTDIvol,DLP\na,{0}\na,{0}\n", cells));
    EXPECT_EQ(places[0].region->name, region) << cells;
  }
}

TEST_F(EventPlaces, OfAnExamsOnlyScanKeepItsWholeRegion) {
  place("protocol,region,collimation,CTDIvol,DLP\nCAP,Abdomen,80,10,590\n");
  EXPECT_EQ(places[0].region, regions.find("chest-abdomen-pelvis"));
}

TEST_F(EventPlaces, FollowTheDescriptionOfAnExamOfSeveralPhases) {
  place(
      "exam,description,protocol,CTDIvol,DLP\na,Liver 3 phase,Native,10,220\na,Liver 3 "
      "phase,Arterial,10,220\na,Liver 3 phase,Venous,10,480\n");
  EXPECT_EQ(places[1].region, regions.find("liver"));
  EXPECT_EQ(places[2].region, regions.find("abdomen-pelvis"));
}

TEST_F(EventPlaces, AreRefusedForOutputsThatNoScanHas) {
  place("exam,protocol,CTDIvol,DLP\na,Chest,10,9999\na,Chest,350,10\na,Head,880,55\na,Chest,10,350\n");
  for (std::size_t i = 0; i < 3; ++i)
    EXPECT_EQ(places[i].fault, "its CTDIvol and DLP contradict each other") << i;
  EXPECT_EQ(places[3].fault, "");
}

TEST_F(EventPlaces, OfLocalisersAndBolusTrackingGoWithTheMainScan) {
  place(
      "exam,protocol,region,CTDIvol,DLP\na,Topogram,Head,0.1,5\na,Monitoring,Abdomen,12,12\na,CTPA,,8,280\n");
  EXPECT_EQ(facts[0].type, EventType::kLocaliser);
  EXPECT_NEAR(places[0].top_mm + places[0].bottom_mm, places[2].top_mm + places[2].bottom_mm, 1e-6);
  EXPECT_EQ(facts[1].type, EventType::kStationary);
  EXPECT_NEAR(places[1].length_mm(), 10, 1e-6);
  EXPECT_LT(places[1].top_mm, body["chest"].top_mm);
  EXPECT_GT(places[1].bottom_mm, body["chest"].bottom_mm);
}

TEST_F(EventPlaces, AreNotGuessedWithoutARegionOrAnOutput) {
  place("exam,protocol,DLP\na,Routine,300\na,Wrist,40\na,Chest,\n");
  EXPECT_EQ(places[0].fault, "no region");
  EXPECT_EQ(places[1].fault, "a scan of the arm cannot be placed");
  EXPECT_EQ(technique(2).fault, "no output");
}

TEST_F(EventPlaces, NameWhatIsMissingOrImpossible) {
  place(
      "protocol,type,kVp,total collimation (mm),pitch,scan length (mm),scan time,rotation "
      "time,DLP\nChest,Spiral,0,2.5,1,400,10,0.5,320\n");
  const exams::Technique chosen = technique(0);
  EXPECT_THAT(chosen.assumed, testing::IsSupersetOf({"voltage 120 kV", "scanner generic",
                                                     "ctdi_phantom 32 cm", "ctdivol 8 mGy from the DLP"}));
  EXPECT_THAT(facts[0].assumed, Contains("collimation from the table's speed"));
  EXPECT_THAT(chosen.scan, HasSubstr("collimation_mm: 20\n"));
}

TEST(ExamBodies, StandForThePatient) {
  InputFiles inputs = test_inputs();
  exams::BodyChooser chooser(inputs);
  EXPECT_EQ(chooser.choose({}).bodies.size(), 2);
  EXPECT_THAT(chooser.choose({}).assumed,
              testing::IsSupersetOf({"sex mean of both", "age adult", "size median mass"}));
  EXPECT_THAT(chooser.choose({"male", 60, 180, 1, false, {}}).assumed,
              testing::ElementsAre("size median mass"));
  EXPECT_NEAR(chooser.choose({"male", {}, 110, 19, false, {}}).bodies.at(0).age_years, 5, 1);
  const exams::BodyChoice pregnant = chooser.choose({"", 30, 165, 70, true, 24});
  ASSERT_EQ(pregnant.bodies.size(), 1);
  EXPECT_THAT(pregnant.bodies[0].keys(true), HasSubstr("pregnant_weeks: 24"));
  EXPECT_TRUE(chooser.choose({"female", 30, 165, 70, true, 5}).has_embryo);
}

TEST(ExamCodes, DependOnTheKeyAndNamesLoseTheirIds) {
  const Scratch folder;
  EXPECT_EQ(exams::Codes(folder / "a").code('P', "1"), exams::Codes(folder / "a").code('P', "1"));
  EXPECT_NE(exams::Codes(folder / "a").code('P', "1"), exams::Codes(folder / "b").code('P', "1"));
  EXPECT_EQ(std::filesystem::status(folder / "a").permissions(),
            std::filesystem::perms::owner_read | std::filesystem::perms::owner_write);
  ExamIds ids;
  ids.patient_name = "Quill^Ab";
  ids.patient_id = "X77";
  EXPECT_EQ(exams::without_ids("Abdomen QUILL ab x77 2024-03-01", ids), "Abdomen * * * *");
  ids.patient_name = "M\u00FCller^\u0141ukasz";
  EXPECT_EQ(exams::without_ids("Chest 1 mm MUELLER \u0142ukasz 5 March 2024, 05Mar24, 2024_03_05", ids),
            "Chest 1 mm * * *, *, *");
}

}  // namespace
}  // namespace kerma::test
