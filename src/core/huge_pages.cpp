#include "core/huge_pages.hpp"

#include <sys/mman.h>

#include <cstdint>
#include <span>

namespace kerma {
namespace {

constexpr std::size_t kHugePage = std::size_t{2} << 20;
// This is MADV_POPULATE_WRITE, which older C libraries do not name. Before Linux 5.14 the advice fails, and
// each page is then provided when it is first used.
constexpr int kPopulateAdvice = 23;

std::span<char> whole_pages_in(void* start, std::size_t bytes) {
  const std::size_t skipped = (kHugePage - reinterpret_cast<std::uintptr_t>(start) % kHugePage) % kHugePage;
  if (bytes < skipped + kHugePage) return {};
  return {static_cast<char*>(start) + skipped, (bytes - skipped) / kHugePage * kHugePage};
}

}  // namespace

void advise_huge_pages(void* start, std::size_t bytes) {
  if (const std::span<char> pages = whole_pages_in(start, bytes); !pages.empty())
    madvise(pages.data(), pages.size(), MADV_HUGEPAGE);
}

void populate_pages(void* start, std::size_t bytes) {
  constexpr std::size_t kFewestPages = 16;
  const std::span<char> pages = whole_pages_in(start, bytes);
  if (pages.size() < kFewestPages * kHugePage) return;
#pragma omp parallel for
  for (std::size_t first = 0; first < pages.size(); first += kHugePage)
    madvise(&pages[first], kHugePage, kPopulateAdvice);
}

}  // namespace kerma
