#include "phantom/family/family.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/units.hpp"
#include "geometry/volumes.hpp"
#include "io/data_folder.hpp"
#include "io/table.hpp"
#include "io/text.hpp"
#include "phantom/family/edits.hpp"
#include "phantom/organs.hpp"
#include "phantom/skeleton.hpp"

namespace kerma {
namespace {

constexpr double kGramsPerKg = 1000;

std::filesystem::path family_file(const std::string& name) {
  return data_folder() / "phantoms/family" / name;
}

double reference_kg(const Node& member) { return member.at("mass_kg").number(0.1, 1000); }

bool drop_suffix(std::string_view& text, std::string_view suffix) {
  const bool found = text.ends_with(suffix);
  if (found) text.remove_suffix(suffix.size());
  return found;
}

void check_mass(const Node& member, double mass_kg, const Node& cause) {
  const std::optional<Node> range = member.find("mass_range_kg");
  if (!range) {
    if (mass_kg == reference_kg(member)) return;
    cause.fail(fmt::format("{} weighs {:g} kg; only the adults take another mass", member.key(),
                           reference_kg(member)));
  }
  const double low = range->items(2)[0].number(0.1, 1000);
  const double high = range->items(2)[1].number(low, 1000);
  if (mass_kg < low || mass_kg > high)
    cause.fail(fmt::format("{} can weigh from {:g} to {:g} kg, not {:g}", member.key(), low, high, mass_kg));
}

// The base, the files that the member names, and its own entry. Each changes what the earlier ones made.
std::vector<Node> read_layers(const Node& family, const Node& member, InputFiles& inputs) {
  std::vector<Node> layers = {Node::read(family.at("base").path(), inputs)};
  for (const Node& name : member.at("layers").items()) {
    layers.push_back(Node::read(family_file(name.text() + ".yaml"), inputs));
    layers.back().allow({"materials", "edits", "fat", "organs", "without_organs", "skeleton"});
  }
  member.allow({"description", "age_years", "mass_kg", "mass_range_kg", "voxel_mm", "layers", "edits"});
  layers.push_back(member);
  return layers;
}

// The amount of the fat's edits at which the body has this mass, by the secant method.
template <class Fatten>
double solve_fat(const Fatten& pieces_at, const Body& body, double mass_kg, const Node& cause) {
  constexpr double kLinesAlongBody = 250;
  constexpr double kTolerance = 1e-4;
  constexpr int kMostSteps = 20;
  std::vector<double> kg_per_mm3;
  kg_per_mm3.reserve(body.set.labels.size());
  for (const Label& label : body.set.labels)
    kg_per_mm3.push_back(label.density_g_cm3 / kMm3PerCm3 / kGramsPerKg);
  // Mass grows as the square of the girth, so its root is nearly linear in the amount.
  const auto miss_at = [&](double amount) {
    const double spacing_mm = body.lean_bounds.size().z / kLinesAlongBody;
    return std::sqrt(weighted_volume(pieces_at(amount), kg_per_mm3, spacing_mm) / mass_kg) - 1;
  };
  double last = 0;
  double last_miss = miss_at(last);
  double amount = -last_miss;
  for (int step = 0; step < kMostSteps; ++step) {
    if (std::abs(last_miss) < kTolerance) return last;
    const double miss = miss_at(amount);
    const double next = amount - miss * (amount - last) / (miss - last_miss);
    if (!std::isfinite(next)) break;
    last = std::exchange(amount, next);
    last_miss = miss;
  }
  cause.fail(fmt::format("no amount of fat gives a mass of {:g} kg", mass_kg));
}

std::vector<Organ> pool_organs(const std::vector<Node>& layers, const std::vector<Label>& labels) {
  std::vector<Node> entries = layers.front().at("organs").entries();
  for (std::size_t i = 1; i < layers.size(); ++i) {
    for (const Node& name : layers[i].get("without_organs", "[]").items())
      std::erase_if(entries, [&](const Node& entry) { return entry.key() == name.text(); });
    // The base lists its organs by the alphabet, and then its tissues.
    for (const Node& entry : layers[i].get("organs", "{}").entries()) {
      const auto tissues = std::ranges::is_sorted_until(entries, {}, &Node::key);
      entries.insert(std::ranges::upper_bound(entries.begin(), tissues, entry.key(), {}, &Node::key), entry);
    }
  }
  std::vector<Organ> organs;
  organs.reserve(entries.size());
  for (const Node& entry : entries) organs.push_back({entry.key(), read_labels(entry, labels)});
  return organs;
}

// Fat takes up all of a change in mass. Skin grows with the body, so it has a reference only at the member's
// own.
void give_reference_masses(const MemberChoice& choice, std::vector<Organ>& organs, InputFiles& inputs) {
  const Table table = Table::read(family_file("reference-masses.csv"), {{"organ"}}, inputs);
  const std::size_t column = table.column({choice.member.key()});
  const double extra_g = (choice.mass_kg - reference_kg(choice.member)) * kGramsPerKg;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const std::string& name = table.text(row, "organ");
    if (table.text(row, column).empty() || (name == "skin" && extra_g != 0)) continue;
    const auto organ = std::ranges::find(organs, name, &Organ::name);
    if (organ == organs.end()) table.fail(row, column, "this member has no such organ");
    organ->reference_mass_g = table.number(row, column) + (name == "adipose_tissue" ? extra_g : 0);
  }
}

}  // namespace

