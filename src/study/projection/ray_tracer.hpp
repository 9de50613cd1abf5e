// The primary image without noise. It shares neither the tracking nor the tables of the Monte Carlo run.
#pragma once

#include "study/projection/problem.hpp"
#include "study/projection/ray_paths.hpp"

namespace kerma::projection {

class RayTracer {
 public:
  explicit RayTracer(const Problem& problem);

  // In eV for each photon, by row and column.
  std::vector<float> image(const View& view) const;

 private:
  // Whether a ray is in the field. The paths through a fan's filters follow the others.
  bool leaves_source(const View& view, Vec3d direction, std::vector<double>& paths) const;
  double passed_eV(const std::vector<double>& paths, std::vector<double>& depths) const;

  const Protocol& protocol_;
  RayPaths rays_;
  std::vector<double> eV_per_steradian_;       // By energy, for each photon that enters the field.
  std::vector<std::vector<double>> per_path_;  // Attenuation, by path and energy.
};

}  // namespace kerma::projection
