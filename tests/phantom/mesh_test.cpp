#include <fmt/format.h>

#include <random>

#include "io/text.hpp"
#include "phantom/organs.hpp"
#include "phantom/survey.hpp"
#include "support/image_files.hpp"
#include "support/meshes.hpp"
#include "support/program.hpp"
#include "support/refusal.hpp"
#include "support/shared_data.hpp"

namespace kerma::test {
namespace {

using testing::HasSubstr;

constexpr const char* kMeshKeys = "{file: m.ele, unit_mm: 1, table: t.csv}";

class MeshFiles : public testing::Test {
 protected:
  void SetUp() override {
    folder.write("t.csv", "id,name,density_g_cm3,H,O\n1,core,1,0.112,0.888\n2,rind,2,0.112,0.888\n");
  }

  // The core is a cube of 20 mm, in a rind that is 10 mm thick.
  static TestMesh nested(const std::vector<double>& planes = {10, 20}) {
    return TestMesh::cube(planes, [](Vec3d at) { return cube_radius(at) < 10 ? 1 : 2; });
  }
  PhantomData load(const TestMesh& mesh, int first = 0) const {
    mesh.write(folder, "m", first);
    return load_phantom(kMeshKeys, folder.path());
  }
  PhantomData load_texts(const std::string& nodes, const std::string& elements) const {
    folder.write("m.node", nodes);
    folder.write("m.ele", elements);
    return load_phantom(kMeshKeys, folder.path());
  }
  static void expect_nested(const PhantomData& phantom) {
    EXPECT_NEAR(mass_of(phantom, "core"), 8, 1e-6);
    EXPECT_NEAR(mass_of(phantom, "rind"), 2 * 56, 1e-6);
    std::mt19937 random(1);
    std::uniform_real_distribution<double> place(-21, 21);
    for (int i = 0; i < 20000; ++i) {
      const Vec3d at = {place(random), place(random), place(random)};
      const double radius = cube_radius(at);
      if (std::abs(radius - 10) < 1e-4 || std::abs(radius - 20) < 1e-4) continue;
      ASSERT_EQ(row(phantom.geometry->label_at(at).value_or(LabelIndex{0})), radius < 10   ? 1
                                                                             : radius < 20 ? 2
                                                                                           : 0);
    }
  }

