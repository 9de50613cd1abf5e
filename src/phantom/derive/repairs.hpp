// Mends what moving voxels leaves behind: holes in the skin, and organs with a few voxels too many or too
// few.
#pragma once

#include "phantom/derive/body_model.hpp"
#include "phantom/derive/canvas.hpp"

namespace kerma {

// Covers each voxel for which `is_bared(voxel, beside)` is true for a neighbour of gas in its slice. Fat and
// muscle turn into skin, whereas organs and bones get their skin in place of the gas. It does nothing to a
// phantom that has no skin.
void cover_with_skin(Canvas& canvas, const std::vector<Tissue>& tissues,
                     const std::function<bool(std::size_t, std::size_t)>& is_bared);

// Gives each label that is neither soft nor a gas the number of voxels that it has in `before`, by moving its
// border within the slices. Voxels that `has_moved` marks are changed first.
void restore_volumes(Canvas& canvas, const std::vector<Label>& before, const std::vector<Tissue>& tissues,
                     const std::vector<std::uint8_t>& has_moved);

}  // namespace kerma
