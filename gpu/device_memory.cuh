#pragma once

#include <cuda_runtime.h>

#include <memory>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "core/portable.hpp"

namespace kerma::gpu {

inline void check(cudaError_t status, const char* task) {
  if (status != cudaSuccess)
    throw RunError(std::string("the GPU failed to ") + task + ": " + cudaGetErrorString(status));
}

// Owns allocations on the current device.
class DeviceMemory {
 public:
  template <class T>
  T* allocate(std::size_t count) {
    void* address = nullptr;
    check(cudaMalloc(&address, count * sizeof(T)), "allocate memory");
    blocks_.emplace_back(address, cudaFree);
    return static_cast<T*>(address);
  }

  template <class T>
  const T* copy_of(Span<T> table) {
    if (table.size == 0) return nullptr;
    T* copy = allocate<T>(table.size);
    check(cudaMemcpy(copy, table.data, table.size * sizeof(T), cudaMemcpyHostToDevice), "take a table");
    return copy;
  }

  // The same view, with every table copied to the device.
  template <class View>
  View mirror(View view) {
    view.for_each_span([this](auto& span) { span.data = copy_of(span); });
    return view;
  }

 private:
  std::vector<std::unique_ptr<void, cudaError_t (*)(void*)>> blocks_;
};

// Its work follows that of the default stream, and the default stream's follows its own.
class Stream {
 public:
  Stream() {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreate(&stream), "make a stream");
    stream_.reset(stream);
  }

  cudaStream_t get() const { return stream_.get(); }

 private:
  std::unique_ptr<CUstream_st, cudaError_t (*)(cudaStream_t)> stream_ = {nullptr, cudaStreamDestroy};
};

}  // namespace kerma::gpu
