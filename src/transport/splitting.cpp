#include "transport/splitting.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace kerma {
namespace {

constexpr std::uint64_t kMostBlocks = 1U << 14;
constexpr std::uint64_t kMostSamples = 1U << 20;  // Of the array, to find the organs.
constexpr std::size_t kPointsInAll = 1024;        // That stand for the organs.
constexpr double kFreePathMm = 45;                // Of scatter in tissue.

// Both chosen by the benchmark's efficiency. The model alone would have an exponent of a half.
constexpr double kExponent = 0.75;
constexpr double kPhotonsAtMeanImportance = 1.5;

struct Survey {
  std::vector<double> mass;                // By block, in any unit.
  std::vector<std::vector<Vec3f>> points;  // By label, in mm.
};

Survey survey(const VoxelGrid& grid, const Contents& contents, const Blocks& blocks) {
  const Blocks samples = Blocks::of(grid.frame(), kMostSamples);
  Survey found = {std::vector<double>(blocks.count()),
                  std::vector<std::vector<Vec3f>>(contents.present.size())};
  for (Vec3u at; at.z < grid.frame().shape.z; at.z += samples.size().z) {
    for (at.y = 0; at.y < grid.frame().shape.y; at.y += samples.size().y) {
      for (at.x = 0; at.x < grid.frame().shape.x; at.x += samples.size().x) {
        const std::uint32_t label = row(grid.label(at));
        found.mass[blocks.holding(at)] += contents.media[label].density_g_cm3;
        found.points[label].push_back(grid.frame().voxel_centre_mm(at).as<float>());
      }
    }
  }
  return found;
}

// At most `most` of an organ's points, spread through it.
std::vector<Vec3f> points_of(const std::vector<LabelIndex>& organ, const Survey& found, std::size_t most) {
  std::vector<Vec3f> all;
  for (const LabelIndex label : organ)
    all.insert(all.end(), found.points[row(label)].begin(), found.points[row(label)].end());
  if (all.size() <= most) return all;
  std::vector<Vec3f> points;
  points.reserve(most);
  for (std::size_t i = 0; i < most; ++i) points.push_back(all[(2 * i + 1) * all.size() / (2 * most)]);
  return points;
}

Vec3d centre_mm(const GridFrame& frame, const Blocks& blocks, std::size_t block) {
  const Vec3<std::size_t> at = {block % blocks.shape.x, block / blocks.shape.x % blocks.shape.y,
                                block / blocks.shape.x / blocks.shape.y};
  return frame.bounds().low + (at.as<double>() + Vec3d{0.5, 0.5, 0.5}) * blocks.size_mm(frame);
}

// Half of all collisions are the first, within the beam. The others spread from there.
std::vector<double> collisions_by_block(const GridFrame& frame, const Blocks& blocks,
                                        std::vector<double> mass, const std::optional<Bounds>& irradiated) {
  if (!irradiated) return mass;
  const double half_mm = (irradiated->size().z + blocks.size_mm(frame).z) / 2;
  for (std::size_t block = 0; block < mass.size(); ++block) {
    const double beyond_mm = std::abs(centre_mm(frame, blocks, block).z - irradiated->centre().z) - half_mm;
    mass[block] *= (beyond_mm < 0 ? 1 / half_mm : 0) +
                   std::exp(-std::max(0.0, beyond_mm) / kFreePathMm) / (half_mm + kFreePathMm);
  }
  return mass;
}

std::vector<double> chances_by_block(const GridFrame& frame, const Blocks& blocks,
                                     const std::vector<Vec3f>& points) {
  const auto near_mm2 = static_cast<float>(dot(blocks.size_mm(frame), blocks.size_mm(frame)) / 3);
  std::vector<double> chances(blocks.count());
#pragma omp parallel for
  for (std::size_t block = 0; block < chances.size(); ++block) {
    const Vec3f centre = centre_mm(frame, blocks, block).as<float>();
    for (const Vec3f point : points) {
      const float r2 = dot(point - centre, point - centre) + near_mm2;
      // Its eighth power stands for exp(r / L), and is quicker.
      const float root = 1 + std::sqrt(r2) / static_cast<float>(8 * kFreePathMm);
      const float square = root * root;
      chances[block] += 1 / (square * square * square * square * r2);
    }
  }
  return chances;
}

}  // namespace

Splitting::Splitting(const VoxelGrid& grid, const Contents& contents)
    : blocks_(Blocks::of(grid.frame(), kMostBlocks)) {
  if (!contents.focus) return;
  const Focus& focus = *contents.focus;
  const Survey found = survey(grid, contents, blocks_);
  const std::vector<double> collisions =
      collisions_by_block(grid.frame(), blocks_, found.mass, focus.irradiated);
  const auto integral = [&](const std::vector<double>& values) {
    return std::inner_product(values.begin(), values.end(), collisions.begin(), 0.0);
  };

  std::vector<double> importance(blocks_.count());
  for (const std::vector<LabelIndex>& organ : focus.organs) {
    const std::vector<Vec3f> points = points_of(organ, found, 1 + kPointsInAll / focus.organs.size());
    if (points.empty()) continue;
    const std::vector<double> chances = chances_by_block(grid.frame(), blocks_, points);
    const double all = integral(chances);
    for (std::size_t block = 0; block < chances.size(); ++block) importance[block] += chances[block] / all;
  }
  for (double& value : importance) value = std::pow(value, kExponent);
  const double mean = integral(importance) / std::accumulate(collisions.begin(), collisions.end(), 0.0);
  halvings_.resize(importance.size());
  for (std::size_t block = 0; block < importance.size(); ++block) {
    std::uint8_t& halvings = halvings_[block];
    while (halvings < Photon::kMaxHalvings &&
           importance[block] * kPhotonsAtMeanImportance > mean * (2 << halvings))
      ++halvings;
  }
}

}  // namespace kerma
