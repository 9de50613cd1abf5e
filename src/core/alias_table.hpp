// Samples one of n outcomes with one random number and one table look-up, by the alias method (Walker, ACM
// Trans. Math. Softw. 3, 253, 1977).
#pragma once

#include <cstdint>
#include <vector>

#include "core/math.hpp"

namespace kerma {

struct alignas(8) AliasEntry {
  std::uint32_t keep;  // The slot's own outcome is taken with probability keep / 2^32.
  std::uint32_t alias;
};

// Builds the table for these weights, which must be non-negative with a positive sum. An outcome of weight
// zero is never drawn.
std::vector<AliasEntry> make_alias_table(const std::vector<double>& weights);

// Returns the probability with which the table of `count` entries that starts at `first` draws each outcome.
std::vector<double> probabilities_of(const std::vector<AliasEntry>& tables, std::size_t first,
                                     std::size_t count);

// Draws from the table of `count` entries that starts at `first`. The whole part of bits * count / 2^32 picks
// the slot and its fraction chooses between the slot's own outcome and its alias, so each probability is
// right to 2^-32.
KERMA_HD std::uint32_t sample_alias(Span<AliasEntry> tables, std::uint32_t first, std::uint32_t count,
                                    std::uint32_t bits) {
  KERMA_EXPECT(count > 0 && std::uint64_t{first} + count <= tables.size);
  const std::uint32_t slot = math::mul_high(bits, count);
#ifdef __CUDA_ARCH__
  const AliasEntry entry = tables[first + slot];
  return bits * count < entry.keep ? slot : entry.alias;
#else
  // GCC gathers integers into vectors, but not the members of a struct, nor under a condition. So the entries
  // are read as plain integers, and the choice is made by arithmetic.
  const auto* const words = reinterpret_cast<const std::uint32_t*>(tables.data);
  const auto keep = static_cast<std::int32_t>(2 * (first + slot));
  const std::uint32_t alias = words[keep | 1];
  return alias + (slot - alias) * static_cast<std::uint32_t>(bits * count < words[keep]);
#endif
}

}  // namespace kerma
