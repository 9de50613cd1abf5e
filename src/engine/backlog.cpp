#include "engine/backlog.hpp"

#include <algorithm>
#include <iterator>
#include <numeric>
#include <sstream>

namespace kerma {

Backlog Backlog::from_text(const std::string& text) {
  Backlog backlog;
  std::istringstream numbers(text);
  for (Round stretch; numbers >> stretch.begin >> stretch.end;) backlog.stretches_.push_back(stretch);
  return backlog;
}

std::string Backlog::text() const {
  std::string text;
  for (const Round stretch : stretches_)
    text += std::to_string(stretch.begin) + ' ' + std::to_string(stretch.end) + ' ';
  return text;
}

std::uint64_t Backlog::count() const {
  std::uint64_t count = 0;
  for (const Round stretch : stretches_) count += stretch.end - stretch.begin;
  return count;
}

std::vector<HistoryRange> Backlog::ranges(HistoryLayout layout) const {
  std::vector<HistoryRange> ranges;
  for (const Round stretch : stretches_) {
    std::ranges::copy_if(layout.ranges(stretch), std::back_inserter(ranges),
                         [](const HistoryRange& range) { return range.count > 0; });
  }
  return ranges;
}

Backlog Backlog::take(std::uint64_t most) {
  Backlog taken;
  for (Round& stretch : stretches_) {
    const std::uint64_t count = std::min(most, stretch.end - stretch.begin);
    if (count > 0) taken.stretches_.push_back({stretch.begin, stretch.begin + count});
    stretch.begin += count;
    most -= count;
  }
  std::erase_if(stretches_, [](Round stretch) { return stretch.begin == stretch.end; });
  return taken;
}

Backlog Backlog::part(const std::vector<double>& speeds, int rank) const {
  const auto before = [&](int first) {
    const double share = std::accumulate(speeds.begin(), speeds.begin() + first, 0.0) /
                         std::accumulate(speeds.begin(), speeds.end(), 0.0);
    return static_cast<std::uint64_t>(share * static_cast<double>(count()));
  };
  Backlog rest = *this;
  rest.take(before(rank));
  return rest.take(before(rank + 1) - before(rank));
}

}  // namespace kerma
