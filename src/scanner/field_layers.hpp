// Divides several fields of one geometry into layers that they share, so that one history can serve several
// beams.
//
// Beams that differ only in voltage and filters overlap widely in their distributions of fan angle and
// energy. The least of several distributions, point by point, is a part of each of them. That part is taken
// off them as a layer, and so on with the remainders, until each field is left with a layer of its own. Every
// field is then exactly the sum of its layers, so simulating each layer once gives the doses of all the
// fields without any approximation.
#pragma once

#include <string>

#include "scanner/field_tables.hpp"

namespace kerma {

inline constexpr std::size_t kMostLayeredFields = 16;

struct FieldLayer {
  std::shared_ptr<const FieldTables> tables;
  std::vector<std::size_t> fields;  // These are the indices of the fields that have this layer.
  double share = 1;                 // The layer holds this share of the photons of each of those fields.
};

struct FieldLayers {
  std::vector<FieldLayer> layers;

  std::size_t bytes() const;
};

// Returns a digest that is equal for tubes whose fields can be layered together.
std::string field_geometry_of(const Tube& tube);

// Returns the layers of at most kMostLayeredFields fields that have one geometry.
FieldLayers layers_of(const std::vector<std::shared_ptr<const FieldTables>>& fields);

}  // namespace kerma
