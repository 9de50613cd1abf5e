#include <fmt/format.h>

#include "io/text_table.hpp"
#include "phantom/derive/body_model.hpp"
#include "phantom/organs.hpp"
#include "phantom/survey.hpp"
#include "support/bodies.hpp"
#include "support/image_files.hpp"
#include "support/program.hpp"
#include "support/refusal.hpp"
#include "support/shared_data.hpp"
#include "support/simulation.hpp"

namespace kerma::test {
namespace {

using testing::HasSubstr;

class IcrpFamily : public testing::Test {
 protected:
  void SetUp() override { SKIP_WITHOUT_SHARED("phantoms/icrp110"); }

  static std::string keys(const std::string& more) {
    return fmt::format("{{family: '{}', {}}}", shared_path("phantoms/icrp110").string(), more);
  }
  static PhantomData body(const std::string& more) { return load_phantom(keys(more)); }

  // Returns the depth of tissue in front of an organ's most forward voxel.
  static double depth_mm(const PhantomData& phantom, const char* name) {
    const GridFrame& frame = phantom.geometry->frame();
    const std::vector<LabelIndex>& labels = organ(phantom, name).labels;
    Vec3d front = {0, 1e9, 0};
    frame.for_each_voxel(
        bounds_of(label_bounds(phantom), labels).value_or(Bounds{}), [&](std::size_t, Vec3d at) {
          if (at.y < front.y && std::ranges::count(labels, phantom.geometry->label_at(at)) > 0) front = at;
        });
    double depth = 0;
    while (phantom.is_body(frame.nearest_voxel(front - Vec3d{0, depth + 1, 0})) && depth < 300) ++depth;
    return depth;
  }

  // Counts the voxels of these labels that have the surroundings in front of them.
  static int bare_voxels(const PhantomData& phantom, const std::vector<LabelIndex>& labels) {
    const GridFrame& frame = phantom.geometry->frame();
    int count = 0;
    frame.for_each_voxel(bounds_of(label_bounds(phantom), labels).value_or(Bounds{}),
                         [&](std::size_t, Vec3d at) {
                           if (std::ranges::count(labels, phantom.geometry->label_at(at)) > 0 &&
                               !phantom.is_body(frame.nearest_voxel(at - Vec3d{0, frame.voxel_mm.y, 0})))
                             ++count;
                         });
    return count;
  }

