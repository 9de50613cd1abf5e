// The optical study's model for an executor: the life of one packet of light. Scattering, interfaces and
// roulette follow MCML (Wang, Jacques and Zheng, Comput. Methods Programs Biomed. 47, 131, 1995).
//
// Absorption is continuous here. A packet flies between scatterings that are drawn from mu_s alone, and its
// weight falls as exp(-mu_a s) on the way. Weight times path length is summed while the packet stays in a
// cell, which gives both the fluence and the absorption there.
#pragma once

#include <memory>
#include <variant>

#include "core/cell_tally.hpp"
#include "engine/executor.hpp"
#include "engine/parked_whole.hpp"
#include "study/optical/optics.hpp"
#include "study/optical/spaces.hpp"
#include "study/optical/visit_sample.hpp"

namespace kerma::optical {

enum class PacketPhase : int {
  kFlight,  // The packet flies to the next face or scattering.
  kScattering,
  kInterface,  // The packet is at a change of refractive index, at the surface, or at a face that may be
               // scored.
  kRoulette,
  kStopped,  // The packet has reached the time limit, or has taken too many steps.
  kBirth,
  kCount,
};

// A fate is a way in which light ends other than by absorption, such as escape through the top. The fates are
// the first bins of the tally. A bin for each region follows, from region 1, and then a bin for each cell of
// a layered geometry, and one for each direction of each interface.
enum class Fate : std::uint32_t {
  kSpecular,
  kTop,
  kBottom,
  kSide,
  kMissed,
  kExpired,
  kLost,
  kLostPackets,
  kCount
};

inline constexpr float kQuantaPerWeight = 0x1p20F;
// A packet of weight 1 scores this many quanta, the tally's integer units, when it crosses a typical cell.
inline constexpr float kQuantaPerCrossing = 0x1p18F;

struct alignas(16) Medium {
  float absorption_per_mm, scattering_per_mm, index;
  float quanta_per_mm;
};

struct alignas(8) Deflection {
  float g;
  // This is the refractive index that interfaces see. The outside may have 0, which matches any index.
  float index;
};

template <class Space>
struct Packet {
  typename Space::Place place;
  Vec3f direction;
  Random random;
  float weight;
  float depth;              // This is the optical depth that is left before the next scattering.
  float reach_mm;           // This is the optical path (n times length) left before the time limit.
  float score;              // This is the score in quanta since the packet entered its cell.
  std::uint32_t in_region;  // These quanta have yet to be added to the tally of the packet's region.
  std::uint32_t region, batch, steps;
  std::uint32_t face;  // This is the face at which the packet waits for kInterface.
  VisitSample visits;
};

// One direction through a face between two regions, whose light is scored.
struct alignas(8) InnerFace {
  std::uint32_t key;  // This is kSides * cell + side, for the cell that the light leaves.
  std::uint32_t bin;  // This bin of the tally has all the faces between the same regions, in this direction.
};

// Holds the tables that do not depend on the kind of geometry.
struct Tables {
  Span<Medium> media;  // Both `media` and `deflections` are indexed by region.
  Span<Deflection> deflections;
  EmittersView sources;
  bool takes_specular = true;
  float roulette_below = 0, survival = 1;
  float reach_mm = kFar;
  float longest_step_mm = 0;  // This limit keeps one step's score within 32 bits.

  // The cell tally has the cells, then the faces of the surface, then the pixels of the reflectance, and then
  // the inner faces. Each face of the surface is listed as kSides * cell + side, in rising order.
  Span<std::uint32_t> surface;
  std::uint32_t first_face = 0;
  Vec3f image_corner_mm, pixels_per_mm;
  std::uint32_t columns = 0, rows = 0;
  CellTallyView cell_tally;
  StreamKey stream;
  Span<InnerFace> inner_faces;  // These are in rising order of their keys.
  std::uint32_t first_inner_face = 0;
};

template <class Space>
struct Model : Tables {
  using Particle = Packet<Space>;
  using Phase = PacketPhase;
  using Parked = ParkedWhole<Particle, Phase>;
  static constexpr std::uint32_t kMostSteps = 1U << 20;
  static constexpr int kHistoryThreads = 576;  // This is the size of a block of the GPU's history kernel.

  Space space;

