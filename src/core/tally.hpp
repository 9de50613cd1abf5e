// Fixed-point tallies. A score is a whole number of quanta, which are the tally's fixed units. Integer sums
// are exact in any order, so they do not depend on which thread or rank ran which history.
//
// A score has 32 bits, an executor's sum over one round has 63, and the sum of a run has 128. An overflow at
// any of these levels ends the run with a RunError.
#pragma once

#include <cstdint>
#include <vector>

#include "core/math.hpp"

namespace kerma {

__extension__ using Uint128 = unsigned __int128;

// This value stands for a score that does not fit 32 bits, or is not a number. No float converts to it.
inline constexpr std::uint32_t kInvalidScore = ~0U;

// This bit of a round's sum is set once the sum has outgrown 63 bits, or has been given kInvalidScore. A
// kernel cannot throw, so it sets the bit, and Tally::add throws when it finds the bit set.
inline constexpr std::uint64_t kOverflowBit = std::uint64_t{1} << 63;

// Converts a score to whole quanta. It rounds up with probability equal to the fraction, so that the smallest
// scores keep their mean. `uniform` must be independent of `quanta`, which must not be negative. Returns
// kInvalidScore if the score is 2^32 or more, or is not a number.
KERMA_HD std::uint32_t round_stochastically(float quanta, float uniform) {
  KERMA_EXPECT(quanta > -1 && quanta < INFINITY);
  KERMA_EXPECT(uniform >= 0 && uniform < 1);
  const float sum = quanta + uniform;
#ifdef __CUDA_ARCH__
  // fminf replaces NaN with its other argument, and the GPU's conversion saturates at kInvalidScore.
  return __float2uint_rz(fminf(sum, 0x1p32F));
#else
  return sum > -1 && sum < 0x1p32F ? static_cast<std::uint32_t>(sum) : kInvalidScore;
#endif
}

// Adds to a round's sum on the host. If the sum wraps around, it is left with kOverflowBit set.
inline void add_to_round_sum(std::uint64_t& sum, std::uint64_t term) {
  if (__builtin_add_overflow(sum, term, &sum)) [[unlikely]]
    sum = kOverflowBit;
}

struct TallyShape {
  std::uint32_t bins = 0;
  std::uint32_t batches = 0;

  KERMA_HD std::uint32_t size() const { return bins * batches; }
  KERMA_HD std::uint32_t cell(std::uint32_t bin, std::uint32_t batch) const {
    KERMA_EXPECT(bin < bins && batch < batches);
    return bin * batches + batch;
  }
};

// A RoundTally holds one round's sums on one rank, laid out by TallyShape::cell.
using RoundTally = std::vector<std::uint64_t>;

// A Tally holds the sums of a whole run, for each bin and batch.
class Tally {
 public:
  Tally() = default;
  explicit Tally(TallyShape shape);
  Tally(TallyShape shape, std::vector<Uint128> sums);

  TallyShape shape() const { return shape_; }
  Uint128 at(std::uint32_t bin, std::uint32_t batch) const { return sums_[shape_.cell(bin, batch)]; }
  // Adds a round to the sums from `first_cell` on. Throws RunError if any sum of the round has kOverflowBit.
  void add(const RoundTally& round, std::size_t first_cell = 0);
  Tally part(std::uint32_t first_bin, std::uint32_t bins) const;
  // Appends the bins of another tally, which must have as many batches.
  void append(const Tally& more);

  // Returns each sum as four 32-bit digits, lowest first, held in 64-bit words. The digits of up to 2^32
  // tallies can be added word by word, as MPI does. from_digits then propagates the carries, and throws
  // RunError on overflow.
  std::vector<std::uint64_t> digits() const;
  static Tally from_digits(TallyShape shape, const std::vector<std::uint64_t>& digits);

  bool operator==(const Tally& other) const { return sums_ == other.sums_; }

 private:
  TallyShape shape_;
  std::vector<Uint128> sums_;
};

}  // namespace kerma
