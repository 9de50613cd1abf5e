// The OpenMP executor for the projection study.
#include "engine/cpu_executor.hpp"
#include "study/projection/problem.hpp"

namespace kerma::projection {

std::unique_ptr<Executor> Problem::cpu_executor(int threads) const {
  const Job work = job();
  return std::make_unique<CpuExecutor<Model>>(work.model, work.shape, work.schedule, threads);
}

}  // namespace kerma::projection