  template <class Scorer>
  KERMA_HD Phase start(Particle& packet, History history, Scorer& scorer) const {
    Random random(stream, history.number);
    Ray ray = sources.emit(random);
    KERMA_EXPECT(is_unit(ray.direction));
    const Entry entry = space.enter(ray);
    ray.direction = ray.direction * entry.mirrored;
    const float depth = random.optical_depth();
    packet = {entry.place,
              ray.direction,
              random,
              1,
              depth,
              reach_mm,
              0,
              0,
              entry.region,
              history.batch,
              0,
              0,
              VisitSample(history.number)};
    if (entry.region == kOutside) return end(packet, Fate::kMissed, scorer);
    if (entry.inward == Vec3f{}) return Phase::kFlight;
    const Refraction refraction = refract(ray.direction, entry.inward, index_ratio(kOutside, entry.region));
    if (refraction.reflectance == 1) return end(packet, Fate::kSpecular, scorer);
    packet.direction = refraction.direction;
    if (!takes_specular) return Phase::kFlight;
    scorer.add(row_of(Fate::kSpecular), packet.batch, quanta_of(refraction.reflectance, packet));
    packet.weight = 1 - refraction.reflectance;
    return Phase::kFlight;
  }

  template <Phase kPhase, class Scorer>
  KERMA_HD Phase advance(Particle& packet, Scorer& scorer) const {
    if constexpr (kPhase == Phase::kFlight) return fly(packet, scorer);
    if constexpr (kPhase == Phase::kScattering) return scatter(packet);
    if constexpr (kPhase == Phase::kInterface) return meet_interface(packet, scorer);
    if constexpr (kPhase == Phase::kRoulette) return play_roulette(packet, scorer);
    if constexpr (kPhase == Phase::kStopped) return stop(packet, scorer);
  }

  static void prefetch(const Particle& /*packet*/) {}
  static constexpr Phase kCopyPhase = Phase::kFlight;
  static std::uint32_t most_copies() { return 1; }
  KERMA_HD static constexpr bool is_fused(Phase phase) { return phase == Phase::kScattering; }
  static constexpr bool is_arithmetic(Phase /*phase*/) { return false; }
  KERMA_HD static constexpr int min_active_lanes(Schedule schedule, Phase phase) {
    if (phase == Phase::kFlight) return 26;
    return phase == Phase::kBirth && schedule == Schedule::kHistory ? 4 : 0;
  }

  template <class Visit>
  void for_each_span(Visit&& visit) {
    visit(media);
    visit(deflections);
    visit(sources.emitters);
    visit(sources.by_power);
    visit(surface);
    visit(inner_faces);
    space.for_each_span(visit);
  }

 private:
  KERMA_HD static std::uint32_t row_of(Fate fate) { return static_cast<std::uint32_t>(fate); }
  KERMA_HD static std::uint32_t quanta_of(float weight, Particle& packet) {
    return round_stochastically(kQuantaPerWeight * weight, packet.random.uniform());
  }

  KERMA_HD float index_ratio(std::uint32_t from, std::uint32_t to) const {
    const float first = deflections[from].index, second = deflections[to].index;
    return first == 0 || second == 0 || first == second ? 1 : first / second;
  }

  template <class Scorer>
  KERMA_HD Phase fly(Particle& packet, Scorer& scorer) const {
    KERMA_EXPECT(packet.region != kOutside && packet.weight >= 0);
    const Medium medium = media[packet.region];
    const Exit exit = space.exit(packet.place, packet.direction);
    const float to_scattering = packet.depth / math::max(medium.scattering_per_mm, 1e-30F);
    const float to_expiry = packet.reach_mm / medium.index;
    const float distance =
        math::min(math::min(exit.distance_mm, to_scattering), math::min(to_expiry, longest_step_mm));
    const float path = packet.weight * distance * mean_survival(medium.absorption_per_mm * distance);
    packet.place.position = packet.place.position + distance * packet.direction;
    packet.weight = math::max(0, packet.weight - medium.absorption_per_mm * path);
    packet.score += path * medium.quanta_per_mm;
    packet.depth = math::max(0, packet.depth - medium.scattering_per_mm * distance);
    packet.reach_mm -= distance * medium.index;
    if (distance == to_expiry || ++packet.steps == kMostSteps) return Phase::kStopped;
    if (distance != exit.distance_mm && packet.score < 0x1p29F)
      return distance == to_scattering ? Phase::kScattering : Phase::kFlight;
    flush_cell_score(packet, scorer);
    packet.face = exit.face;
    if (distance != exit.distance_mm) {
      flush_region_score(packet, scorer);
      return distance == to_scattering ? Phase::kScattering : Phase::kFlight;
    }
    const Passage next = space.beyond(packet.place, packet.direction, exit.face);
    if (next.region != packet.region || packet.in_region >= std::uint32_t{1} << 30) {
      flush_region_score(packet, scorer);
      if (next.region == kOutside || deflections[next.region].index != deflections[packet.region].index)
        return Phase::kInterface;
      // Scored faces go the same way, which keeps their code out of this phase.
      if (inner_faces.size != 0 && next.region != packet.region) return Phase::kInterface;
    }
    packet.place = next.place;
    packet.direction = next.direction;
    packet.region = next.region;
    return Phase::kFlight;
  }

