// The scorers, which add a kernel's scores to the round's tally. Neighbouring lanes hold histories of
// different batches, so they seldom contend for one sum.
#pragma once

#include <cuda_runtime.h>

#include "core/tally.hpp"
#include "gpu/warp.cuh"

namespace kerma::gpu {

using DeviceSum = unsigned long long;  // This is the 64-bit type that atomicAdd takes.

// Adds to a round's sum in global memory. It sets kOverflowBit if the score is invalid, and sets the bit
// again if the addition may have carried it away.
__device__ inline void add_and_check(DeviceSum* sum, DeviceSum term, bool is_invalid) {
  if ((atomicAdd(sum, term) & kOverflowBit) != 0 || is_invalid) atomicOr(sum, DeviceSum{kOverflowBit});
}

// Adds every score straight to global memory. It is used when the tally is too large for shared memory.
struct GlobalScorer {
  // Scores below this limit are added without waiting for the old sum. To carry kOverflowBit away unnoticed,
  // 2^39 of them would have to reach one address, which takes minutes. A round lasts about a second.
  static constexpr std::uint32_t kLeastCheckedQuanta = 1U << 24;

  __device__ GlobalScorer(TallyShape shape, DeviceSum* sums, std::uint32_t* /*shared*/)
      : shape_(shape), sums_(sums) {}

  __device__ void add(std::uint32_t bin, std::uint32_t batch, std::uint32_t quanta) const {
    DeviceSum* const sum = sums_ + shape_.cell(bin, batch);
    if (quanta >= kLeastCheckedQuanta) {
      add_and_check(sum, quanta, quanta == kInvalidScore);
    } else if (quanta != 0) {
      atomicAdd(sum, DeviceSum{quanta});
    }
  }

  __device__ void flush() const {}

 private:
  TallyShape shape_;
  DeviceSum* sums_;
};

// Keeps the low 32 bits of each sum in the thread block's shared memory. The rare carry goes straight to
// global memory.
struct OnChipScorer {
  static std::size_t shared_bytes(TallyShape shape) { return shape.size() * sizeof(std::uint32_t); }

  // Every thread of the block must construct the scorer, and later call flush().
  __device__ OnChipScorer(TallyShape shape, DeviceSum* const& sums, std::uint32_t* shared)
      : shape_(shape), sums_(sums), low_words_(shared) {
    for (std::uint32_t cell = threadIdx.x; cell < shape_.size(); cell += blockDim.x) low_words_[cell] = 0;
    __syncthreads();
  }

  __device__ void add(std::uint32_t bin, std::uint32_t batch, std::uint32_t quanta) const {
    const std::uint32_t cell = shape_.cell(bin, batch);
    const std::uint32_t old = atomicAdd(&low_words_[cell], quanta);
    // One comparison finds both a carry and kInvalidScore, whose complement is zero.
    if (old >= ~quanta) [[unlikely]]
      add_and_check(sums_ + cell, old > ~quanta ? DeviceSum{1} << 32 : 0, quanta == kInvalidScore);
  }

  __device__ void flush() const {
    __syncthreads();
    for (std::uint32_t cell = threadIdx.x; cell < shape_.size(); cell += blockDim.x) {
      if (low_words_[cell] != 0) add_and_check(sums_ + cell, low_words_[cell], false);
    }
  }

 private:
  TallyShape shape_;
  DeviceSum* const& sums_;  // This address is seldom needed, so it is left where the block keeps it.
  SharedArray<std::uint32_t> low_words_;
};

}  // namespace kerma::gpu
