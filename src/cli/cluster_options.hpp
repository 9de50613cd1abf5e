// Declares the options of `kerma sweep` and `kerma db`, the two commands that make many runs on a cluster.
#pragma once

#include <CLI/CLI.hpp>
#include "cli/options.hpp"

namespace kerma::cli {

void add_sweep(CLI::App& app, SweepOptions& options);
void add_exams(CLI::App& app, ExamsOptions& options);
void add_db(CLI::App& app, DbOptions& options);

}  // namespace kerma::cli
