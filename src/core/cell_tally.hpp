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
  // A GPU's atomic additions are the limit, so a score makes only one: each cell has a word with the low
  // halves of its squares and its sum. A word for each cell's rare carries follows, and then a count of
  // overflows.
  std::uint64_t* words = nullptr;
  bool is_shared = true;  // Whether other threads of a CPU add to the same words.

  KERMA_HD std::size_t size() const { return cells == 0 ? 0 : 2 * std::size_t{cells} + 1; }

  // `earlier` is what the same history has just scored in this cell, so that the squares add up to the square
  // of its total. `noise` is a random word, with which the square is rounded.
  KERMA_HD void add(std::uint32_t cell, std::uint32_t quanta, std::uint32_t earlier,
                    std::uint32_t noise) const {
    const std::uint64_t square =
        (quanta * (2 * std::uint64_t{earlier} + quanta) + (noise >> (32 - kSquareShift))) >> kSquareShift;
    const std::uint64_t term = square << 32 | quanta;
    const std::uint64_t old = fetch_add(cell, term);
    const std::uint64_t carries = ((square >> 32) + (old > ~term ? 1 : 0)) << 32 |
                                  (static_cast<std::uint32_t>(old) > ~quanta ? 1U : 0U);
    if (carries == 0) return;
    const std::uint64_t old_carries = fetch_add(std::size_t{cells} + cell, carries);
    if (old_carries > ~carries ||
        static_cast<std::uint32_t>(old_carries) > ~static_cast<std::uint32_t>(carries))
      fetch_add(size() - 1, 1);
  }

  // Adds to `sums`, which has a sum and a sum of squares for each cell, and then the count of overflows.
  static void unpack(const std::vector<std::uint64_t>& packed, std::vector<std::uint64_t>& sums) {
    const std::size_t count = packed.size() / 2;
    std::uint64_t overflows = 0;
    for (std::size_t cell = 0; cell < count; ++cell) {
      const std::uint64_t low = packed[cell], high = packed[count + cell];
      const std::uint64_t sum = high << 32 | (low & 0xFFFFFFFFU),
                          squares = ((high >> 32) << 32 | low >> 32) - (high & 0xFFFFFFFFU);
      overflows += __builtin_add_overflow(sums[2 * cell], sum, &sums[2 * cell]) ? 1U : 0U;
      overflows += __builtin_add_overflow(sums[2 * cell + 1], squares, &sums[2 * cell + 1]) ? 1U : 0U;
    }
    if (count > 0) sums.back() += packed.back() + overflows;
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
