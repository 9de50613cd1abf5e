#include "engine/layered_executor.hpp"

#include "core/error.hpp"

namespace kerma {

LayeredExecutor::LayeredExecutor(std::vector<Layer> layers, std::uint64_t ordinals, HistoryLayout layout,
                                 TallyShape shape, std::size_t sources)
    : layers_(std::move(layers)), ordinals_(ordinals), layout_(layout), shape_(shape), sources_(sources) {
  KERMA_ASSERT(!layers_.empty() && ordinals_ > 0);
}

// The ends of a range are scaled alike, so the layer's histories are all run once, wherever the ranges end.
WorkList LayeredExecutor::list_for(const Layer& layer, const WorkList& list) const {
  const auto scaled = [&](std::uint64_t ordinal) {
    return static_cast<std::uint64_t>(Uint128{ordinal} * layer.ordinals / ordinals_);
  };
  const Span<WorkView::Entry> entries = list.view().entries;
  std::vector<HistoryRange> ranges;
  for (std::uint32_t i = 0; i < entries.size; ++i) {
    const HistoryRange range = entries[i].range;
    ranges.push_back(
        {range.rotation, scaled(range.first), scaled(range.first + range.count) - scaled(range.first)});
  }
  return {layout_, ranges};
}

std::vector<RoundTally> LayeredExecutor::run(const std::vector<WorkList>& lists) {
  std::vector<RoundTally> sums(lists.size(), RoundTally(sources_ * shape_.size()));
  for (const Layer& layer : layers_) {
    std::vector<WorkList> own;
    own.reserve(lists.size());
    for (const WorkList& list : lists) own.push_back(list_for(layer, list));
    const std::vector<RoundTally> tallies = layer.executor->run(own);
#pragma omp parallel for
    for (std::size_t list = 0; list < lists.size(); ++list) {
      for (const std::size_t source : layer.sources) {
        for (std::size_t cell = 0; cell < shape_.size(); ++cell)
          add_to_round_sum(sums[list][source * shape_.size() + cell], tallies[list][cell]);
      }
    }
  }
  return sums;
}

void LayeredExecutor::begin(const Stage& stage) {
  for (const Layer& layer : layers_) layer.executor->begin(stage);
}

}  // namespace kerma
