// Reads the images that a phantom file names, and the keys that say how to place them.
#pragma once

#include "io/yaml.hpp"
#include "phantom/import/sources.hpp"

namespace kerma {

// Reads the images under the keys `file`, `labels`, `ct` and `densities`, and puts them on one grid.
ImportSources read_sources(Node keys, InputFiles& inputs);

// Reads the key `orientation`, if it is there.
std::optional<Axes> read_orientation(const Node& keys);

}  // namespace kerma
