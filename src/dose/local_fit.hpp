// Fits the voxels of a slice by a sum of terms, whose coefficients change slowly across the slice.
#pragma once

#include <array>
#include <cstdint>

#include "dose/plane_filter.hpp"

namespace kerma {

struct FitSample {
  static constexpr std::size_t kTerms = 8;

  std::uint32_t voxel = 0;
  float value = 0, variance = 0;
  std::array<float, kTerms> terms = {};
};

struct Fitted {
  float value = 0;
  float variance = 0;  // This covers both the noise of the fit and what the noise has hidden from it.
};

// Returns the fitted value of each sample, by least squares in the wide window about it. The coefficients are
// expected to be about as large as `usual`, and are drawn towards 0 where the noise hides them (ridge
// regression).
std::vector<Fitted> fit_locally(const std::vector<FitSample>& samples, const WideSums& wide, double usual);

}  // namespace kerma
