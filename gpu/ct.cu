// The CUDA executor for the CT study.
#include "gpu/cuda_executor.cuh"
#include "gpu/gpu.hpp"
#include "study/ct/model.hpp"

namespace kerma::gpu {

std::unique_ptr<Executor> make_executor(const ct::Job& job, int device) {
  return ct::make_executor<CudaExecutor>(job, device);
}

}  // namespace kerma::gpu