  KERMA_HD Phase scatter(Particle& packet) const {
    const float versine = henyey_greenstein(deflections[packet.region].g, packet.random.uniform());
    packet.direction = deflected(packet.direction, versine, packet.random.uniform());
    packet.depth = packet.random.optical_depth();
    return onward(packet);
  }

  KERMA_HD Phase onward(const Particle& packet) const {
    return packet.weight <= roulette_below ? Phase::kRoulette : Phase::kFlight;
  }

  template <class Scorer>
  KERMA_HD Phase meet_interface(Particle& packet, Scorer& scorer) const {
    const Passage next = space.beyond(packet.place, packet.direction, packet.face);
    const Vec3f normal = space.outward(packet.place, packet.direction, packet.face);
    const Refraction refraction = refract(packet.direction, normal, index_ratio(packet.region, next.region));
    if (packet.random.uniform() < refraction.reflectance) {
      packet.direction = packet.direction - 2 * dot(packet.direction, normal) * normal;
      return onward(packet);
    }
    if (next.region == kOutside) return escape(packet, normal, scorer);
    if (inner_faces.size != 0) score_crossing(packet, scorer);
    packet.place = next.place;
    packet.direction = refraction.direction;
    packet.region = next.region;
    return onward(packet);
  }

  template <class Scorer>
  KERMA_HD void score_crossing(Particle& packet, Scorer& scorer) const {
    const std::uint32_t cell = space.cell(packet.place),
                        key = kSides * cell + space.side(packet.direction, packet.face);
    const std::uint32_t found =
        last_up_to(inner_faces.size, key, [&](std::uint32_t i) { return inner_faces[i].key; });
    if (cell == kNoCell || inner_faces[found].key != key) return;
    const std::uint32_t quanta = quanta_of(packet.weight, packet), noise = packet.random.bits(),
                        number = first_inner_face + found;
    if (quanta == 0) return;
    scorer.add(inner_faces[found].bin, packet.batch, quanta);
    cell_tally.add(number, quanta, packet.visits.earlier_quanta(number), noise);
    packet.visits.add(number, quanta, noise);
  }

  template <class Scorer>
  KERMA_HD Phase play_roulette(Particle& packet, Scorer& scorer) const {
    packet.weight /= survival;
    if (packet.random.uniform() < survival) return Phase::kFlight;
    flush_cell_score(packet, scorer);
    flush_region_score(packet, scorer);
    return Phase::kBirth;
  }

  template <class Scorer>
  KERMA_HD Phase stop(Particle& packet, Scorer& scorer) const {
    flush_cell_score(packet, scorer);
    flush_region_score(packet, scorer);
    if (packet.steps < kMostSteps) return end(packet, Fate::kExpired, scorer);
    scorer.add(row_of(Fate::kLostPackets), packet.batch, 1);
    return end(packet, Fate::kLost, scorer);
  }

