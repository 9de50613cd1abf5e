// Walker's alias method: one of n outcomes from one draw and one look-up.
#pragma once

#include <cstdint>
#include <vector>

#include "core/math.hpp"

namespace kerma {

struct alignas(8) AliasEntry {
  std::uint32_t keep;  // The slot's own outcome is taken with probability keep / 2^32.
  std::uint32_t alias;
};

// Weights are non-negative with a positive sum. An outcome of weight zero is never drawn.
std::vector<AliasEntry> make_alias_table(const std::vector<double>& weights);

// Draws from the table of `count` entries that starts at `first`. The whole part of bits * count / 2^32
// picks the slot and its fraction decides, so each probability is right to 2^-32.
KERMA_HD std::uint32_t sample_alias(Span<AliasEntry> tables, std::uint32_t first, std::uint32_t count,
                                    std::uint32_t bits) {
  const std::uint32_t slot = math::mul_high(bits, count);
#ifdef __CUDA_ARCH__
  const AliasEntry entry = tables[first + slot];
  return bits * count < entry.keep ? slot : entry.alias;
#else
  // GCC gathers integers into vectors, but not the members of a struct, nor under a condition.
  const auto* const words = reinterpret_cast<const std::uint32_t*>(tables.data);
  const auto keep = static_cast<std::int32_t>(2 * (first + slot));
  const std::uint32_t alias = words[keep | 1];
  return alias + (slot - alias) * static_cast<std::uint32_t>(bits * count < words[keep]);
#endif
}

}  // namespace kerma
