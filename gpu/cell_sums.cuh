// Brings the sums of a dose map or an image back from a GPU.
#pragma once

#include <array>

#include "core/cell_tally.hpp"
#include "core/huge_pages.hpp"
#include "gpu/device_memory.cuh"

namespace kerma::gpu {

// This is a template only so that several files may include it.
template <class Sums>
__global__ void unpack_cells(CellTallyView tally, std::size_t first, std::size_t count, Sums* sums) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < count)
    sums[i] = CellTallyView::unpacked(tally.words[first + i], tally.words[tally.cells + first + i]);
}

// Returns what CellTallyView::unpack() would make of the device's words, from the cell `start` on. They are
// unpacked there, piece by piece, so that the host holds a large map only once.
inline std::vector<std::uint64_t> fetch_cell_sums(CellTallyView tally, std::size_t start) {
  constexpr std::size_t kPiece = std::size_t{1} << 22;
  constexpr unsigned kThreads = 256;
  std::vector<std::uint64_t> sums = huge_page_vector<std::uint64_t>(tally.size() - 2 * start);
  DeviceMemory memory;
  auto* piece = memory.allocate<CellTallyView::Sums>(std::min<std::size_t>(kPiece, tally.cells));
  for (std::size_t first = start; first < tally.cells; first += kPiece) {
    std::size_t count = std::min(kPiece, tally.cells - first);
    std::array<void*, 4> arguments = {&tally, &first, &count, static_cast<void*>(&piece)};
    check(cudaLaunchKernel(reinterpret_cast<const void*>(unpack_cells<CellTallyView::Sums>),
                           static_cast<unsigned>((count + kThreads - 1) / kThreads), kThreads,
                           arguments.data(), 0, nullptr),
          "unpack the map");
    check(cudaMemcpy(&sums[2 * (first - start)], piece, count * sizeof(*piece), cudaMemcpyDeviceToHost),
          "return the map");
  }
  check(
      cudaMemcpy(&sums.back(), tally.words + tally.size() - 1, sizeof(std::uint64_t), cudaMemcpyDeviceToHost),
      "return the map");
  return sums;
}

}  // namespace kerma::gpu
