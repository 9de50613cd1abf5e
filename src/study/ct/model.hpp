// The CT study as an executor sees it: photons from the source, through the world.
#pragma once

#include <memory>
#include <type_traits>

#include "scanner/source.hpp"
#include "study/common/photon_scheduling.hpp"
#include "transport/dose_map_scorer.hpp"

namespace kerma::ct {

struct Tables {
  WorldView world;
  SourceView source;
  StreamKey stream;
  CellTallyView cell_tally = {};  // The dose map. An executor gives it its words.

  template <class Visit>
  void for_each_span(Visit&& visit) {
    world.for_each_span(visit);
    source.for_each_span(visit);
  }
};

// The tallies that a model can keep besides the labels'. Each costs time, and includes those before it.
enum class Extras { kNone, kSkeleton, kMap };

template <Estimator kEstimator, Extras kExtras = Extras::kNone>
struct Model : Tables, PhotonScheduling<kEstimator> {
  static constexpr bool kMap = kExtras == Extras::kMap;
  static constexpr bool kMayStartInSequel = true;
  using Particle = std::conditional_t<kMap, MappedPhoton, Photon>;
  using Parked = std::conditional_t<kMap, ParkedMappedPhoton, ParkedPhoton>;
  using Phase = PhotonPhase;
  template <class Scorer>
  using Transport = PhotonTransport<kEstimator, kExtras != Extras::kNone, Scorer>;
  static_assert(HistoryLayout::kMaxBatches <= Photon::kMaxBatches);

  struct Drawn {
    Random random;
    std::uint32_t batch;
    Emission emission;
  };

  KERMA_HD Drawn draw(History history) const {
    Drawn drawn = {Random(stream, history.number), history.batch, {}};
    drawn.emission = source.emit(history.rotation, drawn.random);
    return drawn;
  }

  template <class Scorer>
  KERMA_HD Phase launch(Particle& photon, const Drawn& drawn, Scorer& scorer) const {
    photon.random = drawn.random;
    photon.batch = drawn.batch;
    if constexpr (kMap) photon.streak = {};
    const Emission emission = source.with_current(drawn.emission);
    return Transport<Scorer>(world, photon, scorer)
        .template launch<true>(emission.position_mm, emission.direction, emission.energy_keV,
                               emission.weight);
  }

  template <class Scorer>
  KERMA_HD Phase start(Particle& photon, History history, Scorer& scorer) const {
    return launch(photon, draw(history), scorer);
  }

  template <Phase kPhase, class Scorer>
  KERMA_HD Phase advance(Particle& photon, Scorer& scorer) const {
    if constexpr (kMap) {
      DoseMapScorer<Scorer> mapping = {scorer, world, cell_tally, photon};
      return Transport<DoseMapScorer<Scorer>>(world, photon, mapping).template advance<kPhase>();
    } else {
      return Transport<Scorer>(world, photon, scorer).template advance<kPhase>();
    }
  }

  KERMA_HD void recall(Photon& photon) const { photon.material = world.media[row(photon.label)].material; }
  [[gnu::always_inline]] void prefetch(const Photon& photon) const {
    world.clearances.prefetch(world.grid, photon.voxel, photon.position);
  }
  std::uint32_t most_copies() const { return world.splitting.is_on() ? 1U << Photon::kMaxHalvings : 1; }
};

// What an executor is asked to do.
struct Job {
  Tables tables;
  Estimator estimator;
  TallyShape shape;
  Schedule schedule;
};

// `where` is the number of threads, or of the device.
template <template <class> class ExecutorOf>
std::unique_ptr<Executor> make_executor(const Job& job, int where) {
  const auto make = [&]<class Chosen>(const Chosen& model) -> std::unique_ptr<Executor> {
    return std::make_unique<ExecutorOf<Chosen>>(model, job.shape, job.schedule, where);
  };
  if (job.estimator == Estimator::kCollision)
    return make(Model<Estimator::kCollision, Extras::kSkeleton>{job.tables, {}});
  if (job.tables.cell_tally.cells > 0) return make(Model<Estimator::kExpected, Extras::kMap>{job.tables, {}});
  if (job.tables.world.skeleton.is_on())
    return make(Model<Estimator::kExpected, Extras::kSkeleton>{job.tables, {}});
  return make(Model<Estimator::kExpected>{job.tables, {}});
}

}  // namespace kerma::ct
