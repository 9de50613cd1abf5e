// Reads who a built-in body is to be: the sex, age, height and mass, and the position of the arms.
#pragma once

#include <optional>

#include "io/yaml.hpp"
#include "phantom/family/curves.hpp"

namespace kerma {

// Reads phantoms/family/family.yaml, which lists the family's members and the named sets of them, such as
// `adults`. The members are the templates from which every built-in body is made.
Node read_family(InputFiles& inputs);

// Returns the keys that a mapping with `built_in` may have to describe a person.
Node::Names person_keys();

inline constexpr double kYoungestMother = 12;

// These two functions return the least and the greatest size that a body can have. `median` is the median
// size for its sex and age, and `woman` is that of an adult woman.
std::pair<double, double> height_limits_cm(const MedianSize& median);
std::pair<double, double> mass_limits_kg(const MedianSize& median, const MedianSize& woman, double height_cm);

struct Person {
  bool is_female = false;
  double age_years = 0, height_cm = 0;
  double mass_kg = 0;  // If a diameter is asked for, this is only the usual mass.
  bool arms_up = false;
  std::optional<double> pregnant_weeks = {};
  bool is_reference = false;  // This is set for a member of the family at its own height and mass.
  // These bound the masses that a body of this age and height can have.
  double least_kg = 0, most_kg = 0;
};

// Reads a name such as adult-male-142kg-arms-up or `person`, with the further keys in the mapping `keys`.
// Returns nothing unless the name is `person` or that of a member, followed at most by a height, a mass and a
// position of the arms.
std::optional<Person> read_person(Node name, Node keys, InputFiles& inputs);

// Throws InputError, at `cause`, unless the person can have this mass. `subject` starts the message.
void check_person_mass(const Person& person, double mass_kg, Node cause, const std::string& subject);

}  // namespace kerma
