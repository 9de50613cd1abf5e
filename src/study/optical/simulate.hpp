#pragma once

#include "engine/rounds.hpp"
#include "result/result.hpp"
#include "study/optical/problem.hpp"

namespace kerma::optical {

// Only the leader's result has the arrays and the files.
Result simulate(
    const Problem& problem, Executor& executor, Team& team,
    const std::function<void(const Progress&)>& report = [](const Progress&) {}, Restart restart = {});

}  // namespace kerma::optical
