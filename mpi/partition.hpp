#pragma once

#include <vector>

#include "engine/history.hpp"

namespace kerma {

// Each rank's part of a round. Whole rotations are dealt out in turn, so that every rank gets some of each
// region of the body. Those left over, which are all of them when ranks outnumber rotations, are laid end to
// end and cut into equal parts.
std::vector<std::vector<HistoryRange>> partition(HistoryLayout layout, Round round, int ranks);

}  // namespace kerma
