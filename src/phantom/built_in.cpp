#include "phantom/built_in.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "io/text.hpp"
#include "phantom/family/family.hpp"
#include "phantom/landmarks.hpp"
#include "phantom/organ_reader.hpp"
#include "phantom/reference/reference_body.hpp"
#include "phantom/shape_reader.hpp"

namespace kerma {
namespace {

// Returns the YAML files in phantoms/, each under its name in lower case and without the extension.
std::map<std::string, std::filesystem::path> phantom_files(const InputFiles& inputs) {
  std::map<std::string, std::filesystem::path> files;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(inputs.data_folder() / "phantoms", ignored)) {
    if (entry.path().extension() == ".yaml") files[lower_case(entry.path().stem().string())] = entry.path();
  }
  return files;
}

// Returns the first sentence of the comment that opens a YAML file.
std::string opening_comment(std::string_view text) {
  if (!text.starts_with('#')) return "";
  const std::string_view line = text.substr(1, text.find('\n') - 1);
  const std::string_view sentence = trimmed(line.substr(0, line.find(". ")));
  return std::string(sentence.substr(0, sentence.size() - (sentence.ends_with('.') ? 1 : 0)));
}

// Reads the water-equivalent diameter that stands for a mass, with the range of which it is the mean.
WantedDiameter read_wanted_diameter(Node keys, double voxel_mm, InputFiles& inputs) {
  const Node diameter = keys.at("water_equivalent_diameter_mm");
  if (!keys.find("range"))
    diameter.fail("give the `range` of which this is the mean, such as abdomen or [from_mm, to_mm]");
  const auto range_in = [range = keys.at("range"), voxel_mm,
                         &inputs](const Body& body) -> std::pair<double, double> {
    if (range.is_list())
      return std::minmax({range.items(2)[0].number(-1e4, 1e4), range.items(2)[1].number(-1e4, 1e4)});
    LabelSet set = body.set;
    InputFiles unheard = inputs.fresh();
    auto grid = voxel_grid(body.pieces, {{2 * voxel_mm, 2 * voxel_mm, voxel_mm}, range}, body.lean_bounds,
                           set, unheard);
    const LandmarkRange found = find_landmark_range(range, {std::move(set), std::move(grid)}, inputs);
    return {found.bottom_mm, found.top_mm};
  };
  return {diameter.number(10, 1000), range_in};
}

PhantomData read_body(const Person& person, Node name, Node keys, const Material& surroundings,
                      InputFiles& inputs) {
  const std::optional<Node> diameter = keys.find("water_equivalent_diameter_mm"),
                            given_size = keys.find("voxel_mm");
  if (!diameter)
    keys.forbid({"range"},
                "without water_equivalent_diameter_mm; to shorten a body, use kerma phantom derive");
  std::optional<VoxelSize> size = read_voxel_size_or_exact(given_size);
  BodyPlan plan = read_body_plan(read_family(inputs), person, surroundings, diameter.value_or(name), inputs);
  const double voxel_mm = plan.anatomy.voxel_mm;
  if (!given_size) size = {{voxel_mm, voxel_mm, voxel_mm}, name};
  if (diameter) plan.diameter = read_wanted_diameter(keys, voxel_mm, inputs);
  Body body = build_body(std::move(plan));
  if (diameter) check_person_mass(person, body.mass_kg, *diameter, "this diameter needs another mass: ");
  read_pooling(keys, body.set, inputs);
  // Many shapes of a body are thinner than its usual voxels, or hidden at some sizes. That is how it is meant
  // to be.
  InputFiles unheard = inputs.fresh();
  std::shared_ptr<const Geometry> grid =
      size ? voxel_grid(body.pieces, *size, body.lean_bounds, body.set, given_size ? inputs : unheard)
           : exact_grid(body.pieces, name, body.set);
  return {std::move(body.set), std::move(grid)};
}

PhantomData read_built_in_file(const std::filesystem::path& path, Node keys, const Material& surroundings,
                               InputFiles& inputs) {
  keys.forbid(person_keys(), "to a phantom that is not one of the family");
  const Node file = Node::read(path, inputs);
  PhantomData phantom = read_shape_phantom(file, keys.find("voxel_mm"), surroundings, inputs);
  read_pooling(keys, phantom, inputs);
  return phantom;
}

// Returns whether a name is not that of a file, and starts with the same word as the name of a body in the
// built-in family.
bool starts_like_a_member(Node family, Node name) {
  const std::string text = lower_case(name.text());
  const auto alike = [&](Node entry) { return text.starts_with(split(entry.key(), '-').front()); };
  std::error_code ignored;
  return text.find('/') == std::string::npos && !text.ends_with(".yaml") &&
         std::ranges::any_of(family.at("members").entries(), alike) &&
         !std::filesystem::exists(name.path(), ignored);
}

}  // namespace

