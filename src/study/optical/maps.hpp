#pragma once

#include "result/result.hpp"
#include "study/optical/problem.hpp"

namespace kerma::optical {

// Adds what is known of each cell, face, pixel and region, as datasets and as files. The result has its
// tallies.
void add_maps(const Problem& problem, Result& result);

}  // namespace kerma::optical
