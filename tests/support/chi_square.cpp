#include "support/chi_square.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/quadrature.hpp"

namespace kerma::test {

testing::AssertionResult counts_follow(const std::vector<double>& counts,
                                       const std::vector<double>& weights) {
  const double scale = std::accumulate(counts.begin(), counts.end(), 0.0) /
                       std::accumulate(weights.begin(), weights.end(), 0.0);
  std::vector<std::pair<double, double>> cells = {{0, 0}};
  for (std::size_t i = 0; i < counts.size(); ++i) {
    if (weights[i] == 0 && counts[i] > 0)
      return testing::AssertionFailure() << "cell " << i << " is impossible";
    if (cells.back().second >= 10) cells.emplace_back(0, 0);
    cells.back().first += counts[i];
    cells.back().second += scale * weights[i];
  }
  if (cells.size() < 2) return testing::AssertionFailure() << "too few draws to test";
  if (cells.back().second < 10) {
    cells.end()[-2].first += cells.back().first;
    cells.end()[-2].second += cells.back().second;
    cells.pop_back();
  }
  double chi_square = 0;
  for (const auto& [seen, expected] : cells) chi_square += (seen - expected) * (seen - expected) / expected;
  // The cube root of chi-square is close to normal (Wilson and Hilferty).
  const auto freedom = static_cast<double>(cells.size() - 1);
  const double variance = 2 / (9 * freedom);
  const double z = (std::cbrt(chi_square / freedom) - (1 - variance)) / std::sqrt(variance);
  return (z < 4 ? testing::AssertionSuccess() : testing::AssertionFailure())
         << "chi-square is " << chi_square << " for " << freedom << " degrees of freedom";
}

testing::AssertionResult samples_follow(const std::function<double()>& sample,
                                        const std::function<double(double)>& density,
                                        const std::vector<double>& edges, int draws) {
  std::vector<double> counts(edges.size() - 1);
  for (int i = 0; i < draws; ++i) {
    const double x = sample();
    if (!(x >= edges.front() && x <= edges.back()))
      return testing::AssertionFailure() << x << " is out of range";
    ++counts[static_cast<std::size_t>(std::upper_bound(edges.begin(), edges.end() - 1, x) - edges.begin() -
                                      1)];
  }
  std::vector<double> weights;
  weights.reserve(counts.size());
  for (std::size_t i = 0; i < counts.size(); ++i)
    weights.push_back(integrate(density, edges[i], edges[i + 1], 4));
  return counts_follow(counts, weights);
}

std::vector<double> edges_between(double low, double high, int cells, double power) {
  std::vector<double> edges;
  for (int i = 0; i <= cells; ++i) edges.push_back(std::lerp(low, high, std::pow(1.0 * i / cells, power)));
  return edges;
}

}  // namespace kerma::test
