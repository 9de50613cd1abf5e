// Reads a phantom that has the key `family`: one of ICRP's, from a user's folder, fitted to a height and a
// mass. docs/icrp-families.md describes the keys.
#pragma once

#include "io/yaml.hpp"
#include "phantom/family/person.hpp"
#include "phantom/phantom.hpp"
#include "phantom/reference/family_folder.hpp"

namespace kerma {

// Whether the value of a key `phantom` is a mapping with the key `family`.
bool is_of_family_folder(const Node& phantom);

struct ReferenceBody {
  ReferencePerson reference;
  Person person;  // This is who the body is to be.

  static ReferenceBody read(Node keys, InputFiles& inputs);
};

// These two return the least and the greatest mass to which a reference person of a height can surely be
// brought.
inline double least_fitted_kg(const ReferencePerson& person, double height_cm) {
  return 0.68 * person.mass_at(height_cm);
}
inline double most_fitted_kg(const ReferencePerson& person, double height_cm) {
  return 2.9 * person.mass_at(height_cm);
}

// Returns the phantom as ICRP made it. It comes from the cache, since every body of a family starts from it.
PhantomData read_reference_phantom(const ReferencePerson& person, InputFiles& inputs);

PhantomData read_reference_body(Node keys, InputFiles& inputs);

// Returns one mapping for each combination of the values that the keys `sex`, `age_years`, `height_cm` and
// `mass_kg` list.
std::vector<Node> each_reference_body(const Node& keys);

}  // namespace kerma
