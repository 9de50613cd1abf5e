#include "phantom/derive/ray_field.hpp"

#include <algorithm>
#include <cmath>

namespace kerma {

void smooth_along(std::vector<double>& values, std::size_t reach) {
  const std::vector<double> given = values;
  for (std::size_t i = 0; i < given.size(); ++i) {
    double sum = 0, weights = 0;
    for (std::size_t j = i - std::min(i, reach); j <= std::min(i + reach, given.size() - 1); ++j) {
      if (std::isnan(given[j])) continue;
      const auto weight = static_cast<double>(reach + 1 - (std::max(i, j) - std::min(i, j)));
      sum += weight * given[j];
      weights += weight;
    }
    values[i] = sum / weights;
  }
}

void RayField::smooth(std::size_t slices, std::size_t rays) {
  const std::size_t count = values_.size() / kRaysInSlice;
  std::vector<double> line(count), ring(kRaysInSlice + 2 * rays);
  for (std::size_t ray = 0; ray < kRaysInSlice; ++ray) {
    for (std::size_t slice = 0; slice < count; ++slice) line[slice] = at(slice, ray);
    smooth_along(line, slices);
    for (std::size_t slice = 0; slice < count; ++slice) at(slice, ray) = line[slice];
  }
  for (std::size_t slice = 0; slice < count; ++slice) {
    for (std::size_t i = 0; i < ring.size(); ++i)
      ring[i] = at(slice, (i + kRaysInSlice - rays) % kRaysInSlice);
    smooth_along(ring, rays);
    for (std::size_t ray = 0; ray < kRaysInSlice; ++ray) at(slice, ray) = ring[ray + rays];
  }
}

void RayField::limit_slopes(double by_slice, double by_ray) {
  const auto lower = [](double& value, double most) { value = std::min(value, most); };
  for (std::size_t i = kRaysInSlice; i < values_.size(); ++i)
    lower(values_[i], values_[i - kRaysInSlice] + by_slice);
  for (std::size_t i = values_.size(); i-- > kRaysInSlice;)
    lower(values_[i - kRaysInSlice], values_[i] + by_slice);
  for (std::size_t slice = 0; slice < values_.size() / kRaysInSlice; ++slice) {
    // The rays form a ring, so each direction goes round it twice.
    for (std::size_t i = 0; i < 2 * kRaysInSlice; ++i)
      lower(at(slice, (i + 1) % kRaysInSlice), at(slice, i % kRaysInSlice) + by_ray);
    for (std::size_t i = 2 * kRaysInSlice; i > 0; --i)
      lower(at(slice, (i - 1) % kRaysInSlice), at(slice, i % kRaysInSlice) + by_ray);
  }
}

}  // namespace kerma
