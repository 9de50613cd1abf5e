#include "transport/discrete_ordinates.hpp"

#include <algorithm>
#include <cmath>

#include "physics/compton.hpp"

namespace kerma {
namespace {

constexpr std::size_t kNodes = EnergyNodes::kCount, kMoments = std::tuple_size_v<Moments>;
constexpr std::size_t kOctants = 8, kRays = DirectionBins::kCount / kOctants;
// A photon is followed through this many scatterings that leave it at the same energy node.
constexpr int kIterations = 6;

using RayValues = std::array<float, kRays>;

// Holds the directions that cross the blocks in the same order, with all that a sweep needs of each.
struct Octant {
  std::array<bool, 3> is_falling = {};
  std::array<std::uint32_t, kRays> opposite_bins = {};
  // A direction enters a block through three faces in these shares, and its mean path there is `chord_mm`.
  std::array<RayValues, 3> shares = {};
  RayValues chord_mm = {};
  std::array<RayValues, kMoments> harmonics = {};
  std::array<Moments, kRays> weights = {};  // These turn the directions' values into moments.
};

std::array<Octant, kOctants> octants_of(Vec3f edge_mm) {
  // A square on the face of a cube subtends a solid angle that falls with the cube of its distance.
  const auto solid_angle = [](Vec3f d) {
    const float cosine = std::max({std::abs(d.x), std::abs(d.y), std::abs(d.z)});
    return cosine * cosine * cosine;
  };
  float sphere = 0;
  for (std::uint32_t bin = 0; bin < DirectionBins::kCount; ++bin)
    sphere += solid_angle(DirectionBins::centre(bin));
  std::array<Octant, kOctants> octants;
  std::array<std::size_t, kOctants> filled = {};
  for (std::uint32_t bin = 0; bin < DirectionBins::kCount; ++bin) {
    const Vec3f d = DirectionBins::centre(bin);
    const std::size_t number = (d.x < 0 ? 1U : 0U) + (d.y < 0 ? 2U : 0U) + (d.z < 0 ? 4U : 0U);
    Octant& octant = octants.at(number);
    const std::size_t ray = filled.at(number)++;
    octant.is_falling = {d.x < 0, d.y < 0, d.z < 0};
    octant.opposite_bins.at(ray) = DirectionBins::of(-1.F * d);
    const Vec3f crossings = Vec3f{std::abs(d.x), std::abs(d.y), std::abs(d.z)} / edge_mm;
    octant.chord_mm.at(ray) = 1 / (crossings.x + crossings.y + crossings.z);
    for (std::size_t axis = 0; axis < 3; ++axis)
      octant.shares.at(axis).at(ray) = crossings[static_cast<int>(axis)] * octant.chord_mm.at(ray);
    const Moments harmonics = harmonics_of(d);
    for (std::size_t m = 0; m < kMoments; ++m) {
      octant.harmonics.at(m).at(ray) = harmonics.at(m);
      octant.weights.at(ray).at(m) = harmonics.at(m) * solid_angle(d) / sphere;
    }
  }
  return octants;
}

// Gives, for each pair of nodes, the factors by which one Compton scattering passes each moment from the
// first node to the second. A photon between two nodes is shared between them.
using Transfers = std::array<std::array<Moments, kNodes>, kNodes>;

Transfers transfers_of(const EnergyNodes& nodes) {
  constexpr int kAngles = 64;
  Transfers transfers = {};
  for (std::uint32_t from = 0; from < kNodes; ++from) {
    float total = 0;
    for (int i = 0; i < kAngles; ++i) {
      const float cosine = (2 * static_cast<float>(i) + 1) / kAngles - 1;
      const float kept = compton_line(nodes.energy_keV(from), 1 - cosine);
      const float section = kept * kept * (kept + 1 / kept - 1 + cosine * cosine);
      total += section;
      const float place = nodes.place_of(kept * nodes.energy_keV(from));
      for (std::uint32_t to = 0; to <= from; ++to) {
        const float share = section * std::max(0.F, 1 - std::abs(place - static_cast<float>(to)));
        for (std::size_t m = 0; m < kMoments; ++m)
          transfers.at(from).at(to).at(m) += share * (m == 0  ? 1
                                                      : m < 4 ? cosine
                                                              : 1.5F * cosine * cosine - 0.5F);
      }
    }
    for (Moments& factors : transfers.at(from)) {
      for (float& factor : factors) factor /= total;
    }
  }
  return transfers;
}

// Carries one octant's directions through one block. `faces` hold what enters it along each axis, and are
// given what leaves it. Returns the mean within the block.
RayValues cross_block(const Octant& octant, float removal, const Moments& source,
                      const std::array<RayValues*, 3>& faces) {
  RayValues emitted = {}, mean = {}, leaving = {};
  for (std::size_t m = 0; m < kMoments; ++m) {
    for (std::size_t ray = 0; ray < kRays; ++ray) emitted[ray] += source[m] * octant.harmonics[m][ray];
  }
  for (std::size_t ray = 0; ray < kRays; ++ray) {
    const float entering = octant.shares[0][ray] * (*faces[0])[ray] +
                           octant.shares[1][ray] * (*faces[1])[ray] +
                           octant.shares[2][ray] * (*faces[2])[ray];
    const float added = math::max(emitted[ray], 0) * octant.chord_mm[ray];
    const float depth = removal * octant.chord_mm[ray];
    // The transmission exp(-depth) is taken as 1 / (1 + depth + depth^2 / 2), which is always positive.
    const float passed = 1 / (1 + depth * (1 + 0.5F * depth));
    const float escaping = (1 + 0.5F * depth) * passed;
    leaving[ray] = entering * passed + added * escaping;
    mean[ray] = entering * escaping + added * 0.5F * (1 + depth) * passed;
  }
  for (RayValues* const face : faces) *face = leaving;
  return mean;
}

class Solver {
 public:
  Solver(const CoarseMatter& matter, bool is_adjoint)
      : matter_(matter),
        is_adjoint_(is_adjoint),
        octants_(octants_of(matter.edge_mm)),
        transfers_(transfers_of(matter.nodes)) {
    for (std::vector<Moments>& part : parts_) part.resize(matter.blocks());
  }

