// Chooses the whole body, called the donor, that stands for what a patient's CT does not show.
#pragma once

#include <optional>
#include <string>

#include "io/input_files.hpp"
#include "phantom/extend/alignment.hpp"
#include "phantom/family/person.hpp"

namespace kerma {

struct Donor {
  // Fits a phantom in voxels to the patient. `scale_error` is as for fit_along_z.
  Donor(PhantomData phantom, const BodyProfile& patient, double scale_error);

  PhantomData body;
  BodyProfile profile;
  AxialFit fit;
  std::string description = "the phantom that `extend` names";
  Person person = {};  // For a built-in body, this says who it is.
};

// Holds what the CT's headers or the user say of the patient.
struct KnownOfPatient {
  std::optional<bool> is_female;
  std::optional<double> age_years, height_cm, mass_kg;
  std::optional<bool> arms_up = {};
};

// Returns the built-in body that fits the CT best. What is not known of its age, size and arms is found from
// the profile.
Donor built_in_donor(const BodyProfile& patient, const KnownOfPatient& known, InputFiles& inputs);

// Returns the body from a family of ICRP's that has the size of the built-in body which fits best. `keys` is
// the mapping with the key `family`, and any size that it gives is kept.
Donor family_donor(const Node& keys, const BodyProfile& patient, const KnownOfPatient& known,
                   InputFiles& inputs);

}  // namespace kerma
