// Shares out a round among OpenMP threads.
#pragma once

#include <omp.h>

#include <algorithm>
#include <functional>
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
        cells_(model.cell_tally.size()) {
    model_.cell_tally.words = cells_.data();
  }

  std::string description() const override { return describe_cpu(threads_); }

  std::uint64_t short_round() const override { return 200000 * static_cast<std::uint64_t>(threads_); }

  std::vector<RoundTally> run(const std::vector<WorkList>& lists) override {
    std::vector<RoundTally> tallies;
    tallies.reserve(lists.size());
    for (const WorkList& work : lists) tallies.push_back(run_one(work));
    return tallies;
  }

  std::vector<std::uint64_t> cells() const override { return cells_; }

  void begin(const Stage& stage) override {
    std::ranges::fill(cells_, 0);
    if constexpr (requires { model_.stage; }) model_.stage = stage;
  }

 private:
  RoundTally run_one(const WorkList& work) {
    const WorkView view = work.view();
    std::vector<RoundTally> tallies(static_cast<std::size_t>(threads_), RoundTally(shape_.size()));
#pragma omp parallel num_threads(threads_)
    {
      RoundTally& tally = tallies[static_cast<std::size_t>(omp_get_thread_num())];
      if (schedule_ != Schedule::kHistory) {
        take_chunks(EventSchedule(model_, shape_, tally), view);
      } else {
        take_chunks(HistorySchedule(model_, shape_, tally), view);
      }
    }
    RoundTally& sum = tallies[0];
    for (std::size_t i = 1; i < tallies.size(); ++i) {
      std::transform(sum.begin(), sum.end(), tallies[i].begin(), sum.begin(), std::plus());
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
  std::vector<std::uint64_t> cells_;
};

}  // namespace kerma
