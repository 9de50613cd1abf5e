// A criticality protocol, read and checked. Lengths are cm.
#pragma once

#include "study/common/run_keys.hpp"

namespace kerma::criticality {

struct Slab {
  std::string material;
  double nu = 0, fission_per_cm = 0, capture_per_cm = 0, scatter_per_cm = 0;
  double left_cm = 0, thickness_cm = 0, importance = 1;
  std::uint32_t bins = 0;

  double total_per_cm() const { return fission_per_cm + capture_per_cm + scatter_per_cm; }
  bool is_fissile() const { return nu * fission_per_cm > 0; }
};

struct Protocol : Origin {
  std::vector<Slab> slabs;
  bool reflects_left = false, reflects_right = false;
  RunKeys run;  // Its histories are those of one generation.
  std::uint32_t generations = 0, inactive = 0;

  double width_cm() const { return slabs.back().left_cm + slabs.back().thickness_cm; }
  bool splits() const;
};

Protocol read_protocol(const Node& file, InputFiles& inputs);

}  // namespace kerma::criticality
