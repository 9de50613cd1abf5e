// How far a photon can fly from a voxel before it may meet anything more attenuating, in one byte.
//
// Matter is sorted into grades, each with a majorant that also covers the grades below. Most voxels say:
// grade kLight or kSoft holds up to the inner radius, kBone up to the outer one, and beyond that anything may
// come. A voxel near denser matter says instead: kTooth or kTitanium holds in its block, and for the inner
// radius beyond.
#pragma once

#include <cstdint>

#include "core/math.hpp"

namespace kerma {

enum class Grade : std::uint8_t { kLight, kSoft, kBone, kTooth, kTitanium, kDensest, kCount };

// Bit 7 is set for the higher of the two inner grades. The next five are the inner radius plus 1 mm, as a
// float. The last two are the margin from the inner radius to the outer, and zero near denser matter.
struct Clearance {
  static constexpr std::uint32_t kRadii = 32;
  static constexpr std::uint32_t kMargins = 4;
  static constexpr float kRoomForRounding = 0.99F;  // Distances are shortened by this.
  // In a block that holds the densest grade. No other clearance has the largest radius.
  static constexpr std::uint32_t kNone = (kRadii - 1) << 2;
  // Four of one of these bytes make a float, which is a margin in units of kMarginUnitMm: minus a vast
  // length, so that no flight stays within it; then 8, 32 and 129 mm.
  static constexpr std::uint32_t kMarginBytes = 0x434241FEU;
  static constexpr float kMarginUnitMm = 8 / 12.078431F;
  // The last is vast, for a world with nothing denser than bone.
  static constexpr std::uint32_t kOpenMarginBytes = 0x7E4241FEU;

  std::uint32_t bits = 0;

  static Clearance of(bool higher_grade, std::uint32_t margin, std::uint32_t radius) {
    return {(higher_grade ? 0x80U : 0U) | radius << 2 | margin};
  }

  KERMA_HD bool has_higher_grade() const { return bits >= 0x80U; }
  KERMA_HD bool is_near_dense() const { return (bits & 3U) == 0; }
  KERMA_HD float inner_mm() const { return math::float_of(((bits & 0x7CU) << 19) + (127U << 23)) - 1; }
  // Zero near denser matter.
  KERMA_HD float outer_mm(std::uint32_t margins = kMarginBytes) const {
#ifdef __CUDA_ARCH__
    std::uint32_t margin = 0;
    asm("prmt.b32.rc8 %0, %1, 0, %2;" : "=r"(margin) : "r"(margins), "r"(bits));
#else
    const std::uint32_t margin = (margins >> 8 * (bits & 3U) & 0xFFU) * 0x01010101U;
#endif
    return math::max(0, inner_mm() + kMarginUnitMm * math::float_of(margin));
  }
};

}  // namespace kerma
