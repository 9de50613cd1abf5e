// Runs several sources that are each a sum of shared layers, and simulates every layer only once.
#pragma once

#include <memory>

#include "engine/executor.hpp"

namespace kerma {

// The tally has the bins of each source in turn. While the work lists go through the first `ordinals` of a
// rotation, each layer goes through its own count of them, and its scores are added to each of its sources.
// So a layer's particles must have weights that make up for its count.
class LayeredExecutor final : public Executor {
 public:
  struct Layer {
    std::unique_ptr<Executor> executor;
    std::uint64_t ordinals = 0;
    std::vector<std::size_t> sources;
  };

  // `shape` is that of one source's tally. The models must have no cell tally and no stages.
  LayeredExecutor(std::vector<Layer> layers, std::uint64_t ordinals, HistoryLayout layout, TallyShape shape,
                  std::size_t sources);

  std::string description() const override { return layers_.front().executor->description(); }
  std::uint64_t short_round() const override { return layers_.front().executor->short_round(); }
  std::vector<RoundTally> run(const std::vector<WorkList>& lists) override;
  std::vector<std::uint64_t> cells(std::uint32_t /*first*/) const override { return {}; }
  void begin(const Stage& stage) override;

 private:
  WorkList list_for(const Layer& layer, const WorkList& list) const;

  std::vector<Layer> layers_;
  std::uint64_t ordinals_;
  HistoryLayout layout_;
  TallyShape shape_;
  std::size_t sources_;
};

}  // namespace kerma
