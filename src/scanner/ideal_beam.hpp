// Describes and reads an ideal beam, which a protocol may use in place of a scanner: a parallel, rotating or
// isotropic field, or a point source.
#pragma once

#include "core/vec3.hpp"
#include "io/yaml.hpp"
#include "scanner/ideal_beam_view.hpp"
#include "scanner/spectrum.hpp"

namespace kerma {

struct IdealBeam {
  // A parallel beam starts on the rectangle that has this centre, and `across_mm` and `up_mm` as its edges.
  Vec3d centre_mm;
  Vec3d direction;
  Vec3d across_mm, up_mm;
  Spectrum spectrum;
  BeamShape shape = BeamShape::kParallel;
  Vec3d box_mm = {};  // A rotating or an isotropic field starts on a box of this size around `centre_mm`.

  // Returns the parallel beam that starts just before a box and just covers it. The edge `up_mm` lies in the
  // plane that holds the direction and the z axis.
  static IdealBeam covering(const Bounds& box, Vec3d direction, Spectrum spectrum);

  // Returns the number of photons over their fluence, or 0 for a point source.
  double area_mm2() const;
  Bounds bounds() const { return Bounds::around(centre_mm, 0.5 * (abs(across_mm) + abs(up_mm) + box_mm)); }
  // Returns a phrase that says where the photons come from.
  std::string description() const;
};

// Reads a protocol's `beam`. A field covers `array`, which is the box of the phantom's voxels.
IdealBeam read_ideal_beam(Node beam, const Bounds& array, InputFiles& inputs);

}  // namespace kerma
