// Finds ICRP's reference phantoms in a folder that a user has downloaded, and chooses among them.
#pragma once

#include <cmath>
#include "phantom/given.hpp"

namespace kerma {

struct ReferencePerson {
  std::string name;  // This is the word that stands for the person in a file's name, such as AM or 05F.
  bool is_female = false;
  double age_years = 0, height_cm = 0, mass_kg = 0;
  std::filesystem::path file = {};

  // Returns the mass that the phantom has once it is scaled to a height.
  double mass_at(double other_height_cm) const { return mass_kg * std::pow(other_height_cm / height_cm, 2); }
};

class FamilyFolder {
 public:
  // Looks through the folder and those within it. Throws InputError if it holds no phantom, or two of one
  // kind for the same person.
  FamilyFolder(const GivenPath& folder, InputFiles& inputs);

  const std::filesystem::path& path() const { return path_; }
  const std::vector<ReferencePerson>& people() const { return people_; }
  // Returns the person of this sex whose age is nearest in growth, or null if the folder lacks them.
  const ReferencePerson* nearest(bool is_female, double age_years, InputFiles& inputs) const;

 private:
  std::filesystem::path path_;
  std::vector<ReferencePerson> people_, all_;  // These are the folder's, and all that ICRP has.
};

}  // namespace kerma
