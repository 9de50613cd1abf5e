// The CUDA executor for the optical study.
#include "gpu/cuda_executor.cuh"
#include "gpu/gpu.hpp"
#include "study/optical/model.hpp"

namespace kerma::gpu {

std::unique_ptr<Executor> make_executor(const optical::Job& job, int device) {
  return optical::make_executor<CudaExecutor>(job, device);
}

}  // namespace kerma::gpu
