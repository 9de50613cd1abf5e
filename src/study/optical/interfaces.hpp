// Reads the pairs of regions between which the crossing light is scored, and finds the faces that separate
// them.
#pragma once

#include "study/optical/geometry.hpp"
#include "study/optical/media.hpp"

namespace kerma::optical {

struct Interfaces {
  // Light crosses from one region to the other. Each pair of regions has two of these, one after the other.
  struct Direction {
    std::uint16_t from, to;
  };

  std::vector<Direction> directions;
  std::vector<InnerFace> faces;  // Here a face's `bin` indexes `directions`.
};

// Reads the protocol's `interfaces`, whose items are pairs of media, or single media with all their
// neighbours.
Interfaces read_interfaces(Node list, const Geometry& geometry, const Media& media);

}  // namespace kerma::optical
