// Runs the histories of a CT problem, either a fixed number of them or as many as a precision needs.
#pragma once

#include "engine/rounds.hpp"
#include "result/result_data.hpp"
#include "study/common/study.hpp"
#include "study/ct/problem.hpp"

namespace kerma::ct {

// Returns the row with the largest error among the organs to which the precision applies.
DoseRow least_precise(const Precision& precision, const std::vector<DoseRow>& organs);

// Returns that largest error over the one that is wanted.
double excess_error(const Precision& precision, const ResultData& result);
// Adds the precision that was wanted and reached to the summary, and warns if the run fell short at its cap.
void state_precision(const Precision& precision, std::uint64_t cap, ResultData& result);

// Runs the histories that `run` asks for, or as many as its precision needs, and returns their result.
// `result_of` turns the sums so far into a result with organ doses. The precision is tested at multiples of
// `least_histories`, which must fill every batch and rotation equally.
ResultData run_histories(const RunSettings& run, std::uint64_t least_histories, Rounds& rounds,
                         const RunContext& context,
                         const std::function<ResultData(const RunState&)>& result_of);

// Runs the histories on all ranks, each of which must call this. Every rank gets the result, but only the
// root rank gets the dose map. The result's provenance holds only the run's own warnings, and the caller adds
// the rest.
ResultData simulate(const Problem& problem, RunContext context);

}  // namespace kerma::ct
