// A protocol for light, read and checked.
#pragma once

#include "study/common/run_keys.hpp"
#include "study/optical/sources.hpp"

namespace kerma::optical {

struct Boundary {
  double outside_n = 1;  // Zero if it matches whatever it touches.
  bool fresnel = true, specular = true;
};

struct Cutoffs {
  double roulette_below = 0, survival = 1;
  std::optional<double> time_ns = {};
};

// The pixels, in x and y, of the light that leaves through the top.
struct ReflectanceImage {
  Bounds bounds;
  std::uint32_t columns = 0, rows = 0;
  bool for_ymc3d = false;
};

struct Protocol : Origin {
  Media media;
  std::unique_ptr<Geometry> geometry;
  Sources sources;
  Boundary boundary;
  Cutoffs cutoffs;
  ReflectanceImage image;
  RunKeys run;
};

Protocol read_protocol(const Node& file, InputFiles& all_inputs);

}  // namespace kerma::optical