std::vector<BuiltInPhantom> built_in_phantoms(InputFiles& inputs) {
  std::vector<BuiltInPhantom> phantoms;
  const Node members = read_family(inputs).at("members");
  for (Node member : members.entries()) phantoms.push_back({member.key(), member.at("description").text()});
  phantoms.push_back({"person", "Anyone, by the keys sex, age_years, height_cm, mass_kg and pregnant_weeks"});
  for (const auto& [name, path] : phantom_files(inputs)) {
    if (!members.find(name)) phantoms.push_back({name, opening_comment(inputs.read_text(path))});
  }
  return phantoms;
}

std::vector<PhantomSet> phantom_sets(InputFiles& inputs) {
  std::vector<PhantomSet> sets;
  const Node family = read_family(inputs);
  for (Node set : family.at("sets").entries()) sets.push_back({set.key(), read_text_list(set)});
  return sets;
}

std::vector<Node> each_phantom(Node list, const InputFiles& inputs) {
  InputFiles unrecorded = inputs.fresh();
  const Node sets = read_family(unrecorded).at("sets");
  std::vector<Node> phantoms;
  for (Node item : list.one_or_more()) {
    const std::optional<Node> set = item.is_mapping() ? std::nullopt : sets.find(item.text());
    std::ranges::copy(set                         ? set->items()
                      : is_of_family_folder(item) ? each_reference_body(item)
                                                  : std::vector{item},
                      std::back_inserter(phantoms));
  }
  return phantoms;
}

bool is_built_in_name(Node name, const InputFiles& inputs) {
  const auto files = phantom_files(inputs);
  InputFiles unrecorded = inputs.fresh();
  return files.contains(lower_case(name.text())) ||
         (!files.empty() && starts_like_a_member(read_family(unrecorded), name.clone()));
}

std::optional<PhantomData> read_built_in(Node value, const Material& surroundings, InputFiles& inputs) {
  if (value.is_mapping() && !value.find("built_in")) return std::nullopt;
  Node keys = value.is_mapping() ? value : Node::parse("{}", "no keys");
  Node::Names allowed = person_keys();
  allowed.insert(allowed.end(), {"built_in", "voxel_mm", "organs", "skeleton", "add"});
  keys.allow(allowed);
  const Node name = value.is_mapping() ? value.at("built_in") : value;
  const std::string given = quoted_text(name.text());
  const auto files = phantom_files(inputs);
  if (files.empty() && !value.is_mapping()) return std::nullopt;

  // The family's file counts as an input only if one of its bodies is chosen, so it is first read without
  // being recorded.
  InputFiles unrecorded = inputs.fresh();
  if (const std::optional<Person> person = read_person(name, keys, unrecorded)) {
    inputs.add(unrecorded);
    return read_body(*person, name, keys, surroundings, inputs);
  }
  if (const auto file = files.find(lower_case(name.text())); file != files.end())
    return read_built_in_file(file->second, keys, surroundings, inputs);
  const Node family = read_family(unrecorded);
  if (const std::optional<Node> set = family.at("sets").find(name.text())) {
    name.fail(fmt::format("{} is a set of {} phantoms, but one is needed here; choose from {}", given,
                          set->items().size(), fmt::join(read_text_list(*set), ", ")));
  }
  if (!value.is_mapping() && !starts_like_a_member(family, name)) return std::nullopt;
  Node::Names names;
  for (const BuiltInPhantom& known : built_in_phantoms(unrecorded)) names.push_back(known.name);
  name.fail(fmt::format(
      "{} is {} built in ({}); a height, a mass and the arms follow as in adult-male-180cm-142kg-arms-up",
      given, value.is_mapping() ? "not" : "neither a file nor", fmt::join(names, ", ")));
}

}  // namespace kerma
