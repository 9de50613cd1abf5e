#include "phantom/family/person.hpp"

#include <fmt/format.h>
#include <tuple>

#include "io/text.hpp"

namespace kerma {
namespace {

constexpr const char* kFamilyFile = "family.yaml";

// An adult's body mass index may lie within these limits. A child's limits are in the same proportion to the
// median for its age as these are to the reference woman's.
constexpr double kLeastBmi = 14, kMostBmi = 60;
// The height may be this many times the median for the age.
constexpr double kLeastHeight = 0.65, kMostHeight = 1.35;
constexpr double kShortestMotherCm = 120;

// The parts of a name such as adult-male-180cm-90kg-arms-up.
struct PersonName {
  std::string member;
  std::optional<double> height_cm = {}, mass_kg = {};
  std::optional<bool> arms_up = {};
};

bool drop_suffix(std::string_view& text, std::string_view suffix) {
  const bool found = text.ends_with(suffix);
  if (found) text.remove_suffix(suffix.size());
  return found;
}

// Takes a last part such as -90kg off the text, and returns its number. The text stays as it is if it has
// none.
std::optional<double> drop_quantity(std::string_view& text, std::string_view unit) {
  const std::size_t dash = text.rfind('-');
  if (dash == std::string::npos || !text.ends_with(unit)) return std::nullopt;
  const std::optional<double> number =
      parse_number(text.substr(dash + 1, text.size() - dash - 1 - unit.size()));
  if (number) text = text.substr(0, dash);
  return number;
}

PersonName split_name(const std::string& text) {
  std::string_view rest = text;
  PersonName name;
  if (drop_suffix(rest, "-arms-up")) {
    name.arms_up = true;
  } else if (drop_suffix(rest, "-arms-down")) {
    name.arms_up = false;
  }
  name.mass_kg = drop_quantity(rest, "kg");
  name.height_cm = drop_quantity(rest, "cm");
  name.member = rest;
  return name;
}

bool read_is_female(Node sex) {
  if (same_letters(trimmed(sex.text()), "m") || same_letters(trimmed(sex.text()), "f"))
    return same_letters(trimmed(sex.text()), "f");
  return sex.choice({"male", "female"}) == 1;
}

// Returns a number that the name or a key gives, with the node at which a fault in it is reported.
std::pair<std::optional<double>, Node> read_quantity(std::optional<double> in_name, Node name, Node keys,
                                                     const char* key, const char* what) {
  if (in_name) keys.forbid({key}, fmt::format("when the name gives the {}", what));
  const std::optional<Node> given = keys.find(key);
  return {given ? given->number(0, 1e6) : in_name, given.value_or(name)};
}

std::optional<double> read_pregnancy(Node keys, const Person& person) {
  const std::optional<Node> weeks = keys.find("pregnant_weeks");
  if (!weeks) return std::nullopt;
  if (!person.is_female || person.age_years < kYoungestMother)
    weeks->fail(fmt::format("only a female of at least {:g} years can be pregnant", kYoungestMother));
  return weeks->number(kFirstWeek, kLastWeek);
}

}  // namespace

std::pair<double, double> height_limits_cm(const MedianSize& median) {
  return {std::floor(kLeastHeight * median.height_cm), std::ceil(kMostHeight * median.height_cm)};
}

std::pair<double, double> mass_limits_kg(const MedianSize& median, const MedianSize& woman,
                                         double height_cm) {
  const double child_share = std::min(1.0, median.bmi / woman.bmi);
  return {MedianSize{height_cm, kLeastBmi * child_share}.mass_kg(),
          MedianSize{height_cm, kMostBmi * child_share}.mass_kg()};
}

Node read_family(InputFiles& inputs) {
  Node family = Node::read(family_file(kFamilyFile, inputs), inputs);
  family.allow({"base", "members", "sets", "groups", "arms_up", "fat", "fat_with_arms_down", "without_fat",
                "wasting", "covered"});
  return family;
}

Node::Names person_keys() {
  return {"sex",   "age_years",      "height_cm", "mass_kg", "water_equivalent_diameter_mm",
          "range", "pregnant_weeks", "arms"};
}

std::optional<Person> read_person(Node name, Node keys, InputFiles& inputs) {
  const PersonName parts = split_name(lower_case(name.text()));
  const std::optional<Node> member =
      Node::read_part(family_file(kFamilyFile, inputs), {"members", parts.member}, inputs);
  if (!member && parts.member != "person") return std::nullopt;
  if (member)
    keys.forbid({"sex", "age_years"}, "to a member of the family, which has its own; use built_in: person");
  if (!member && !keys.find("sex"))
    name.fail("a person needs a sex, as in {built_in: person, sex: female, age_years: 7}");
  if (parts.arms_up) keys.forbid({"arms"}, "when the name says where the arms are");

  constexpr double kAdultYears = 35;
  const Node facts = member.value_or(keys);
  const std::optional<Node> age = facts.find("age_years"), arms = keys.find("arms");
  Person person = {read_is_female(facts.at("sex")), age ? age->number(0, 130) : kAdultYears};
  person.arms_up = arms ? arms->choice({"down", "up"}) == 1 : parts.arms_up.value_or(false);
  person.pregnant_weeks = read_pregnancy(keys, person);

  const MedianSize median = median_size(person.is_female, person.age_years, inputs);
  const double usual_cm = member ? member->at("height_cm").number(1, 300) : median.height_cm;
  const double usual_kg = member ? member->at("mass_kg").number(0.1, 1000) : median.mass_kg();
  const auto [height_cm, height_key] = read_quantity(parts.height_cm, name, keys, "height_cm", "height");
  person.height_cm = height_cm.value_or(usual_cm);
  const auto [least_cm, most_cm] = height_limits_cm(median);
  if (person.height_cm < least_cm || person.height_cm > most_cm)
    height_key.fail(fmt::format("at {:g} years the height can be from {:g} to {:g} cm, not {:g}",
                                person.age_years, least_cm, most_cm, person.height_cm));

  if (person.pregnant_weeks && person.height_cm < kShortestMotherCm)
    height_key.fail(fmt::format("a pregnant body must be at least {:g} cm tall", kShortestMotherCm));

  std::tie(person.least_kg, person.most_kg) =
      mass_limits_kg(median, median_size(true, kAdultYears, inputs), person.height_cm);
  const auto [mass_kg, mass_key] = read_quantity(parts.mass_kg, name, keys, "mass_kg", "mass");
  const double gain_kg =
      person.pregnant_weeks ? gestational_masses(*person.pregnant_weeks, inputs).mother_gain / 1000 : 0;
  person.mass_kg = mass_kg.value_or(usual_kg * std::pow(person.height_cm / usual_cm, 2) + gain_kg);
  check_person_mass(person, person.mass_kg, mass_key, "");
  if (mass_kg) keys.forbid({"water_equivalent_diameter_mm"}, "with a mass, which sets it");
  person.is_reference = member && person.height_cm == usual_cm && person.mass_kg == usual_kg &&
                        !person.pregnant_weeks && !keys.find("water_equivalent_diameter_mm");
  return person;
}

void check_person_mass(const Person& person, double mass_kg, Node cause, const std::string& subject) {
  // A mass that was rounded from one of the limits is accepted.
  constexpr double kSlack = 1.02;
  if (mass_kg * kSlack >= person.least_kg && mass_kg <= person.most_kg * kSlack) return;
  cause.fail(fmt::format("{}at {:g} years and {:.4g} cm the mass can be from {:.3g} to {:.3g} kg, not {:.4g}",
                         subject, person.age_years, person.height_cm, person.least_kg, person.most_kg,
                         mass_kg));
}

}  // namespace kerma