  Scratch folder;
};

TEST_F(IcrpFamily, KeepsItsOrgansFromLeanToObese) {
  for (const auto& [sex, height_m] : {std::pair("male", 1.76), std::pair("female", 1.63)}) {
    const PhantomData own = body(fmt::format("sex: {}", sex));
    for (const double index : {18, 45}) {
      SCOPED_TRACE(fmt::format("{} {}", sex, index));
      const double mass_kg = index * height_m * height_m;
      const PhantomData fitted = body(fmt::format("sex: {}, mass_kg: {}", sex, mass_kg));
      EXPECT_NEAR(fitted.mass_g(person_labels(fitted)) / 1000 / mass_kg, 1, 0.01);
      for (const Organ& each : own.organs) {
        if (each.name == "adipose_tissue" || each.name == "skin" || each.name == "muscle") continue;
        EXPECT_NEAR(mass_of(fitted, each.name) / own.mass_g(each.labels), 1, 0.01) << each.name;
      }
      EXPECT_FALSE(std::ranges::any_of(fitted.labels, &Label::is_cut));
      EXPECT_LT(depth_mm(fitted, "breast"), 8);
      EXPECT_LE(bare_voxels(fitted, organ(fitted, "breast").labels),
                bare_voxels(own, organ(own, "breast").labels));
      if (find_organ(own, "testes") != nullptr) {
        EXPECT_LT(depth_mm(fitted, "testes"), depth_mm(own, "testes") + 15);
      }
      if (index < 30) continue;
      EXPECT_LT(centre_of(fitted, "small_intestine").y, centre_of(own, "small_intestine").y - 5);
      EXPECT_GT(depth_mm(fitted, "liver"), depth_mm(own, "liver") + 30);
    }
  }
}

TEST_F(IcrpFamily, ReachesItsStatedLimitsAtAnyHeight) {
  const PhantomData tall = body("sex: male, height_cm: 195, mass_kg: 61, arms: up");
  EXPECT_NEAR(tall.mass_g(person_labels(tall)), 61000, 610);
  EXPECT_NEAR(mass_of(tall, "liver"), 1800 * std::pow(195.0 / 176, 2), 5);
  const PhantomData lean = body("sex: female, mass_kg: 40.8"), heavy = body("sex: male, mass_kg: 211");
  EXPECT_NEAR(lean.mass_g(person_labels(lean)), 40800, 408);
  EXPECT_NEAR(heavy.mass_g(person_labels(heavy)), 211000, 2110);
  EXPECT_REFUSED(body("sex: male, mass_kg: 35"), "can be brought no lower than");
  EXPECT_REFUSED(body("sex: female, age_years: 9"), "there are only AM, AF");
  std::filesystem::create_directory(folder / "other");
  std::filesystem::copy(KERMA_SOURCE_DIR "/tests/fixtures/phantom-v2.h5", folder / "other/AM.h5");
  EXPECT_REFUSED(load_phantom("{family: other, sex: male}", folder.path()), "so it is not ICRP's AM");
  std::filesystem::remove_all(folder / "other");
  EXPECT_REFUSED(load_phantom("{family: ., sex: male}", folder.path()), "holds none of ICRP's phantoms");
}

TEST_F(IcrpFamily, HasDosesThatFallWithSize) {
  std::vector<double> diameters_cm, livers, breasts;
  for (const int mass_kg : {56, 95, 139}) {
    const std::string who = fmt::format("sex: male, arms: up, mass_kg: {}", mass_kg);
    const ResultData result = simulate(
        protocol_text(
            "{scanner: lightspeed16, scan: {mode: helical, kvp: 120, bowtie: body, collimation_mm: 20, "
            "pitch: 1, range: [250, 600], centre: body}, dose: {absolute: false}, run: {histories: 2e6}}",
            {"phantom=" + keys(who)}),
        Backend::kCpu);
    const PhantomData phantom = body(who);
    diameters_cm.push_back(body_size(phantom, 250, 450).value_or(BodySize{}).water_equivalent_diameter_mm /
                           10);
    livers.push_back(named(organ_rows(result), "liver").dose_pGy_per_photon.value_or(0));
    breasts.push_back(named(organ_rows(result), "breast").dose_pGy_per_photon.value_or(0));
  }
  for (std::size_t i = 1; i < livers.size(); ++i) {
    EXPECT_NEAR(std::log(livers[i - 1] / livers[i]) / (diameters_cm[i] - diameters_cm[i - 1]), 0.06, 0.02);
    EXPECT_NEAR(breasts[i] / breasts[i - 1], 0.85, 0.13);
  }
}

TEST_F(IcrpFamily, LosesItsArmsWithoutStumpsAndKeepsTheirMass) {
  const PhantomData own = body("sex: male"), raised = body("sex: male, arms: up");
  const auto width_mm = [](const PhantomData& phantom, double z_mm) {
    const Bounds box = phantom.geometry->frame().bounds();
    double widest = 0;
    phantom.geometry->frame().for_each_voxel(
        {{box.low.x, box.low.y, z_mm - 5}, {box.high.x, box.high.y, z_mm + 5}}, [&](std::size_t, Vec3d at) {
          if (phantom.is_body(phantom.geometry->frame().nearest_voxel(at)))
            widest = std::max(widest, 2 * std::abs(at.x));
        });
    return widest;
  };
  for (const double z_mm : {100, 300, 450}) {
    EXPECT_GT(width_mm(own, z_mm), 470);
    EXPECT_LT(width_mm(raised, z_mm), 390);
  }
  EXPECT_NEAR(raised.mass_g(person_labels(raised)), 73000, 100);

  const std::vector<LabelIndex> leg_skin = labels_named(raised, {"Skin, legs"});
  EXPECT_LT(bounds_of(label_bounds(raised), leg_skin).value_or(Bounds{{}, {0, 0, 1e3}}).high.z, 200);

  folder.write("am.yaml", keys("sex: male"));
  ASSERT_EQ(kerma(folder, "phantom derive am.yaml --no-arms --out none.h5").status, 0);
  const PhantomData none = load_phantom("none.h5", folder.path());
  EXPECT_LT(width_mm(none, 450), 390);
  EXPECT_NEAR(centre_of(none, "muscle").x, centre_of(own, "muscle").x, 3);
  EXPECT_NEAR(mass_of(none, "muscle"), 29000, 150);
  EXPECT_NEAR(none.mass_g(person_labels(none)), 73000, 100);
  ASSERT_EQ(
      kerma(folder, "run chest --phantom none.h5 --histories 1e4 --set dose.absolute=false --out r").status,
      0);
  EXPECT_THAT(folder.read("r/organs.csv"), testing::ContainsRegex("\nred_marrow,1169\\.[0-9]"));
}

TEST_F(IcrpFamily, HasTheSameTrunkWithRaisedArmsAndWithNone) {
  for (const auto& [sex, mass_kg] : {std::pair("male", 139), std::pair("female", 100)}) {
    folder.write("own.yaml", keys(fmt::format("sex: {}", sex)));
    const auto derived = [&, kg = mass_kg](const char* arms) {
      EXPECT_EQ(
          kerma(folder, fmt::format("phantom derive own.yaml {} --mass-kg {} --out p.h5 --force", arms, kg))
              .status,
          0);
      return load_phantom("p.h5", folder.path());
    };
    const auto diameter_mm = [](const PhantomData& phantom) {
      return body_size(phantom, 200, 400).value_or(BodySize{}).water_equivalent_diameter_mm;
    };
    const PhantomData raised = derived("--arms-up"), none = derived("--no-arms");
    EXPECT_NEAR(diameter_mm(none) / diameter_mm(raised), 1, 0.005) << sex;
    EXPECT_NEAR(none.mass_g(person_labels(none)) / 1000 / mass_kg, 1, 0.01);
  }
}

TEST_F(IcrpFamily, LeavesNoCartilageWhereItsArmsHung) {
  const auto count_beside_chest = [](const PhantomData& phantom) {
    const std::vector<LabelIndex> cartilage = labels_named(phantom, {"Cartilage*"});
    std::ptrdiff_t count = 0;
    phantom.geometry->frame().for_each_voxel(
        {{-250, -100, 490}, {250, 100, 535}}, [&](std::size_t, Vec3d at) {
          // The shoulder blades lie nearer to the midline.
          if (std::abs(at.x) > 140) count += std::ranges::count(cartilage, phantom.geometry->label_at(at));
        });
    return count;
  };
  EXPECT_GT(count_beside_chest(body("sex: female")), 50);
  EXPECT_EQ(count_beside_chest(body("sex: female, arms: up")), 0);
}

TEST_F(IcrpFamily, FitsAWaterEquivalentDiameter) {
  const PhantomData fitted =
      body("sex: male, arms: up, water_equivalent_diameter_mm: 330, range: [250, 400]");
  EXPECT_NEAR(body_size(fitted, 250, 400).value_or(BodySize{}).water_equivalent_diameter_mm, 330, 3.3);
}

TEST_F(IcrpFamily, ServesInSweepsDatabasesAndExams) {
  const std::string two = keys("sex: male, mass_kg: [73, 90], arms: up");
  folder.write(
      "s.yaml",
      fmt::format(
          "protocol: chest\nset: {{run.histories: 1e4, dose.absolute: false}}\nvary: {{phantom: [{}]}}",
          two));
  const Outcome sweep = kerma(folder, "sweep run s.yaml --out s");
  ASSERT_EQ(sweep.status, 0) << sweep.err;
  EXPECT_THAT(sweep.out + sweep.err, HasSubstr("2 cases"));

  folder.write(
      "d.yaml",
      fmt::format("{{phantoms: [{}], scanner: lightspeed16, kvp: 120, bowtie: body, collimation_mm: 20}}",
                  two));
  const Outcome built = kerma(folder, "db build d.yaml --histories 2e3 --out d.h5");
  ASSERT_EQ(built.status, 0) << built.err;
  folder.write("q.csv",
               "sex,age_years,mass_kg,kvp,range,ctdivol_mGy,ctdi_phantom_cm\nmale,50,80,120,chest,10,32\n");
  const Outcome query = kerma(folder, "db query d.h5 q.csv --out a.csv");
  ASSERT_EQ(query.status, 0) << query.err;
  EXPECT_THAT(folder.read("a.csv"), HasSubstr("icrp-male-35y-176cm-90kg-arms-up"));

  folder.write("e.csv",
               "exam,sex,age_years,mass_kg,kvp,region,ctdivol_mGy,dlp_mGy_cm\n1,male,50,80,120,chest,10,"
               "300\n2,male,3,14,120,chest,2,40\n");
  const Outcome exams =
      kerma(folder, fmt::format("exams e.csv --family '{}' --histories 2e3 --keep-ids --out e",
                                shared_path("phantoms/icrp110").string()));
  ASSERT_EQ(exams.status, 0) << exams.err;
  InputFiles inputs = test_inputs();
  const TextTable events = TextTable::read(folder / "e/events.csv", {{"status"}}, inputs);
  ASSERT_EQ(events.rows(), 2);
  EXPECT_EQ(events.text(0, "status"), "ok");
  EXPECT_THAT(events.text(0, "assumed"), testing::Not(HasSubstr("built-in body")));
  EXPECT_THAT(events.text(1, "assumed"), HasSubstr("built-in body"));
}

TEST_F(IcrpFamily, ExtendsAPatientsCt) {
  SKIP_WITHOUT_SHARED("patients");
  const Outcome run = kerma(
      folder, fmt::format("run chest --histories 1e4 --out r --set \"phantom={{file: '{}', extend: {}}}\" "
                          "--set scan.range=imaged",
                          shared_path("patients/totalseg_example_ct.nii.gz").string(), keys("sex: male")));
  ASSERT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(folder.read("r/report.html"), HasSubstr("s AM, fitted to"));
  EXPECT_THAT(folder.read("r/organs.csv"), testing::ContainsRegex("\nbrain,1[2-6][0-9]{2}[^\n]*extended"));
}

}  // namespace
}  // namespace kerma::test
