// The CUDA executor for the projection study.
#include "gpu/cuda_executor.cuh"
#include "gpu/gpu.hpp"
#include "study/projection/model.hpp"

namespace kerma::gpu {

std::unique_ptr<Executor> make_executor(const projection::Job& job, int device) {
  return std::make_unique<CudaExecutor<projection::Model>>(job.model, job.shape, job.schedule, device);
}

}  // namespace kerma::gpu
