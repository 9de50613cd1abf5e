#include <numeric>

#include "support/light.hpp"
#include "support/meshes.hpp"
#include "support/refusal.hpp"

namespace kerma::test {
namespace {

class LightInterfaces : public OnEachBackend {
 protected:
  static constexpr const char* kThreeMedia =
      "media={1: {mua_per_mm: 0.02, mus_per_mm: 1, g: 0.5, n: 1.37}, 2: {mua_per_mm: 0.1, mus_per_mm: 2, g: "
      "0.5, n: 1.5}, "
      "3: {mua_per_mm: 0.05, mus_per_mm: 2, g: 0.5, n: 1.37}}";

  // The last interface's two directions must lead out of this region and into it.
  static void expect_balance(const ResultData& result, std::size_t region) {
    const std::vector<double>& crossing = result.values<double>("interfaces/crossing");
    double net = 0;
    for (std::size_t i = 0; i < crossing.size(); i += 2) net += crossing[i + 1] - crossing[i];
    const double absorbed = result.values<double>("regions/absorbed")[region];
    fmt::print("In less out is {:.7f} times the absorbed light.\n", net / absorbed);
    EXPECT_GT(absorbed, 0.01);
    EXPECT_GT(crossing[0], 0.1 * absorbed);
    EXPECT_NEAR(net / absorbed, 1, 2e-4);

    const std::vector<float>&light = result.values<float>("inner_faces/crossing_per_mm2"),
          &areas = result.values<float>("inner_faces/area_mm2");
    EXPECT_NEAR(std::inner_product(light.begin(), light.end(), areas.begin(), 0.0) /
                    std::reduce(crossing.begin(), crossing.end()),
                1, 1e-5);
  }
};
RUN_ON_EACH_BACKEND(LightInterfaces);

TEST_P(LightInterfaces, LetInLessOutWhatIsAbsorbedWithin) {
  const std::string count = histories(1e5, 1e6),
                    source = "sources={pencil: {position_mm: [0.3, 0.2, -20], direction: [0, 0, 1]}}";
  const Scratch folder;
  for (const int inner : {2, 3}) {
    const std::string chosen = fmt::format("interfaces={}", inner);
    const auto region = static_cast<std::size_t>(inner - 1);
    TestMesh::cube({2, 4, 6, 9}, [&](Vec3d at) {
      return cube_radius(at) < 6 ? inner : 1;
    }).write(folder, "m");
    expect_balance(shine({kThreeMedia, chosen, count, source,
                          fmt::format("geometry={{mesh: '{}'}}", (folder / "m.ele").string())},
                         GetParam()),
                   region);
    expect_balance(shine({kThreeMedia, chosen, count,
                          fmt::format("geometry.voxels.inclusions=[{{medium: {}, sphere: {{centre_mm: [30, "
                                      "30, 9], radius_mm: 6}}}}]",
                                      inner)},
                         GetParam()),
                   region);
  }
  expect_balance(
      shine({kThreeMedia, "interfaces=[[2, 1], [2, 3]]", count, source,
             ("geometry={layers: [{medium: 1, thickness_mm: 1}, {medium: 2, thickness_mm: 2, bins: "
              "3}, {medium: 3, thickness_mm: 4}]}")},
            GetParam()),
      1);
}

TEST(LightExposure, GivesFluencesInJoules) {
  // A wide beam of 200 mW shines for 50 s through 4 cm2 of clear matter.
  const std::vector<std::string> clear = {
      "media={1: {mua_per_mm: 0, mus_per_mm: 0, g: 0, n: 1}, 2: {mua_per_mm: 0, mus_per_mm: 0, g: 0, n: 1}}",
      "run.histories=1e5", "interfaces=[[1, 2]]",
      "geometry.voxels={shape: [2, 2, 2], voxel_mm: 10, medium: 1, inclusions: [{medium: 2, box: {centre_mm: "
      "[10, 10, 15], size_mm: [20, 20, 10]}}]}"};
  const auto with = [&](const std::string& sources, const std::string& exposure) {
    std::vector<std::string> settings = clear;
    settings.insert(settings.end(), {"sources=" + sources, "exposure=" + exposure});
    return shine(settings);
  };
  for (const ResultData& result :
       {with("[{field: {}, power_mW: 150}, {field: {}, power_mW: 50}]", "{time_s: 50}"),
        with("{field: {}}", "{time_s: 50, power_mW: 200}")}) {
    EXPECT_DOUBLE_EQ(result.quantity("energy_emitted"), 10);
    EXPECT_NEAR(result.values<double>("regions/mean_fluence_J_per_cm2")[1], 2.5, 1e-3);
    EXPECT_NEAR(result.values<float>("cells/fluence_J_per_cm2")[0], 2.5, 0.06);
    EXPECT_THAT(result.values<double>("interfaces/mean_crossing_J_per_cm2"),
                testing::ElementsAre(testing::DoubleNear(2.5, 1e-3), 0));
  }
  EXPECT_REFUSED(with("[{field: {}, power_mW: 150}, {field: {}}]", "{time_s: 50}"),
                 "for every source, or for none");
  EXPECT_REFUSED(with("{field: {}, power_mW: 150}", ""), "exposure");
  EXPECT_REFUSED(with("{field: {}}", "{time_s: 50}"), "power_mW");
  const std::string layer = "geometry={layers: [{medium: 1, thickness_mm: 2}]}";
  EXPECT_NEAR(
      shine({clear[0], layer, "run.histories=1e3", "exposure={time_s: 50, power_mW: 200, area_cm2: 4}"})
          .values<double>("regions/mean_fluence_J_per_cm2")[0],
      2.5, 1e-3);
  EXPECT_REFUSED(light_protocol({layer, "exposure={time_s: 50, power_mW: 200}"}), "area_cm2");
  EXPECT_REFUSED(light_protocol({"interfaces=1"}), "touches no other");
}

}  // namespace
}  // namespace kerma::test