  // Adds to `source` what the fluence at the node `other` scatters into `node`. In the adjoint equation,
  // importance passes the other way, from the energy after a scattering to the energy before it.
  void add_scattering(std::size_t other, const std::vector<Moments>& fluence, std::size_t node,
                      std::vector<Moments>& source) const {
    const std::size_t before = is_adjoint_ ? node : other, after = is_adjoint_ ? other : node;
    const Moments& factors = transfers_.at(before).at(after);
    if (factors[0] == 0) return;
    const std::vector<float>& compton = matter_.compton.at(before);
    for (std::size_t block = 0; block < source.size(); ++block) {
      for (std::size_t m = 0; m < kMoments; ++m)
        source[block][m] += compton[block] * factors[m] * fluence[block][m];
    }
  }

  // Returns the fluence of these sources, which are given all the scattering as well. If `by_direction` is
  // not null, it gets the fluence in the direction opposite to each bin.
  ByNode<Moments> solve(ByNode<Moments>& sources, ByNode<float>* by_direction) {
    ByNode<Moments> fluence;
    for (std::size_t step = 0; step < kNodes; ++step) {
      const std::size_t node = is_adjoint_ ? step : kNodes - 1 - step;
      for (std::size_t other = 0; other < kNodes; ++other) {
        if (!fluence.at(other).empty()) add_scattering(other, fluence.at(other), node, sources.at(node));
      }
      const std::vector<Moments> fixed = sources.at(node);
      if (by_direction != nullptr) by_direction->at(node).resize(fixed.size() * DirectionBins::kCount);
      for (int iteration = 0; iteration <= kIterations; ++iteration) {
        const bool records = by_direction != nullptr && iteration == kIterations;
        fluence.at(node) = sweep(node, sources.at(node), records ? by_direction->at(node).data() : nullptr);
        sources.at(node) = fixed;
        add_scattering(node, fluence.at(node), node, sources.at(node));
      }
    }
    return fluence;
  }

