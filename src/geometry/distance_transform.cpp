#include "geometry/distance_transform.hpp"

#include <algorithm>

namespace kerma {
namespace {

constexpr float kFar = 1e20F;

// Along one line of cells, replaces f(i) with the least f(j) + (width * max(|i - j| - 1, 0))^2.
class LineTransform {
 public:
  LineTransform(std::size_t count, double width_mm)
      : count_(count), width2_(width_mm * width_mm), hull_(count) {}

  void operator()(float* line, std::size_t stride) {
    // The gap between two cells is one cell less than the distance between their centres. So each cell first
    // takes the least of its own value and its two neighbours', and distances are then measured between
    // centres.
    std::size_t size = 0;
    for (std::size_t j = 0; j < count_; ++j) {
      const float value = std::min({line[(j > 0 ? j - 1 : j) * stride], line[j * stride],
                                    line[(j + 1 < count_ ? j + 1 : j) * stride]});
      if (value >= kFar) continue;
      const auto at = static_cast<double>(j);
      const Parabola next = {at, value + width2_ * at * at, value};
      while (size > 1 && is_hidden(hull_[size - 2], hull_[size - 1], next)) --size;
      hull_[size++] = next;
    }
    if (size == 0) return;
    for (std::size_t i = 0, lowest = 0; i < count_; ++i) {
      while (lowest + 1 < size && height(hull_[lowest + 1], i) <= height(hull_[lowest], i)) ++lowest;
      line[i * stride] = static_cast<float>(height(hull_[lowest], i));
    }
  }

 private:
  struct Parabola {
    double at, at_origin, least;
  };

  static bool is_hidden(const Parabola& left, const Parabola& middle, const Parabola& right) {
    return (middle.at_origin - left.at_origin) * (right.at - middle.at) >=
           (right.at_origin - middle.at_origin) * (middle.at - left.at);
  }

  double height(const Parabola& parabola, std::size_t i) const {
    const double offset = static_cast<double>(i) - parabola.at;
    return parabola.least + width2_ * offset * offset;
  }

  std::size_t count_;
  double width2_;
  std::vector<Parabola> hull_;
};

// Finds the squared gaps along one row of cells, from the nearest marked cell on either side.
void gaps_along_row(const std::uint8_t* values, std::uint8_t threshold, std::size_t count, double width_mm,
                    float* gaps) {
  constexpr float kNoCell = 1e9F;
  float cells = kNoCell;
  for (std::size_t i = 0; i < count; ++i) gaps[i] = cells = values[i] >= threshold ? 0 : cells + 1;
  cells = kNoCell;
  for (std::size_t i = count; i-- > 0;) {
    cells = values[i] >= threshold ? 0 : cells + 1;
    const double nearest = std::min(cells, gaps[i]), between = std::max(nearest - 1, 0.0);
    gaps[i] = nearest >= kNoCell ? kFar : static_cast<float>(width_mm * width_mm * between * between);
  }
}

}  // namespace

std::vector<float> squared_gaps_mm2(const std::vector<std::uint8_t>& values, std::uint8_t threshold,
                                    Vec3u shape, Vec3d cell_mm) {
  std::vector<float> gaps(values.size());
#pragma omp parallel for
  for (std::size_t first = 0; first < gaps.size(); first += shape.x)
    gaps_along_row(&values[first], threshold, shape.x, cell_mm.x, &gaps[first]);
  std::size_t stride = shape.x;
  for (int axis = 1; axis < 3; ++axis) {
    const std::size_t count = shape[axis];
#pragma omp parallel
    {
      LineTransform transform(count, cell_mm[axis]);
#pragma omp for schedule(dynamic, 256)
      for (std::size_t line = 0; line < gaps.size() / count; ++line) {
        transform(&gaps[line % stride + line / stride * stride * count], stride);
      }
    }
    stride *= count;
  }
  return gaps;
}

}  // namespace kerma
