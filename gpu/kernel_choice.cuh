// Chooses the kernel that runs a model on a GPU, the size of its thread blocks, and where it keeps its tally.
#pragma once

#include <algorithm>

#include "gpu/event_kernel.cuh"
#include "gpu/history_kernel.cuh"

namespace kerma::gpu {

template <class Model>
struct KernelChoice {
  void (*kernel)(Model, Launch) = nullptr;
  bool by_history = false;
  int threads = 0;
  std::size_t shared_bytes = 0;
  // The batches are divided into this many groups. Each group is a work list of its own, so that the tally in
  // shared memory is smaller.
  std::uint32_t groups = 1;

  static KernelChoice of(const cudaDeviceProp& device, TallyShape shape, Schedule schedule) {
    // Shared memory is taken from the L1 cache, which holds the cross sections. On Hopper, the event kernel
    // is fastest when it uses up to 132 of the 228 KB, and is slower than the history kernel beyond 164 KB.
    const auto of_block = [&](std::size_t kilobytes) {
      return device.sharedMemPerMultiprocessor * kilobytes / 228 / EventBlock::kPerMultiprocessor -
             kReservedBytes;
    };
    constexpr std::size_t kPools = EventBlock::kThreads / kWarpLanes * kPoolBytes;
    const std::uint32_t groups =
        groups_to_fit(shape, std::max(of_block(132), kPools + kLeastTallyBytes) - kPools);
    shape.batches /= groups;
    KernelChoice choice = by_event(device, shape);
    if (schedule == Schedule::kHistory ||
        (schedule == Schedule::kAuto && choice.shared_bytes > of_block(164)))
      choice = by_histories(device, shape);
    choice.groups = groups;
    return choice;
  }

 private:
  // This much of each thread block's shared memory is not offered to the tally or to the waiting particles.
  static constexpr std::size_t kReservedBytes = 1280;
  static constexpr std::size_t kLeastTallyBytes = 4096;
  static constexpr std::size_t kPoolBytes = EventBlock::kParticlesPerWarp * sizeof(typename Model::Parked);
  // A group has at least this many batches. With fewer, a warp's lanes would queue to add to the same sum.
  static constexpr std::uint32_t kFewestBatches = 8;

  // Returns the fewest groups of batches whose tallies fit in `bytes`. If none fit, it returns the most
  // groups that are allowed.
  static std::uint32_t groups_to_fit(TallyShape shape, std::size_t bytes) {
    std::uint32_t found = 1;
    for (std::uint32_t groups = 2; shape.batches / groups >= kFewestBatches; ++groups) {
      if (shape.batches % groups == 0 && OnChipScorer::shared_bytes(shape) / found > bytes) found = groups;
    }
    return found;
  }

  static KernelChoice by_histories(const cudaDeviceProp& device, TallyShape shape) {
    // The tally is kept in shared memory only if it takes at most three quarters of it. The rest is needed as
    // L1 cache for the cross sections.
    const bool fits = OnChipScorer::shared_bytes(shape) * HistoryBlock<Model>::kPerMultiprocessor <=
                      device.sharedMemPerMultiprocessor * 3 / 4;
    return {fits ? run_histories<Model, OnChipScorer> : run_histories<Model, GlobalScorer>, true,
            HistoryBlock<Model>::kThreads, fits ? OnChipScorer::shared_bytes(shape) : 0};
  }

  // Configures the event kernel. The tally is kept in a thread block's shared memory if it needs at most half
  // of it, and the warps' waiting particles may take the rest.
  static KernelChoice by_event(const cudaDeviceProp& device, TallyShape shape) {
    const std::size_t room =
        device.sharedMemPerMultiprocessor / EventBlock::kPerMultiprocessor - kReservedBytes;
    const bool fits = OnChipScorer::shared_bytes(shape) <= room / 2;
    const std::size_t tally = fits ? OnChipScorer::shared_bytes(shape) : 0;
    const std::size_t warps =
        std::min<std::size_t>(EventBlock::kThreads / kWarpLanes, (room - tally) / kPoolBytes);
    return {fits ? run_events<Model, OnChipScorer> : run_events<Model, GlobalScorer>, false,
            static_cast<int>(warps) * kWarpLanes, tally + warps * kPoolBytes};
  }
};

}  // namespace kerma::gpu
