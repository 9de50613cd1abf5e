// Histories that are still to be run, as stretches of consecutive numbers.
#pragma once

#include <string>
#include <vector>

#include "engine/history.hpp"

namespace kerma {

class Backlog {
 public:
  Backlog() = default;
  explicit Backlog(Round round) : stretches_{round} {}

  // For passing between ranks. Texts that are joined give the backlogs joined.
  static Backlog from_text(const std::string& text);
  std::string text() const;

  std::uint64_t count() const;
  std::vector<HistoryRange> ranges(HistoryLayout layout) const;

  // Removes the first histories, at most this many, and returns them.
  Backlog take(std::uint64_t most);

  // What falls to one rank when it is cut in proportion to the ranks' speeds.
  Backlog part(const std::vector<double>& speeds, int rank) const;

 private:
  std::vector<Round> stretches_;
};

}  // namespace kerma
