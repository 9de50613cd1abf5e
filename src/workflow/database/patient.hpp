// Describes the phantoms of a plan by their names, sizes and landmarks.
#pragma once

#include "workflow/database/database.hpp"

namespace kerma::database {

// Returns the name by which a database knows a phantom or a scanner, which is the given name without any
// folder or extension.
std::string short_name(Node value);

// Whether an item of a plan's `phantoms` is a mapping with the key `phantom`, which also describes the
// person.
bool is_described(const Node& item);

// Returns the phantom that an item of a plan's `phantoms` names. The item is either the phantom itself, or a
// mapping with the key `phantom`.
Node phantom_of_item(Node item);
// Measures the item's loaded phantom, and reads its name and whatever else the item states, such as its age.
Patient survey_patient(Node item, const PhantomData& phantom, const InputFiles& inputs);

// Returns the heights at which the rotation axis is simulated. They span the centroids of the landmark ranges
// and of the body's larger sections. There are three heights, or one if those centroids nearly coincide.
std::vector<double> axis_heights(const Patient& patient);

}  // namespace kerma::database
