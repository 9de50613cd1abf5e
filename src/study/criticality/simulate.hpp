#pragma once

#include "engine/rounds.hpp"
#include "result/result.hpp"
#include "study/criticality/problem.hpp"

namespace kerma::criticality {

// Power iteration. Throws if the neutrons die out.
Result simulate(
    const Problem& problem, Executor& executor, Team& team,
    const std::function<void(const Progress&)>& report = [](const Progress&) {}, Restart restart = {});

}  // namespace kerma::criticality
