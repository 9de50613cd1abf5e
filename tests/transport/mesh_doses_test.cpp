#include <fmt/format.h>

#include "dose/dose_map.hpp"
#include "study/projection/image_names.hpp"
#include "support/meshes.hpp"
#include "support/simulation.hpp"

namespace kerma::test {
namespace {

class MeshDoses : public OnEachBackend {
 protected:
  // Returns the setting that makes the mesh a protocol's phantom.
  std::string as_phantom(const TestMesh& mesh) const {
    mesh.write(folder, "m");
    folder.write("t.csv",
                 "id,name,density_g_cm3,H,O,Ca\n3,core,1,0.112,0.888,0\n2,shell,2,0,0.6,0.4\n1,rind,1,0.112,"
                 "0.888,0\n");
    return fmt::format("phantom={{file: '{0}/m.ele', unit_mm: 1, table: '{0}/t.csv'}}",
                       folder.path().string());
  }
  static std::string as_shapes(const std::array<std::string, 3>& solids) {
    return fmt::format(
        "phantom={{materials: {{w: {{density_g_cm3: 1, mass_fractions: {{H: 0.112, O: 0.888}}}}, "
        "b: {{density_g_cm3: 2, mass_fractions: {{O: 0.6, Ca: 0.4}}}}}}, shapes: [{{name: rind, material: w, "
        "{}}}, "
        "{{name: shell, material: b, {}}}, {{name: core, material: w, {}}}]}}",
        solids[0], solids[1], solids[2]);
  }
  static std::string cubes(double core_mm, double shell_mm, double rind_mm) {
    const auto box = [](double half_mm) {
      return fmt::format("box: {{centre_mm: [0, 0, 0], size_mm: [{0}, {0}, {0}]}}", 2 * half_mm);
    };
    return as_shapes({box(rind_mm), box(shell_mm), box(core_mm)});
  }
  static TestMesh layers(const std::vector<double>& planes, double core_mm, double shell_mm) {
    return TestMesh::cube(planes, [=](Vec3d at) {
      return cube_radius(at) < core_mm ? 3 : cube_radius(at) < shell_mm ? 2 : 1;
    });
  }
  static std::vector<DoseRow> organs(const char* protocol, const std::vector<std::string>& settings) {
    return organ_rows(run(protocol_text(protocol, settings)));
  }

  Scratch folder;
};
RUN_ON_EACH_BACKEND(MeshDoses);

constexpr const char* kMeshScan = R"(
scanner: lightspeed16
scan: {mode: helical, kvp: 100, bowtie: head, collimation_mm: 20, pitch: 1, range: [-30, 30], centre: body}
dose: {absolute: false}
)";

TEST_P(MeshDoses, OfAShellOf50MicronsAreThoseOfTheExactShape) {
  std::vector<double> planes = {20.05, 25};
  for (int i = 1; i <= 20; ++i) planes.push_back(i);
  std::ranges::sort(planes);
  TestMesh mesh = layers(planes, 20, 20.05);
  for (Vec3d& node : mesh.nodes) node = norm(node) > 0 ? (cube_radius(node) / norm(node)) * node : node;
  const auto ball = [](double radius_mm) {
    return fmt::format("ellipsoid: {{centre_mm: [0, 0, 0], radius_mm: {}}}", radius_mm);
  };
  const std::vector<DoseRow> meshed = organs(kMeshScan,
                                             {as_phantom(mesh), histories(3e7, 3e9), "scan.range=[-5, 5]"}),
                             exact =
                                 organs(kMeshScan, {as_shapes({ball(25), ball(20.05), ball(20)}),
                                                    histories(3e7, 3e9), "scan.range=[-5, 5]", "run.seed=2"});
  const DoseRow a = named(meshed, "shell"), b = named(exact, "shell");
  const double ratio = a.dose_pGy_per_photon.value_or(0) / b.dose_pGy_per_photon.value_or(0),
               error = std::hypot(a.rel_std_error.value_or(1), b.rel_std_error.value_or(1));
  fmt::print("The mesh's shell gets {:.5f} times the dose, with an error of {:.5f}.\n", ratio, error);
  // The flat facets make the mesh's spheres about 0.1% smaller.
  EXPECT_NEAR(a.mass_g / b.mass_g, 1, 0.002);
  EXPECT_LT(error, 0.01);
  EXPECT_NEAR(ratio, 1, 0.001 + 4 * error);
}

TEST_P(MeshDoses, AreThoseOfTheSameShapesWithATableAndAnyEstimator) {
  const std::string mesh = as_phantom(layers({30, 33, 50}, 30, 33)), count = histories(1e6, 1e8);
  const std::vector<DoseRow> exact =
      organs(kMeshScan, {cubes(30, 33, 50), count, "scan.table=true", "run.seed=2"});
  for (const char* option : {"tally.estimator=expected", "tally.estimator=collision",
                             "run.variance_reduction=true", "run.schedule=history"})
    EXPECT_TRUE(agree(organs(kMeshScan, {mesh, count, "scan.table=true", option}), exact)) << option;
}

// The map's voxels are cut by the surfaces, so this checks their masses as well as their energies.
TEST_P(MeshDoses, AreMappedOnAGrid) {
  const ResultData result =
      run(protocol_text("{surroundings: vacuum, beam: {direction: [0, 1, 0], spectrum: {energy_keV: 500}}}",
                        {as_phantom(layers({0.37, 0.61, 1.03}, 2, 2)),
                         "tally={dose_map: true, dose_map_voxel_mm: 0.3}", histories(2e7, 2e8)}));
  const double whole = named(organ_rows(result), "core").dose_pGy_per_photon.value_or(0);
  const DoseMap map = dose_map(result);
  double sum = 0, squares = 0, count = 0;
  for (std::size_t i = 0; i < map.dose_pGy_per_photon.size(); ++i) {
    if (!(map.dose_pGy_per_photon[i] > 0 && map.rel_std_error[i] < 0.1)) continue;
    sum += map.dose_pGy_per_photon[i] / whole;
    squares += std::pow((map.dose_pGy_per_photon[i] / whole - 1) / (map.rel_std_error[i] + 0.005), 2);
    ++count;
  }
  ASSERT_GT(count, 100);
  EXPECT_NEAR(sum / count, 1, 0.02);
  EXPECT_LT(squares / count, 1.5);
}

TEST_P(MeshDoses, AndImagesOfAProjectionAreThoseOfTheSameShapes) {
  constexpr const char* kView = R"(
study: projection
source: {position_mm: [90, -300, 40], spectrum: {energy_keV: 50}}
detector: {centre_mm: [0, 150, 0], column_axis: [1, 0, 0], row_axis: [0, 0, -1], size_mm: [240, 240], pixels: [12, 12]}
tally: {ray_traced: true}
)";
  const ResultData mesh = run(
                       protocol_text(kView, {as_phantom(layers({30, 33, 50}, 30, 33)), histories(1e6, 1e8)})),
                   exact = run(protocol_text(kView, {cubes(30, 33, 50), histories(1e6, 1e8), "run.seed=2"}));
  EXPECT_TRUE(agree(organ_rows(mesh), organ_rows(exact)));
  const std::vector<float> traced = mesh.images->read(kRayTraced, 0),
                           expected = exact.images->read(kRayTraced, 0);
  for (std::size_t i = 0; i < traced.size(); ++i) EXPECT_NEAR(traced[i] / expected[i], 1, 1e-3) << i;
}

}  // namespace
}  // namespace kerma::test
