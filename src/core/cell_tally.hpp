// A tally with too many cells to keep by batch. Each cell has a sum and a sum of squares, which threads add
// to directly.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/portable.hpp"

namespace kerma {

struct CellTallyView {
  static constexpr int kSquareShift = 14;  // Squares are counted in units of 2^14.

  std::uint32_t cells = 0;
  std::uint64_t* words = nullptr;  // Two for each cell, and then a count of overflows.
  bool is_shared = true;           // Whether other threads of a CPU add to the same words.

  KERMA_HD std::size_t size() const { return cells == 0 ? 0 : 2 * std::size_t{cells} + 1; }

  // `earlier` is what the same history has just scored in this cell, so that the squares add up to the square
  // of its total. `noise` is a random word, with which the square is rounded.
  KERMA_HD void add(std::uint32_t cell, std::uint32_t quanta, std::uint32_t earlier,
                    std::uint32_t noise) const {
    const std::uint64_t square =
        (quanta * (2 * std::uint64_t{earlier} + quanta) + (noise >> (32 - kSquareShift))) >> kSquareShift;
    const std::uint64_t old_sum = fetch_add(2 * std::size_t{cell}, quanta);
    const std::uint64_t old_squares = fetch_add(2 * std::size_t{cell} + 1, square);
    if (old_sum > ~std::uint64_t{quanta} || old_squares > ~square) fetch_add(size() - 1, 1);
  }

  // For a model that keeps no sums, but a word of its own for each particle.
  KERMA_HD void store(std::uint32_t word, std::uint64_t value) const { words[word] = value; }

 private:
  KERMA_HD std::uint64_t fetch_add(std::size_t word, std::uint64_t term) const {
#ifdef __CUDA_ARCH__
    return atomicAdd(reinterpret_cast<unsigned long long*>(words + word), term);
#else
    if (is_shared) return __atomic_fetch_add(words + word, term, __ATOMIC_RELAXED);
    words[word] += term;
    return words[word] - term;
#endif
  }
};

}  // namespace kerma
