// A tally that has too many cells to keep by batch, such as a dose map or an image. Each cell has a sum and a
// sum of squares, which threads add to directly.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/portable.hpp"

namespace kerma {

struct CellTallyView {
  static constexpr int kSquareShift = 14;  // Squares are counted in units of 2^14.
  // A larger score counts as an overflow, because the change in its square might not fit 64 bits.
  static constexpr std::uint32_t kLargestScore = 3U << 29;

  std::uint32_t cells = 0;
  // The executor allocates these words. Atomic additions limit a GPU's speed, so a score usually makes only
  // one: the first `cells` words each hold the low 32 bits of a cell's sum of squares and of its sum. The
  // next `cells` words hold the rare carries, and the last word counts overflows.
  std::uint64_t* words = nullptr;
  bool is_shared = true;  // This is set if other CPU threads add to the same words.

  KERMA_HD std::size_t size() const { return cells == 0 ? 0 : 2 * std::size_t{cells} + 1; }

  // Adds a score to a cell. `earlier` is what the same history has already scored in this cell, so that the
  // squares add up to the square of the history's total. `noise` holds random bits, which round the square
  // without bias.
  KERMA_HD void add(std::uint32_t cell, std::uint32_t quanta, std::uint32_t earlier,
                    std::uint32_t noise) const {
    KERMA_EXPECT(cell < cells);
    const std::uint64_t square =
        (quanta * (2 * std::uint64_t{earlier} + quanta) + (noise >> (32 - kSquareShift))) >> kSquareShift;
    const std::uint64_t term = square << 32 | quanta;
    const std::uint64_t old = fetch_add(cell, term);
    const std::uint64_t carries = ((square >> 32) + (old > ~term ? 1 : 0)) << 32 |
                                  (static_cast<std::uint32_t>(old) > ~quanta ? 1U : 0U);
    if (carries == 0 && quanta <= kLargestScore) return;
    const std::uint64_t old_carries = fetch_add(std::size_t{cells} + cell, carries);
    if (quanta > kLargestScore || old_carries > ~carries ||
        static_cast<std::uint32_t>(old_carries) > ~static_cast<std::uint32_t>(carries))
      fetch_add(size() - 1, 1);
  }

  struct Sums {
    std::uint64_t scores, squares;
  };

  // Returns a cell's sums from its two packed words.
  KERMA_HD static Sums unpacked(std::uint64_t low, std::uint64_t high) {
    return {high << 32 | (low & 0xFFFFFFFFU), ((high >> 32) << 32 | low >> 32) - (high & 0xFFFFFFFFU)};
  }

  // Adds the packed words to `sums`, which holds a sum and a sum of squares for each of the last cells, and
  // then the count of overflows.
  static void unpack(const std::vector<std::uint64_t>& packed, std::vector<std::uint64_t>& sums) {
    const std::size_t count = packed.size() / 2, first = count - sums.size() / 2;
    std::uint64_t overflows = 0;
    for (std::size_t cell = 0; first + cell < count; ++cell) {
      const Sums own = unpacked(packed[first + cell], packed[count + first + cell]);
      overflows += __builtin_add_overflow(sums[2 * cell], own.scores, &sums[2 * cell]) ? 1U : 0U;
      overflows += __builtin_add_overflow(sums[2 * cell + 1], own.squares, &sums[2 * cell + 1]) ? 1U : 0U;
    }
    if (count > 0) sums.back() += packed.back() + overflows;
  }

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
