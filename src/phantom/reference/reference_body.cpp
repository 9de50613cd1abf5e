#include "phantom/reference/reference_body.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "phantom/derive/edits.hpp"
#include "phantom/derive/girth.hpp"
#include "phantom/landmarks.hpp"
#include "phantom/organ_reader.hpp"
#include "phantom/phantom_cache.hpp"
#include "phantom/survey.hpp"

namespace kerma {
namespace {

constexpr double kReferenceAdultYears = 35;
// A mesh is turned into this many voxels along its height before it is deformed.
constexpr double kVoxelsInHeight = 800;

// Finds the mass at which the body has a water-equivalent diameter. The diameter's square is nearly linear in
// the mass.
PhantomData with_diameter(const ArmedBody& body, const ReferenceBody& who, Node keys, const BodyModel& model,
                          InputFiles& inputs) {
  const Node key = keys.at("water_equivalent_diameter_mm");
  if (!keys.find("range"))
    key.fail("give the `range` of which this is the mean, such as abdomen or [from_mm, to_mm]");
  const Node range = keys.at("range");
  const LandmarkRange ends = range.is_list() ? LandmarkRange{"", range.items(2)[0].number(-1e4, 1e4),
                                                             range.items(2)[1].number(-1e4, 1e4)}
                                             : find_landmark_range(range, body.phantom, inputs);
  const auto square_of = [&](const PhantomData& phantom) {
    const std::optional<BodySize> size =
        body_size(phantom, std::min(ends.top_mm, ends.bottom_mm), std::max(ends.top_mm, ends.bottom_mm));
    if (!size) range.fail("this range misses the body");
    return std::pow(size->water_equivalent_diameter_mm, 2);
  };
  const double wanted = std::pow(key.number(10, 1000), 2);
  const double own_kg = body.phantom.mass_g(person_labels(body.phantom)) / 1000,
               own = square_of(body.phantom);
  PhantomData phantom = body.phantom;
  double reached = own, kg_per_square = own_kg / own;
  for (int attempt = 0; attempt < 4 && std::abs(reached / wanted - 1) > 0.01; ++attempt) {
    const double mass_kg =
        std::clamp(own_kg + kg_per_square * (wanted - own), who.person.least_kg, who.person.most_kg);
    phantom = with_mass(body, {mass_kg, key}, model);
    reached = square_of(phantom);
    if (reached != own) kg_per_square = (mass_kg - own_kg) / (reached - own);
  }
  if (std::abs(reached / wanted - 1) > 0.02)
    key.fail(fmt::format("this diameter needs another mass: the body comes no nearer to it than {:.0f} mm",
                         std::sqrt(reached)));
  return phantom;
}

}  // namespace

bool is_of_family_folder(const Node& phantom) { return phantom.is_mapping() && phantom.find("family"); }

ReferenceBody ReferenceBody::read(Node keys, InputFiles& inputs) {
  keys.forbid({"pregnant_weeks"}, "to ICRP's phantoms; the built-in female has pregnancies");
  keys.allow({"family", "sex", "age_years", "height_cm", "mass_kg", "water_equivalent_diameter_mm", "range",
              "arms", "voxel_mm", "organs", "skeleton", "add"});
  const FamilyFolder folder(read_given_path(keys.at("family")), inputs);
  const std::optional<Node> age = keys.find("age_years"), height = keys.find("height_cm"),
                            mass = keys.find("mass_kg"), arms = keys.find("arms");
  Person person = {keys.at("sex").choice({"male", "female", "m", "f"}) % 2 == 1,
                   age ? age->number(0, 130) : kReferenceAdultYears};
  const ReferencePerson* reference = folder.nearest(person.is_female, person.age_years, inputs);
  if (reference == nullptr) {
    std::vector<std::string> names;
    for (const ReferencePerson& other : folder.people()) names.push_back(other.name);
    keys.at("family").fail(fmt::format("no phantom here is of a {} near {:g} years; there are only {}",
                                       person.is_female ? "female" : "male", person.age_years,
                                       fmt::join(names, ", ")));
  }
  // Without a size, the body differs from the reference person as the median of its age does from that of
  // theirs.
  const MedianSize own = median_size(person.is_female, std::min(person.age_years, kReferenceAdultYears),
                                     inputs),
                   theirs = median_size(person.is_female, reference->age_years, inputs);
  person.height_cm = height ? height->number(reference->height_cm / 2, 2 * reference->height_cm)
                            : reference->height_cm * own.height_cm / theirs.height_cm;
  person.mass_kg =
      mass ? mass->number(0.1, 1000) : reference->mass_at(person.height_cm) * own.bmi / theirs.bmi;
  person.arms_up = arms && arms->choice({"down", "up"}) == 1;
  person.least_kg = least_fitted_kg(*reference, person.height_cm);
  person.most_kg = most_fitted_kg(*reference, person.height_cm);
  const bool has_diameter = keys.find("water_equivalent_diameter_mm").has_value();
  if (mass) keys.forbid({"water_equivalent_diameter_mm"}, "with a mass, which sets it");
  if (!has_diameter) keys.forbid({"range"}, "without water_equivalent_diameter_mm");
  person.is_reference = !has_diameter && std::abs(person.height_cm - reference->height_cm) < 0.05 &&
                        std::abs(person.mass_kg / reference->mass_kg - 1) < 1e-3;
  return {*reference, person};
}

PhantomData read_reference_phantom(const ReferencePerson& person, InputFiles& inputs) {
  Node holder = Node::parse("{phantom: {}}", person.file.string());
  holder.set_text("phantom.file", person.file.string(), person.file.string());
  const PhantomData phantom = load_phantom(holder, air(), inputs)->data;
  const std::vector<LabelIndex> labels = person_labels(phantom);
  const double mass_kg = phantom.mass_g(labels) / 1000,
               height_cm = bounds_of(label_bounds(phantom), labels).value_or(Bounds{}).size().z / 10;
  if (std::abs(mass_kg / person.mass_kg - 1) > 0.1 || std::abs(height_cm / person.height_cm - 1) > 0.1)
    throw InputError(
        fmt::format("{}: this is {:.3g} kg and {:.3g} cm long, so it is not ICRP's {} of {:g} kg and {:g} "
                    "cm; rename it, or move it "
                    "out of the family's folder",
                    person.file.string(), mass_kg, height_cm, person.name, person.mass_kg, person.height_cm));
  return phantom;
}

PhantomData read_reference_body(Node keys, InputFiles& inputs) {
  const ReferenceBody who = ReferenceBody::read(keys, inputs);
  const BodyModel model = BodyModel::read(inputs);
  PhantomData phantom = read_reference_phantom(who.reference, inputs);
  const double side_mm = 10 * who.reference.height_cm / kVoxelsInHeight;
  if (phantom.geometry->is_exact()) phantom = resampled(phantom, {{side_mm, side_mm, side_mm}, keys});
  if (!who.person.is_reference)
    phantom = scaled_in_height(phantom, who.person.height_cm / who.reference.height_cm);
  if (who.person.arms_up || !who.person.is_reference) {
    std::vector<LabelIndex> arms = labels_named(phantom, model.arms);
    ArmedBody body = with_whole_arms({std::move(phantom), std::move(arms)}, model);
    if (who.person.arms_up) body.phantom = with_raised_arms(body, model, keys.at("arms"));
    phantom = who.person.is_reference ? std::move(body.phantom)
              : keys.find("water_equivalent_diameter_mm")
                  ? with_diameter(body, who, keys, model, inputs)
                  : with_mass(body, {who.person.mass_kg, keys.find("mass_kg").value_or(keys)}, model);
  }
  if (const std::optional<Node> size = keys.find("voxel_mm"))
    phantom = resampled(phantom, read_voxel_size(*size));
  read_pooling(keys, phantom, inputs);
  return phantom;
}

std::vector<Node> each_reference_body(const Node& keys) {
  constexpr std::size_t kMostBodies = 10'000;
  std::vector<Node> bodies = {keys};
  for (const char* key : {"sex", "age_years", "height_cm", "mass_kg"}) {
    const std::optional<Node> values = keys.find(key);
    if (!values || !values->is_list()) continue;
    if (bodies.size() * values->items().size() > kMostBodies)
      values->fail(fmt::format("this makes more than {} bodies", kMostBodies));
    for (const Node& body : std::exchange(bodies, {})) {
      for (const Node& value : values->one_or_more())
        bodies.emplace_back(body.clone()).at(key).overwrite(value);
    }
  }
  return bodies;
}

}  // namespace kerma
