// From the sums of any study to means and errors.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/cell_tally.hpp"
#include "engine/history.hpp"
#include "result/batch_tally.hpp"

namespace kerma {

// Of `stages` runs that each had the first `histories`.
inline BatchTally batch_tally_of(Tally sums, HistoryLayout layout, std::uint64_t histories, double quantum,
                                 std::uint64_t stages = 1) {
  BatchTally tally = {std::move(sums), {}, quantum};
  for (std::uint32_t batch = 0; batch < layout.batches; ++batch)
    tally.histories.push_back(stages * layout.batch_size(histories, batch));
  return tally;
}

// The two words of a cell tally's cell, or of several that no history scores in twice.
struct CellSums {
  double sum = 0, squares = 0;

  void add(const std::vector<std::uint64_t>& words, std::size_t cell) {
    sum += static_cast<double>(words[2 * cell]);
    squares += static_cast<double>(words[2 * cell + 1]) * (1 << CellTallyView::kSquareShift);
  }

  // NaN where nothing was scored. Rounding may leave the squares of the faintest cells below the least that
  // their sum allows.
  float rel_std_error(double histories) const {
    if (sum == 0) return std::numeric_limits<float>::quiet_NaN();
    return static_cast<float>(
        std::sqrt(std::clamp(squares > 0 ? squares / (sum * sum) - 1 / histories : 1, 0.0, 1.0)));
  }
};

}  // namespace kerma
