// The CUDA executor for the criticality study.
#include "gpu/cuda_executor.cuh"
#include "gpu/gpu.hpp"
#include "study/criticality/model.hpp"

namespace kerma::gpu {

std::unique_ptr<Executor> make_executor(const criticality::Job& job, int device) {
  return std::make_unique<CudaExecutor<criticality::Model>>(job.model, job.shape, job.schedule, device);
}

}  // namespace kerma::gpu
