// Samples the rays of an ideal beam that is not parallel, on a CPU or a GPU.
#pragma once

#include "core/direction.hpp"
#include "core/random.hpp"

namespace kerma {

enum class BeamShape : std::uint32_t { kParallel, kRotating, kIsotropic, kPoint };

// A uniform field enters each face of a box in proportion to its area, and to the cosine of the angle from
// its normal. A rotating field has no part along z.
struct SurroundingField {
  BeamShape shape = BeamShape::kParallel;
  Vec3f centre_mm, box_mm;

  struct Ray {
    Vec3f position_mm, direction;
  };

  KERMA_HD Ray draw(Random& random) const {
    const float polar = random.uniform(), azimuth = random.uniform();
    if (shape == BeamShape::kPoint) return {centre_mm, deflected({0, 0, 1}, 2 * polar, azimuth)};
    const bool rotates = shape == BeamShape::kRotating;
    const float x_face = box_mm.y * box_mm.z, y_face = box_mm.x * box_mm.z;
    const float face = random.uniform() * (x_face + y_face + (rotates ? 0 : box_mm.x * box_mm.y));
    const float sense = random.uniform() < 0.5F ? 1 : -1;
    const Vec3f inward = face < x_face                       ? Vec3f{sense, 0, 0}
                         : rotates || face < x_face + y_face ? Vec3f{0, sense, 0}
                                                             : Vec3f{0, 0, sense};
    const Vec3f within = {random.uniform() - 0.5F, random.uniform() - 0.5F, random.uniform() - 0.5F};
    const Vec3f position_mm = centre_mm + box_mm * (within - (dot(within, inward) + 0.5F) * inward);
    if (!rotates) return {position_mm, deflected(inward, 1 - math::sqrt(polar), azimuth)};
    const float sine = 2 * polar - 1;
    return {position_mm, math::sqrt(1 - sine * sine) * inward + sine * Vec3f{inward.y, inward.x, 0}};
  }
};

}  // namespace kerma
