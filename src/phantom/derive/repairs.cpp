#include "phantom/derive/repairs.hpp"

#include <algorithm>
#include <numeric>
#include <span>
#include <tuple>

namespace kerma {
namespace {

std::array<std::size_t, 4> beside(std::size_t voxel, const GridFrame& frame) {
  return {voxel - 1, voxel + 1, voxel - frame.shape.x, voxel + frame.shape.x};
}

// Calls visit(voxel) for each voxel that has all four neighbours in its slice.
template <class Visit>
void for_each_inner_voxel(const GridFrame& frame, Visit visit) {
  for (Vec3u at; at.z < frame.shape.z; ++at.z) {
    for (at.y = 1; at.y + 1 < frame.shape.y; ++at.y) {
      for (std::size_t voxel = frame.index(at) + 1, end = voxel + frame.shape.x - 1; voxel + 1 < end; ++voxel)
        visit(voxel);
    }
  }
}

// Moves the borders of the labels one after another, the smallest first. Each exchanges voxels with fat, with
// muscle, or with the labels whose turn is still to come.
class VolumeRestorer {
 public:
  VolumeRestorer(Canvas& canvas, const std::vector<Tissue>& tissues,
                 const std::vector<std::uint8_t>& has_moved)
      : canvas_(canvas), has_moved_(has_moved), counts_(tissues.size()), borders_(tissues.size()) {
    for (const Tissue tissue : tissues)
      may_exchange_.push_back(tissue != Tissue::kGas && tissue != Tissue::kSkin);
    for (const std::uint16_t label : canvas.rows) ++counts_[label];
    for_each_inner_voxel(canvas.frame, [&](std::size_t voxel) {
      const std::uint16_t label = canvas.rows[voxel];
      if (may_exchange_[label] && !is_soft(tissues[label]) && neighbours_of(label, voxel) < 4)
        borders_[label].push_back(voxel);
    });
  }

  void restore(std::uint16_t label, std::uint64_t wanted) {
    may_exchange_[label] = false;
    if (counts_[label] == wanted) return;
    const bool grows = counts_[label] < wanted;
    // Notches are filled first, and lone voxels removed first. A hash spreads the rest evenly over the
    // border.
    std::vector<std::tuple<bool, int, std::uint32_t, std::size_t, std::size_t>> exchanges;
    for (const std::size_t own : borders_[label]) {
      for (const std::size_t other : beside(own, canvas_.frame)) {
        const std::size_t to = grows ? other : own;
        if (!may_exchange_[canvas_.rows[other]] || to < canvas_.frame.shape.x ||
            to + canvas_.frame.shape.x >= canvas_.rows.size())
          continue;
        exchanges.emplace_back(has_moved_[to] == 0, (grows ? -1 : 1) * neighbours_of(label, to),
                               static_cast<std::uint32_t>(to * 2654435761U), own, other);
      }
    }
    std::ranges::sort(exchanges);
    for (const auto& [is_still, fit, hash, own, other] : exchanges) {
      if (counts_[label] == wanted) return;
      if (canvas_.rows[own] != label || !may_exchange_[canvas_.rows[other]]) continue;
      const auto [to, from] = grows ? std::pair(other, own) : std::pair(own, other);
      --counts_[canvas_.rows[to]];
      ++counts_[canvas_.rows[from]];
      canvas_.copy_voxel(to, canvas_, from);
    }
  }

 private:
  int neighbours_of(std::uint16_t label, std::size_t voxel) const {
    return static_cast<int>(std::ranges::count_if(
        beside(voxel, canvas_.frame), [&](std::size_t other) { return canvas_.rows[other] == label; }));
  }

  Canvas& canvas_;
  const std::vector<std::uint8_t>& has_moved_;
  std::vector<bool> may_exchange_;
  std::vector<std::uint64_t> counts_;
  std::vector<std::vector<std::size_t>> borders_;
};

}  // namespace

void cover_with_skin(Canvas& canvas, const std::vector<Tissue>& tissues,
                     const std::function<bool(std::size_t, std::size_t)>& is_bared) {
  // New skin takes the label of the commonest skin in its slice, or in the last slice that had any.
  const std::size_t slice = canvas.frame.index({0, 0, 1});
  std::vector<std::optional<LabelIndex>> usual(canvas.frame.shape.z);
  for (std::size_t z = 0; z < usual.size(); ++z) {
    std::vector<std::uint32_t> counts(tissues.size());
    for (const std::uint16_t label : std::span(canvas.rows).subspan(z * slice, slice))
      counts[label] += tissues[label] == Tissue::kSkin ? 1U : 0U;
    const auto most = std::ranges::max_element(counts);
    usual[z] =
        *most > 0 ? static_cast<LabelIndex>(most - counts.begin()) : usual[z - std::min<std::size_t>(z, 1)];
  }
  for_each_inner_voxel(canvas.frame, [&](std::size_t voxel) {
    const std::optional<LabelIndex> of_slice = usual[voxel / slice];
    const Tissue own = tissues[canvas.rows[voxel]];
    if (!of_slice || own == Tissue::kSkin || own == Tissue::kGas) return;
    const std::array<std::size_t, 4> others = beside(voxel, canvas.frame);
    LabelIndex skin = *of_slice;
    // Any skin beside it has the last word, so that an arm's stays the arm's.
    for (const std::size_t other : others) {
      if (tissues[canvas.rows[other]] == Tissue::kSkin) skin = LabelIndex{canvas.rows[other]};
    }
    for (const std::size_t other : others) {
      if (tissues[canvas.rows[other]] == Tissue::kGas && is_bared(voxel, other))
        canvas.paint(is_soft(own) ? voxel : other, skin);
    }
  });
}

void restore_volumes(Canvas& canvas, const std::vector<Label>& before, const std::vector<Tissue>& tissues,
                     const std::vector<std::uint8_t>& has_moved) {
  std::vector<std::uint16_t> order(before.size());
  std::iota(order.begin(), order.end(), std::uint16_t{0});
  std::ranges::stable_sort(order, {}, [&](std::uint16_t label) { return before[label].voxels; });
  VolumeRestorer restorer(canvas, tissues, has_moved);
  for (const std::uint16_t label : order) {
    if (!is_soft(tissues[label]) && tissues[label] != Tissue::kGas)
      restorer.restore(label, before[label].voxels);
  }
}

}  // namespace kerma
