// Reads the light sources of an optical protocol, and breaks each into emitters that transport can sample.
#pragma once

#include "study/optical/geometry.hpp"
#include "study/optical/media.hpp"

namespace kerma::optical {

struct Sources {
  std::vector<Emitter> emitters;
  std::vector<double> powers;           // Each emitter has a relative power.
  std::vector<std::string> kinds;       // Each source has a kind, such as pencil, for the description.
  std::optional<double> power_mW = {};  // This is the sum of their powers, if those are not relative.
};

// Reads the protocol's `sources`, which is one source, a list of sources, or the path of a file of TIM-OS.
Sources read_sources(Node node, const Geometry& geometry, const Media& media, InputFiles& inputs);

}  // namespace kerma::optical
