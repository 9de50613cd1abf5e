// The GPU, as the rest of the program sees it. This header needs no CUDA.
#pragma once

#include <memory>
#include <string>

#include "engine/executor.hpp"

namespace kerma::ct {
struct Job;
}
namespace kerma::criticality {
struct Job;
}
namespace kerma::optical {
struct Job;
}
namespace kerma::projection {
struct Job;
}

namespace kerma::gpu {

struct Availability {
  int devices = 0;
  std::string why_none;
};

// Never fails: no driver, no GPU and a build without CUDA all give zero devices and the reason.
Availability probe();

// Makes the context, which takes long enough to be worth a thread of its own. Errors are left to
// make_executor.
void warm_up(int device);

// The same for every process that uses this GPU, whatever number it sees it under.
std::string uuid_of(int device);

// Copies the model's tables to the device. Throws RunError if that fails.
std::unique_ptr<Executor> make_executor(const ct::Job& job, int device);
std::unique_ptr<Executor> make_executor(const projection::Job& job, int device);
std::unique_ptr<Executor> make_executor(const optical::Job& job, int device);
std::unique_ptr<Executor> make_executor(const criticality::Job& job, int device);

}  // namespace kerma::gpu
