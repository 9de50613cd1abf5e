#include "geometry/label_array.hpp"

#include <algorithm>
#include <cstring>

#include "core/huge_pages.hpp"

namespace kerma {

LabelArray make_label_array(std::uint64_t voxels, std::size_t labels) {
  if (labels <= 256) return huge_page_vector<std::uint8_t>(voxels);
  return huge_page_vector<std::uint16_t>(voxels);
}

std::vector<std::uint64_t> count_values(const LabelArray& array) {
  std::vector<std::uint64_t> counts(std::size_t{1} << 16);
  std::visit(
      [&](const auto& values) {
        // Phantoms are mostly long runs of one value, and adding to one counter again and again is slow. So
        // kRun equal voxels are counted with one addition.
        constexpr std::size_t kRun = 16, kLeastForThreads = std::size_t{1} << 24;
        const std::size_t runs = values.empty() ? 0 : (values.size() - 1) / kRun;
#pragma omp parallel if (values.size() >= kLeastForThreads)
        {
          std::vector<std::uint64_t> own(counts.size());
#pragma omp for nowait
          for (std::size_t i = 0; i < runs * kRun; i += kRun) {
            if (std::memcmp(&values[i], &values[i + 1], kRun * sizeof values[i]) == 0) {
              own[values[i]] += kRun;
            } else {
              for (std::size_t j = i; j < i + kRun; ++j) ++own[values[j]];
            }
          }
#pragma omp critical
          std::ranges::transform(counts, own, counts.begin(), std::plus{});
        }
        for (std::size_t i = runs * kRun; i < values.size(); ++i) ++counts[values[i]];
      },
      array);
  return counts;
}

}  // namespace kerma
