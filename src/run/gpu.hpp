// Declares the functions through which the runner uses a GPU. The folder gpu/ implements them, with or
// without CUDA.
#pragma once

#include <string>

#include "core/cache.hpp"
#include "study/common/run_context.hpp"

namespace kerma::gpu {

struct Availability {
  int devices = 0;
  std::string why_none;
};

// Looks for GPUs, and never fails. A machine without a driver or a GPU, and a build without CUDA, give no
// devices and the reason.
Availability probe();

// Creates the device's CUDA context, which takes long enough to be worth a thread of its own. Errors are
// ignored here, and make_executor() reports them later.
void warm_up(int device);

// Returns a text that is the same for every process that uses this GPU, whatever number it sees it under.
std::string uuid_of(int device);

// Each overload returns an executor, which runs the job's histories on the device. It copies the job's tables
// there, and throws RunError if that fails. `worlds` caches the device's copies of each phantom's geometry
// and photon cross sections, so that later jobs need not send them again.
std::unique_ptr<Executor> make_executor(const ct::Job& job, int device, Cache& worlds);
std::unique_ptr<Executor> make_executor(const projection::Job& job, int device, Cache& worlds);
std::unique_ptr<Executor> make_executor(const optical::Job& job, int device, Cache& worlds);
std::unique_ptr<Executor> make_executor(const criticality::Job& job, int device, Cache& worlds);

// Returns a fission bank of these sizes, in the device's memory.
std::unique_ptr<criticality::FissionBank> make_bank(const criticality::BankView& shape, int device);

}  // namespace kerma::gpu
