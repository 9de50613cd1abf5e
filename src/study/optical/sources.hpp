#pragma once

#include "study/optical/geometry.hpp"
#include "study/optical/media.hpp"

namespace kerma::optical {

struct Sources {
  std::vector<Emitter> emitters;
  std::vector<double> powers;      // By emitter.
  std::vector<std::string> kinds;  // By source.
};

// The protocol's `sources`: a list, or a file of TIM-OS.
Sources read_sources(const Node& node, const Geometry& geometry, const Media& media, InputFiles& inputs);

}  // namespace kerma::optical