 private:
  // The octants are summed in a fixed order, so that the result is the same for any number of threads.
  std::vector<Moments> sweep(std::size_t node, const std::vector<Moments>& source, float* by_direction) {
    std::vector<Moments> fluence(source.size());
#pragma omp parallel
    {
#pragma omp for schedule(dynamic)
      for (std::size_t octant = 0; octant < kOctants; ++octant)
        sweep_octant(octants_[octant], matter_.removal[node], source, parts_[octant], by_direction);
#pragma omp for
      for (std::size_t block = 0; block < fluence.size(); ++block) {
        for (const std::vector<Moments>& part : parts_) {
          for (std::size_t m = 0; m < kMoments; ++m) fluence[block][m] += part[block][m];
        }
      }
    }
    return fluence;
  }

  void sweep_octant(const Octant& octant, const std::vector<float>& removal,
                    const std::vector<Moments>& source, std::vector<Moments>& fluence,
                    float* by_direction) const {
    const Vec3u shape = matter_.shape;
    const auto in_order = [&](std::uint32_t step, std::uint32_t count, std::size_t axis) -> std::size_t {
      return octant.is_falling[axis] ? count - 1 - step : step;
    };
    std::vector<RayValues> plane(std::size_t{shape.x} * shape.y), line(shape.x);
    for (std::uint32_t z = 0; z < shape.z; ++z) {
      std::ranges::fill(line, RayValues{});
      for (std::uint32_t y = 0; y < shape.y; ++y) {
        RayValues point = {};
        const std::size_t first = shape.x * (in_order(y, shape.y, 1) + shape.y * in_order(z, shape.z, 2));
        for (std::uint32_t x = 0; x < shape.x; ++x) {
          const std::size_t block = first + in_order(x, shape.x, 0);
          const RayValues mean = cross_block(octant, removal[block], source[block],
                                             {&point, &line[x], &plane[x + std::size_t{shape.x} * y]});
          Moments moments = {};
          for (std::size_t ray = 0; ray < kRays; ++ray) {
            for (std::size_t m = 0; m < kMoments; ++m) moments[m] += mean[ray] * octant.weights[ray][m];
          }
          fluence[block] = moments;
          if (by_direction == nullptr) continue;
          for (std::size_t ray = 0; ray < kRays; ++ray)
            by_direction[block * DirectionBins::kCount + octant.opposite_bins[ray]] = mean[ray];
        }
      }
    }
  }

  const CoarseMatter& matter_;
  bool is_adjoint_;
  std::array<Octant, kOctants> octants_;
  Transfers transfers_;
  std::array<std::vector<Moments>, kOctants> parts_;
};

}  // namespace

Moments harmonics_of(Vec3f d) {
  const float first = std::sqrt(3.F), second = std::sqrt(15.F);
  return {1,
          first * d.x,
          first * d.y,
          first * d.z,
          second * d.x * d.y,
          second * d.y * d.z,
          second * d.z * d.x,
          second / 2 * (d.x * d.x - d.y * d.y),
          std::sqrt(5.F) / 2 * (3 * d.z * d.z - 1)};
}

float value_along(const Moments& function, const Moments& harmonics) {
  float sum = 0;
  for (std::size_t m = 0; m < kMoments; ++m) sum += function[m] * harmonics[m];
  return std::max(sum, 0.F);
}

ByNode<Moments> scattered_fluence(const CoarseMatter& matter, const ByNode<Moments>& uncollided) {
  Solver solver(matter, false);
  ByNode<Moments> sources;
  for (std::size_t node = 0; node < kNodes; ++node) {
    sources.at(node).resize(matter.blocks());
    for (std::size_t from = node; from < kNodes; ++from)
      solver.add_scattering(from, uncollided.at(from), node, sources.at(node));
  }
  return solver.solve(sources, nullptr);
}

// The adjoint fluence in a direction obeys the forward equation for the opposite direction.
Adjoint adjoint_of(const CoarseMatter& matter, const ByNode<float>& response) {
  Adjoint adjoint;
  for (std::size_t node = 0; node < kNodes; ++node) {
    for (const float score : response.at(node)) adjoint.gathered.at(node).push_back({score});
  }
  Solver(matter, true).solve(adjoint.gathered, &adjoint.leaving);
  return adjoint;
}

}  // namespace kerma
