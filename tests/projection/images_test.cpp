#include <fmt/format.h>

#include <numeric>

#include "dose/dose_tables.hpp"
#include "study/projection/image_names.hpp"
#include "study/projection/simulate.hpp"
#include "support/inputs.hpp"
#include "support/refusal.hpp"
#include "support/simulation.hpp"
#include "workflow/compare/differences.hpp"

namespace kerma::test {
namespace {

constexpr const char* kRadiograph = R"(
study: projection
phantom:
  voxel_mm: 4
  materials: {water: 'Water, Liquid', bone: 'Bone, Cortical (ICRP)'}
  shapes:
    - {name: body, material: water, cylinder: {centre_mm: [0, 0, 0], radius_mm: 40, length_mm: 80}}
    - {name: rod, material: bone, cylinder: {centre_mm: [20, 0, 15], radius_mm: 8, length_mm: 40}}
source: {position_mm: [0, -200, 0], kvp: 80, spectrum: {anode_angle_deg: 12, filtration: [{material: Al, thickness_mm: 4}]}}
detector: {centre_mm: [0, 150, 0], column_axis: [1, 0, 0], row_axis: [0, 0, -1], size_mm: [200, 160], pixels: [40, 32]}
)";

const std::vector<std::string> kHelix = {
    "source=",
    "scanner=lightspeed16",
    "views_per_rotation=3",
    "position=FFP",
    ("scan={mode: helical, kvp: 120, bowtie: head, collimation_mm: 20, pitch: 1, start_mm: 5, rotations: 1, "
     "start_angle_deg: 20}"),
    "detector={distance_mm: 700, size_mm: [400, 36], offset_mm: [10, 2], pixels: [80, 12]}"};

std::vector<std::string> plus(std::vector<std::string> settings, const std::vector<std::string>& more) {
  settings.insert(settings.end(), more.begin(), more.end());
  return settings;
}

projection::Protocol imaging(const std::vector<std::string>& settings) {
  InputFiles inputs = test_inputs();
  return projection::read_protocol(protocol_text(kRadiograph, settings), inputs);
}

ResultData project(const std::vector<std::string>& settings, Backend backend) {
  return simulate(protocol_text(kRadiograph, settings), backend);
}

compare::NoisyArray image_of(const ResultData& result, const std::string& name, std::size_t view = 0) {
  return {result.images->read(name, view),
          name == kRayTraced ? std::vector<float>{} : result.images->read(name + kErrorSuffix, view)};
}

double sum_of(const ResultData& result, const std::string& name) {
  const std::vector<float> pixels = result.images->read(name, 0);
  return std::accumulate(pixels.begin(), pixels.end(), 0.0);
}

void expect_noise_alone(const compare::NoisyArray& a, const compare::NoisyArray& b,
                        std::size_t least_pixels) {
  const compare::Differences found = compare::differences_of(a, b, 0.3);
  fmt::print("{} pixels: mean {:.3f}, width {:.3f}\n", found.judged, found.normalised_mean,
             found.normalised_width);
  ASSERT_GE(found.judged, least_pixels);
  EXPECT_NEAR(found.normalised_mean, 0, 4 / std::sqrt(found.judged));
  EXPECT_NEAR(found.normalised_width, 1, 4 / std::sqrt(2 * found.judged));
}

class Projection : public OnEachBackend {
 protected:
  static void expect_traced_primary(const std::vector<std::string>& settings, std::size_t least_pixels) {
    const ResultData result =
        project(plus(settings, {"tally={ray_traced: true, rays_per_side: 12}", histories(2e6, 2e7),
                                GetParam() == Backend::kGpu ? "tally.rays_per_side=60" : "run.seed=1"}),
                GetParam());
    for (std::size_t view = 0; view < result.images->layout().views; ++view)
      expect_noise_alone(image_of(result, "primary", view), image_of(result, kRayTraced, view), least_pixels);
  }
};

TEST_P(Projection, PrimaryIsTheRayTracedOneInVoxels) { expect_traced_primary({}, 1280); }

TEST_P(Projection, PrimaryIsTheRayTracedOneInExactShapesOnATiltedDetectorWithAField) {
  expect_traced_primary(
      {"phantom.voxel_mm=", "surroundings=vacuum", "detector.column_axis=[3, 1, 0]",
       "detector.row_axis=[-1, 3, -10]",
       "source.field={centre_mm: [5, 0, 0], column_axis: [1, 0, 0], row_axis: [0, 0, 1], size_mm: [80, 70]}"},
      600);
}

TEST_P(Projection, PrimaryIsTheRayTracedOneOnADetectorWithinThePhantom) {
  expect_traced_primary({"detector.centre_mm=[0, 10, 0]", "detector.size_mm=[100, 100]"}, 1280);
}

TEST_P(Projection, PrimaryIsTheRayTracedOneInEachViewOfAHelix) { expect_traced_primary(kHelix, 700); }

TEST_P(Projection, HasTheDosesOfTheSameBeamInACtRun) {
  const std::vector<std::string> tube =
      plus(kHelix, {"scan={mode: fixed, kvp: 120, bowtie: head, collimation_mm: 20, angle_deg: 70, z_mm: 12}",
                    "views_per_rotation=", histories(5e5, 1e8)});
  EXPECT_TRUE(agree(
      organ_rows(project(tube, GetParam())),
      organ_rows(run(protocol_text(kRadiograph, plus(tube, {"study=ct", "detector=", "run.seed=2"}))))));
}

// A photon that scatters once coherently keeps its energy, and one in a thin foil seldom scatters twice.
TEST_P(Projection, SortsScatterByItsKind) {
  const ResultData result =
      project({("phantom={materials: {c: C}, shapes: [{name: foil, material: c, box: {centre_mm: [0, 0, 0], "
                "size_mm: [1, 1, 1]}}]}"),
               "source={position_mm: [0, -9, 0], spectrum: {energy_keV: 30}, field: {size_mm: [0, 0]}}",
               "surroundings=vacuum", "detector.centre_mm=[0, 1, 0]", "detector.size_mm=[900, 900]",
               histories(1e6, 1e7)},
              GetParam());
  const double count = result.quantity("histories") / 30e3;
  EXPECT_NEAR(std::remainder(result.quantity("detector_rayleigh") * count, 1), 0, 0.01);
  EXPECT_NEAR(sum_of(result, "primary") / 30e3,
              std::exp(-attenuation_per_mm(standard_material("C").value(), 30)), 0.001);
  EXPECT_GT(sum_of(result, "compton"), 1.5 * sum_of(result, "rayleigh"));
  EXPECT_GT(sum_of(result, "rayleigh"), 5 * sum_of(result, "multiple"));
  EXPECT_GT(sum_of(result, "multiple"), 0);
  for (const char* kind : kImageKinds)
    EXPECT_NEAR(sum_of(result, kind) / result.quantity(fmt::format("detector_{}", kind)), 1, 1e-6) << kind;
}

RUN_ON_EACH_BACKEND(Projection);

TEST(ProjectionImages, OfTheTwoSchedulesAreTheSame) {
  EXPECT_EQ(project({"run={histories: 1e5, schedule: event}"}, Backend::kCpu).images->read("total", 0),
            project({"run={histories: 1e5, schedule: history}"}, Backend::kCpu).images->read("total", 0));
}

TEST(ProjectionImages, OnTheGpuAreThoseOfTheCpu) {
  SKIP_WITHOUT_GPU();
  const ResultData cpu = project({"run.histories=1e8"}, Backend::kCpu);
  for (const std::string schedule : {"event", "history"}) {
    const ResultData gpu =
        project({"run={histories: 1e9, seed: 2}", "run.schedule=" + schedule}, Backend::kGpu);
    for (const char* kind : kImageKinds) expect_noise_alone(image_of(gpu, kind), image_of(cpu, kind), 1000);
  }
}

TEST(ProjectionImages, HaveTheRodWhereItIs) {
  const std::vector<float> traced =
      project({"tally.ray_traced=true", "run.histories=100"}, Backend::kCpu).images->read(kRayTraced, 0);
  const auto darkest = std::ranges::min_element(traced) - traced.begin();
  EXPECT_NEAR(static_cast<double>(darkest % 40), 26, 1.5);
  EXPECT_LT(traced[7 * 40 + 26], 0.7 * traced[24 * 40 + 26]);
}

TEST(ProjectionImages, FaceTheSourceFromAnyPartOfTheBeam) {
  const std::vector<std::string> aside = {"source.field={centre_mm: [0, 0, 0], size_mm: [200, 200]}",
                                          "detector.size_mm=[40, 40]"};
  EXPECT_EQ(imaging(plus(aside, {"detector.centre_mm=[60, -100, 0]"})).views[0].onward.y, 1);
  EXPECT_EQ(imaging(plus(aside, {"detector.centre_mm=[90, -100, 0]"})).views[0].onward.y, -1);
}

TEST(ProjectionProtocol, RefusesWhatCannotBeMeant) {
  EXPECT_REFUSED(imaging({"detector.row_axis=[1, 0, 1]"}), "45.00 degrees to column_axis");
  EXPECT_REFUSED(imaging({"detector.pixels=[5000, 1]"}), "4096");
  EXPECT_REFUSED(imaging({"source.position_mm=[0, 0, 0]"}), "inside");
  EXPECT_REFUSED(imaging({"source.position_mm=[500, 150, 0]"}), "plane of its field");
  EXPECT_REFUSED(imaging({"source.position_mm=[0, 149, 0]"}), "too near");
  EXPECT_REFUSED(imaging({"source.field.size_mm=[0, 5]"}), "pencil");
  EXPECT_REFUSED(imaging({"tally.by_rotation=true"}), "study: ct");
  EXPECT_REFUSED(imaging(plus(kHelix, {"scan.rotations=10", "views_per_rotation=2000"})),
                 "the limit is 16384");
}

}  // namespace
}  // namespace kerma::test
