// Where each generation's histories start.
#pragma once

#include "study/criticality/protocol.hpp"

namespace kerma::criticality {

// Evenly over the fissile slabs.
std::vector<float> first_source(const Protocol& protocol);

// Lays a comb with a tooth for each place of `source` over the yields of the bank, shifted by `offset` of a
// gap. Returns false if the bank is empty.
bool comb(const std::vector<std::uint64_t>& bank, double offset, float width_cm, std::vector<float>& source);

}  // namespace kerma::criticality
