// The copies of a world's and a field's tables on a GPU, which a runner keeps from one run to the next.
#pragma once

#include "core/cache.hpp"
#include "gpu/device_memory.cuh"
#include "transport/world_view.hpp"

namespace kerma::gpu {

// Finds the copy on the device of the tables that `for_each_table` visits, or makes it, and points them
// there. `kind` and `digest` identify them.
template <class ForEachTable>
std::shared_ptr<const DeviceMemory> place_tables(const char* kind, const std::string& digest, int device,
                                                 Cache& copies, ForEachTable for_each_table) {
  const std::shared_ptr<const DeviceMemory> copy = copies.get<DeviceMemory>(kind, digest, [&] {
    check(cudaSetDevice(device), "start");
    DeviceMemory memory;
    for_each_table([&](const auto& table) { memory.copy_of(table); });
    return memory;
  });
  // The tables are visited in the order in which they were allocated, so a counter finds each one's copy. An
  // empty table was not allocated, and is skipped.
  std::size_t next = 0;
  for_each_table([&](auto& table) {
    if (table.size != 0) table.data = static_cast<decltype(table.data)>(copy->allocation(next++));
  });
  return copy;
}

inline Placement place_world(WorldView& view, const std::string& digest, int device, Cache& worlds) {
  return {device, {place_tables("world on the GPU", digest, device, worlds, [&](auto visit) {
            view.for_each_shared_span(visit);
          })}};
}

}  // namespace kerma::gpu
