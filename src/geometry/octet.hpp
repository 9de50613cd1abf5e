// A cube of 2 x 2 x 2 voxels in one word. That is a quarter of the memory of a word for each voxel, so the
// part of a fine array that a beam lights up stays in the cache.
#pragma once

#include "core/math.hpp"
#include "core/vec3.hpp"

namespace kerma {

// From the lowest byte: a bit for each voxel that has the other label, the clearance, the first voxel's label
// and the other. If there is a third label, the first voxel's bit is set.
struct Octet {
  std::uint32_t word = 0;

  KERMA_HD static std::uint32_t corner_of(Vec3u voxel) {
    return (voxel.x & 1U) + 2 * (voxel.y & 1U) + 4 * (voxel.z & 1U);
  }

  // Of label_at(corner).
  template <class LabelAt>
  static Octet of(std::uint8_t clearance, LabelAt label_at) {
    const std::uint32_t first = label_at(0U);
    std::uint32_t other = first;
    std::uint32_t others = 0;
    for (std::uint32_t corner = 1; corner < 8; ++corner) {
      const std::uint32_t label = label_at(corner);
      if (other == first) other = label;
      if (label != first) others |= label == other ? 1U << corner : 1U;
    }
    return {others | std::uint32_t{clearance} << 8 | first << 16 | other << 24};
  }

  KERMA_HD std::uint32_t clearance() const { return math::byte_of(word, 1); }
  KERMA_HD bool holds_labels() const { return (word & 1U) == 0; }
  KERMA_HD std::uint32_t label(std::uint32_t corner) const {
    return math::byte_of(word, 2 | (word >> corner & 1U));
  }
};

}  // namespace kerma
