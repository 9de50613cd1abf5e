#include "dose/local_fit.hpp"

#include <numeric>

namespace kerma {
namespace {

constexpr std::size_t kFitTerms = FitSample::kTerms;
// A tile's sums are the upper half of the normal equations, row by row with the right-hand side last. The
// samples' variance and their number follow.
constexpr std::size_t kProducts = kFitTerms * (kFitTerms + 3) / 2;
using FitSums = std::array<float, kProducts + 2>;
using FitTerms = std::array<float, kFitTerms>;

// The coefficients' covariance is the inverse of the equations times the noise. The equations are kept as L D
// L', in which row i of `factors` is column i of L, and `variances` is the noise over D.
struct Solution {
  FitTerms coefficients = {}, variances = {};
  std::array<FitTerms, kFitTerms> factors = {};

  Fitted at(FitTerms terms) const {
    Fitted fitted = {std::inner_product(terms.begin(), terms.end(), coefficients.begin(), 0.F), 0};
    for (std::size_t i = 0; i < kFitTerms; ++i) {
      const float own = terms[i];
      fitted.variance += own * own * variances[i];
      for (std::size_t j = 0; j < kFitTerms; ++j) terms[j] -= factors[i][j] * own;
    }
    return fitted;
  }
};

void add_sample(const FitSample& sample, FitSums& sums) {
  std::size_t next = 0;
  for (std::size_t i = 0; i < kFitTerms; ++i) {
    for (std::size_t j = i; j < kFitTerms; ++j) sums[next++] += sample.terms[i] * sample.terms[j];
    sums[next++] += sample.terms[i] * sample.value;
  }
  sums[kProducts] += sample.variance;
  sums[kProducts + 1] += 1;
}

// The equations are symmetric and positive definite, so Gaussian elimination needs no pivoting.
Solution solve_fit(const FitSums& sums, double noise, double usual) {
  // This share of the diagonal keeps rounding from making the equations singular.
  constexpr double kSafety = 1e-4;
  std::array<std::array<double, kFitTerms + 1>, kFitTerms> rows = {};
  for (std::size_t i = 0, next = 0; i < kFitTerms; ++i) {
    for (std::size_t j = i; j <= kFitTerms; ++j) rows[i][j] = sums[next++];
    rows[i][i] += noise / (usual * usual) + kSafety * rows[i][i];
  }
  Solution solution;
  for (std::size_t i = 0; i < kFitTerms; ++i) {
    if (!(rows[i][i] > 0)) return {};
    solution.variances[i] = static_cast<float>(noise / rows[i][i]);
    for (std::size_t below = i + 1; below < kFitTerms; ++below) {
      const double factor = rows[i][below] / rows[i][i];
      solution.factors[i][below] = static_cast<float>(factor);
      for (std::size_t j = below; j <= kFitTerms; ++j) rows[below][j] -= factor * rows[i][j];
    }
  }
  FitTerms& found = solution.coefficients;
  for (std::size_t i = kFitTerms; i-- > 0;) {
    double rest = rows[i][kFitTerms];
    for (std::size_t j = i + 1; j < kFitTerms; ++j) rest -= rows[i][j] * found[j];
    found[i] = static_cast<float>(rest / rows[i][i]);
  }
  return solution;
}

}  // namespace

std::vector<Fitted> fit_locally(const std::vector<FitSample>& samples, const WideSums& wide, double usual) {
  Plane2d plane = wide.empty_tiles();
  std::vector<FitSums> own(plane.size()), about(plane.size());
  for (const FitSample& sample : samples) add_sample(sample, own[wide.tile_of()[sample.voxel]]);
  for (std::size_t sum = 0; sum < FitSums().size(); ++sum) {
    for (std::size_t tile = 0; tile < plane.size(); ++tile) plane[tile] = own[tile][sum];
    plane = wide(plane);
    for (std::size_t tile = 0; tile < plane.size(); ++tile) about[tile][sum] = plane[tile];
  }
  std::vector<Solution> solutions(plane.size());
  for (std::size_t tile = 0; tile < plane.size(); ++tile) {
    if (own[tile].back() == 0) continue;
    const double variance = about[tile][kProducts] / about[tile].back();
    solutions[tile] = solve_fit(about[tile], variance * wide.own_weight(), usual);
  }
  std::vector<Fitted> fitted(samples.size());
  std::ranges::transform(samples, fitted.begin(), [&](const FitSample& sample) {
    return solutions[wide.tile_of()[sample.voxel]].at(sample.terms);
  });
  return fitted;
}

}  // namespace kerma
