// The choice between the GPU and the CPU, which is the same on every rank.
#pragma once

#include <future>
#include <memory>
#include <string>

#include "cli/study.hpp"
#include "engine/team.hpp"
#include "study/ct/ctdi.hpp"
#include "study/ct/problem.hpp"

namespace kerma::cli {

struct BackendOptions {
  std::string backend = "auto";  // Or gpu, or cpu.
  int threads = 0;               // Zero means as many as this rank has cores.
};

struct Backend {
  std::string name;      // cpu or gpu
  std::string hardware;  // Of the whole team, in words.
  std::string note;      // Why auto took the CPU, or what holds it back.
  std::string warning;
  std::unique_ptr<Executor> executor;
};

// Starts this rank's GPU, if it may be used, while the caller reads the input. The future waits as it is
// destroyed.
[[nodiscard]] std::future<void> warm_up(const BackendOptions& options, Team::Place place);

// Set-up is shared among as many threads as transport on the CPU would be.
int use_threads(const BackendOptions& options, Team::Place place);

bool takes_gpu(const BackendOptions& options, Team& team);

// Throws if a GPU is demanded and some rank has none.
void require_backend(const BackendOptions& options, Team& team);

Backend start_backend(const ct::Problem& problem, const BackendOptions& options, Team& team);
Backend start_backend(Study& study, const BackendOptions& options, Team& team);

// For the simulations that a command makes for itself. Both arguments must outlive it.
ct::Simulator simulator_on(const BackendOptions& options, Team& team);

// Says on standard error what was found in the inputs.
void print_warnings(const InputFiles& inputs);

// Says on standard error what was found in the inputs, and what the run is on.
void announce(const Backend& backend, const InputFiles& inputs);

}  // namespace kerma::cli
