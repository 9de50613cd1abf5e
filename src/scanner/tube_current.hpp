// Describes a tube current that varies with the position and the angle of the tube (tube current modulation).
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "scanner/current_view.hpp"
#include "scanner/trajectory.hpp"

namespace kerma {

// Tube currents on a grid of positions and angles. Both are in rising order, in which a repeated value makes
// a step. The angles lie from 0 to 1 turn.
struct CurrentGrid {
  std::vector<double> z_mm, turns;
  std::vector<double> milliamperes;  // These are indexed by z, and then by angle.
};

// The tube current during one scan. A default-constructed object stands for a constant current.
class TubeCurrent {
 public:
  TubeCurrent() = default;
  TubeCurrent(const CurrentGrid& grid, const Trajectory& path);

  bool varies() const { return !values_.empty(); }
  bool has_z() const { return varies() && z_mm_.front() != z_mm_.back(); }
  bool has_angles() const { return turns_.size() > 3; }
  // Returns the mean current over the time that the scan takes.
  double mean_mA() const { return mean_mA_; }
  double peak_over_mean() const;
  // Returns the mean current over a part of the scan, divided by the mean over the whole scan. The part
  // starts `from` turns into the scan, and ends `to` turns into it.
  double relative_mean(const Trajectory& path, double from, double to) const;

  // Moves the pattern of currents along z.
  void shift(double by_mm) {
    for (float& z : z_mm_) z += static_cast<float>(by_mm);
  }

  CurrentView view() const { return {Span(z_mm_), Span(turns_), Span(values_), per_mm_, per_turn_}; }

 private:
  double mean_mA_ = 0;
  std::vector<float> z_mm_, turns_, values_;
  float per_mm_ = 0, per_turn_ = 0;
  // This holds the mean over all angles at each z. Each mean is stored twice, for the angles of 0 and 1 turn,
  // so that a CurrentView can read it.
  std::vector<float> values_by_z_;
};

// Returns an error message if a varying current is zero throughout the scan, or too sharply peaked to score.
std::optional<std::string> why_unusable(const TubeCurrent& current);

}  // namespace kerma
