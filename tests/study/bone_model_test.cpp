// Tests how much endosteum each bone holds, and which response functions each bone is given.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "dose/dose_tables.hpp"
#include "phantom/skeletal_response.hpp"
#include "support/image_files.hpp"
#include "support/inputs.hpp"
#include "support/refusal.hpp"
#include "support/scratch.hpp"
#include "support/shared_data.hpp"
#include "support/simulation.hpp"

namespace kerma::test {
namespace {

// Two plates lie side by side in a vacuum. They are so thin that each sees the beam's unattenuated fluence.
constexpr const char* kTwoPlates = R"(
phantom:
  voxel_mm: 10
  materials: {thin: {density_g_cm3: 0.02, formula: H2O}}
  shapes:
    - {name: a, material: thin, box: {centre_mm: [-5, 0, 0], size_mm: [10, 10, 10]}}
    - {name: b, material: thin, box: {centre_mm: [5, 0, 0], size_mm: [10, 10, 10]}}
surroundings: vacuum
beam: {direction: [0, 1, 0], spectrum: {energy_keV: 50}}
run: {histories: 1e6}
)";

ct::Protocol with_skeleton(const std::string& skeleton, const std::string& setting = "run.seed=1") {
  return read(protocol_text(kTwoPlates, {"phantom.skeleton=" + skeleton, setting}));
}

// Returns the response functions that the protocol gives to one of its bone regions.
SkeletalResponse response_of(const ct::Protocol& protocol, std::size_t region) {
  return protocol.targets.bones.responses.at(protocol.targets.bones.regions.at(region).response);
}

// Converts a response from kerma's unit, keV mm2 / g, to ICRP's unit, Gy m2.
double in_gray_m2(double response) { return response * 1.602176634e-16 * 1e3 * 1e-6; }

// Returns the cranium's share of a phantom's endosteum, and the total mass of the endosteum.
std::pair<double, double> cranial_endosteum(const std::string& phantom) {
  const ct::Protocol protocol = read(protocol_text(kTwoPlates, {"phantom=" + phantom}));
  double cranium_g = 0, all_g = 0;
  for (const Bones::Region& region : protocol.targets.bones.regions) {
    all_g += region.surface_g;
    if (std::ranges::find(protocol.phantom.skeleton, region.label, &BoneLabel::label)->site == 27)
      cranium_g += region.surface_g;
  }
  return {cranium_g / all_g, all_g};
}

// The masses of endosteum are those of the column TM50 in the skeleton tables of ICRP Publication 143.
struct ChildEndosteum {
  const char *member, *icrp;
  double cranium_g, all_g;
};
constexpr std::array<ChildEndosteum, 6> kChildEndosteum = {{{"newborn-female", "00F", 11.42, 34.45},
                                                            {"child-1y-male", "01M", 15.25, 69.81},
                                                            {"child-5y-male", "05M", 44.98, 203},
                                                            {"child-10y-male", "10M", 68.75, 477.98},
                                                            {"child-15y-male", "15M", 47.81, 395.32},
                                                            {"child-15y-female", "15F", 37.98, 352.42}}};

TEST(Endosteum, OfEachBuiltInChildIsThatOfItsAge) {
  for (const ChildEndosteum& child : kChildEndosteum) {
    const auto [share, all_g] = cranial_endosteum(child.member);
    EXPECT_NEAR(share / (child.cranium_g / child.all_g), 1, 0.02) << child.member;
    EXPECT_NEAR(all_g / child.all_g, 1, 0.02) << child.member;
  }
}

// The reference data has no voxel arrays of the children, so each bone's label is given a volume of one
// litre.
TEST(Endosteum, OfAnIcrpChildIsThatOfItsTable) {
  SKIP_WITHOUT_SHARED("phantoms/icrp143_tables");
  const Scratch folder;
  std::vector<int> ids;
  for (int id = 13; id <= 56; ++id) ids.push_back(id);
  const std::string array = folder.write("a.dat", icrp_text(ids)).string();
  for (const ChildEndosteum& child : kChildEndosteum) {
    const auto [share, all_g] =
        cranial_endosteum(fmt::format("{{file: {}, shape: [1, 1, 44], voxel_mm: 100, table: {{icrp: {}}}}}",
                                      array, (shared_path("phantoms/icrp143_tables") / child.icrp).string()));
    EXPECT_NEAR(all_g, child.all_g, 1e-6) << child.icrp;
    EXPECT_NEAR(share * all_g, child.cranium_g, 1e-6) << child.icrp;
  }
}

TEST(Endosteum, IsGivenForEveryBoneOrForNone) {
  EXPECT_REFUSED(with_skeleton("[{labels: a, red_marrow_fraction: 0.1, endosteum_fraction: 0.2}, {labels: b, "
                               "red_marrow_fraction: 0.1}]"),
                 "in every entry of the skeleton, or in none");
  const auto warnings = [](const std::string& bone) {
    InputFiles inputs = test_inputs();
    ct::read_protocol(protocol_text(kTwoPlates, {"phantom.skeleton={labels: a, " + bone + "}"}), inputs);
    return fmt::format("{}", fmt::join(inputs.warnings(), "\n"));
  };
  const auto of_a_child = testing::HasSubstr("a child's red marrow");
  EXPECT_THAT(warnings("site: lower_femora, red_marrow_fraction: 0.4"), of_a_child);
  EXPECT_THAT(warnings("site: lower_femora, red_marrow_fraction: 0"), testing::Not(of_a_child));
  EXPECT_THAT(warnings("site: lower_femora, red_marrow_fraction: 0.4, endosteum_fraction: 0.2"),
              testing::Not(of_a_child));
}

// At 50 keV, ICRP Publication 116 gives 3.63e-17 Gy m2 for the cranium's red marrow and 4.74e-17 for its
// endosteum, and 1.67e-17 for the endosteum of the humeral cavities.
TEST(ResponseBySite, IsTheDefaultAndGivesIcrpsDoseForEachFluence) {
  const ResultData result = simulate(
      protocol_text(kTwoPlates, {"phantom.skeleton=[{labels: a, site: cranium, red_marrow_fraction: "
                                 "0.2, endosteum_fraction: 0.1}, {labels: b, site: "
                                 "humeral_cavities, red_marrow_fraction: 0, endosteum_fraction: 0.3}]",
                                 "run.histories=3e6"}),
      Backend::kCpu);
  for (const auto& [organ, expected] :
       {std::pair{"red_marrow", 3.63e-17}, {"bone_surface", 0.25 * 4.74e-17 + 0.75 * 1.67e-17}}) {
    const DoseRow dose = named(organ_rows(result), organ);
    ASSERT_LT(dose.rel_std_error.value(), 0.02);
    EXPECT_NEAR(dose.dose_pGy_per_photon.value() * 1e-12 * result.quantity("beam_area") * 1e-6 / expected, 1,
                0.005 + 4 * dose.rel_std_error.value())
        << organ;
  }
}

TEST(ResponseBySite, GivesWayToTheAverageWhereIcrpHasNoFunction) {
  const std::string skeleton =
      "[{labels: a, red_marrow_fraction: 0.2}, {labels: b, site: hands, red_marrow_fraction: 0.4}]";
  const ct::Protocol by_site = with_skeleton(skeleton);
  const ct::Protocol averaged = with_skeleton(skeleton, "dose.skeletal_response=average");
  const SkeletalResponse average = response_of(averaged, 0);
  EXPECT_EQ(response_of(averaged, 1).surface.values, average.surface.values);
  EXPECT_EQ(response_of(by_site, 0).marrow.values, average.marrow.values);
  EXPECT_EQ(response_of(by_site, 0).surface.values, average.surface.values);
  EXPECT_EQ(response_of(by_site, 1).marrow.values, average.marrow.values);
  EXPECT_NEAR(in_gray_m2(response_of(by_site, 1).surface(50)) / 5.5e-17, 1, 0.01);
  EXPECT_REFUSED(with_skeleton(skeleton, "dose.skeletal_response=by-sight"),
                 "is not by_site, average, spongiosa, or");
}

TEST(ResponseBySite, LeavesTheFingerprintOfASkeletonWithoutSites) {
  const std::string skeleton = "{labels: a, red_marrow_fraction: 0.2}";
  EXPECT_EQ(with_skeleton(skeleton).fingerprint,
            with_skeleton(skeleton, "dose.skeletal_response=average").fingerprint);
}

TEST(ResponseBySite, FollowsIcrpAtEverySiteAndEveryEnergyOfTransport) {
  SKIP_WITHOUT_SHARED("phantoms/skeletal");
  InputFiles inputs = test_inputs();
  const auto built_in = skeletal_responses_by_site(inputs);
  for (const auto& [site, published] :
       read_skeletal_responses(shared_path("phantoms/skeletal/ICRP116.DRF"), inputs)) {
    for (const double keV : {1, 10, 17, 33, 50, 70, 120, 200, 250, 500, 800}) {
      const double bound = keV < 10 || keV > 200 ? 0.03 : 0.005;
      EXPECT_NEAR(built_in.at(site).surface(keV) / published.surface(keV), 1, bound) << site << " " << keV;
      if (published.marrow(keV) == 0) continue;
      EXPECT_NEAR(built_in.at(site).marrow(keV) / published.marrow(keV), 1, bound) << site << " " << keV;
    }
  }
}

}  // namespace
}  // namespace kerma::test
