// Finds how much of each material a straight line passes through.
#pragma once

#include <vector>

#include "study/ct/subject.hpp"

namespace kerma::projection {

class RayPaths {
 public:
  explicit RayPaths(const ct::Subject& subject) : subject_(subject) {
    if (subject.phantom.geometry->as_shapes() != nullptr) pieces_ = subject.phantom.shapes().pieces();
    std::ranges::reverse(pieces_);
  }

  // Fills `paths` with the line's length in mm times the density in g/cm3. There is one entry for each of the
  // phantom's materials, and a last one for the surroundings.
  void find(Vec3d from_mm, Vec3d to_mm, std::vector<double>& paths) const;

 private:
  // These two functions add a stretch of the ray to `paths`, and return the length that lies in the phantom.
  double through_voxels(Vec3d from_mm, Vec3d direction, Chord stretch, std::vector<double>& paths) const;
  double through_shapes(Vec3d from_mm, Vec3d direction, Chord stretch, std::vector<double>& paths) const;

  const ct::Subject& subject_;
  // These are the phantom's exact shapes. They are in reverse order, because where two overlap, the one that
  // was defined later fills the overlap.
  std::vector<Piece> pieces_;
};

}  // namespace kerma::projection
