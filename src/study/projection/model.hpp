// The projection study as an executor sees it: the photons of the CT study, watched by a detector. A stage is
// a view.
#pragma once

#include "core/cell_tally.hpp"
#include "scanner/source.hpp"
#include "study/common/photon_scheduling.hpp"

namespace kerma::projection {

// In the order of kImageKinds.
enum class Kind : std::uint32_t { kPrimary, kCompton, kRayleigh, kMultiple, kCount };

struct DetectedPhoton : Photon {
  static constexpr std::uint32_t kMaxBatches =
      64;  // The rest of a parked photon's bits for it hold the marks.
  static constexpr std::uint32_t kKindBits = 3, kInFront = 4, kEscaped = 8;

  std::uint32_t marks =
      0;  // Its Kind, and whether its present straight line began before the detector's plane.
};

struct ParkedDetectedPhoton {
  ParkedPhoton parked;

  KERMA_HD static ParkedDetectedPhoton in_flight(const DetectedPhoton& photon) {
    return {ParkedPhoton::in_flight(packed(photon))};
  }
  KERMA_HD static ParkedDetectedPhoton at_event(const DetectedPhoton& photon, PhotonPhase phase) {
    return {ParkedPhoton::at_event(packed(photon), phase)};
  }
  KERMA_HD void resume_flight(DetectedPhoton& photon) const {
    parked.resume_flight(photon);
    unpack(photon);
  }
  KERMA_HD PhotonPhase resume_event(DetectedPhoton& photon) const {
    const PhotonPhase phase = parked.resume_event(photon);
    unpack(photon);
    return phase;
  }

 private:
  KERMA_HD static Photon packed(DetectedPhoton photon) {
    photon.batch += photon.marks * DetectedPhoton::kMaxBatches;
    return photon;
  }
  KERMA_HD static void unpack(DetectedPhoton& photon) {
    photon.marks = photon.batch / DetectedPhoton::kMaxBatches;
    photon.batch %= DetectedPhoton::kMaxBatches;
  }
};

// The source and the detector of the present stage.
struct Pose {
  using Row = UnitSolid<float>::Row;

  Row depth, column, row;  // Of a position in voxels: mm beyond the detector, and pixels from its corner.
  Vec3f source_mm;
  Vec3f x, y, z;         // A gantry's axes. Or a field's two edges, and its corner as seen from the source.
  float nearest_mm = 0;  // Of the field.
};

struct Model : PhotonScheduling<Estimator::kExpected> {
  using Particle = DetectedPhoton;
  using Parked = ParkedDetectedPhoton;
  static constexpr int kViewShift = 50;  // A history's number leaves the bits above this for its view.

  WorldView world;
  SourceView source;  // A fan's tube is at the origin and shines along +y.
  bool has_fan = false;
  const Pose* poses = nullptr;  // By view, on the host.
  std::uint32_t columns = 0, rows = 0;
  StreamKey stream;
  CellTallyView cell_tally;  // By kind, row and column.
  Pose pose = {};
  std::uint64_t first_number = 0;

  void begin(const Stage& stage) {
    pose = poses[stage.number];
    first_number = std::uint64_t{stage.number} << kViewShift;
  }

  KERMA_HD std::uint32_t bin_of(Kind kind) const { return world.bin_of(Ledger::kCount) + row(kind); }

  template <class Scorer>
  KERMA_HD Phase start(Particle& photon, History history, Scorer& scorer) const {
    photon.random = Random(stream, first_number + history.number);
    photon.batch = history.batch;
    const Emission emission = has_fan ? from_fan(photon.random) : from_point(photon.random);
    const Vec3f origin = world.grid.from_mm(pose.source_mm);
    photon.marks = pose.depth(origin) < 0 ? Particle::kInFront : 0;
    // A cone's rays are too steep to gain from the outline, and many miss the array.
    const Phase next =
        Transport<Scorer>(world, photon, scorer)
            .template launch<false>(pose.source_mm, emission.direction, emission.energy_keV, 1);
    return after_surroundings(photon, origin, next, scorer);
  }

