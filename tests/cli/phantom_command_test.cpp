#include <fmt/format.h>

#include "io/hdf5_file.hpp"
#include "io/text_table.hpp"
#include "phantom/organs.hpp"
#include "phantom/survey.hpp"
#include "support/image_files.hpp"
#include "support/program.hpp"
#include "support/refusal.hpp"
#include "support/shared_data.hpp"

namespace kerma::test {
namespace {

using testing::HasSubstr;

constexpr const char* kFigure = R"(
voxel_mm: 5
materials:
  water: {density_g_cm3: 1, formula: H2O}
  bone: {density_g_cm3: 2, formula: CaO}
shapes:
  - {name: skin, material: water, box: {centre_mm: [0, 0, 0], size_mm: [110, 70, 400]}}
  - {name: "=1+1 <b>", material: water, box: {centre_mm: [0, 0, 0], size_mm: [100, 60, 390]}}
  - {name: liver, material: water, box: {centre_mm: [-25, 0, 50], size_mm: [40, 40, 40]}}
  - {name: stomach, material: water, box: {centre_mm: [25, 0, 50], size_mm: [20, 20, 20]}}
  - {name: humerus, material: bone, box: {centre_mm: [25, 0, 150], size_mm: [10, 10, 10]}}
  - {name: left_arm, material: bone, box: {centre_mm: [65, 0, 100], size_mm: [20, 20, 100]}}
skeleton: [{labels: humerus, red_marrow_fraction: 0.25, site: upper_humeri}]
)";

class PhantomCommand : public testing::Test {
 protected:
  void SetUp() override { folder.write("figure.yaml", kFigure); }

  Outcome run(const std::string& arguments) { return kerma(folder, "phantom " + arguments); }
  PhantomData made(const std::string& arguments, const std::string& file = "p.h5") {
    const Outcome outcome = run(arguments + " --out p.h5 --force");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return load_phantom(file, folder.path());
  }
  void expect_refused(const std::string& arguments, const std::string& words) {
    const Outcome outcome = run(arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(words));
  }
  static double whole_g(const PhantomData& phantom) { return phantom.mass_g(person_labels(phantom)); }

  static void expect_alike(const PhantomData& a, const PhantomData& b) {
    EXPECT_EQ(a.voxels().labels(), b.voxels().labels());
    EXPECT_EQ(a.geometry->densities(), b.geometry->densities());
    EXPECT_LT(norm(a.geometry->frame().centre_mm - b.geometry->frame().centre_mm), 1e-4);
    ASSERT_EQ(a.organs.size(), b.organs.size());
    for (std::size_t i = 0; i < a.organs.size(); ++i) {
      EXPECT_EQ(a.organs[i].name, b.organs[i].name);
      EXPECT_NEAR(a.mass_g(a.organs[i].labels), b.mass_g(b.organs[i].labels), 1e-3);
    }
    for (std::size_t i = 0; i < a.labels.size(); ++i) {
      for (const auto& [z, fraction] : a.materials[row(a.labels[i].material)])
        EXPECT_NEAR(b.materials[row(b.labels[i].material)].at(z), fraction, 1e-8);
    }
    ASSERT_EQ(a.skeleton.size(), b.skeleton.size());
    for (std::size_t i = 0; i < a.skeleton.size(); ++i) {
      EXPECT_EQ(a.skeleton[i].site, b.skeleton[i].site);
      EXPECT_EQ(a.skeleton[i].red_marrow_fraction, b.skeleton[i].red_marrow_fraction);
    }
  }

