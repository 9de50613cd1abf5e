// Simulates the entries of a database, each of which holds the doses of one phantom in one beam.
//
// A slice is a stretch of z over which the beam's centre travels, with the tube at every angle. Any helical
// scan that is averaged over its start angle is therefore a weighted sum of slices. An entry is simulated as
// one long helix that advances a slice in each rotation, and whose doses are tallied by rotation.
#pragma once

#include "engine/rounds.hpp"
#include "study/ct/ctdi.hpp"
#include "study/ct/problem.hpp"
#include "workflow/database/plan.hpp"

namespace kerma::database {

// Returns the entries of the `wanted` items of one of the plan's groups, with their doses filled in. The
// beams share histories as scanner/field_layers.hpp explains. An entry depends on the beams of its whole
// group, but not on which of them are wanted. Every rank must call this function.
std::vector<Entry> build_group(const Plan& plan, const std::vector<std::size_t>& group,
                               const std::vector<std::size_t>& wanted, const RunContext& context,
                               InputFiles inputs);

}  // namespace kerma::database
