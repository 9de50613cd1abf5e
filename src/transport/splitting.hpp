// Estimates the importance of a photon from its position, direction and energy, by the forward-weighted
// consistent adjoint driven method (FW-CADIS; Wagner, Peplow and Mosher, Nucl. Sci. Eng. 176, 37, 2014).
//
// A coarse forward calculation estimates each organ's dose. A coarse adjoint calculation then gives what a
// photon is expected to add to the organs' doses, each counted relative to its own estimate. That
// expectation, over that of a photon from the source, sets the importance. The importances decide the
// variance of a result, and never its mean.
#pragma once

#include "geometry/geometry.hpp"
#include "scanner/source.hpp"
#include "transport/contents.hpp"

namespace kerma {

class Splitting {
 public:
  // Makes an object without importances, with which no photon is split.
  Splitting() = default;
  // The contents must have a focus, which lists the organs whose errors are to be lowered. `emissions` are a
  // sample of the source's photons.
  Splitting(const Geometry& grid, const Contents& contents, const CrossSectionView& sections,
            const std::vector<Emission>& emissions);

  SplittingView view() const;

 private:
  SplittingView view_;  // This view lacks its spans, which view() fills in.
  std::vector<std::uint8_t> importances_, of_source_;
};

}  // namespace kerma