  Scratch folder;
};

TEST_F(MeshFiles, AreReadFromEitherIndexAndInAnyOrderOfVertices) {
  TestMesh mesh = nested();
  std::mt19937 random(2);
  for (Element& element : mesh.elements) std::ranges::shuffle(element, random);
  expect_nested(load(mesh, 0));
  expect_nested(load(mesh, 1));
  expect_nested(load_texts("\xEF\xBB\xBF" + replaced(mesh.node_text(), "\n", "\r\n"), mesh.ele_text()));
}

TEST_F(MeshFiles, MayHaveSliversAndElementsWithNoVolume) {
  expect_nested(load(nested({1e-9, 10, 10 + 1e-7, 20 - 1e-8, 20})));
  expect_nested(load(nested({5, 5, 10, 15, 20})));
}

TEST_F(MeshFiles, GiveEachPointOfAnIrregularMeshTheLabelOfItsElement) {
  std::mt19937 random(3);
  std::uniform_real_distribution<double> unit(0, 1);
  TestMesh mesh =
      TestMesh::cube({4, 8, 12, 16, 20}, [&](Vec3d /*at*/) { return static_cast<int>(random() % 3); });
  for (Vec3d& node : mesh.nodes) node = node + 1.2 * Vec3d{unit(random), unit(random), unit(random)};
  const PhantomData phantom = load(mesh);
  for (std::size_t i = 0; i < 20 * mesh.elements.size(); ++i) {
    Vec3d sum;
    double weights = 0;
    for (const std::uint32_t node : mesh.elements[i / 20]) {
      const double weight = 1e-3 + std::pow(unit(random), 4);
      sum = sum + weight * mesh.nodes[node];
      weights += weight;
    }
    ASSERT_EQ(row(phantom.geometry->label_at((1 / weights) * sum).value_or(LabelIndex{0})), mesh.ids[i / 20]);
  }
}

TEST_F(MeshFiles, AreRefusedByNameIfBroken) {
  const auto changed = [&](const std::function<void(TestMesh&)>& change) {
    TestMesh mesh = nested();
    change(mesh);
    return refusal([&] { load(mesh); });
  };
  EXPECT_THAT(changed([](TestMesh& mesh) { mesh.elements[7][1] = mesh.elements[7][0]; }),
              HasSubstr("m.ele: element 7 has one node twice"));
  EXPECT_THAT(changed([](TestMesh& mesh) { mesh.elements[7][1] = 999; }), HasSubstr("m.ele:9"));
  EXPECT_THAT(changed([](TestMesh& mesh) { mesh.ids[7] = 5; }),
              HasSubstr("no material for the id 5, which element 7"));
  EXPECT_THAT(changed([](TestMesh& mesh) { mesh.nodes[62] = {15, 0, 0}; }), HasSubstr("is inside out"));
  EXPECT_THAT(changed([](TestMesh& mesh) { mesh.nodes[3].x = NAN; }), HasSubstr("m.node:5"));
  EXPECT_THAT(changed([](TestMesh& mesh) {
                mesh.elements.push_back(mesh.elements[100]);
                mesh.ids.push_back(1);
              }),
              HasSubstr("has a face that two other elements have too"));
  EXPECT_THAT(changed([](TestMesh& mesh) {
                mesh.nodes.insert(mesh.nodes.end(), {{1, 1, 1}, {6, 1, 1}, {1, 6, 1}, {1, 1, 6}});
                mesh.elements.push_back({125, 126, 127, 128});
                mesh.ids.push_back(2);
              }),
              HasSubstr("overlap"));
  EXPECT_THAT(changed([](TestMesh& mesh) {
                mesh.nodes.insert(mesh.nodes.end(), {{18, 1, 1}, {60, 1, 1}, {60, 30, 1}, {60, 1, 30}});
                mesh.elements.push_back({125, 126, 127, 128});
                mesh.ids.push_back(1);
              }),
              HasSubstr("overlap"));
  const TestMesh mesh = nested();
  EXPECT_REFUSED(load_texts(mesh.node_text(), mesh.ele_text().substr(0, 2000)), "m.ele");
  EXPECT_REFUSED(load_texts(mesh.node_text(), "99999999999 4 1\n"), "the count of tetrahedra");
  EXPECT_REFUSED(load_phantom("{file: m.ele, table: t.csv}", folder.path()), "give `unit_mm`");
  EXPECT_REFUSED(load_phantom("m.ele", folder.path()), "put m.material beside it");
}

TEST_F(MeshFiles, AreStoredAsTheyAreOrVoxelised) {
  nested().write(folder, "m");
  folder.write("m.yaml", kMeshKeys);
  ASSERT_EQ(kerma(folder, "phantom import m.yaml --out m.h5").status, 0);
  expect_nested(load_phantom("m.h5", folder.path()));
  const PhantomData voxels = load_phantom("{file: m.h5, voxel_mm: 5}", folder.path());
  EXPECT_FALSE(voxels.geometry->is_exact());
  EXPECT_NEAR(mass_of(voxels, "core"), 8, 1e-4);
  EXPECT_NEAR(mass_of(voxels, "rind"), 2 * 56, 1e-4);
  EXPECT_NEAR(mass_of(load_phantom("{file: m.h5, voxel_mm: 0.25}", folder.path()), "core"), 8, 0.3);
  EXPECT_THAT(kerma(folder, "phantom derive m.h5 --mass-kg 1 --out x.h5").err, HasSubstr("--resample-mm"));
}

TEST_F(MeshFiles, OfFormatVersion2Open) {
  expect_nested(load_phantom(KERMA_SOURCE_DIR "/tests/fixtures/phantom-v2.h5"));
}

// Each of ICRP's organ ids gets some elements, and a material as ICRP's files give it.
TEST_F(MeshFiles, OfIcrpHaveTheTargetsOfEffectiveDose) {
  SKIP_WITHOUT_SHARED("meshes");
  std::vector<int> ids;
  std::string materials;
  const std::string organs = read_text_file(shared_path("meshes/icrp145organs.csv"));
  for (const std::string_view line : split(organs, '\n')) {
    const std::vector<std::string_view> cells = split(line, ',');
    if (cells.size() < 3 || !parse_count(trimmed(cells[0]))) continue;
    ids.push_back(static_cast<int>(parse_count(trimmed(cells[0])).value_or(0)));
    materials +=
        fmt::format("C {} 1.000 g/cm3\nm{} 1000 -0.112\n      8000 -0.888\nC\n", cells[1], ids.back());
  }
  ASSERT_GT(ids.size(), 180);
  std::size_t next = 0;
  TestMesh::cube({5, 10, 15, 20}, [&](Vec3d /*at*/) {
    return ids[next++ % ids.size()];
  }).write(folder, "MRCP_AM");
  folder.write("MRCP_AM.material", materials);
  const PhantomData phantom = load_phantom("MRCP_AM.ele", folder.path());
  EXPECT_NEAR(phantom.mass_g(person_labels(phantom)), 40 * 40 * 40, 1e-3);
  const auto ids_of = [&](const char* name) {
    std::vector<std::uint32_t> found;
    for (const LabelIndex label : find_organ(phantom, name)->labels)
      found.push_back(phantom.labels[row(label)].id);
    return found;
  };
  EXPECT_THAT(ids_of("stomach"), testing::ElementsAre(7200, 7201, 7202, 7203));
  EXPECT_THAT(ids_of("skin"), testing::IsSupersetOf({12200, 12201}));
  const Outcome run = kerma(folder,
                            "run chest --phantom MRCP_AM.ele --set 'scan.range=[-50,50]' --set "
                            "dose.absolute=false --histories 1e5 --out r");
  ASSERT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(folder.read("r/summary.csv"), HasSubstr("\neffective_dose_per_photon,"));
  // ICRP's adult male has 1170 g of red marrow.
  EXPECT_THAT(folder.read("r/organs.csv"), testing::ContainsRegex("\nred_marrow,1169\\.[0-9]"));
}

TEST_F(MeshFiles, HaveMaterialsAsIcrpWritesThem) {
  nested().write(folder, "m");
  const std::string second = "C rind 2.0 g/cm3\nm2 1000 -0.112\n 8000 -0.888\n";
  const auto load_with = [&](const std::string& first) {
    folder.write("m.material", first + second);
    return load_phantom("m.ele", folder.path());
  };
  EXPECT_NEAR(mass_of(load_with("C core 1,5 g/cm3\r\nM1 1000 -0,112 $ hydrogen\r\n 8000 -0,888\r\n"), "core"),
              12000, 1e-3);
  EXPECT_REFUSED(load_with("C core 1 g/cm3\nm1 1000 2 8000 1\n"),
                 "m.material:2: a positive fraction counts atoms");
  EXPECT_REFUSED(load_with("C core 1 g/cm3\nm1 1000 -0.112\n"), "m.material:1: 'core'");
  EXPECT_REFUSED(load_with("m1 1000 -1\n"), "must come before each material");
  EXPECT_REFUSED(load_with(second), "material 2 appears twice");
}

}  // namespace
}  // namespace kerma::test
