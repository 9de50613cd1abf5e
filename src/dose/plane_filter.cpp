#include "dose/plane_filter.hpp"

#include <array>
#include <cmath>
#include <cstring>
#include <numeric>
#include <span>
#include <type_traits>

#include "engine/processor.hpp"
#include "geometry/map_cells.hpp"

namespace kerma {
namespace {

std::vector<float> gaussian_weights(double sigma_voxels, std::uint32_t voxels) {
  const auto reach = static_cast<std::size_t>(std::min(std::ceil(2.5 * sigma_voxels), voxels - 1.0));
  std::vector<float> weights(reach + 1, 1);
  for (std::size_t i = 1; i <= reach; ++i)
    weights[i] = static_cast<float>(std::exp(-std::pow(static_cast<double>(i) / sigma_voxels, 2) / 2));
  const float sum = 2 * std::accumulate(weights.begin(), weights.end(), 0.F) - 1;
  for (float& weight : weights) weight /= sum;
  return weights;
}

// These are the two lines that lie equally far before and after the line that is filtered.
struct LinePair {
  const float *before, *after;
};

// Compilers do not vectorise the sums by themselves, so they are written in vectors of eight values.
using EightFloats = float __attribute__((vector_size(32)));

// Sums the lines with their weights, in kCount values of the type Lanes at a time, so that the sums stay in
// registers. Returns where it stopped.
template <class Lanes, std::size_t kCount>
[[gnu::always_inline]] inline std::size_t sum_lines(const std::vector<LinePair>& lines,
                                                    const std::vector<float>& weights, std::size_t first,
                                                    std::span<float> out) {
  constexpr std::size_t kLanes = std::is_same_v<Lanes, float> ? 1 : 8;
  for (; first + kCount * kLanes <= out.size(); first += kCount * kLanes) {
    std::array<Lanes, kCount> sums = {};
    for (std::size_t step = 0; step < weights.size(); ++step) {
      const float weight = step == 0 ? weights[0] / 2 : weights[step];
#pragma GCC unroll 4
      for (std::size_t i = 0; i < kCount; ++i) {
        Lanes before, after;
        std::memcpy(&before, lines[step].before + first + i * kLanes, sizeof before);
        std::memcpy(&after, lines[step].after + first + i * kLanes, sizeof after);
        sums[i] += weight * (before + after);
      }
    }
#pragma GCC unroll 4
    for (std::size_t i = 0; i < kCount; ++i) std::memcpy(&out[first + i * kLanes], &sums[i], sizeof(Lanes));
  }
  return first;
}

void sum_all_lines(const std::vector<LinePair>& lines, const std::vector<float>& weights,
                   std::span<float> out) {
  static const Vectors vectors = widest_vectors();
  // This loop of one turn only has the sums compiled for each width of vector.
  in_vectors(
      vectors, 1, [&](std::size_t) __attribute__((always_inline)) {
        const std::size_t done = sum_lines<EightFloats, 4>(lines, weights, 0, out);
        sum_lines<float, 1>(lines, weights, sum_lines<EightFloats, 1>(lines, weights, done, out), out);
      });
}

MapCells tiles_for(const GridFrame& frame, double sigma_mm) {
  return MapCells::of({{frame.shape.x, frame.shape.y, 1}, frame.voxel_mm, {}},
                      {sigma_mm / 3, sigma_mm / 3, 0});
}

}  // namespace

PlaneFilter::PlaneFilter(const GridFrame& frame, double sigma_mm)
    : columns_(frame.shape.x),
      rows_(frame.shape.y),
      along_x_(gaussian_weights(sigma_mm / frame.voxel_mm.x, frame.shape.x)),
      along_y_(gaussian_weights(sigma_mm / frame.voxel_mm.y, frame.shape.y)) {}

Plane2d PlaneFilter::operator()(const Plane2d& values) const {
  const Plane2d zeros(columns_);
  Plane2d filtered(values.size()), padded(columns_ + 2 * along_x_.size());
  float* const line = &padded[along_x_.size()];
  std::vector<LinePair> rows(along_y_.size()), shifts(along_x_.size());
  for (std::size_t step = 0; step < shifts.size(); ++step) shifts[step] = {line - step, line + step};
  for (std::size_t y = 0; y < rows_; ++y) {
    for (std::size_t step = 0; step < rows.size(); ++step)
      rows[step] = {step <= y ? &values[(y - step) * columns_] : zeros.data(),
                    y + step < rows_ ? &values[(y + step) * columns_] : zeros.data()};
    sum_all_lines(rows, along_y_, {line, columns_});
    sum_all_lines(shifts, along_x_, {&filtered[y * columns_], columns_});
  }
  return filtered;
}

PlaneFilter PlaneFilter::squared() const {
  PlaneFilter filter = *this;
  for (std::vector<float>* weights : {&filter.along_x_, &filter.along_y_}) {
    for (float& weight : *weights) weight *= weight;
  }
  return filter;
}

float PlaneFilter::overlap(const PlaneFilter& other) const {
  const auto along = [](const std::vector<float>& ours, const std::vector<float>& theirs) {
    float sum = ours[0] * theirs[0];
    for (std::size_t i = 1; i < std::min(ours.size(), theirs.size()); ++i) sum += 2 * ours[i] * theirs[i];
    return sum;
  };
  return along(along_x_, other.along_x_) * along(along_y_, other.along_y_);
}

WideSums::WideSums(const GridFrame& frame, double sigma_mm)
    : tiles_(tiles_for(frame, sigma_mm).frame_over(frame)), filter_(tiles_, sigma_mm) {
  const MapCells tiles = tiles_for(frame, sigma_mm);
  for (std::uint32_t y = 0; y < frame.shape.y; ++y) {
    for (std::uint32_t x = 0; x < frame.shape.x; ++x) tile_of_.push_back(tiles.holding({x, y, 0}));
  }
}

}  // namespace kerma
