// Splitting and roulette of photons, by where they are, where they head and what energy they have.
//
// A scattering is as likely to take an azimuth as the opposite one, so each of the two directions stands for
// half of the photon's weight. Copies are dealt out between them in proportion to their importances, with
// weights such that each direction still gets half of the weight on average.
#pragma once

#include "core/random.hpp"
#include "geometry/blocks.hpp"

namespace kerma {

// Sorts directions into bins, which are the squares of a grid on each face of a cube.
struct DirectionBins {
  static constexpr std::uint32_t kSide = 4;
  static constexpr std::uint32_t kCount = 6 * kSide * kSide;

  KERMA_HD static std::uint32_t of(Vec3f d) {
    const bool along_y = math::abs(d.y) > math::abs(d.x);
    const float level = along_y ? d.y : d.x;
    const bool along_z = math::abs(d.z) > math::abs(level);
    const float main = along_z ? d.z : level;
    const float scale = 0.4999F * kSide / math::abs(main);
    const std::uint32_t u = math::floor_index((along_z || along_y ? d.x : d.y) * scale + 0.5F * kSide);
    const std::uint32_t v = math::floor_index((along_z ? d.y : d.z) * scale + 0.5F * kSide);
    const std::uint32_t face = (along_z ? 4 : along_y ? 2 : 0) + (math::bits_of(main) >> 31);
    KERMA_EXPECT(u < kSide && v < kSide);
    return (face * kSide + u) * kSide + v;
  }

  static Vec3f centre(std::uint32_t bin) {
    const std::uint32_t face = bin / (kSide * kSide);
    const float main = face % 2 == 0 ? 1 : -1;
    const float u = static_cast<float>(2 * (bin / kSide % kSide) + 1) / kSide - 1;
    const float v = static_cast<float>(2 * (bin % kSide) + 1) / kSide - 1;
    const Vec3f point = face < 2 ? Vec3f{main, u, v} : face < 4 ? Vec3f{u, main, v} : Vec3f{u, v, main};
    return (1 / math::sqrt(dot(point, point))) * point;
  }
};

// Holds the few energies at which importances are known. They are evenly spaced in the logarithm.
struct EnergyNodes {
  static constexpr std::uint32_t kCount = 4;

  float per_log = 1, lowest_log = 0;

  static EnergyNodes between(float lowest_keV, float highest_keV) {
    return {(kCount - 1) / math::log(highest_keV / lowest_keV), math::log(lowest_keV)};
  }
  float energy_keV(std::uint32_t node) const {
    return math::exp(lowest_log + static_cast<float>(node) / per_log);
  }
  // Returns the number of the node that would have this energy, which need not be whole.
  KERMA_HD float place_of(float energy_keV) const { return (math::log(energy_keV) - lowest_log) * per_log; }
  KERMA_HD std::uint32_t nearest(float energy_keV) const {
    return math::floor_index(math::clamp(place_of(energy_keV) + 0.5F, 0, kCount - 1));
  }
};

// Describes the photons that replace one photon after splitting or roulette. There may be none.
struct SplitResult {
  // A photon plays roulette if its weight times its mean importance is less than this.
  static constexpr float kLeastWorth = 0.6F;
  static constexpr std::uint32_t kMostPhotons = 16;  // One photon becomes at most this many at a time.

  std::uint32_t count = 0;
  std::uint32_t in_first = 0;  // This many take the first direction, and the others take the second.
  float first_weight = 0, second_weight = 0;

  // Decides the fate of a photon. `first` and `second` are the importances of its two directions. An
  // importance is the number of photons wanted for each unit of weight. No weight rises above 1.5 over the
  // importance.
  KERMA_HD static SplitResult of(float weight, float first, float second, Random& random) {
    const float affordable = kMostPhotons / math::max(weight, 1e-20F);
    first = math::min(first, affordable);
    second = math::min(second, affordable);
    const float worth = weight * (first + second) / 2;
    if (worth < kLeastWorth && random.uniform() * kLeastWorth >= worth) return {};
    const float kept = math::max(worth, kLeastWorth);
    const std::uint32_t count = math::floor_index(kept + 0.5F);
    const float each = kept / static_cast<float>(count);
    const float due = static_cast<float>(count) * first / (first + second);
    return {count, math::floor_index(due + random.uniform()), each / first, each / second};
  }

  KERMA_HD float weight() const {
    return static_cast<float>(in_first) * (first_weight - second_weight) +
           static_cast<float>(count) * second_weight;
  }
};

struct SplittingView {
  static constexpr float kLeastImportance = 1.F / 16;

  // An importance is stored in one byte, as the exponent and the first four bits of a float.
  static constexpr std::uint32_t kLeastBits = 123U << 23;
  static std::uint8_t code_of(float importance) {
    const float held = math::clamp(importance, kLeastImportance, 2048);
    return static_cast<std::uint8_t>((math::bits_of(held) + (1U << 18) - kLeastBits) >> 19);
  }
  KERMA_HD static float importance_of(std::uint32_t code) {
    return math::float_of((code << 19) + kLeastBits);
  }

  // The importances are by energy node, then by block of voxels, and then by direction. The table is empty if
  // there is no splitting.
  Span<std::uint8_t> importances;
  // This is the chance that a photon from the source is followed, by kind_of_source(). The table is empty if
  // all are followed.
  Span<std::uint8_t> of_source;
  Blocks blocks;
  EnergyNodes nodes;
  float outside_factor = 1;  // Photons collide this many times too often in the surroundings.
  // A photon's importance is also checked in flight, up to this many times in each mm. Without that, the few
  // photons that fly far towards an organ would arrive with the weight that they had at their last collision.
  float checks_per_mm = 0;

  KERMA_HD bool is_on() const { return importances.size != 0; }
  KERMA_HD bool thins_source() const { return of_source.size != 0; }

  // Returns where the importances of all directions start, for this position and energy.
  KERMA_HD std::uint32_t first_of(Vec3f position, float energy_keV) const {
    return nodes.nearest(energy_keV) * (importances.size / EnergyNodes::kCount) +
           blocks.at(position) * DirectionBins::kCount;
  }
  KERMA_HD float importance(std::uint32_t first, Vec3f direction) const {
    return importance_of(importances.read_once(first + DirectionBins::of(direction)));
  }

  // Sorts the source's photons by their energy, and by the layer of blocks along z in which they would pass
  // the middle of the array.
  KERMA_HD std::uint32_t kind_of_source(const GridView& grid, Vec3f position, Vec3f direction,
                                        float energy_keV) const {
    const float distance_mm = dot((0.5F * grid.extent - position) / grid.voxels_per_mm, direction);
    const Vec3u voxel = GridView::voxel_within(grid.clamped(grid.moved(position, direction, distance_mm)));
    return (voxel.z >> blocks.shifts.z) * EnergyNodes::kCount + nodes.nearest(energy_keV);
  }
  KERMA_HD float source_chance(const GridView& grid, Vec3f position, Vec3f direction,
                               float energy_keV) const {
    return importance_of(of_source[kind_of_source(grid, position, direction, energy_keV)]);
  }
};

}  // namespace kerma
