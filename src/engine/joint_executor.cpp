#include "engine/joint_executor.hpp"

namespace kerma {

std::uint32_t JointLayout::first_bin(std::size_t part) const {
  std::uint32_t sets = 1;
  for (std::size_t i = 0; i < part; ++i) sets += by_rotation ? parts[i].rotations + 1 : 1;
  return sets * part_shape.bins;
}

RunState JointLayout::state_of(std::size_t part, const RunState& whole) const {
  return {whole.tally.part(first_bin(part), first_bin(part + 1) - first_bin(part)),
          histories().range({0, whole.histories}, static_cast<std::uint32_t>(part)).count, whole.seconds};
}

std::vector<std::uint64_t> JointLayout::cells_of(std::size_t part, const RunState& whole) const {
  const std::size_t size = whole.cells.size() / parts.size();
  const std::uint64_t* const first = whole.cells.data() + part * size;
  return {first, first + size};
}

std::vector<RoundTally> JointExecutor::run(const std::vector<WorkList>& lists) {
  std::vector<RoundTally> tallies(lists.size(), RoundTally(layout_.shape().size()));
  for (std::size_t list = 0; list < lists.size(); ++list) {
    const Span<WorkView::Entry> entries = lists[list].view().entries;
    for (std::uint32_t i = 0; i < entries.size; ++i) {
      // The ordinals of the whole run's range are the part's own numbers of its histories.
      const HistoryRange range = entries[i].range;
      run_part(range.rotation, {range.first, range.first + range.count}, tallies[list]);
    }
  }
  return tallies;
}

void JointExecutor::run_part(std::size_t part, Round round, RoundTally& whole) {
  const HistoryLayout own = layout_.parts[part];
  const std::vector<HistoryRange> ranges = own.ranges(round);
  std::vector<WorkList> lists;
  if (layout_.by_rotation) {
    for (const HistoryRange& range : ranges) lists.push_back({own, {range}});
  } else {
    lists.emplace_back(own, ranges);
  }
  const std::vector<RoundTally> sums = executors_[part]->run(lists);
  const std::size_t first = std::size_t{layout_.first_bin(part)} * layout_.part_shape.batches;
  const auto add = [&](const RoundTally& added, std::size_t set) {
    for (std::size_t cell = 0; cell < added.size(); ++cell)
      add_to_round_sum(whole[first + set * added.size() + cell], added[cell]);
  };
  for (std::size_t i = 0; i < sums.size(); ++i) {
    add(sums[i], 0);
    if (layout_.by_rotation) add(sums[i], i + 1);
  }
}

std::vector<std::uint64_t> JointExecutor::cells(std::uint32_t first) const {
  std::vector<std::uint64_t> words;
  std::uint64_t overflows = 0;
  for (const std::unique_ptr<Executor>& executor : executors_) {
    const std::vector<std::uint64_t> own = executor->cells(first);
    if (own.empty()) return {};
    words.reserve(executors_.size() * own.size());
    words.insert(words.end(), own.begin(), own.end() - 1);
    overflows += own.back();
  }
  words.push_back(overflows);
  return words;
}

void JointExecutor::begin(const Stage& stage) {
  for (const std::unique_ptr<Executor>& executor : executors_) executor->begin(stage);
}

}  // namespace kerma
