// The two sources of a warp's particles: new histories, and the copies that splitting has made of its own
// particles.
#pragma once

#include <cuda_runtime.h>

#include "engine/executor.hpp"
#include "gpu/block_tasks.cuh"

namespace kerma::gpu {

// Hands a warp the histories of its block's list.
class HistoryFeed {
 public:
  __device__ explicit HistoryFeed(const Launch& launch) : launch_(launch) { refill(); }

  __device__ bool exhausted() const { return chunk_.count == 0; }

  // Returns whether the calling lane was given a history. The whole warp must call it, with the mask of the
  // lanes that want one. When the warp's chunk of histories runs out, some lanes get none and have to ask
  // again.
  __device__ bool take(unsigned wanting, History& history) {
    const std::uint32_t offset = taken_ + static_cast<std::uint32_t>(rank_among(wanting));
    const bool served = (wanting >> lane() & 1U) != 0 && offset < chunk_.count;
    history = launch_.numbering.history(chunk_, offset);
    taken_ += static_cast<std::uint32_t>(__popc(wanting));
    if (taken_ >= chunk_.count) refill();
    return served;
  }

 private:
  __device__ void refill() {
    const BlockTask& task = BlockTask::own();
    const DeviceSum index = lane() == 0 ? atomicAdd(task.sums + launch_.shape.size(), DeviceSum{1}) : 0;
    chunk_ = task.work->chunk(of_first_lane(index));
    chunk_.count = of_first_lane(chunk_.count);
    taken_ = 0;
  }

  const Launch& launch_;
  Chunk chunk_;
  std::uint32_t taken_ = 0;
};

// A scorer that also accepts copies of particles, and keeps them on a stack for each warp in global memory.
//
// A warp starts no new history while kEnoughCopies are waiting. So the stack holds only the descendants of
// the few histories that are under way.
template <class Model, class Scorer>
class CopyingScorer : public Scorer {
 public:
  static constexpr int kEnoughCopies = 28;

  __device__ CopyingScorer(const Launch& launch, std::uint32_t* shared_tally)
      : Scorer(launch.shape, BlockTask::own().sums, shared_tally), launch_(launch) {
    if (lane() == 0) size() = 0;
    __syncwarp();
  }

  // Pushes `count` copies. One atomic addition reserves all the slots: with an atomic inside the loop, the
  // compiler would test before every vote that the warp has not diverged.
  template <class Make>
  __device__ void spawn(std::uint32_t count, Make make) const {
    if (count == 0) return;
    const int first = atomicAdd(&size(), static_cast<int>(count));
    if (static_cast<std::uint32_t>(first) + count > launch_.copies.per_warp) [[unlikely]] {
      launch_.copies.flags[launch_.copies.places] = 1;
      size() = 0;
      return;
    }
    typename Model::Parked* const slots = stack() + first;
#pragma unroll 1
    for (std::uint32_t i = 0; i < count; ++i)
      slots[i] =
          kFlying ? Model::Parked::in_flight(make(i)) : Model::Parked::at_event(make(i), Model::kCopyPhase);
  }

  // Returns the number of waiting copies. The whole warp must call both this and take_copies().
  __device__ int copies() const {
    if (launch_.copies.particles == nullptr) return 0;
    __syncwarp();
    return of_first_lane(size());
  }

  __device__ void take_copies(unsigned wanting, typename Model::Particle& particle,
                              typename Model::Phase& phase) const {
    const int count = copies();
    if ((wanting >> lane() & 1U) != 0 && rank_among(wanting) < count) {
      const typename Model::Parked copy = stack()[count - 1 - rank_among(wanting)];
      if constexpr (kFlying) {
        copy.resume_flight(particle);
      } else {
        copy.resume_event(particle);
      }
      phase = Model::kCopyPhase;
    }
    __syncwarp();
    if (lane() == 0) size() = count > __popc(wanting) ? count - __popc(wanting) : 0;
    __syncwarp();
  }

 private:
  static constexpr bool kFlying = Model::kCopyPhase == Model::Phase::kFlight;

  __device__ static int& size() {
    __shared__ int sizes[kWarpLanes];  // NOLINT(modernize-avoid-c-arrays): std::array has no device methods.
    return sizes[warp_in_block()];
  }

  __device__ typename Model::Parked* stack() const {
    const std::size_t warp = BlockTask::own().place * (blockDim.x / kWarpLanes) + warp_in_block();
    return static_cast<typename Model::Parked*>(launch_.copies.particles) + warp * launch_.copies.per_warp;
  }

  const Launch& launch_;
};

// Gives some of the idle lanes a particle. They get copies if enough are waiting, and otherwise new
// histories.
template <class Model, class Scorer>
__device__ void give_birth(const Model& model, unsigned idle, HistoryFeed& feed,
                           CopyingScorer<Model, Scorer>& scorer, typename Model::Particle& particle,
                           typename Model::Phase& phase) {
  if (feed.exhausted() || scorer.copies() >= scorer.kEnoughCopies)
    return scorer.take_copies(idle, particle, phase);
  History history = {};
  if (feed.take(idle, history)) phase = model.start(particle, history, scorer);
}

}  // namespace kerma::gpu
