// A value for each of the rays that run outwards from a line through a part of the body, in every slice.
#pragma once

#include <cstddef>
#include <vector>

namespace kerma {

inline constexpr std::size_t kRaysInSlice = 360;

class RayField {
 public:
  explicit RayField(std::size_t slices, double value = 0) : values_(slices * kRaysInSlice, value) {}

  double& at(std::size_t slice, std::size_t ray) { return values_[slice * kRaysInSlice + ray]; }
  double at(std::size_t slice, std::size_t ray) const { return values_[slice * kRaysInSlice + ray]; }

  // Replaces each value with a mean over so many slices and rays on either side.
  void smooth(std::size_t slices, std::size_t rays);
  // Lowers the values until none exceeds that of the next slice, or of the next ray, by more than these
  // steps.
  void limit_slopes(double by_slice, double by_ray);

 private:
  std::vector<double> values_;
};

// Replaces each value with a mean over so many on either side. The nearest weigh the most, and NaN is passed
// over.
void smooth_along(std::vector<double>& values, std::size_t reach);

}  // namespace kerma
