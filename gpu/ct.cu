// The CUDA executor for the CT study.
#include "gpu/cuda_executor.cuh"
#include "gpu/device_world.cuh"
#include "run/gpu.hpp"
#include "study/ct/model.hpp"

namespace kerma::gpu {

std::unique_ptr<Executor> make_executor(const ct::Job& job, int device, Cache& worlds) {
  ct::Job placed = job;
  Placement placement = place_world(placed.tables.world, job.world_digest, device, worlds);
  if (SourceView& source = placed.tables.source; !job.field_digest.empty()) {
    placement.resident.push_back(
        place_tables("field on the GPU", job.field_digest, device, worlds, [&](auto visit) {
          visit(source.fan.parts);
          source.fan.scatter.for_each_span(visit);
          visit(source.spectra.bins);
          visit(source.spectra.tables);
        }));
  }
  return ct::make_executor<CudaExecutor>(placed, placement);
}

}  // namespace kerma::gpu
