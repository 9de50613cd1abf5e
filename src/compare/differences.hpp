// The statistics by which two images or maps are compared, cell by cell.
#pragma once

#include <optional>
#include <vector>

namespace kerma::compare {

// An error that is NaN belongs to a cell without scores. An array without noise has no errors at all.
struct NoisyArray {
  std::vector<float> values, rel_std_errors;
};

// Kawrakow and Fippel (Phys. Med. Biol. 45, 2163, 2000): a share of the cells differs by a shift, in standard
// errors, and another share by another. All three groups are normal with width 1.
struct TwoShifts {
  struct Group {
    double share = 0, shift = 0;
  };
  Group higher, lower;

  double density(double x) const;
};

struct Differences {
  static constexpr double kReach = 10, kBinWidth = 0.1;  // Of the histogram.

  std::size_t cells = 0;       // That have a value in both, and not zero in both.
  double mean = 0;             // Of the result less the reference.
  double normalised_l1 = 0;    // The sum of absolute differences over that of the reference.
  std::optional<double> t, p;  // Of the paired test, two-sided.

  std::vector<float>
      normalised;  // By cell: the difference over its standard error. NaN where that is too uncertain.
  std::size_t judged = 0;
  double normalised_mean = 0, normalised_width = 0;
  std::vector<double> histogram;  // Its end bins hold all beyond them.
  TwoShifts fit;

  static double bin_centre(std::size_t bin) { return (static_cast<double>(bin) + 0.5) * kBinWidth - kReach; }
};

// Cells whose combined relative error is above `most_error` have no normalised difference.
Differences differences_of(const NoisyArray& result, const NoisyArray& reference, double most_error);

// The chance that Student's t lies further from zero.
double two_sided_p(double t, double degrees_of_freedom);

}  // namespace kerma::compare
