// The GPU kernel for the event schedule.
//
// Each warp has more particles than lanes, and parks those that it is not running in shared memory. It has
// three kinds of work: flights, the events between flights, and the births of new particles. It always takes
// the kind that fills the most lanes. At least a third of its slots hold work of that kind.
#pragma once

#include "gpu/warp_feeds.cuh"

namespace kerma::gpu {

struct EventBlock {
  static constexpr int kThreads = 576;  // A GPU with less shared memory gets fewer threads.
  static constexpr int kPerMultiprocessor = 2;
  // With more particles, shared memory would take over a quarter of the L1 cache.
  static constexpr int kParticlesPerWarp = 72;
};

// Holds a warp's parked particles, in two stacks that grow from the ends of one array: flights from the
// start, and events from the end. The whole warp must call each method.
template <class Model>
class WarpPool {
 public:
  using Particle = typename Model::Particle;
  using Parked = typename Model::Parked;
  using Phase = typename Model::Phase;

  __device__ explicit WarpPool(Parked* slots) : slots_(slots) {}

  // Returns the number of particles in flight, whether they are parked or in a lane.
  __device__ int flights() const { return flights_ + __popc(flying_); }
  __device__ int events() const { return events_; }

  // Parks the particles that wait for an event, and notes which lanes are in flight. Each branch of the
  // kernel's main loop ends with its own call of this function. Where the branches meet, the compiler then
  // knows that the warp has not diverged, and adds no test of that before each vote.
  __device__ void settle(const Particle& particle, Phase& phase) {
    const bool parking = phase != Phase::kFlight && phase != Phase::kBirth;
    const unsigned lanes = __ballot_sync(kAllLanes, parking);
    KERMA_EXPECT(flights_ + events_ + __popc(lanes) <= EventBlock::kParticlesPerWarp);
    if (parking) slots_[kLast - events_ - rank_among(lanes)] = Parked::at_event(particle, phase);
    events_ += __popc(lanes);
    flying_ = __ballot_sync(kAllLanes, phase == Phase::kFlight);
  }

  // Parks the particles that are in flight, which frees every lane.
  __device__ void park_flights(const Particle& particle, Phase& phase) {
    KERMA_EXPECT(flights() + events_ <= EventBlock::kParticlesPerWarp);
    if (phase == Phase::kFlight) slots_[flights_ + rank_among(flying_)] = Parked::in_flight(particle);
    phase = Phase::kBirth;
    flights_ = flights();
  }

  // Gives a parked flight to each lane that has none, until no parked flight is left.
  __device__ void take_flights(Particle& particle, Phase& phase) {
    const int slot = flights_ - 1 - rank_among(~flying_);
    __syncwarp();
    if (phase != Phase::kFlight) {
      phase = slot >= 0 ? Phase::kFlight : Phase::kBirth;
      const Parked parked = slots_[max(slot, 0)];
      parked.resume_flight(particle);
    }
    __syncwarp();
    flights_ = max(0, flights() - kWarpLanes);
  }

  // Gives each lane a particle that waits for an event, until no such particle is left. Every lane must be
  // free.
  __device__ void take_events(const Model& model, Particle& particle, Phase& phase) {
    __syncwarp();
    if (lane() < events_) {
      const Parked parked = slots_[kLast + 1 - events_ + lane()];
      phase = parked.resume_event(particle);
      if constexpr (Recalls<Model>) model.recall(particle);
    }
    __syncwarp();
    events_ = max(0, events_ - kWarpLanes);
  }

 private:
  static constexpr int kLast = EventBlock::kParticlesPerWarp - 1;

  SharedArray<Parked> slots_;
  int flights_ = 0, events_ = 0;
  unsigned flying_ = 0;
};

// Runs a phase once, and repeats it while at least Model::min_active_lanes() lanes remain in it. A minimum of
// 0 means that it is not repeated.
template <auto kPhase, class Model, class Scorer>
__device__ void run_while_enough_lanes(const Model& model, typename Model::Particle& particle,
                                       typename Model::Phase& phase, Scorer& scorer) {
  constexpr int kMinLanes = Model::min_active_lanes(Schedule::kEvent, kPhase);
  for (bool again = true; again;) {
    if (phase == kPhase) advance_with_fused<kPhase>(model, particle, phase, scorer);
    again = kMinLanes > 0 && __popc(__ballot_sync(kAllLanes, phase == kPhase)) >= kMinLanes;
  }
}

template <class Model, class Scorer>
__global__ void __launch_bounds__(EventBlock::kThreads, EventBlock::kPerMultiprocessor)
    run_events(const __grid_constant__ Model model, const __grid_constant__ Launch launch) {
  using Phase = typename Model::Phase;
  using Parked = typename Model::Parked;
  extern __shared__ uint4 shared_pools[];
  auto* const slots = reinterpret_cast<Parked*>(shared_pools);
  BlockTask::begin(launch);
  CopyingScorer<Model, Scorer> scorer(
      launch,
      reinterpret_cast<std::uint32_t*>(slots + blockDim.x / kWarpLanes * EventBlock::kParticlesPerWarp));
  WarpPool<Model> pool(slots + warp_in_block() * EventBlock::kParticlesPerWarp);
  HistoryFeed feed(launch);
  typename Model::Particle particle;
  Phase phase = Phase::kBirth;

  for (;;) {
    const int flights = pool.flights();
    int births = EventBlock::kParticlesPerWarp - flights - pool.events();
    if (feed.exhausted()) births = min(births, scorer.copies());
    if (flights + pool.events() + births == 0) break;
    if (flights >= min(max(pool.events(), births), kWarpLanes)) {
      do {
        pool.take_flights(particle, phase);
        run_while_enough_lanes<Phase::kFlight>(model, particle, phase, scorer);
        pool.settle(particle, phase);
      } while (pool.flights() >= kWarpLanes);
    } else if (pool.events() < min(births, kWarpLanes)) {
      pool.park_flights(particle, phase);
      give_birth(model, __ballot_sync(kAllLanes, lane() < births), feed, scorer, particle, phase);
      // A new particle may start in a fused phase, which is one that follows a flight at once and in which a
      // particle cannot be parked. So that phase is run at once, and the other new particles make their first
      // flight at the same time.
      if constexpr (MayStartInFusedPhase<Model>)
        advance_with_fused<Phase::kFlight>(model, particle, phase, scorer);
      pool.settle(particle, phase);
    } else {
      pool.park_flights(particle, phase);
      pool.take_events(model, particle, phase);
      for_each_phase<Phase>([&](auto step) {
        constexpr Phase kStep = decltype(step)::value;
        if constexpr (kStep != Phase::kFlight && kStep != Phase::kBirth && !Model::is_fused(kStep))
          run_while_enough_lanes<kStep>(model, particle, phase, scorer);
      });
      pool.settle(particle, phase);
    }
  }
  scorer.flush();
  BlockTask::end(launch);
}

}  // namespace kerma::gpu
