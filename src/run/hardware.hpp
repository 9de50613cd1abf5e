// Chooses between the GPU and the CPU, alike on every rank, and makes the executors, which run the histories
// on that hardware.
#pragma once

#include <future>

#include "core/cache.hpp"
#include "kerma/runner.hpp"
#include "study/common/run_context.hpp"

namespace kerma {

class Hardware final : public ExecutorFactory {
 public:
  // Holds the hardware that choose() has picked, with any remarks for the user.
  struct Choice {
    std::optional<int> gpu;  // This is the number of this rank's GPU. Without one, the runs are on the CPU.
    std::string note;        // This says why no GPU is used, and whether mpirun leaves cores idle.
    std::string warning;     // This is empty unless ranks share a GPU.

    const char* name() const { return gpu ? "gpu" : "cpu"; }
  };

  Hardware(const RunnerOptions& options, Communicator& comm);

  // Starts this rank's GPU, if it may be used, while the caller reads the input.
  void warm_up();
  // Chooses the hardware. Every rank must call this function before it makes an executor. Throws if a GPU is
  // demanded and some rank has none.
  const Choice& choose();

  int threads() const { return threads_; }
  const Cache& device_cache() const { return device_cache_; }

  std::unique_ptr<Executor> make(const ct::Job& job) override;
  std::unique_ptr<Executor> make(const projection::Job& job) override;
  std::unique_ptr<Executor> make(const optical::Job& job) override;
  std::unique_ptr<Executor> make(const criticality::Job& job) override;
  std::unique_ptr<criticality::FissionBank> make_bank(const criticality::BankView& shape) override;

 private:
  template <class Job>
  std::unique_ptr<Executor> make_on_choice(const Job& job);

  Backend wanted_;
  int threads_;
  Communicator& comm_;
  std::optional<Choice> choice_;
  Cache device_cache_;
  std::future<void> warming_;
};

}  // namespace kerma
