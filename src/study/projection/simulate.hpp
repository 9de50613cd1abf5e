#pragma once

#include "engine/rounds.hpp"
#include "result/result.hpp"
#include "study/projection/problem.hpp"

namespace kerma::projection {

// Runs the views in turn. Only the leader's result has the images. They wait in `spool`, which a checkpoint
// needs too; or, if that is empty, in a temporary file.
Result simulate(
    const Problem& problem, Executor& executor, Team& team,
    const std::function<void(const Progress&)>& report = [](const Progress&) {}, Restart restart = {},
    const std::filesystem::path& spool = {});

}  // namespace kerma::projection
