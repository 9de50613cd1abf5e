#include "scanner/ideal_beam.hpp"

#include <fmt/format.h>

#include <array>

#include "core/units.hpp"
#include "scanner/spectrum_reader.hpp"

namespace kerma {

IdealBeam IdealBeam::covering(const Bounds& box, Vec3d direction, Spectrum spectrum) {
  direction = normalised(direction);
  const Vec3d level = cross(direction, {0, 0, 1});
  const Vec3d across = norm(level) > 1e-9 ? normalised(level) : Vec3d{1, 0, 0};
  const Vec3d up = cross(across, direction);
  const auto width_along = [&](Vec3d axis) { return dot(abs(axis), box.size()); };
  return {box.centre() - width_along(direction) / 2 * direction, direction, width_along(across) * across,
          width_along(up) * up, std::move(spectrum)};
}

// By Cauchy's formula, a convex body's mean shadow is a quarter of its surface. In a plane, it is the
// perimeter over pi.
double IdealBeam::area_mm2() const {
  const double half_sides = (box_mm.x + box_mm.y) * box_mm.z;
  if (shape == BeamShape::kRotating) return 2 * half_sides / kPi;
  if (shape == BeamShape::kIsotropic) return (half_sides + box_mm.x * box_mm.y) / 2;
  return norm(across_mm) * norm(up_mm);
}

std::string IdealBeam::description() const {
  if (shape == BeamShape::kPoint)
    return fmt::format("an isotropic point at ({:g}, {:g}, {:g}) mm", centre_mm.x, centre_mm.y, centre_mm.z);
  if (shape == BeamShape::kRotating) return "parallel, turning about z, over the whole phantom";
  if (shape == BeamShape::kIsotropic) return "isotropic, over the whole phantom";
  return fmt::format("parallel, along ({:.3g}, {:.3g}, {:.3g}), over the whole phantom", direction.x,
                     direction.y, direction.z);
}

IdealBeam read_ideal_beam(Node beam, const Bounds& array, InputFiles& inputs) {
  beam.allow({"direction", "position_mm", "spectrum", "kvp"});
  const Node place = beam.at(beam.one_of({"direction", "position_mm"}));
  Spectrum spectrum = read_spectrum(beam.at("spectrum"), beam, {}, inputs);
  if (beam.find("position_mm"))
    return {place.vector(-1e5, 1e5), {}, {}, {}, std::move(spectrum), BeamShape::kPoint};
  if (place.is_list()) {
    const Vec3d direction = place.vector(-1e6, 1e6);
    if (norm(direction) < 1e-6) place.fail("the direction has no length");
    return IdealBeam::covering(array, direction, std::move(spectrum));
  }
  // These are the geometries of ICRP Publication 116. LLAT comes from the patient's left.
  constexpr std::array<Vec3d, 4> kAlong = {{{0, 1, 0}, {0, -1, 0}, {-1, 0, 0}, {1, 0, 0}}};
  const std::size_t chosen =
      place.choice({"AP", "PA", "LLAT", "RLAT", "ROT", "ISO", "rotating", "isotropic"});
  if (chosen < kAlong.size()) return IdealBeam::covering(array, kAlong.at(chosen), std::move(spectrum));
  return {array.centre(),
          {},
          {},
          {},
          std::move(spectrum),
          chosen % 2 == 0 ? BeamShape::kRotating : BeamShape::kIsotropic,
          array.size()};
}

}  // namespace kerma
