// Owners of a GPU's memory, and the check that turns a CUDA error into a RunError.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "core/portable.hpp"

namespace kerma::gpu {

inline void check(cudaError_t status, const char* task) {
  if (status != cudaSuccess)
    throw RunError(std::string("the GPU failed to ") + task + ": " + cudaGetErrorString(status));
}

// Returns a device's properties. They do not change, so the driver is asked only once.
inline const cudaDeviceProp& properties_of(int device) {
  static std::mutex mutex;
  static std::map<int, cudaDeviceProp> known;
  const std::scoped_lock lock(mutex);
  if (!known.contains(device)) {
    cudaDeviceProp properties = {};
    check(cudaGetDeviceProperties(&properties, device), "describe itself");
    known[device] = properties;
  }
  return known.at(device);
}

// Lets a kernel have at least this much dynamic shared memory on the current device. The limit is never
// lowered, since another executor of the same kernel may still need more.
inline void allow_shared_bytes(const void* kernel, int device, std::size_t bytes) {
  static std::mutex mutex;
  static std::map<std::pair<const void*, int>, std::size_t> allowed;
  const std::scoped_lock lock(mutex);
  std::size_t& limit = allowed[{kernel, device}];
  if (bytes <= limit) return;
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, static_cast<int>(bytes)),
        "load the kernel");
  limit = bytes;
}

// Keeps small allocations that are no longer needed. Each case of a sweep and each event of an exam asks for
// much the same sizes, and this spares it the driver's calls to allocate and free them.
class SpareBlocks {
 public:
  struct Block {
    void* address;
    std::size_t bytes;
    int device;
  };

  // Returns a block on the current device, of this size or up to twice as large.
  static Block take(std::size_t bytes) {
    Block block = {nullptr, bytes, 0};
    check(cudaGetDevice(&block.device), "start");
    std::unique_lock lock(shared().mutex_);
    std::vector<Block>& spare = shared().blocks_;
    const auto found = std::find_if(spare.rbegin(), spare.rend(), [&](const Block& other) {
      return other.bytes >= bytes && other.bytes <= 2 * bytes && other.device == block.device;
    });
    if (found == spare.rend()) {
      lock.unlock();
      check(cudaMalloc(&block.address, bytes), "allocate memory");
    } else {
      block = *found;
      spare.erase(std::next(found).base());
      shared().bytes_ -= block.bytes;
    }
    return block;
  }

  static void give(Block block) {
    if (block.bytes > kMostBytes) return static_cast<void>(cudaFree(block.address));
    const std::scoped_lock lock(shared().mutex_);
    std::vector<Block>& spare = shared().blocks_;
    spare.push_back(block);
    for (shared().bytes_ += block.bytes; spare.size() > kMostBlocks || shared().bytes_ > kMostInAll;
         spare.erase(spare.begin())) {
      cudaFree(spare.front().address);
      shared().bytes_ -= spare.front().bytes;
    }
  }

 private:
  static constexpr std::size_t kMostBytes = std::size_t{64} << 20, kMostInAll = std::size_t{512} << 20,
                               kMostBlocks = 1024;

  // This is never destroyed, since a program may keep a runner in a static variable.
  static SpareBlocks& shared() {
    static auto* const blocks = new SpareBlocks;
    return *blocks;
  }

  std::mutex mutex_;
  std::vector<Block> blocks_;
  std::size_t bytes_ = 0;
};

// Owns allocations on the current device. No kernel may be using them when it is destroyed.
class DeviceMemory {
 public:
  template <class T>
  T* allocate(std::size_t count) {
    const SpareBlocks::Block block = SpareBlocks::take(count * sizeof(T));
    blocks_.emplace_back(block.address, Release{block});
    bytes_ += block.bytes;
    return static_cast<T*>(block.address);
  }

  template <class T>
  const T* copy_of(Span<T> table) {
    if (table.size == 0) return nullptr;
    T* copy = allocate<T>(table.size);
    check(cudaMemcpy(copy, table.data, table.size * sizeof(T), cudaMemcpyHostToDevice), "take a table");
    return copy;
  }

  // Returns the same view with every table copied to the device, except those that `resident` already holds.
  template <class View>
  View mirror(View view, const std::vector<std::shared_ptr<const DeviceMemory>>& resident) {
    view.for_each_span([&](auto& span) {
      const void* const address = span.data;
      if (std::none_of(resident.begin(), resident.end(),
                       [&](const std::shared_ptr<const DeviceMemory>& one) { return one->holds(address); }))
        span.data = copy_of(span);
    });
    return view;
  }

  // Returns the address of an allocation. Allocations are numbered from 0, in the order in which they were
  // made.
  const void* allocation(std::size_t number) const { return blocks_.at(number).get(); }
  std::size_t bytes() const { return bytes_; }

 private:
  struct Release {
    SpareBlocks::Block block;
    void operator()(void* /*address*/) const { SpareBlocks::give(block); }
  };

  bool holds(const void* address) const {
    return std::any_of(blocks_.begin(), blocks_.end(),
                       [&](const auto& block) { return block.get() == address; });
  }

  std::vector<std::unique_ptr<void, Release>> blocks_;
  std::size_t bytes_ = 0;
};

// Returns one allocation on the current device, for data that do not outlast a launch. The executors of an
// exam's scans run one after another on one thread, so they share it.
inline std::shared_ptr<const DeviceMemory> launch_scratch(int device, std::size_t bytes) {
  thread_local std::map<std::pair<int, std::size_t>, std::weak_ptr<const DeviceMemory>> in_use;
  std::weak_ptr<const DeviceMemory>& known = in_use[{device, bytes}];
  if (std::shared_ptr<const DeviceMemory> found = known.lock()) return found;
  auto made = std::make_shared<DeviceMemory>();
  made->allocate<char>(bytes);
  known = made;
  return made;
}

// Names the device that an executor runs on, and holds those of its model's tables that are already there.
struct Placement {
  int device = 0;
  std::vector<std::shared_ptr<const DeviceMemory>> resident = {};
};

}  // namespace kerma::gpu
