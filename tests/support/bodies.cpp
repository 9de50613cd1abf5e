#include "support/bodies.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "geometry/volumes.hpp"
#include "io/text.hpp"
#include "phantom/family/family.hpp"
#include "phantom/survey.hpp"
#include "support/inputs.hpp"

namespace kerma::test {
namespace {

using Patterns = std::vector<const char*>;

bool fits(const std::string& name, const Patterns& patterns) {
  return std::ranges::any_of(patterns, [&](const char* pattern) { return matches_wildcard(name, pattern); });
}

// Returns whether a shape is meant to overwrite part of an earlier shape.
bool may_overwrite(const std::string& later, const std::string& earlier) {
  const Patterns bone = {"cortex_*", "spongiosa_*", "medulla_*"};
  static const std::vector<std::pair<Patterns, Patterns>> meant = {
      {{"skin_*"}, {"surroundings", "skin_*"}},
      {{"fat_*"}, {"skin_*"}},
      {{"fat_*_cavity"}, {"cortex_ribs_inner", "*_sternum"}},
      {bone, bone},
      {{"spinal_cord_*"}, {"*_spine*", "spinal_cord_*", "brain_stem"}},
      {{"brain_stem"}, {"brain", "*_skull*", "*_cervical_spine"}},
      {{"brain"}, {"cortex_skull_inner"}},
      {{"eye_lenses"}, {"eye_bulbs"}},
      {{"extrathoracic_nose"}, {"*_maxilla"}},
      {{"airway_*"}, {"extrathoracic_*", "trachea"}},
      {{"muscle_tongue"}, {"oral_mucosa"}},
      {{"amniotic_fluid"}, {"uterus_cervix"}},
      {{"placenta", "fetal_*"}, {"amniotic_fluid"}},
      {{"fetal_*"}, {"fetal_*"}}};
  const auto applies = [&](const auto& rule) {
    return fits(later, rule.first) && fits(earlier, rule.second);
  };
  const auto holds_both = [&](const char* tube) { return fits(later, {tube}) && fits(earlier, {tube}); };
  const Patterns walled = {"oesophagus_*", "heart_*",           "aorta_*",   "stomach_*",
                           "colon_*",      "small_intestine_*", "bladder_*", "gall_bladder_*"};
  // Any organ may overwrite fat and muscle, which are fillers. If an organ's contents do so, however, they
  // have broken through the organ's wall.
  const bool in_filler = fits(earlier, {"fat_*", "muscle_*"}) && earlier != "muscle_tongue" &&
                         !fits(later, {"*_contents*", "heart_blood", "airway_*", "eye_lenses", "brain"});
  return in_filler || std::ranges::any_of(meant, applies) || std::ranges::any_of(walled, holds_both);
}

// Returns the volume that each label takes from each earlier label, estimated from points spread over every
// piece.
std::map<std::pair<LabelIndex, LabelIndex>, double> overwritten_mm3(const std::vector<Piece>& pieces) {
  constexpr int kPoints = 3000;
  constexpr Vec3d kSteps = {0.8191725133961645, 0.6710436067037893, 0.5497004779019703};
  std::map<std::pair<LabelIndex, LabelIndex>, double> volumes;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    const Bounds box = pieces[i].bounds();
    std::vector<const Piece*> earlier;
    for (std::size_t j = i; j > 0; --j) {
      if (pieces[j - 1].bounds().meets(box)) earlier.push_back(&pieces[j - 1]);
    }
    for (int n = 1; n <= kPoints; ++n) {
      Vec3d point = box.low;
      for (int axis = 0; axis < 3; ++axis)
        point[axis] += box.size()[axis] * (n * kSteps[axis] - std::floor(n * kSteps[axis]));
      if (!pieces[i].contains(point)) continue;
      const auto under =
          std::ranges::find_if(earlier, [&](const Piece* piece) { return piece->contains(point); });
      volumes[{pieces[i].label, under == earlier.end() ? LabelIndex{} : (*under)->label}] +=
          box.size().x * box.size().y * box.size().z / kPoints;
    }
  }
  return volumes;
}

}  // namespace

Body body_of(const std::string& yaml) {
  InputFiles inputs = test_inputs();
  const Node value = Node::parse(yaml, "phantom"), family = read_family(inputs);
  const Node name = value.is_mapping() ? value.at("built_in") : value;
  const Person person =
      read_person(name, value.is_mapping() ? value : Node::parse("{}", "keys"), inputs).value();
  return build_body(read_body_plan(family, person, air(), name, inputs));
}

Body measured_body_of(const std::string& yaml) {
  Body body = body_of(yaml);
  const std::vector<double> volumes = visible_volumes_mm3(body.pieces, 4e-3);
  for (std::size_t i = 0; i < volumes.size(); ++i)
    body.set.labels[row(body.pieces[i].label)].volume_mm3 += volumes[i];
  return body;
}

double mass_g(const LabelSet& set, const std::vector<LabelIndex>& labels) {
  double mass = 0;
  for (const LabelIndex label : labels)
    mass += set.labels[row(label)].volume_mm3 * set.labels[row(label)].density_g_cm3 / 1000;
  return mass;
}

const Organ& organ(const LabelSet& set, const std::string& name) {
  const auto found = std::ranges::find(set.organs, name, &Organ::name);
  if (found == set.organs.end()) throw std::runtime_error("no organ is named " + name);
  return *found;
}

double body_kg(const PhantomData& phantom) { return mass_g(phantom, body_labels(phantom)) / 1000; }

std::vector<std::string> accidents(const Body& body) {
  const auto overwritten = overwritten_mm3(body.pieces);
  std::vector<double> whole_mm3(body.set.labels.size());
  whole_mm3[0] = std::numeric_limits<double>::infinity();
  for (const auto& [labels, volume] : overwritten) whole_mm3[row(labels.first)] += volume;
  std::vector<std::string> found;
  for (const auto& [labels, volume] : overwritten) {
    const std::string& later = body.set.labels[row(labels.first)].name;
    const std::string& earlier = body.set.labels[row(labels.second)].name;
    const double share = volume / std::min(whole_mm3[row(labels.first)], whole_mm3[row(labels.second)]);
    if (share > 0.005 && !may_overwrite(later, earlier))
      found.push_back(fmt::format("{} over {} ({:.1f}%)", later, earlier, 100 * share));
  }
  return found;
}

}  // namespace kerma::test
