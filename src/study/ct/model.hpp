// The CT study's model for an executor. It starts photons at the source and transports them through the
// world.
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
  CellTallyView cell_tally = {};  // This is the dose map. The executor allocates its storage.
  MapCells map_cells = {};

  template <class Visit>
  void for_each_span(Visit&& visit) {
    world.for_each_span(visit);
    source.for_each_span(visit);
  }
};

// Lists the tallies that a model can keep besides those of the labels. Each costs time, and includes those
// before it. The model with none also takes only plain sources, whose photons play no roulette.
enum class Extras { kNone, kSkeleton, kMap };

template <class Lookup, Estimator kEstimator, Extras kExtras = Extras::kNone,
          Energies kEnergies = Energies::kOfTubes>
struct Model : Tables, PhotonScheduling<kEstimator> {
  static constexpr bool kMap = kExtras == Extras::kMap;
  static constexpr Sources kSources = kEnergies == Energies::kAny ? Sources::kAny
                                      : kExtras == Extras::kNone  ? Sources::kPlain
                                                                  : Sources::kAnyTube;
  // A run that has a map, high energies or the collision estimator is never aimed at distant organs.
  static constexpr Reduction kReduction = kExtras == Extras::kSkeleton && kEstimator == Estimator::kExpected
                                              ? Reduction::kDistant
                                              : Reduction::kNear;
  // A photon that scores a map needs more registers on a GPU, so its blocks have fewer threads.
  static constexpr int kHistoryThreads = kMap ? 640 : 768;
  static constexpr bool kMayStartInFusedPhase = true;
  using Particle = std::conditional_t<kMap, MappedPhoton, Photon>;
  using Parked = std::conditional_t<kMap, ParkedMappedPhoton, ParkedPhoton>;
  using Phase = PhotonPhase;
  template <class Scorer>
  using Transport =
      PhotonTransport<Lookup, kEstimator, kExtras != Extras::kNone, Scorer, kReduction, kEnergies>;
  static_assert(HistoryLayout::kMaxBatches <= Photon::kMaxBatches);

  struct Drawn {
    Random random;
    std::uint32_t batch;
    Emission emission;
  };

  KERMA_HD Drawn draw(History history) const {
    Drawn drawn = {Random(stream, history.number), history.batch, {}};
    drawn.emission = source.emit<kSources>(history.rotation, drawn.random);
    return drawn;
  }

  template <class Scorer>
  KERMA_HD Phase launch(Particle& photon, const Drawn& drawn, Scorer& scorer) const {
    photon.random = drawn.random;
    photon.batch = drawn.batch;
    if constexpr (kMap) photon.last_voxel = {};
    const Emission emission = source.complete<kSources>(drawn.emission, photon.random);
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
      using Mapping = DoseMapScorer<Scorer, std::is_same_v<Lookup, InsetLookup>, kEnergies == Energies::kAny>;
      Mapping mapping = {scorer, world, cell_tally, map_cells, photon};
      return Transport<Mapping>(world, photon, mapping).template advance<kPhase>();
    } else {
      return Transport<Scorer>(world, photon, scorer).template advance<kPhase>();
    }
  }

  KERMA_HD void recall(Photon& photon) const { photon.material = world.media[row(photon.label)].material; }
  [[gnu::always_inline]] void prefetch(const Photon& photon) const {
    if constexpr (std::is_same_v<Lookup, InsetLookup>) {
      if (const std::uint32_t fine = world.inset.index_at(photon.position); fine != GridView::kOutside)
        return __builtin_prefetch(world.inset.voxels.data + fine);
    }
    if constexpr (std::is_same_v<Lookup, MeshLookup>) {
      if (photon.voxel != GridView::kOutside) __builtin_prefetch(world.mesh.cells.data + photon.voxel);
    }
    world.safety_map.prefetch(world.grid, photon.voxel, photon.position);
  }
  // A history has no bound on its copies. Those that wait at one time are far fewer than this allows.
  std::uint32_t most_copies() const {
    if (world.splitting.is_on()) return SplitResult::kMostPhotons;
    return kEnergies == Energies::kAny ? 2 : 1;
  }
};

// A Job holds everything that is needed to make an executor for this study.
struct Job {
  Tables tables;
  std::string world_digest;  // A GPU reuses its copy of the world if this digest matches.
  Estimator estimator;
  TallyShape shape;
  Schedule schedule;
  std::string field_digest =
      {};  // If this is not empty, it does the same for the tables of the tube's field.
};

// Returns use(lookup) for the kind of the world's geometry.
template <class Use>
auto with_lookup_of(const WorldView& world, Use use) {
  if (world.has_shapes()) return use(ShapeLookup{});
  if (world.has_inset()) return use(InsetLookup{});
  return world.has_mesh() ? use(MeshLookup{}) : use(VoxelLookup{});
}

// Returns an executor of the model with the fewest extra tallies that the job allows. `where` goes to the
// executor's constructor: it is the number of threads for the CPU, and the device for a GPU.
template <template <class> class ExecutorOf, class Where>
std::unique_ptr<Executor> make_executor(const Job& job, const Where& where) {
  const auto make = [&]<class Chosen>(const Chosen& model) -> std::unique_ptr<Executor> {
    return std::make_unique<ExecutorOf<Chosen>>(model, job.shape, job.schedule, where);
  };
  const Tables& tables = job.tables;
  constexpr Estimator kExpected = Estimator::kExpected, kCollision = Estimator::kCollision;
  if (tables.world.physics.cross_sections.has_high_energies() || tables.source.surrounds()) {
    // These two are seldom used, so one model of each estimator serves both, with or without a map.
    return with_lookup_of(tables.world, [&]<class Lookup>(Lookup /*kind*/) {
      if (job.estimator == kCollision)
        return make(Model<Lookup, kCollision, Extras::kSkeleton, Energies::kAny>{tables, {}});
      return make(Model<Lookup, kExpected, Extras::kMap, Energies::kAny>{tables, {}});
    });
  }
  if (tables.world.has_shapes()) {
    if (job.estimator == kCollision)
      return make(Model<ShapeLookup, kCollision, Extras::kSkeleton>{tables, {}});
    return make(Model<ShapeLookup, kExpected, Extras::kSkeleton>{tables, {}});
  }
  const auto make_with_lookup = [&]<class Lookup>(Lookup /*kind*/) {
    if (job.estimator == kCollision) return make(Model<Lookup, kCollision, Extras::kSkeleton>{tables, {}});
    if (tables.cell_tally.cells > 0) return make(Model<Lookup, kExpected, Extras::kMap>{tables, {}});
    return make(Model<Lookup, kExpected, Extras::kSkeleton>{tables, {}});
  };
  if (tables.world.has_inset()) return make_with_lookup(InsetLookup{});
  if (tables.world.has_mesh()) return make_with_lookup(MeshLookup{});
  if (job.estimator == kCollision) return make(Model<VoxelLookup, kCollision, Extras::kSkeleton>{tables, {}});
  if (tables.cell_tally.cells > 0) return make(Model<VoxelLookup, kExpected, Extras::kMap>{tables, {}});
  if (tables.world.skeleton.is_on() || !tables.source.is_plain() || tables.world.splitting.thins_source())
    return make(Model<VoxelLookup, kExpected, Extras::kSkeleton>{tables, {}});
  return make(Model<VoxelLookup, kExpected>{tables, {}});
}

}  // namespace kerma::ct
