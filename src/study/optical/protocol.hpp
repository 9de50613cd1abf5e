// Defines a protocol for light in tissue as values, and reads one from YAML.
#pragma once

#include "study/common/run_keys.hpp"
#include "study/optical/interfaces.hpp"
#include "study/optical/sources.hpp"

namespace kerma::optical {

struct Boundary {
  // This is the refractive index outside. Zero means that it matches whichever tissue it touches.
  double outside_n = 1;
  // `fresnel` turns on reflection and refraction where the index changes, and `specular` turns on the loss by
  // reflection as light first enters.
  bool fresnel = true, specular = true;
};

// The rules that end a packet before it escapes.
struct Cutoffs {
  // A packet whose weight falls below `roulette_below` plays Russian roulette, and survives with the
  // probability `survival`.
  double roulette_below = 0, survival = 1;
  std::optional<double> time_ns = {};
};

// The grid of pixels, in x and y, that scores the light which leaves through the top.
struct ReflectanceImage {
  Bounds bounds;
  std::uint32_t columns = 0, rows = 0;
  bool for_ymc3d = false;  // Whether the image is also written in YMC3D's format.
};

struct Exposure {
  double energy_J = 0;  // This is the light that all the sources emit.
  // This factor turns a result for each mm2 and each unit of light into J/cm2.
  double joules_per_cm2 = 0;
};

struct Protocol : Origin {
  Media media;
  std::unique_ptr<Geometry> geometry;
  Sources sources;
  Boundary boundary;
  Cutoffs cutoffs;
  ReflectanceImage image;
  RunKeys run;
  Interfaces interfaces;
  std::optional<Exposure> exposure;
};

Protocol read_protocol(Node file, InputFiles& all_inputs);

}  // namespace kerma::optical
