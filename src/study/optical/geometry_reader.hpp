#pragma once

#include "study/optical/geometry.hpp"
#include "study/optical/media.hpp"

namespace kerma::optical {

// The protocol's `geometry`. Region r is filled by medium r - 1.
std::unique_ptr<Geometry> read_geometry(const Node& node, const Media& media, InputFiles& inputs);

}  // namespace kerma::optical