  // Scores a packet that leaves the geometry. It counts as leaving through the top if the largest component
  // of the face's outward normal is along -z, through the bottom if it is along +z, and otherwise through a
  // side.
  template <class Scorer>
  KERMA_HD Phase escape(Particle& packet, Vec3f normal, Scorer& scorer) const {
    const bool level = math::abs(normal.z) > math::max(math::abs(normal.x), math::abs(normal.y));
    const Fate fate = !level ? Fate::kSide : normal.z < 0 ? Fate::kTop : Fate::kBottom;
    const std::uint32_t quanta = quanta_of(packet.weight, packet), noise = packet.random.bits();
    scorer.add(row_of(fate), packet.batch, quanta);
    if (const std::uint32_t cell = space.cell(packet.place); cell != kNoCell)
      cell_tally.add(first_face + face_number(kSides * cell + space.side(packet.direction, packet.face)),
                     quanta, 0, noise);
    const Vec3f pixel = (space.position_mm(packet.place) - image_corner_mm) * pixels_per_mm;
    const std::uint32_t column = math::floor_index(pixel.x), line = math::floor_index(pixel.y);
    if (fate == Fate::kTop && column < columns && line < rows)
      cell_tally.add(first_face + surface.size + line * columns + column, quanta, 0, noise);
    return Phase::kBirth;
  }

  KERMA_HD std::uint32_t face_number(std::uint32_t key) const {
    return last_up_to(surface.size, key, [&](std::uint32_t i) { return surface[i]; });
  }

  // Returns the last of so many rising keys that is not above `key`, or 0 if all are.
  template <class KeyAt>
  KERMA_HD static std::uint32_t last_up_to(std::uint32_t count, std::uint32_t key, KeyAt key_at) {
    std::uint32_t low = 0;
    for (std::uint32_t high = count; high - low > 1;) {
      const std::uint32_t middle = (low + high) / 2;
      (key_at(middle) <= key ? low : high) = middle;
    }
    return low;
  }

  template <class Scorer>
  KERMA_HD Phase end(Particle& packet, Fate fate, Scorer& scorer) const {
    scorer.add(row_of(fate), packet.batch, quanta_of(packet.weight, packet));
    return Phase::kBirth;
  }

  template <class Scorer>
  KERMA_HD static void flush_region_score(Particle& packet, Scorer& scorer) {
    scorer.add(row_of(Fate::kCount) - 1 + packet.region, packet.batch, packet.in_region);
    packet.in_region = 0;
  }

  // Adds the packet's pending score to its cell, and to `in_region`, the sum that will later go to its
  // region's tally. The low bits of one random word round the score, and the high bits round its square.
  template <class Scorer>
  KERMA_HD void flush_cell_score(Particle& packet, Scorer& scorer) const {
    const std::uint32_t noise = packet.random.bits();
    const std::uint32_t quanta =
        round_stochastically(packet.score, static_cast<float>(noise & 0xFFFFU) * 0x1p-16F + 0x1p-17F);
    packet.score = 0;
    // The region's running sum must not wrap around, and must pass an invalid score on to the tally. So a
    // score that is too large sets the sum to kInvalidScore.
    packet.in_region = quanta <= CellTallyView::kLargestScore ? packet.in_region + quanta : kInvalidScore;
    const std::uint32_t cell = space.cell(packet.place);
    if (cell == kNoCell || quanta == 0) return;
    if constexpr (std::is_same_v<Space, LayerSpace>) {
      // Layers are few enough to be tallied by batch, which gives their errors.
      scorer.add(row_of(Fate::kCount) + media.size - 1 + cell, packet.batch, quanta);
      cell_tally.add(cell, quanta, 0, noise);
    } else {
      cell_tally.add(cell, quanta, packet.visits.earlier_quanta(cell), noise);
      packet.visits.add(cell, quanta, noise);
    }
  }
};

using AnySpace = std::variant<LayerSpace, VoxelSpace, MeshSpace>;

// A Job holds everything that is needed to make an executor for this study.
struct Job {
  Tables tables;
  AnySpace space;
  TallyShape shape;
  Schedule schedule;
};

// Returns an executor of the model for the job's geometry. `where` goes to the executor's constructor: it is
// the number of threads for the CPU, and the device for a GPU.
template <template <class> class ExecutorOf, class Where>
std::unique_ptr<Executor> make_executor(const Job& job, const Where& where) {
  return std::visit(
      [&]<class Space>(const Space& space) -> std::unique_ptr<Executor> {
        return std::make_unique<ExecutorOf<Model<Space>>>(Model<Space>{job.tables, space}, job.shape,
                                                          job.schedule, where);
      },
      job.space);
}

}  // namespace kerma::optical
