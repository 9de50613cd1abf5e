// The executor for a CUDA GPU. It copies a model's tables to the device, and runs all the work lists of a
// round in one launch, whose thread blocks keep taking histories until the lists are done.
#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "gpu/cell_sums.cuh"
#include "gpu/device_memory.cuh"
#include "gpu/kernel_choice.cuh"

namespace kerma::gpu {

template <class Model>
class CudaExecutor final : public Executor {
 public:
  CudaExecutor(const Model& model, TallyShape shape, Schedule schedule, const Placement& placement)
      : resident_(placement.resident), device_(placement.device), shape_(shape) {
    check(cudaSetDevice(device_), "start");
    const cudaDeviceProp& properties = properties_of(device_);
    choice_ = KernelChoice<Model>::of(properties, shape, schedule);
    description_ =
        std::string("GPU, ") + properties.name + (choice_.by_history ? ", by history" : ", by event");

    allow_shared_bytes(reinterpret_cast<const void*>(choice_.kernel), device_, choice_.shared_bytes);
    int resident = 0;
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, choice_.kernel, choice_.threads,
                                                        choice_.shared_bytes),
          "size the launch");
    blocks_ = static_cast<unsigned>(resident * properties.multiProcessorCount);

    model_ = memory_.mirror(model, resident_);
    if (const std::size_t size = model.cell_tally.size(); size > 0) {
      model_.cell_tally.words = memory_.allocate<std::uint64_t>(size);
      clear(model_.cell_tally.words, size);
    }
    if (model.most_copies() == 1) return;
    copies_per_warp_ = model.most_copies() *
                       (EventBlock::kParticlesPerWarp + CopyingScorer<Model, GlobalScorer>::kEnoughCopies);
    scratch_ = launch_scratch(device_, lanes() / kWarpLanes * copies_per_warp_ * sizeof(*copies_));
    copies_ = static_cast<typename Model::Parked*>(const_cast<void*>(scratch_->allocation(0)));
  }

  std::string description() const override { return description_; }
  std::uint64_t short_round() const override { return lanes() * 8192; }

  std::vector<RoundTally> run(const std::vector<WorkList>& lists) override {
    const std::uint32_t groups = choice_.groups;
    const TallyShape part = {shape_.bins, shape_.batches / groups};
    std::vector<WorkList> parts;
    for (const WorkList& list : lists) {
      for (std::uint32_t group = 0; group < groups; ++group) parts.push_back(list.of_group(group, groups));
    }
    const std::vector<std::uint64_t> words = launch_all(parts, part);
    std::vector<RoundTally> tallies(lists.size(), RoundTally(shape_.size()));
    for (std::size_t list = 0; list < lists.size(); ++list) {
      for (std::uint32_t group = 0; group < groups; ++group) {
        const std::uint64_t* const sums = &words[(list * groups + group) * (part.size() + 1)];
        std::uint64_t* const spread = &tallies[list][group];
        for (std::size_t cell = 0; cell < part.size(); ++cell) spread[cell * groups] = sums[cell];
      }
    }
    return tallies;
  }

  std::vector<std::uint64_t> cells(std::uint32_t first) const override {
    return model_.cell_tally.cells == 0 ? std::vector<std::uint64_t>()
                                        : fetch_cell_sums(model_.cell_tally, first);
  }

  void begin(const Stage& stage) override {
    const CellTallyView& tally = model_.cell_tally;
    for (const std::uint32_t half : {0U, tally.cells})
      clear(tally.words + half + stage.first_cell, tally.cells - stage.first_cell);
    if constexpr (RunsInStages<Model>) model_.begin(stage);
  }

 private:
  static void clear(std::uint64_t* words, std::size_t count) {
    if (count > 0) check(cudaMemset(words, 0, count * sizeof(*words)), "clear the map");
  }

  std::uint64_t lanes() const { return std::uint64_t{blocks_} * static_cast<unsigned>(choice_.threads); }

  // Runs the work lists. Returns each list's tally, followed by the counter from which the warps took its
  // chunks of histories.
  std::vector<std::uint64_t> launch_all(const std::vector<WorkList>& lists, TallyShape shape) {
    if (lists.empty()) return {};
    std::vector<WorkView> views;
    std::vector<WorkView::Entry> entries;
    std::uint64_t chunks = 0;
    for (const WorkList& list : lists) {
      const WorkView& view = views.emplace_back(list.view());
      KERMA_ASSERT(view.spacing == views.front().spacing && view.batches == views.front().batches);
      entries.insert(entries.end(), view.entries.data, view.entries.data + view.entries.size);
      chunks += view.chunks;
    }
    DeviceMemory for_round;
    const WorkView::Entry* next_entry = for_round.copy_of(Span(entries));
    for (WorkView& view : views)
      view.entries.data = std::exchange(next_entry, next_entry + view.entries.size);
    const std::size_t tallies = lists.size() * (shape.size() + 1);
    std::vector<std::uint64_t> words(tallies + blocks_ + 1);
    auto* const sums = for_round.allocate<DeviceSum>(words.size());
    check(cudaMemset(sums, 0, words.size() * sizeof(DeviceSum)), "clear the tally");
    Span<WorkView> on_device(views);
    on_device.data = for_round.copy_of(on_device);
    Launch launch = {on_device, views.front(), BlockPlan::of(on_device.size, chunks * Chunk::kSize, blocks_),
                     shape,     sums,          {copies_, copies_per_warp_, blocks_, sums + tallies}};
    std::array<void*, 2> arguments = {&model_, &launch};
    check(cudaLaunchKernel(reinterpret_cast<const void*>(choice_.kernel), launch.plan.blocks,
                           static_cast<unsigned>(choice_.threads), arguments.data(), choice_.shared_bytes,
                           nullptr),
          "launch");
    check(cudaMemcpy(words.data(), sums, words.size() * sizeof(DeviceSum), cudaMemcpyDeviceToHost),
          "run the histories");
    if (words.back() != 0)
      throw RunError(
          "the GPU has no room for the copies of one history; set run.variance_reduction to false");
    return words;
  }

  std::vector<std::shared_ptr<const DeviceMemory>> resident_;
  std::shared_ptr<const DeviceMemory> scratch_;
  int device_;
  DeviceMemory memory_;
  Model model_;
  TallyShape shape_;
  KernelChoice<Model> choice_;
  unsigned blocks_ = 0;
  typename Model::Parked* copies_ = nullptr;
  std::uint32_t copies_per_warp_ = 0;
  std::string description_;
};

}  // namespace kerma::gpu