  Scratch folder;
};

TEST_F(PhantomCommand, InfoGivesMassesCentroidsAndAPicture) {
  const Outcome outcome = run("info figure.yaml --csv organs.csv");
  EXPECT_THAT(
      outcome.out,
      HasSubstr(
          "30 x 14 x 80 voxels of 5 x 5 x 5 mm; 7 labels; 3.161 kg; 130 mm wide, 70 deep and 400 long"));
  EXPECT_THAT(folder.read("organs.csv"),
              HasSubstr("\nliver,64,,512,-25,0,50,\nstomach,8,,64,25,0,50,with_contents few_voxels\n"));
  EXPECT_THAT(folder.read("organs.csv"), HasSubstr("\n'=1+1 <b>,"));
  EXPECT_THAT(folder.read("figure.svg"),
              testing::AllOf(HasSubstr("z = 50 mm"), testing::Not(HasSubstr("<b>"))));
  EXPECT_THAT(run("info figure.yaml --resample-mm 15").out, testing::ContainsRegex("stomach[^\n]*mass_off"));
  EXPECT_THAT(run("info figure.yaml --set voxel_mm=").out, testing::ContainsRegex("liver +64 +-2[45]"));
  expect_refused("info figure.yaml --csv organs.csv", "organs.csv");
  expect_refused("info dult-male", "adult-male is nearest");
  folder.write("bare.raw", std::string(64, '\0'));
  expect_refused("info bare.raw", "a raw array of labels needs `shape` and `voxel_mm`");
}

TEST_F(PhantomCommand, ListsSetsOfPhantomsThatExist) {
  EXPECT_THAT(run("list").out, HasSubstr("adult-female"));
  EXPECT_THAT(run("list adults").out, HasSubstr("adult-male-142kg\n"));
  expect_refused("list adlts", "adults");
}

TEST_F(PhantomCommand, ImportAndExportLoseNothing) {
  const PhantomData figure = load_phantom("figure.yaml", folder.path());
  expect_alike(figure, made("import figure.yaml"));
  ASSERT_EQ(run("export p.h5").status, 0);
  expect_alike(figure, load_phantom("p-labels.yaml", folder.path()));

  std::mt19937 random(3);
  folder.write("a.egsphant", egsphant_file(random_stored(random, 5, false), 5));
  const PhantomData dense = made("import a.egsphant --by-density");
  expect_alike(load_phantom("file: a.egsphant\nby_density: true", folder.path()), dense);
  EXPECT_THAT(notes_of(dense), HasSubstr("gives no orientation"));
  ASSERT_EQ(run("export p.h5 --out e.nii.gz").status, 0);
  expect_alike(dense, load_phantom("e.yaml", folder.path()));

  const std::string before = folder.read("p.h5");
  expect_refused("import figure.yaml --out p.h5", "p.h5");
  expect_refused("derive p.h5 --resample-mm 3 --out p.h5 --force", "p.h5");
  EXPECT_EQ(folder.read("p.h5"), before);
  expect_refused("import ctdi-16 --out q.h5", "give --resample-mm");
  EXPECT_NEAR(whole_g(made("import ctdi-16 --resample-mm 2")) / whole_g(load_phantom("ctdi-16")), 1, 0.01);
}

TEST_F(PhantomCommand, AnExportedDeckComesBack) {
  folder.write("scan.yaml", "phantom: figure.yaml\nbeam: {direction: [0, 1, 0], spectrum: {energy_keV: 60}}");
  ASSERT_EQ(kerma(folder, "export mcnp scan.yaml").status, 0);
  const PhantomData phantom = made("import scan.i");
  EXPECT_NEAR(whole_g(phantom), 3161, 0.01);
  EXPECT_LT(norm(centre_of(phantom, "liver") - Vec3d{-25, 0, 50}), 1e-3);
}

TEST_F(PhantomCommand, FormatVersion1Opens) {
  const std::string fixture = KERMA_SOURCE_DIR "/tests/fixtures/phantom-v1.h5";
  const PhantomData phantom = load_phantom(fmt::format("file: {}\norgans: {{pooled: ['*']}}", fixture));
  EXPECT_EQ(phantom.geometry->frame().centre_mm, (Vec3d{315, -190, -995}));
  EXPECT_EQ(phantom.currents.size(), 3);
  EXPECT_EQ(phantom.skeleton.size(), 2);
  EXPECT_DOUBLE_EQ(mass_of(phantom, "pooled"), 6 * (0.5 + 1 + 1 + 1.75));
  EXPECT_DOUBLE_EQ(mass_of(load_phantom(fixture), "liver"), 1);

  std::filesystem::copy(fixture, folder / "p.h5");
  folder.write("p.h5", folder.read("p.h5").substr(0, 5000));
  EXPECT_REFUSED(load_phantom("p.h5", folder.path()), "damaged");
  Hdf5File later = Hdf5File::create();
  later.write<double>("voxels/label", {1});
  later.set_attribute<std::uint64_t>("format_version", 3);
  folder.write("p.h5", later.image());
  EXPECT_REFUSED(load_phantom("p.h5", folder.path()), "format_version is 3");
}

TEST_F(PhantomCommand, DeriveScalesCropsAndRemovesArms) {
  const PhantomData tall = made("derive figure.yaml --height-cm 60");
  EXPECT_NEAR(mass_of(tall, "liver"), 64 * 1.5 * 1.5, 1e-6);
  EXPECT_LT(norm(centre_of(tall, "liver") - Vec3d{-25 * std::sqrt(1.5), 0, 75}), 1e-6);

  const PhantomData armless = made("derive figure.yaml --no-arms");
  EXPECT_NEAR(whole_g(armless), 3161, 1e-6);
  EXPECT_TRUE(armless.labels[row(armless.geometry->label_at({65, 0, 100}).value_or(LabelIndex{1}))].is_gas());
  EXPECT_EQ(mass_of(armless, "humerus"), 2);
  expect_refused("derive figure.yaml --no-arms --arm-labels wing --out q.h5", "'wing' matches no label");

  const PhantomData part = made("derive figure.yaml --crop -100 51");
  EXPECT_EQ(part.geometry->frame().bounds().high.z, 50);
  EXPECT_EQ(mass_of(part, "liver"), 32);
  EXPECT_THAT(run("info p.h5").out, testing::ContainsRegex("liver[^\n]*truncated"));
  expect_refused("derive p.h5 --height-cm 30 --out q.h5", "its height is not known");
  expect_refused("derive figure.yaml --crop 500 600 --out q.h5", "no voxel is left along z");
  EXPECT_EQ(mass_of(made("derive figure.yaml --resample-mm 2.5 1 10"), "liver"), 64);
  expect_refused("derive figure.yaml --resample-mm 0.01 --out q.h5", "past the limit");
}

TEST_F(PhantomCommand, DeriveMakesAWholeFamilyOrNone) {
  expect_refused("derive figure.yaml --mass-kg 4 2 --out f.h5", "can be brought no lower than 3.16 kg");
  EXPECT_FALSE(std::filesystem::exists(folder / "f-4kg.h5"));
  const PhantomData heavy = made("derive figure.yaml --mass-kg 4 5.5", "p-5.5kg.h5");
  EXPECT_NEAR(whole_g(heavy), 5500, 10);
  EXPECT_NEAR(whole_g(load_phantom("p-4kg.h5", folder.path())), 4000, 10);
  EXPECT_EQ(centre_of(heavy, "liver"), (Vec3d{-25, 0, 50}));
  // A line from the front at the waist must cross skin, and then fat all the way to the original interior.
  std::vector<std::string> met;
  for (int y_mm = -150; y_mm < 0; ++y_mm) {
    const Label& label =
        heavy.labels[row(heavy.geometry->label_at({1, y_mm + 0.5, 41}).value_or(LabelIndex{0}))];
    if (met.empty() || met.back() != label.name) met.push_back(label.name);
  }
  EXPECT_THAT(met, testing::ElementsAre("surroundings", "skin", "added_fat", "=1+1 <b>"));
}

TEST_F(PhantomCommand, ACtGainsFatOnThePatientAndNotOnTheCouch) {
  // The patient is a cylinder of 100 mm radius in noisy air, and a couch lies 30 mm behind it.
  Stored ct = {{80, 80, 10}, {{{4, 0, 0}, {0, 4, 0}, {0, 0, 10}}}, {-158, -158, 0}, {}};
  for (int i = 0; i < 80 * 80 * 10; ++i) {
    const int x = 4 * (i % 80) - 158, y = 4 * (i / 80 % 80) - 158;
    ct.values.push_back(std::hypot(x, y) < 100          ? 30
                        : y == 130 && std::abs(x) < 140 ? 200
                                                        : -1000 + i % 7 * 6);
  }
  folder.write("ct.nii", nifti_file(ct));
  const PhantomData heavy = made("derive ct.nii --mass-kg 4.9");
  const auto name_at = [&](double y_mm) {
    return heavy.labels[row(heavy.geometry->label_at({1, y_mm, 50}).value_or(LabelIndex{0}))].name;
  };
  for (const double y_mm : {-102, -110, 102, 106}) EXPECT_EQ(name_at(y_mm), "added_fat") << y_mm;
  for (int y_mm = 126; y_mm < 160; y_mm += 2) EXPECT_NE(name_at(y_mm), "added_fat") << y_mm;
}

TEST_F(PhantomCommand, RaisedArmsAreNotStature) {
  ASSERT_EQ(run("import adult-male-arms-up --set voxel_mm=8 --out up.h5").status, 0);
  EXPECT_NEAR(made("derive up.h5 --height-cm 176").geometry->frame().voxel_mm.z, 8, 0.05);
  expect_refused("derive figure.yaml --no-arms --arm-labels humerus --out q.h5", "other labels enclose");
  std::mt19937 random(3);
  folder.write("seg.nii", nifti_file(random_stored(random, 2, false)));
  folder.write("t.csv", water_table(2));
  expect_refused("import missing --labels seg.nii --table t.csv --out q.h5", "missing: cannot open");
}

TEST_F(PhantomCommand, ADamagedPhantomFileIsRefusedOrUnchanged) {
  const PhantomData whole = made("import figure.yaml --resample-mm 20");
  const std::string stored = folder.read("p.h5");
  std::mt19937 random(8);
  int refused = 0;
  for (int i = 0; i < 300; ++i) {
    std::string bytes = stored;
    char& byte = bytes[random() % bytes.size()];
    byte = static_cast<char>(static_cast<unsigned char>(byte) ^ (1 + random() % 255));
    const std::string name = fmt::format("{}.h5", i);
    folder.write(name, bytes);
    if (refusal([&] { expect_alike(whole, load_phantom(name, folder.path())); }) != "(accepted)") ++refused;
  }
  EXPECT_GT(refused, 100);
}

}  // namespace
}  // namespace kerma::test
