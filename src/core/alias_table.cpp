#include "core/alias_table.hpp"

#include <numeric>

#include "core/error.hpp"

namespace kerma {

std::vector<AliasEntry> make_alias_table(const std::vector<double>& weights) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  KERMA_ASSERT(total > 0);
  const auto count = static_cast<std::uint32_t>(weights.size());
  std::vector<AliasEntry> table(count);
  std::vector<double> share(count);
  std::vector<std::uint32_t> under;
  std::vector<std::uint32_t> over;
  for (std::uint32_t i = 0; i < count; ++i) {
    table[i] = {0, i};
    share[i] = weights[i] / total * count;
    (share[i] < 1 ? under : over).push_back(i);
  }
  while (!under.empty() && !over.empty()) {
    const std::uint32_t slot = under.back();
    const std::uint32_t donor = over.back();
    under.pop_back();
    table[slot] = {static_cast<std::uint32_t>(share[slot] * 0x1p32), donor};
    share[donor] -= 1 - share[slot];
    if (share[donor] < 1) {
      over.pop_back();
      under.push_back(donor);
    }
  }
  return table;
}

std::vector<double> probabilities_of(const std::vector<AliasEntry>& tables, std::size_t first,
                                     std::size_t count) {
  std::vector<double> probabilities(count);
  for (std::size_t slot = 0; slot < count; ++slot) {
    const AliasEntry entry = tables.at(first + slot);
    const double kept = entry.keep * 0x1p-32;
    probabilities[slot] += kept / static_cast<double>(count);
    probabilities[entry.alias] += (1 - kept) / static_cast<double>(count);
  }
  return probabilities;
}

}  // namespace kerma
