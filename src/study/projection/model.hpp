// The projection study's model for an executor. It transports photons as the CT study does, and scores those
// that cross a flat detector. Each view, which is one position of the source and the detector, is one stage
// (one run of the executor).
#pragma once

#include "core/cell_tally.hpp"
#include "scanner/source.hpp"
#include "study/common/photon_scheduling.hpp"
#include "study/projection/image_names.hpp"
#include "transport/dose_map_scorer.hpp"

namespace kerma::projection {

// A photon's Kind says how it has scattered so far. The order is that of kImageKinds.
enum class Kind : std::uint32_t { kPrimary, kCompton, kRayleigh, kMultiple, kCount };

struct PhotonMarks {
  // The number of batches is limited because, while a photon waits in a queue, `marks` is packed into the
  // upper bits of its batch number.
  static constexpr std::uint32_t kMaxBatches = 64;
  static constexpr std::uint32_t kKindBits = 3, kInFront = 4, kEscaped = 8;

  // The marks hold the photon's Kind. kInFront is set if its present straight path began in front of the
  // detector's plane, and kEscaped if its transport has ended but it has yet to be scored.
  std::uint32_t marks = 0;
};

template <class Base>
struct DetectedPhoton : Base, PhotonMarks {
  using PhotonMarks::kMaxBatches;
};

template <class Base, class ParkedBase>
struct ParkedDetectedPhoton {
  using Particle = DetectedPhoton<Base>;

  ParkedBase parked;

  KERMA_HD static ParkedDetectedPhoton in_flight(const Particle& photon) {
    return {ParkedBase::in_flight(packed(photon))};
  }
  KERMA_HD static ParkedDetectedPhoton at_event(const Particle& photon, PhotonPhase phase) {
    return {ParkedBase::at_event(packed(photon), phase)};
  }
  KERMA_HD void resume_flight(Particle& photon) const {
    parked.resume_flight(photon);
    unpack(photon);
  }
  KERMA_HD PhotonPhase resume_event(Particle& photon) const {
    const PhotonPhase phase = parked.resume_event(photon);
    unpack(photon);
    return phase;
  }

 private:
  KERMA_HD static Base packed(Particle photon) {
    KERMA_EXPECT(photon.batch < Particle::kMaxBatches);
    photon.batch += photon.marks * Particle::kMaxBatches;
    return photon;
  }
  KERMA_HD static void unpack(Particle& photon) {
    photon.marks = photon.batch / Particle::kMaxBatches;
    photon.batch %= Particle::kMaxBatches;
  }
};

// A Pose places the source and the detector for one view.
struct Pose {
  using Row = UnitSolid<float>::Row;

  // These linear functions map a position in units of voxels to its depth in mm beyond the detector, and to
  // its column and row in pixels from the detector's corner.
  Row depth, column, row;
  Vec3f source_mm;
  // For a fan, these are the gantry's axes. For a point source, they are the field's two edges and the
  // field's corner as seen from the source.
  Vec3f x, y, z;
  float nearest_mm = 0;  // This is the distance from a point source to the nearest point of its field.
  float weight = 1;      // This is the tube current over its mean in all views.
};

// Holds the tables that the model reads, whatever the kind of its geometry.
struct Tables {
  WorldView world;
  SourceView source;  // A fan's tube is at the origin and shines along +y.
  bool has_fan = false;
  const Pose* poses = nullptr;  // There is a pose for each view. Only the host reads them.
  std::uint32_t columns = 0, rows = 0;
  StreamKey stream;
  // The cells of any dose map come first. The images follow, indexed by kind, row and column.
  CellTallyView cell_tally;
  std::uint32_t first_detector_bin = 0;  // The tally of the detector has a bin for each Kind.
  std::uint32_t first_pixel = 0;
  MapCells map_cells = {};
};

// The general model also has high energies, a varying tube current and a dose map, each of which may be off.
template <class Lookup, bool kGeneral>
struct Model : Tables, PhotonScheduling<Estimator::kExpected> {
  using Base = std::conditional_t<kGeneral, MappedPhoton, Photon>;
  using Particle = DetectedPhoton<Base>;
  using Parked = ParkedDetectedPhoton<Base, std::conditional_t<kGeneral, ParkedMappedPhoton, ParkedPhoton>>;
  static constexpr int kHistoryThreads = kGeneral ? 640 : 768;
  static constexpr int kViewShift = 50;  // The view's index fills a history's number from this bit up.

