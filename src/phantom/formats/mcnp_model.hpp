// The cells, surfaces and materials of an MCNP(X) deck, as far as a voxel lattice needs them.
#pragma once

#include <map>
#include <optional>

#include "core/vec3.hpp"
#include "phantom/formats/mcnp_cards.hpp"
#include "physics/material.hpp"

namespace kerma::lattice {

struct Cell {
  const Card* card = nullptr;
  int number = 0, material = 0;
  double density = 0;  // Negative in g/cm3, positive in atoms a barn-cm.
  std::vector<std::string_view> region;
  int universe = 0, lattice = 0;
  std::string_view fill;     // The text after that keyword.
  bool transformed = false;  // By TRCL.

  bool fill_is_transformed() const { return fill.find('(') != std::string_view::npos; }
};

// A face of a region: which way is out, and where it is in cm.
struct Face {
  int axis = 0;
  double outwards = 0, position_cm = 0;
};

// The deck must outlive it.
class Model {
 public:
  explicit Model(const Deck& deck);

  const std::vector<Cell>& cells() const { return cells_; }
  // In the order of the card. Throws unless the cell is bounded by PX, PY and PZ planes or by one RPP.
  std::vector<Face> faces(const Cell& cell) const;
  // Nothing if the cell is more than an intersection of planes, boxes and spheres.
  std::optional<bool> holds(const Cell& cell, Vec3d point_cm) const;
  Material material(const Cell& cell) const;
  // How far a transformed FILL moves its universe. Throws if it may do more than that.
  Vec3d fill_shift_cm(const Cell& cell) const;

 private:
  struct Surface {
    std::string_view kind;  // Empty if it is transformed.
    std::vector<double> values;
  };

  std::optional<Surface> surface(std::string_view reference) const;

  std::vector<Cell> cells_;
  std::map<int, const Card*> surfaces_, materials_, transformations_;
};

}  // namespace kerma::lattice
