#include "phantom/family/family.hpp"

#include <fmt/format.h>
#include <omp.h>

#include "io/text.hpp"
#include "phantom/built_in.hpp"
#include "phantom/landmarks.hpp"
#include "phantom/organs.hpp"
#include "phantom/phantom_reader.hpp"
#include "phantom/survey.hpp"
#include "support/bodies.hpp"
#include "support/image_files.hpp"
#include "support/inputs.hpp"
#include "support/refusal.hpp"
#include "support/shared_data.hpp"

namespace kerma::test {
namespace {

using Patterns = std::vector<const char*>;

// The reference values come from ICRP Publication 89, and the children's red marrow from Publication 143.
struct MemberFacts {
  const char* name;
  double kg, height_mm, liver_g, brain_g, red_marrow_g;

  bool is_adult() const { return std::string_view(name).starts_with("adult"); }
  bool is_female() const { return std::string_view(name).find("female") != std::string_view::npos; }
};

constexpr std::array<MemberFacts, 12> kMembers = {{{"adult-male", 73, 1760, 1800, 1450, 1170},
                                                   {"adult-female", 60, 1630, 1400, 1300, 900},
                                                   {"newborn-male", 3.5, 510, 130, 380, 50},
                                                   {"newborn-female", 3.5, 510, 130, 380, 50},
                                                   {"child-1y-male", 10, 760, 330, 950, 154},
                                                   {"child-1y-female", 10, 760, 330, 950, 154},
                                                   {"child-5y-male", 19, 1090, 570, 1310, 367},
                                                   {"child-5y-female", 19, 1090, 570, 1180, 367},
                                                   {"child-10y-male", 32, 1380, 830, 1400, 752},
                                                   {"child-10y-female", 32, 1380, 830, 1220, 752},
                                                   {"child-15y-male", 56, 1670, 1300, 1420, 1046},
                                                   {"child-15y-female", 53, 1610, 1300, 1300, 1036}}};

constexpr std::array<MemberFacts, 4> kExtremes = {{{"adult-male-66kg", 66, 1760, 1800, 1450, 1170},
                                                   {"adult-male-160kg-arms-up", 160, 0, 1800, 1450, 1170},
                                                   {"adult-female-54kg-arms-up", 54, 0, 1400, 1300, 900},
                                                   {"adult-female-145kg", 145, 1630, 1400, 1300, 900}}};

class Member : public testing::TestWithParam<MemberFacts> {};

TEST_P(Member, HasTheReferenceMassesAsExactShapes) {
  const MemberFacts& person = GetParam();
  const Body body = measured_body_of(person.name);
  const double tolerance = person.is_adult() ? 0.05 : 0.1;
  int compared = 0;
  for (const Organ& each : body.set.organs) {
    if (each.reference_mass_g == 0) continue;
    EXPECT_NEAR(mass_g(body.set, each.labels) / each.reference_mass_g, 1, tolerance) << each.name;
    ++compared;
  }
  EXPECT_GE(compared, person.is_adult() ? 27 : 22);
  EXPECT_EQ(organ(body.set, "liver").reference_mass_g, person.liver_g);
  EXPECT_EQ(organ(body.set, "brain").reference_mass_g, person.brain_g);
  double marrow_g = 0;
  for (const BoneLabel& bone : body.set.skeleton)
    marrow_g += bone.red_marrow_fraction * mass_g(body.set, {bone.label});
  EXPECT_NEAR(marrow_g / person.red_marrow_g, 1, tolerance);
}

TEST_P(Member, HasItsSizeAndEveryOrganInVoxels) {
  const MemberFacts& person = GetParam();
  InputFiles inputs = test_inputs();
  const PhantomData phantom = read_phantom(Node::parse(person.name, "name"), air(), inputs);
  EXPECT_THAT(inputs.warnings(), testing::IsEmpty());
  EXPECT_NEAR(body_kg(phantom) / person.kg, 1, person.is_adult() ? 0.01 : 0.03);
  if (person.height_mm > 0) {
    EXPECT_NEAR(phantom.geometry->frame().bounds().size().z / person.height_mm, 1, 0.01);
  }
  for (const Organ& part : organs_by_name(phantom.labels))
    EXPECT_GT(phantom.mass_g(part.labels), 0) << part.name;
  for (const char* name : {"testes", "prostate"})
    EXPECT_EQ(find_organ(phantom, name) == nullptr, person.is_female());
  for (const char* name : {"ovaries", "uterus_cervix"})
    EXPECT_EQ(find_organ(phantom, name) != nullptr, person.is_female());

  const LabelBounds boxes = label_bounds(phantom);
  const auto centre = [&](const char* name) {
    return bounds_of(boxes, organ(phantom, name).labels).value_or(Bounds{}).centre();
  };
  const Patterns downwards = {"brain", "salivary_glands", "thyroid",         "thymus", "heart",
                              "liver", "kidneys",         "small_intestine", "bladder"};
  for (std::size_t i = 1; i < downwards.size(); ++i)
    EXPECT_LT(centre(downwards[i]).z, centre(downwards[i - 1]).z) << downwards[i];
  EXPECT_LT(centroid_of(phantom, label_centroids(phantom), organ(phantom, "liver").labels).x, -5);
  EXPECT_GT(centre("spleen").x, 0);
  EXPECT_LT(centre("breast").y, centre("heart").y);
  EXPECT_GT(centre("kidneys").y, centre("pancreas").y);
  const LandmarkRange range = find_landmark_range(Node::parse("abdomen-pelvis", "range"), phantom, inputs);
  EXPECT_LT(range.bottom_mm, centre(person.is_female() ? "uterus_cervix" : "prostate").z);
}

std::string test_name(const testing::TestParamInfo<MemberFacts>& test) {
  std::string name = test.param.name;
  std::ranges::replace(name, '-', '_');
  return name;
}

INSTANTIATE_TEST_SUITE_P(Reference, Member, testing::ValuesIn(kMembers), test_name);
INSTANTIATE_TEST_SUITE_P(Extreme, Member, testing::ValuesIn(kExtremes), test_name);

TEST(Family, NoShapeOverwritesAnotherByAccident) {
  std::vector<std::string> names = {"adult-male-44kg", "adult-male-185kg", "adult-female-38kg",
                                    "adult-female-159kg"};
  for (const MemberFacts& person : kMembers) names.emplace_back(person.name);
  for (const std::string& name : names) {
    for (const char* arms : {"-arms-down", "-arms-up"})
      EXPECT_THAT(accidents(body_of(name + arms)), testing::IsEmpty()) << name << arms;
  }

  Body spoilt = body_of("adult-male");
  for (Piece& piece : spoilt.pieces) {
    if (spoilt.set.labels[row(piece.label)].name == "kidney_left") piece = piece.moved({0, 0, 20}, {1, 1, 1});
  }
  EXPECT_THAT(accidents(spoilt), testing::Contains(testing::StartsWith("kidney_left over spleen")));
}

TEST(Family, ExtraMassIsFatAndLeavesTheOrgansTheirVoxels) {
  const PhantomData lean = load_phantom("adult-female");
  const PhantomData heavy = load_phantom("adult-female-87.5kg-arms-up");
  const auto gain_kg = [&](const std::vector<LabelIndex>& labels) {
    return (mass_g(heavy, labels) - mass_g(lean, labels)) / 1000;
  };
  EXPECT_NEAR(gain_kg(organ(lean, "adipose_tissue").labels) + gain_kg(organ(lean, "skin").labels), 27.5, 0.7);
  const double visceral_kg =
      gain_kg(find_labels({Node::parse("fat_abdominal_cavity", "label")}, lean.labels));
  EXPECT_GT(visceral_kg, 0.5);
  EXPECT_LT(visceral_kg, 5);
  EXPECT_EQ(organ(heavy, "adipose_tissue").reference_mass_g - organ(lean, "adipose_tissue").reference_mass_g,
            27500);
  EXPECT_EQ(organ(heavy, "skin").reference_mass_g, 0);
  for (const char* name : {"ovaries", "eye_lenses", "thyroid", "liver", "lungs"})
    EXPECT_EQ(gain_kg(organ(lean, name).labels), 0) << name;

  const auto top_of = [](const PhantomData& phantom, const char* label) {
    const auto labels = find_labels(read_given_names(Node::parse(label, "label")), phantom.labels);
    return bounds_of(label_bounds(phantom), labels).value_or(Bounds{}).high.z;
  };
  EXPECT_LT(top_of(lean, "cortex_elbow"), top_of(lean, "liver"));
  EXPECT_GT(top_of(heavy, "cortex_elbow"), top_of(heavy, "thyroid"));
}

TEST(Family, IsTheSameByNameOrByKeysOnAnyNumberOfThreads) {
  const int threads = omp_get_max_threads();
  omp_set_num_threads(1);
  const PhantomData named = load_phantom("{built_in: Adult-Male-142kg-arms-up, voxel_mm: 6}");
  omp_set_num_threads(3);
  const PhantomData keyed = load_phantom(
      "{built_in: adult-male, mass_kg: 142, arms: up, voxel_mm: 6, organs: {gut: \"colon_*\"},"
      " skeleton: {labels: spongiosa_ribs, red_marrow_fraction: 0.5}}");
  omp_set_num_threads(threads);
  EXPECT_EQ(named.geometry->frame().voxel_mm.x, 6);
  EXPECT_EQ(named.geometry->frame().centre_mm, keyed.geometry->frame().centre_mm);
  EXPECT_TRUE(named.voxels().labels() == keyed.voxels().labels());
  EXPECT_EQ(keyed.organs.size(), 1);
  EXPECT_EQ(keyed.skeleton.size(), 1);
}

TEST(Family, TracksAMemberExactly) {
  const PhantomData exact = load_phantom("{built_in: newborn-female, voxel_mm: exact}");
  ASSERT_TRUE(exact.geometry->is_exact());
  EXPECT_NEAR(body_kg(exact), 3.5, 0.035);
  const PhantomData voxels = load_phantom("{built_in: newborn-female, voxel_mm: 3.1}");
  const GridFrame& frame = voxels.geometry->frame();
  const Probe probe(exact);
  std::uint64_t differing = 0;
  frame.for_each_voxel(frame.bounds(), [&](std::size_t /*index*/, Vec3d centre) {
    if (probe.at(centre).value_or(Probe::Matter{}).label !=
        voxels.geometry->label(frame.nearest_voxel(centre)))
      ++differing;
  });
  // Exact shapes are tracked in single precision.
  EXPECT_LT(differing, frame.voxels() / 10000);
}

TEST(Family, ListsItsMembersAndSets) {
  InputFiles inputs = test_inputs();
  std::map<std::string, std::string> listed;
  for (const auto& [name, description] : built_in_phantoms(inputs)) listed[name] = description;
  for (const MemberFacts& person : kMembers)
    EXPECT_THAT(listed[person.name], testing::HasSubstr(fmt::format(" {:g} kg", person.kg)));
  EXPECT_THAT(listed["ctdi-16"], testing::StartsWith("The 16 cm CTDI phantom"));

  std::map<std::string, std::vector<double>> masses_kg;
  for (const PhantomSet& set : phantom_sets(inputs)) {
    for (const std::string& name : set.members) {
      const auto choice = read_person(Node::parse(name, "name"), Node::parse("{}", "keys"), inputs);
      masses_kg[set.name].push_back(choice ? choice->mass_kg : 0);
    }
    EXPECT_THAT(masses_kg[set.name], testing::Each(testing::Gt(0))) << set.name;
  }
  EXPECT_THAT(masses_kg["adults"], testing::AllOf(testing::SizeIs(10), testing::Contains(142)));
  EXPECT_THAT(masses_kg["children"], testing::SizeIs(10));
}

TEST(Family, RefusesWhatItCannotBuild) {
  EXPECT_REFUSED(load_phantom("adults"), "'adults' is a set of 10 phantoms, but one is needed here");
  EXPECT_REFUSED(load_phantom("adult-male-200kg"),
                 "at 35 years and 176 cm the mass can be from 43.4 to 186 kg, not 200");
  EXPECT_REFUSED(load_phantom("{built_in: adult-female, mass_kg: 30}"), "mass_kg: at 35 years and 163 cm");
  EXPECT_REFUSED(load_phantom("child-3y-male"), "child-5y-male, child-5y-female");
  EXPECT_REFUSED(load_phantom("adult-male-arms-up-90kg"), "as in adult-male-180cm-142kg-arms-up");
  EXPECT_REFUSED(load_phantom("adult-male-nankg"), "neither a file nor built in");
  EXPECT_REFUSED(load_phantom("{built_in: man}"), "'man' is not built in");
  EXPECT_REFUSED(load_phantom("{built_in: adult-male-90kg, mass_kg: 90}"), "when the name gives the mass");
  EXPECT_REFUSED(load_phantom("{built_in: adult-male-arms-up, arms: down}"),
                 "when the name says where the arms are");
  EXPECT_REFUSED(load_phantom("{built_in: adult-male, arms: crossed}"), "not one of down, up");
  EXPECT_REFUSED(load_phantom("{built_in: adult-male, mass: 90}"), "did you mean 'mass_kg'");
  EXPECT_REFUSED(load_phantom("{built_in: adult-male, voxel_mm: fine}"), "nor 'exact'");
  EXPECT_REFUSED(load_phantom("{built_in: adult-male, voxel_mm: 0.1}"), "past the limit");
  EXPECT_REFUSED(load_phantom("{built_in: ctdi-16, arms: up}"), "not one of the family");
}

TEST(Family, AdultReferenceMassesAreThoseOfTheIcrpPhantoms) {
  SKIP_WITHOUT_SHARED("phantoms/icrp110");
  for (const auto& [name, file] : {std::pair{"adult-male", "cases/icrp110-am-phantom.yaml"},
                                   std::pair{"adult-female", "cases/icrp110-af-phantom.yaml"}}) {
    const PhantomData icrp = load_phantom(shared_path(file).string());
    const Body body = body_of(name);
    for (const Organ& each : body.set.organs) {
      if (each.name == "eye_lenses") continue;
      EXPECT_NEAR(each.reference_mass_g / mass_g(icrp, organ(icrp, each.name).labels), 1, 0.005) << each.name;
    }
  }
}

}  // namespace
}  // namespace kerma::test
