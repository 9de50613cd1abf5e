// Computes the statistics by which two images or maps are compared, cell by cell. A cell is a pixel or a
// voxel, and its normalised difference is its difference divided by the standard error of that difference.
#pragma once

#include <optional>
#include <vector>

namespace kerma::compare {

// Holds values with their relative errors. The error is NaN in a cell without scores, and `rel_std_errors` is
// empty for an array without noise.
struct NoisyArray {
  std::vector<float> values, rel_std_errors;
};

// Models the distribution of normalised differences as Kawrakow and Fippel do (Phys. Med. Biol. 45, 2163,
// 2000). One share of the cells is systematically higher by a shift, in standard errors, another share is
// lower, and the rest agree. Each of the three groups is normal with a width of 1.
struct TwoShifts {
  struct Group {
    double share = 0, shift = 0;
  };
  Group higher, lower;

  double density(double x) const;
};

struct Differences {
  // The histogram runs from -kReach to kReach standard errors.
  static constexpr double kReach = 10, kBinWidth = 0.1;

  std::size_t cells = 0;  // This counts the cells that have a value in both arrays, and are not zero in both.
  double mean = 0;        // This is the mean of the result minus the reference.
  double normalised_l1 = 0;    // This is sum |result - reference| divided by sum |reference|.
  std::optional<double> t, p;  // These are the statistic and the two-sided p-value of a paired t-test.

  // This holds each cell's difference divided by its standard error, or NaN where the cell is too noisy.
  std::vector<float> normalised;
  std::size_t judged = 0;  // This counts the cells that have a normalised difference.
  double normalised_mean = 0, normalised_width = 0;
  // This is the statistic n omega^2 of Cramer and von Mises, against the standard normal distribution.
  double cramer_von_mises = 0;
  std::vector<double> histogram;  // The end bins also count all differences beyond them.
  TwoShifts fit;

  static double bin_centre(std::size_t bin) { return (static_cast<double>(bin) + 0.5) * kBinWidth - kReach; }
};

// Cells whose combined relative error is above `most_error` have no normalised difference.
Differences differences_of(const NoisyArray& result, const NoisyArray& reference, double most_error);

// Returns the probability that a variable with Student's distribution lies further from zero than `t`.
double two_sided_p(double t, double degrees_of_freedom);

}  // namespace kerma::compare