  Pose pose = {};
  std::uint64_t first_number = 0;

  void begin(const Stage& stage) {
    pose = poses[stage.number];
    first_number = std::uint64_t{stage.number} << kViewShift;
  }

  template <class Scorer>
  KERMA_HD Phase start(Particle& photon, History history, Scorer& scorer) const {
    photon.random = Random(stream, first_number + history.number);
    photon.batch = history.batch;
    if constexpr (kGeneral) photon.last_voxel = {};
    const Emission emission = has_fan ? from_fan(photon.random) : from_point(photon.random);
    const Vec3f origin = world.grid.from_mm(pose.source_mm);
    photon.marks = pose.depth(origin) < 0 ? Particle::kInFront : 0;
    // The argument `false` turns off the shortcut that flies a new photon straight to the outline of the
    // phantom's heavier matter. A cone beam's rays are too steep to gain from that shortcut, and many miss
    // the phantom's array.
    const Phase next = Transport<Scorer>(world, photon, scorer)
                           .template launch<false>(pose.source_mm, emission.direction, emission.energy_keV,
                                                   kGeneral ? pose.weight : 1);
    return after_surroundings(photon, origin, next, scorer);
  }

  template <Phase kPhase, class Scorer>
  KERMA_HD Phase advance(Particle& photon, Scorer& scorer) const {
    const Vec3f before = photon.position;
    if constexpr (kPhase == Phase::kLeaving) {
      if ((photon.marks & Particle::kEscaped) != 0)
        return after_surroundings(photon, before, Phase::kBirth, scorer);
    }
    const float carried_keV = carried_by(photon);
    const Phase next = transport<kPhase>(photon, scorer);
    if constexpr (kPhase == Phase::kTentativeCollision) {
      // A photon that has ended outside the array or beyond the detector is only marked here, and is scored
      // in the phase kLeaving. More of a GPU warp's threads then score together than would during flights.
      if (next == Phase::kBirth && (photon.marks & Particle::kInFront) != 0 &&
          (photon.voxel == GridView::kOutside || is_beyond(photon))) {
        photon.marks |= Particle::kEscaped;
        photon.label = world.outside();
        return Phase::kLeaving;
      }
    }
    if constexpr (kPhase == Phase::kLeaving || kPhase == Phase::kApproach)
      return after_surroundings(photon, before, next, scorer);
    if constexpr (kPhase == Phase::kCollision) collided(photon, before, carried_keV, next, scorer);
    if constexpr (kPhase == Phase::kTurn)
      photon.marks = (photon.marks & Particle::kKindBits) | (is_beyond(photon) ? 0 : Particle::kInFront);
    return next;
  }

  KERMA_HD void recall(Photon& photon) const { photon.material = world.media[row(photon.label)].material; }
  [[gnu::always_inline]] void prefetch(const Photon& photon) const {
    world.safety_map.prefetch(world.grid, photon.voxel, photon.position);
  }
  static std::uint32_t most_copies() { return 1; }

  template <class Visit>
  void for_each_span(Visit&& visit) {
    world.for_each_span(visit);
    source.for_each_span(visit);
  }

 private:
  template <class Scorer>
  using Transport = PhotonTransport<Lookup, Estimator::kExpected, true, Scorer, Reduction::kNone,
                                    kGeneral ? Energies::kAny : Energies::kOfTubes>;

  template <Phase kPhase, class Scorer>
  KERMA_HD Phase transport(Particle& photon, Scorer& scorer) const {
    if constexpr (kGeneral) {
      using Mapping = DoseMapScorer<Scorer, false, true>;
      Mapping mapping = {scorer, world, cell_tally, map_cells, photon};
      return Transport<Mapping>(world, photon, mapping).template advance<kPhase>();
    } else {
      return Transport<Scorer>(world, photon, scorer).template advance<kPhase>();
    }
  }

  KERMA_HD static float carried_by(const Photon& photon) {
    return kGeneral ? photon.weight * photon.energy_keV : photon.energy_keV;
  }

  KERMA_HD Emission from_fan(Random& random) const {
    Emission emission = source.fan.emit(0, source.spectra, random);
    const Vec3f along = emission.direction;
    emission.direction = along.x * pose.x + along.y * pose.y + along.z * pose.z;
    return emission;
  }

