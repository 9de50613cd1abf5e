// Shares the work lists of one launch among its thread blocks.
//
// A block works on one list, since it has only one tally in shared memory. The blocks of a list share its
// histories chunk by chunk. A launch has more blocks than the GPU can hold, and the GPU starts the next
// whenever one ends. The last blocks help with whichever of the last lists are not finished yet.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>

#include "engine/work_list.hpp"
#include "gpu/scorers.cuh"

namespace kerma::gpu {

struct BlockPlan {
  std::uint32_t per_list = 0;
  std::uint32_t helped_lists = 0;  // The helping blocks go round this many of the last lists.
  std::uint32_t blocks = 0;

  // A block leaves most of its lanes idle as it ends, so it should have many histories. The fewer lists run
  // at once, however, the more of their voxels stay in the cache. `resident` blocks fit on the GPU.
  static BlockPlan of(std::uint32_t lists, std::uint64_t histories, std::uint32_t resident) {
    constexpr std::uint64_t kHistoriesPerBlock = 200'000;
    const auto per_list = static_cast<std::uint32_t>(std::clamp<std::uint64_t>(
        histories / lists / kHistoriesPerBlock, (resident + lists - 1) / lists, resident));
    return {per_list, std::min(lists, resident / per_list + 1), lists * per_list + 2 * resident};
  }

  __device__ std::uint32_t list_of(std::uint32_t block, std::uint32_t lists) const {
    return block / per_list < lists ? block / per_list : lists - 1 - block % helped_lists;
  }
};

// Holds the copies that splitting makes. It has a place for each block that the GPU can hold at once.
struct CopyStore {
  void* particles = nullptr;  // This is null if the model never splits a particle.
  std::uint32_t per_warp = 0;
  std::uint32_t places = 0;
  // Each place has a flag, which is set while a block uses it. One more flag follows them, which a warp sets
  // if it has no room for the copies of a particle.
  DeviceSum* flags = nullptr;
};

struct Launch {
  Span<WorkView> lists;
  // All lists number their histories and batches as this one does. A kernel reads it more cheaply than those.
  WorkView numbering;
  BlockPlan plan;
  TallyShape shape;
  // Each list has a tally here, followed by the counter from which warps take its chunks of histories.
  DeviceSum* sums;
  CopyStore copies;
};

// Says what a block works on. It lies in shared memory, where it costs the threads no registers.
struct BlockTask {
  const WorkView* work;
  DeviceSum* sums;
  std::uint32_t place;  // This is the block's place in the CopyStore.

  __device__ static BlockTask& own() {
    __shared__ BlockTask task;
    return task;
  }

  // Every thread of the block must call begin() first and end() last.
  __device__ static void begin(const Launch& launch) {
    if (threadIdx.x == 0) {
      const CopyStore& store = launch.copies;
      std::uint32_t place = blockIdx.x % store.places;
      while (store.particles != nullptr && atomicExch(store.flags + place, DeviceSum{1}) != 0)
        place = (place + 1) % store.places;
      const std::uint32_t list = launch.plan.list_of(blockIdx.x, launch.lists.size);
      own() = {launch.lists.data + list, launch.sums + std::size_t{list} * (launch.shape.size() + 1), place};
    }
    __syncthreads();
  }

  __device__ static void end(const Launch& launch) {
    if (launch.copies.particles == nullptr) return;
    // The block's last writes to its place must not land after those of the next block.
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0) atomicExch(launch.copies.flags + own().place, DeviceSum{0});
  }
};

}  // namespace kerma::gpu