  template <Phase kPhase, class Scorer>
  KERMA_HD Phase advance(Particle& photon, Scorer& scorer) const {
    const Vec3f before = photon.position;
    if constexpr (kPhase == Phase::kLeaving) {
      if ((photon.marks & Particle::kEscaped) != 0)
        return after_surroundings(photon, before, Phase::kBirth, scorer);
    }
    const Phase next = Transport<Scorer>(world, photon, scorer).template advance<kPhase>();
    if constexpr (kPhase == Phase::kLanding) {
      // Scoring waits for an event, where it has more lanes than among the flights.
      if (next == Phase::kBirth && (photon.marks & Particle::kInFront) != 0 &&
          (photon.voxel == GridView::kOutside || is_beyond(photon))) {
        photon.marks |= Particle::kEscaped;
        photon.label = world.outside();
        return Phase::kLeaving;
      }
    }
    if constexpr (kPhase == Phase::kLeaving || kPhase == Phase::kApproach)
      return after_surroundings(photon, before, next, scorer);
    if constexpr (kPhase == Phase::kCollision) collided(photon, before, next, scorer);
    if constexpr (kPhase == Phase::kTurn)
      photon.marks = (photon.marks & Particle::kKindBits) | (is_beyond(photon) ? 0 : Particle::kInFront);
    return next;
  }

  KERMA_HD void recall(Photon& photon) const { photon.material = world.media[row(photon.label)].material; }
  [[gnu::always_inline]] void prefetch(const Photon& photon) const {
    world.clearances.prefetch(world.grid, photon.voxel, photon.position);
  }
  static std::uint32_t most_copies() { return 1; }

  template <class Visit>
  void for_each_span(Visit&& visit) {
    world.for_each_span(visit);
    source.for_each_span(visit);
  }

 private:
  template <class Scorer>
  using Transport = PhotonTransport<Estimator::kExpected, true, Scorer, false>;

  KERMA_HD Emission from_fan(Random& random) const {
    Emission emission = source.fan.emit(0, source.spectra, random);
    const Vec3f along = emission.direction;
    emission.direction = along.x * pose.x + along.y * pose.y + along.z * pose.z;
    return emission;
  }

  // A point of the field is kept in proportion to the solid angle of its surroundings, which goes as 1 / r^3.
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

  // A photon that is lost has gone too far for its position to be exact, so its line is taken from `before`.
  template <class Scorer>
  KERMA_HD Phase after_surroundings(Particle& photon, Vec3f before, Phase next, Scorer& scorer) const {
    if (next == Phase::kBirth) detect(photon, before, scorer);
    return next;
  }

  template <class Scorer>
  KERMA_HD void collided(Particle& photon, Vec3f place, Phase next, Scorer& scorer) const {
    if (is_beyond(photon)) detect(photon, place, scorer);
    const Kind single = next == Phase::kCompton    ? Kind::kCompton
                        : next == Phase::kRayleigh ? Kind::kRayleigh
                                                   : Kind::kMultiple;
    photon.marks =
        row((photon.marks & Particle::kKindBits) == row(Kind::kPrimary) ? single : Kind::kMultiple);
  }

  // Scores the photon where its line, which passes through `point`, meets the detector.
  template <class Scorer>
  KERMA_HD void detect(Particle& photon, Vec3f point, Scorer& scorer) const {
    const Vec3f pace = photon.direction * world.grid.voxels_per_mm;
    const float approach = dot(pose.depth.gradient, pace);
    if ((photon.marks & Particle::kInFront) == 0 || approach <= 0) return;
    const Vec3f hit = point - (pose.depth(point) / approach) * pace;
    const std::uint32_t across = math::floor_index(pose.column(hit));
    const std::uint32_t down = math::floor_index(pose.row(hit));
    if (across >= columns || down >= rows) return;
    const std::uint32_t kind = photon.marks & Particle::kKindBits;
    const std::uint32_t quanta =
        round_stochastically(kQuantaPerKeV * photon.energy_keV, photon.random.uniform());
    scorer.add(bin_of(Kind{kind}), photon.batch, quanta);
    cell_tally.add((kind * rows + down) * columns + across, quanta, 0, photon.random.bits());
  }
};

// What an executor is asked to do.
struct Job {
  Model model;
  TallyShape shape;
  Schedule schedule;
};

}  // namespace kerma::projection
