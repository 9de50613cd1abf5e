#pragma once

#include <vector>

#include "geometry/blocks.hpp"
#include "geometry/outline_view.hpp"

namespace kerma {

// The strips of an OutlineView, about the blocks whose grade is above the lowest.
std::vector<StripPair> outline_strips(const GridFrame& frame, const Blocks& blocks,
                                      const std::vector<std::uint8_t>& grades);

}  // namespace kerma
