// Runs several models as the parts of one run, such as the two tubes of a scanner or the scans of an exam.
//
// The run's histories are dealt out to the parts in turn, as a single model's are to its rotations. Each part
// has its own executor and its own tallies. So rounds, ranks and checkpoints work as they do for one model,
// no kernel needs to know of the other parts, and the parts can be weighted after the run.
#pragma once

#include <memory>

#include "core/run_state.hpp"
#include "engine/executor.hpp"

namespace kerma {

// Says where each part's sums lie in the state of the whole run. The tally starts with one set of bins that
// no part scores in, where a result stores the weighted sum of the parts.
struct JointLayout {
  std::vector<HistoryLayout> parts;
  TallyShape part_shape;     // All the parts' models have tallies of this shape.
  bool by_rotation = false;  // If this is set, a part's bins are followed by a set for each of its rotations.

  HistoryLayout histories() const { return {static_cast<std::uint32_t>(parts.size()), part_shape.batches}; }
  // Returns the first bin of a part, or the number of all bins for the index after the last part.
  std::uint32_t first_bin(std::size_t part) const;
  TallyShape shape() const { return {first_bin(parts.size()), part_shape.batches}; }
  // Returns the state that a part would have if it had been run alone, but without its cells.
  RunState state_of(std::size_t part, const RunState& whole) const;
  std::vector<std::uint64_t> cells_of(std::size_t part, const RunState& whole) const;
};

class JointExecutor final : public Executor {
 public:
  // There must be one executor for each part, and their cell tallies must be equally large.
  JointExecutor(JointLayout layout, std::vector<std::unique_ptr<Executor>> executors)
      : layout_(std::move(layout)), executors_(std::move(executors)) {}

  std::string description() const override { return executors_.front()->description(); }
  std::uint64_t short_round() const override { return executors_.front()->short_round(); }
  std::vector<RoundTally> run(const std::vector<WorkList>& lists) override;
  std::vector<std::uint64_t> cells(std::uint32_t first) const override;
  void begin(const Stage& stage) override;

 private:
  void run_part(std::size_t part, Round round, RoundTally& whole);

  JointLayout layout_;
  std::vector<std::unique_ptr<Executor>> executors_;
};

}  // namespace kerma
