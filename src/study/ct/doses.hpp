#pragma once

#include "engine/rounds.hpp"
#include "result/result.hpp"
#include "study/ct/problem.hpp"

namespace kerma::ct {

// The tables of a result, from the tally of the protocol's first histories. The caller adds the provenance.
Result doses_of(const Problem& problem, const Transported& transported);

// The same for any source, which adds its own rows to the summary.
Result doses_of(const Subject& subject, BatchTally energy, const Transported& transported,
                const std::vector<Quantity>& of_source);

// Of the whole scan, in eV.
BatchTally energy_of(const Problem& problem, const Transported& transported);

}  // namespace kerma::ct
