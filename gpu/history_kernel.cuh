// The GPU kernel for the history schedule, in which each lane follows one history.
//
// A warp goes round the phases, and runs each for as long as the model's minimum of active lanes are in it,
// while the other lanes wait. A lane whose history is over takes the next one from the chunk of histories
// that the warp has claimed.
#pragma once

#include "gpu/warp_feeds.cuh"

namespace kerma::gpu {

// Thread blocks of 768 threads leave each thread 40 registers. A model whose particle needs more registers
// sets kHistoryThreads.
template <class Model>
struct HistoryBlock {
  static constexpr int kThreads = [] {
    if constexpr (requires { Model::kHistoryThreads; }) return Model::kHistoryThreads;
    return 768;
  }();
  static constexpr int kPerMultiprocessor = 2;
};

// Returns whether some phase always has enough active lanes. If every phase could be short of its minimum at
// once, a warp would never move.
template <class Model>
KERMA_HD constexpr bool some_phase_can_always_run() {
  int waiting = 0;
  for (int phase = 0; phase < static_cast<int>(Model::Phase::kCount); ++phase) {
    const int min_lanes =
        Model::min_active_lanes(Schedule::kHistory, static_cast<typename Model::Phase>(phase));
    waiting += min_lanes > 0 ? min_lanes - 1 : 0;
  }
  return waiting < kWarpLanes;
}

template <class Model, class Scorer>
__global__ void __launch_bounds__(HistoryBlock<Model>::kThreads, HistoryBlock<Model>::kPerMultiprocessor)
    run_histories(const __grid_constant__ Model model, const __grid_constant__ Launch launch) {
  static_assert(some_phase_can_always_run<Model>());
  using Phase = typename Model::Phase;
  extern __shared__ std::uint32_t shared_tally[];
  BlockTask::begin(launch);
  CopyingScorer<Model, Scorer> scorer(launch, shared_tally);
  HistoryFeed feed(launch);
  typename Model::Particle particle;
  Phase phase = Phase::kBirth;

  while (!feed.exhausted() || scorer.copies() > 0 || __any_sync(kAllLanes, phase != Phase::kBirth) != 0) {
    for_each_phase<Phase>([&](auto step) {
      constexpr Phase kStep = decltype(step)::value;
      constexpr int kMinLanes = Model::min_active_lanes(Schedule::kHistory, kStep);
      const int min_lanes = feed.exhausted() ? 1 : kMinLanes;
      if constexpr (kStep == Phase::kBirth) {
        const unsigned idle = __ballot_sync(kAllLanes, phase == kStep);
        if (__popc(idle) >= min_lanes) give_birth(model, idle, feed, scorer, particle, phase);
      } else if constexpr (kMinLanes > 0) {
        while (__popc(__ballot_sync(kAllLanes, is_due<kStep, Model>(phase))) >= min_lanes) {
          if (is_due<kStep, Model>(phase)) advance_with_fused<kStep>(model, particle, phase, scorer);
        }
      } else if constexpr (!Model::is_fused(kStep)) {
        advance_with_fused<kStep>(model, particle, phase, scorer);
      }
    });
  }
  scorer.flush();
  BlockTask::end(launch);
}

}  // namespace kerma::gpu
