// How much of each material a straight line passes through.
#pragma once

#include <vector>

#include "study/ct/subject.hpp"

namespace kerma::projection {

class RayPaths {
 public:
  explicit RayPaths(const ct::Subject& subject) : subject_(subject), pieces_(subject.phantom.grid.pieces()) {
    std::ranges::reverse(pieces_);
  }

  // Length in mm times density, for each of the phantom's materials and then the surroundings.
  void find(Vec3d from_mm, Vec3d to_mm, std::vector<double>& paths) const;

 private:
  // These return the length that lies in the phantom.
  double through_voxels(Vec3d from_mm, Vec3d direction, Chord stretch, std::vector<double>& paths) const;
  double through_shapes(Vec3d from_mm, Vec3d direction, Chord stretch, std::vector<double>& paths) const;

  const ct::Subject& subject_;
  std::vector<Piece> pieces_;  // The last first.
};

}  // namespace kerma::projection
