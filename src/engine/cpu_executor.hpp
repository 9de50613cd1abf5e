// The executor for the CPU. It shares the histories of a round among OpenMP threads.
#pragma once

#include <omp.h>

#include <algorithm>
#include <string>
#include <vector>

#include "engine/cpu_schedules.hpp"
#include "engine/processor.hpp"

namespace kerma {

template <class Model>
class CpuExecutor final : public Executor {
 public:
  // The model's tables must outlive the executor.
  CpuExecutor(const Model& model, TallyShape shape, Schedule schedule, int threads)
      : model_(model),
        shape_(shape),
        schedule_(schedule),
        threads_(threads),
        cells_(copies_of_cells(), std::vector<std::uint64_t>(model.cell_tally.size())) {}

  std::string description() const override { return describe_cpu(threads_); }

  std::uint64_t short_round() const override { return 200000 * static_cast<std::uint64_t>(threads_); }

  // Asks for work in calls of run() that last only milliseconds, if there are at most two threads. Their
  // speed can change suddenly when another job shares their core, and short calls let the other MPI ranks
  // take over the work that is left. Over more threads such changes even out, and the threads would wait for
  // each other at the end of every call.
  bool suits_short_runs() const override { return threads_ <= 2; }

  std::vector<RoundTally> run(const std::vector<WorkList>& lists) override {
    std::vector<RoundTally> tallies;
    tallies.reserve(lists.size());
    for (const WorkList& work : lists) tallies.push_back(run_one(work));
    return tallies;
  }

  std::vector<std::uint64_t> cells(std::uint32_t first) const override {
    std::vector<std::uint64_t> sums(cells_.front().size() - 2 * std::size_t{first});
    for (const std::vector<std::uint64_t>& words : cells_) CellTallyView::unpack(words, sums);
    return sums;
  }

  void begin(const Stage& stage) override {
    const std::uint32_t count = model_.cell_tally.cells;
    for (std::vector<std::uint64_t>& words : cells_) {
      for (const std::uint32_t half : {0U, count})
        std::fill_n(words.begin() + half + stage.first_cell, count - stage.first_cell, 0);
    }
    if constexpr (RunsInStages<Model>) model_.begin(stage);
  }

 private:
  // Threads that add to the same cells wait for each other's caches. So each thread gets its own copy of the
  // cell tally, unless the copies would take too much memory.
  std::size_t copies_of_cells() const {
    constexpr std::size_t kMostWords = std::size_t{1} << 26;
    const auto threads = static_cast<std::size_t>(threads_);
    return threads * model_.cell_tally.size() <= kMostWords ? threads : 1;
  }

  RoundTally run_one(const WorkList& work) {
    const WorkView view = work.view();
    std::vector<RoundTally> tallies(static_cast<std::size_t>(threads_), RoundTally(shape_.size()));
#pragma omp parallel num_threads(threads_)
    {
      const auto thread = static_cast<std::size_t>(omp_get_thread_num());
      RoundTally& tally = tallies[thread];
      Model model = model_;
      model.cell_tally.words = cells_[thread % cells_.size()].data();
      model.cell_tally.is_shared = cells_.size() < tallies.size();
      if (schedule_ != Schedule::kHistory) {
        take_chunks(EventSchedule(model, shape_, tally), view);
      } else {
        take_chunks(HistorySchedule(model, shape_, tally), view);
      }
    }
    RoundTally& sum = tallies[0];
    for (std::size_t i = 1; i < tallies.size(); ++i) {
      for (std::size_t cell = 0; cell < sum.size(); ++cell) add_to_round_sum(sum[cell], tallies[i][cell]);
    }
    return std::move(sum);
  }

  template <class Worker>
  static void take_chunks(Worker worker, const WorkView& view) {
#pragma omp for schedule(dynamic, 4) nowait
    for (std::uint64_t index = 0; index < view.chunks; ++index) worker.run(view, view.chunk(index));
    worker.finish();
  }

  Model model_;
  TallyShape shape_;
  Schedule schedule_;
  int threads_;
  std::vector<std::vector<std::uint64_t>> cells_;
};

}  // namespace kerma