  // Emits isotropically into the field. A uniform point of the field is accepted in proportion to the solid
  // angle per unit area there, which goes as 1 / r^3.
  KERMA_HD Emission from_point(Random& random) const {
    for (;;) {
      const float across = random.uniform();
      const float down = random.uniform();
      const Vec3f ray = pose.z + across * pose.x + down * pose.y;
      const float inverse = 1 / math::sqrt(dot(ray, ray));
      const float nearness = pose.nearest_mm * inverse;
      if (random.uniform() < nearness * nearness * nearness)
        return {{}, inverse * ray, source.spectra.sample(0, random), 1};
    }
  }

  KERMA_HD bool is_beyond(const Particle& photon) const { return pose.depth(photon.position) >= 0; }

  // Scores a photon that has left the world. It has gone too far for its position to be exact, so its line of
  // flight is taken through `before`, its position before the last step.
  template <class Scorer>
  KERMA_HD Phase after_surroundings(Particle& photon, Vec3f before, Phase next, Scorer& scorer) const {
    if (next == Phase::kBirth) detect(photon, before, carried_by(photon), scorer);
    return next;
  }

  // `carried_keV` is the photon's weight times its energy before the collision, since a pair changes both.
  template <class Scorer>
  KERMA_HD void collided(Particle& photon, Vec3f place, float carried_keV, Phase next, Scorer& scorer) const {
    if (is_beyond(photon)) detect(photon, place, carried_keV, scorer);
    const Kind single = next == Phase::kCompton    ? Kind::kCompton
                        : next == Phase::kRayleigh ? Kind::kRayleigh
                                                   : Kind::kMultiple;
    photon.marks =
        row((photon.marks & Particle::kKindBits) == row(Kind::kPrimary) ? single : Kind::kMultiple);
  }

  // Scores the photon where its line of flight, which passes through `point`, meets the detector.
  template <class Scorer>
  KERMA_HD void detect(Particle& photon, Vec3f point, float carried_keV, Scorer& scorer) const {
    const Vec3f pace = photon.direction * world.grid.voxels_per_mm;
    const float approach = dot(pose.depth.gradient, pace);
    if ((photon.marks & Particle::kInFront) == 0 || approach <= 0) return;
    const Vec3f hit = point - (pose.depth(point) / approach) * pace;
    const std::uint32_t across = math::floor_index(pose.column(hit));
    const std::uint32_t down = math::floor_index(pose.row(hit));
    if (across >= columns || down >= rows) return;
    const std::uint32_t kind = photon.marks & Particle::kKindBits;
    const std::uint32_t quanta = round_stochastically(kQuantaPerKeV * carried_keV, photon.random.uniform());
    scorer.add(first_detector_bin + kind, photon.batch, quanta);
    cell_tally.add((kGeneral ? first_pixel : 0) + (kind * rows + down) * columns + across, quanta, 0,
                   photon.random.bits());
  }
};

// A Job holds everything that is needed to make an executor for this study.
struct Job {
  Tables tables;
  std::string world_digest;  // A GPU reuses its copy of the world if this digest matches.
  TallyShape shape;
  Schedule schedule;
  bool is_general;  // Whether it needs the general model.
};

// Returns an executor of the model for the job's geometry. `where` goes to the executor's constructor: it is
// the number of threads for the CPU, and the device for a GPU.
template <template <class> class ExecutorOf, class Where>
std::unique_ptr<Executor> make_executor(const Job& job, const Where& where) {
  const auto make = [&]<class Chosen>(const Chosen& model) -> std::unique_ptr<Executor> {
    return std::make_unique<ExecutorOf<Chosen>>(model, job.shape, job.schedule, where);
  };
  const auto make_with_lookup = [&]<class Lookup>(Lookup /*kind*/) {
    return job.is_general ? make(Model<Lookup, true>{job.tables, {}})
                          : make(Model<Lookup, false>{job.tables, {}});
  };
  if (job.tables.world.has_mesh()) return make_with_lookup(MeshLookup{});
  return job.tables.world.has_shapes() ? make_with_lookup(ShapeLookup{}) : make_with_lookup(VoxelLookup{});
}

}  // namespace kerma::projection