Node read_family(InputFiles& inputs) {
  Node family = Node::read(family_file("family.yaml"), inputs);
  family.allow(
      {"base", "members", "sets", "groups", "arms_up", "fat", "fat_with_arms_down", "fat_when_lean"});
  return family;
}

std::optional<MemberChoice> choose_member(const Node& family, const Node& name, const Node& keys) {
  const std::string text = lower_case(name.text());
  std::string_view rest = text;
  const bool arms_up = drop_suffix(rest, "-arms-up");
  if (arms_up || drop_suffix(rest, "-arms-down"))
    keys.forbid({"arms"}, "when the name says where the arms are");
  std::optional<double> mass_kg;
  if (const std::size_t dash = rest.rfind('-'); dash != std::string::npos && drop_suffix(rest, "kg")) {
    mass_kg = parse_number(rest.substr(dash + 1));
    if (!mass_kg) return std::nullopt;
    rest = rest.substr(0, dash);
    keys.forbid({"mass_kg"}, "when the name gives the mass");
  }
  const std::optional<Node> member = family.at("members").find(std::string(rest));
  if (!member) return std::nullopt;
  const std::optional<Node> mass = keys.find("mass_kg");
  const std::optional<Node> arms = keys.find("arms");
  MemberChoice choice = {*member, mass ? mass->number(0, 1e6) : mass_kg.value_or(reference_kg(*member)),
                         arms ? arms->choice({"down", "up"}) == 1 : arms_up};
  check_mass(*member, choice.mass_kg, mass.value_or(name));
  return choice;
}

Body build_body(const Node& family, const MemberChoice& choice, const Material& surroundings,
                InputFiles& inputs) {
  const std::vector<Node> layers = read_layers(family, choice.member, inputs);
  const Node groups = family.at("groups");
  std::vector<Shape> shapes = read_shapes(layers.front().at("shapes"));
  std::map<std::string, Material> materials;
  std::vector<Node> fat = {family.at("fat")};
  Node skeleton = layers.front().at("skeleton");
  for (const Node& layer : layers) {
    if (const std::optional<Node> more = layer.find("materials")) read_materials(*more, materials);
    if (const std::optional<Node> edits = layer.find("edits")) apply_edits(*edits, groups, 1, shapes);
    if (const std::optional<Node> edits = layer.find("fat")) fat.push_back(*edits);
    skeleton = layer.find("skeleton").value_or(skeleton);
  }
  Body body = {labels_of(shapes, materials, surroundings), pieces_of(shapes), {}};
  body.lean_bounds = symmetric_bounds(body.pieces);
  body.set.organs = pool_organs(layers, body.set.labels);
  body.set.skeleton = read_skeleton(skeleton, body.set.labels, inputs);
  give_reference_masses(choice, body.set.organs, inputs);
  if (!choice.arms_up && choice.mass_kg == reference_kg(choice.member)) return body;

  // Raised arms share less with the trunk, so their fat is solved too.
  if (choice.arms_up) apply_edits(family.at("arms_up"), groups, 1, shapes);
  if (!choice.arms_up) fat.push_back(family.at("fat_with_arms_down"));
  if (choice.mass_kg <= reference_kg(choice.member)) fat = {family.at("fat_when_lean")};
  const auto pieces_at = [&](double amount) {
    std::vector<Shape> fattened = shapes;
    for (const Node& edits : fat) apply_edits(edits, groups, amount, fattened);
    return pieces_of(fattened);
  };
  body.pieces = pieces_at(solve_fat(pieces_at, body, choice.mass_kg, choice.member));
  return body;
}

}  // namespace kerma
