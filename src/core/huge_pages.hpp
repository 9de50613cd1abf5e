// Allocates large arrays in 2 MiB pages, where the system has them. With small pages, random reads of a large
// array spend most of their time on translating addresses, and the first use of each page is slow.
#pragma once

#include <cstddef>
#include <vector>

namespace kerma {

// Asks for huge pages for this memory, which has not been used yet.
void advise_huge_pages(void* start, std::size_t bytes);
// Has the system provide the pages of this memory now, on all threads.
void populate_pages(void* start, std::size_t bytes);

// Reserves room in an empty vector or string that is about to be filled.
template <class Container>
void reserve_huge_pages(Container& values, std::size_t count) {
  values.reserve(count);
  advise_huge_pages(values.data(), count * sizeof(*values.data()));
  populate_pages(values.data(), count * sizeof(*values.data()));
}

// Returns a zeroed array.
template <class T>
std::vector<T> huge_page_vector(std::size_t count) {
  std::vector<T> values;
  reserve_huge_pages(values, count);
  values.resize(count);
  return values;
}

}  // namespace kerma
