#include "workflow/compare/differences.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "core/error.hpp"
#include "core/quadrature.hpp"
#include "core/units.hpp"

namespace kerma::compare {
namespace {

double unit_normal(double x) { return std::exp(-x * x / 2) / std::sqrt(2 * kPi); }

// Fits the three normal distributions of TwoShifts to the histogram of normalised differences, with the EM
// algorithm (Dempster, Laird and Rubin, J. R. Stat. Soc. B 39, 1, 1977). A group with hardly any shift cannot
// be told from the unshifted cells, so each shift is kept at least kLeastShift from zero.
TwoShifts fitted_shifts(const std::vector<double>& histogram) {
  constexpr double kLeastShift = 0.25;
  const double cells = std::reduce(histogram.begin(), histogram.end());
  TwoShifts fit = {{0.05, 2}, {0.05, -2}};
  for (int step = 0; step < 2000; ++step) {
    TwoShifts sums;
    for (std::size_t bin = 0; bin < histogram.size(); ++bin) {
      const double x = Differences::bin_centre(bin);
      for (const auto group : {&TwoShifts::higher, &TwoShifts::lower}) {
        const double members = histogram[bin] * (fit.*group).share * unit_normal(x - (fit.*group).shift) /
                               std::max(fit.density(x), 1e-300);
        (sums.*group).share += members;
        (sums.*group).shift += members * x;
      }
    }
    fit = {{sums.higher.share / cells, std::max(kLeastShift, sums.higher.shift / sums.higher.share)},
           {sums.lower.share / cells, std::min(-kLeastShift, sums.lower.shift / sums.lower.share)}};
  }
  return fit;
}

// Returns one cell's difference divided by its standard error, or nothing if the relative error is above
// `most_error`. A value that is high by chance also reports a larger error, which would skew the differences.
// So each variance is taken as proportional to its value, and is rescaled to the weighted mean of the two
// values.
std::optional<double> normalised_difference(const NoisyArray& a, const NoisyArray& b, std::size_t cell,
                                            double most_error) {
  const auto variance_per_value = [&](const NoisyArray& array) {
    return array.rel_std_errors.empty()
               ? 0
               : std::pow(double{array.rel_std_errors[cell]}, 2) * array.values[cell];
  };
  const double first = variance_per_value(a), second = variance_per_value(b);
  const double common = (a.values[cell] * second + b.values[cell] * first) / (first + second);
  const double error = std::sqrt((first + second) * common);
  if (!(error > 0 && error <= most_error * common)) return std::nullopt;
  return (double{a.values[cell]} - b.values[cell]) / error;
}

double cramer_von_mises(std::vector<float> normalised) {
  std::erase_if(normalised, [](float x) { return std::isnan(x); });
  std::ranges::sort(normalised);
  const auto count = static_cast<double>(normalised.size());
  double sum = 1 / (12 * count), below = 0.5;
  for (const float x : normalised)
    sum += std::pow(std::erfc(-x / std::numbers::sqrt2) / 2 - below++ / count, 2);
  return sum;
}

// Accumulates a mean and a standard deviation in one pass (Welford, Technometrics 4, 419, 1962).
struct Moments {
  double count = 0, mean = 0, squares = 0;

  void add(double value) {
    const double step = value - mean;
    mean += step / ++count;
    squares += step * (value - mean);
  }
  double width() const { return count > 1 ? std::sqrt(squares / (count - 1)) : 0; }
};

}  // namespace

double TwoShifts::density(double x) const {
  return higher.share * unit_normal(x - higher.shift) + lower.share * unit_normal(x - lower.shift) +
         std::max(0.0, 1 - higher.share - lower.share) * unit_normal(x);
}

// With n degrees of freedom and t = sqrt(n) tan(a), the density of the angle a is proportional to cos(a)^(n -
// 1). That density is integrated numerically.
double two_sided_p(double t, double degrees_of_freedom) {
  const double root = std::sqrt(degrees_of_freedom), end = std::min(kPi / 2, 40 / root);
  const auto density = [&](double angle) { return std::pow(std::cos(angle), degrees_of_freedom - 1); };
  return integrate(density, std::min(end, std::atan(std::abs(t) / root)), end, 400) /
         integrate(density, 0, end, 400);
}

Differences differences_of(const NoisyArray& result, const NoisyArray& reference, double most_error) {
  KERMA_ASSERT(result.values.size() == reference.values.size());
  Differences found;
  found.normalised.assign(result.values.size(), std::nanf(""));
  found.histogram.resize(
      static_cast<std::size_t>(std::lround(2 * Differences::kReach / Differences::kBinWidth)));
  Moments plain, scaled;
  double absolute = 0, total = 0;
  for (std::size_t cell = 0; cell < result.values.size(); ++cell) {
    const double difference = double{result.values[cell]} - reference.values[cell];
    if (std::isnan(difference) || (difference == 0 && result.values[cell] == 0)) continue;
    plain.add(difference);
    absolute += std::abs(difference);
    total += std::abs(reference.values[cell]);
    const std::optional<double> x = normalised_difference(result, reference, cell, most_error);
    if (!x) continue;
    found.normalised[cell] = static_cast<float>(*x);
    scaled.add(*x);
    const double bin = (*x + Differences::kReach) / Differences::kBinWidth;
    ++found.histogram[static_cast<std::size_t>(
        std::clamp(bin, 0.0, static_cast<double>(found.histogram.size() - 1)))];
  }
  if (total == 0) throw InputError("the reference is empty wherever the result has a value");
  found.cells = static_cast<std::size_t>(plain.count);
  found.mean = plain.mean;
  found.normalised_l1 = absolute / total;
  if (plain.width() > 0) {
    const double t = plain.mean / plain.width() * std::sqrt(plain.count);
    found.t = t;
    found.p = two_sided_p(t, plain.count - 1);
  }
  found.judged = static_cast<std::size_t>(scaled.count);
  found.normalised_mean = scaled.mean;
  found.normalised_width = scaled.width();
  if (found.judged == 0) return found;
  found.fit = fitted_shifts(found.histogram);
  found.cramer_von_mises = cramer_von_mises(found.normalised);
  return found;
}

}  // namespace kerma::compare
