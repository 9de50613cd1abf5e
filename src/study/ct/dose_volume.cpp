#include "study/ct/dose_volume.hpp"

#include <algorithm>
#include <cmath>

#include "dose/dose_map.hpp"
#include "dose/dose_scale.hpp"
#include "io/text.hpp"

namespace kerma::ct {
namespace {

constexpr std::size_t kMostVolumeCurves = 6, kLeastMappedVoxels = 100, kDoseSteps = 100;

// The voxels of one organ that lie in the map.
struct MappedOrgan {
  const Organ* organ = nullptr;
  std::size_t voxels = 0;
  double mean = 0;
};

// Calls visit(label, dose) for each voxel of the phantom that has a dose in the map. Of a large phantom, only
// evenly spaced rows are taken.
template <class Visit>
void for_each_mapped_voxel(const PhantomData& phantom, const DoseMap& map, Visit visit) {
  constexpr std::uint64_t kEnoughVoxels = 1U << 24;
  const GridFrame& frame = phantom.geometry->finest().frame();
  const Geometry& grid = phantom.geometry->finest();
  const MapCells cells = MapCells::of(frame, map.voxel_mm);
  const auto stride = static_cast<std::uint32_t>(1 + frame.voxels() / kEnoughVoxels);
  for (Vec3u at; at.z < frame.shape.z; ++at.z) {
    for (at.y = at.z % stride; at.y < frame.shape.y; at.y += stride) {
      for (at.x = 0; at.x < frame.shape.x; ++at.x) {
        const double dose = map.dose_pGy_per_photon[cells.holding(at)];
        const auto voxel = static_cast<std::uint32_t>(frame.index(at));
        if (!std::isnan(dose))
          visit(row(grid.label_in(voxel, at.as<float>() + Vec3f{0.5F, 0.5F, 0.5F})), dose);
      }
    }
  }
}

std::vector<MappedOrgan> most_dosed_organs(const PhantomData& phantom, const DoseMap& map) {
  std::vector<MappedOrgan> by_label(phantom.labels.size()), organs;
  for_each_mapped_voxel(phantom, map, [&](std::uint32_t label, double dose) {
    ++by_label[label].voxels;
    by_label[label].mean += dose;
  });
  for (const Organ& organ : phantom.organs) {
    // Bone takes several times the dose of the organs, and would crowd them out.
    if (std::ranges::any_of(std::array{"*bone*", "spongiosa", "*titanium*", "unlabelled_*"},
                            [&](const char* other) { return matches_wildcard(organ.name, other); }))
      continue;
    MappedOrgan sums = {&organ};
    for (const LabelIndex label : organ.labels)
      sums = {&organ, sums.voxels + by_label[row(label)].voxels, sums.mean + by_label[row(label)].mean};
    if (sums.voxels >= kLeastMappedVoxels && sums.mean > 0)
      organs.push_back({&organ, sums.voxels, sums.mean / static_cast<double>(sums.voxels)});
  }
  std::ranges::stable_sort(organs, std::greater{}, &MappedOrgan::mean);
  organs.resize(std::min(organs.size(), kMostVolumeCurves));
  return organs;
}

}  // namespace

std::vector<Curve> dose_volume_curves(const PhantomData& phantom, const ResultData& result) {
  const DoseMap map = dose_map(result);
  const std::vector<MappedOrgan> organs = most_dosed_organs(phantom, map);
  if (organs.empty()) return {};
  const double step = 2.5 * organs.front().mean / kDoseSteps;
  std::vector<std::vector<std::size_t>> counts(phantom.labels.size(),
                                               std::vector<std::size_t>(kDoseSteps + 1));
  for_each_mapped_voxel(phantom, map, [&](std::uint32_t label, double dose) {
    ++counts[label][static_cast<std::size_t>(std::min<double>(dose / step, kDoseSteps))];
  });
  const double unit = DoseScale::of(result).factor;
  std::vector<Curve> curves;
  for (const MappedOrgan& mapped : organs) {
    Curve& curve = curves.emplace_back(Curve{mapped.organ->name, {}});
    std::size_t left = mapped.voxels;
    for (std::size_t i = 0; i <= kDoseSteps; ++i) {
      curve.points.push_back({unit * step * static_cast<double>(i),
                              100 * static_cast<double>(left) / static_cast<double>(mapped.voxels)});
      for (const LabelIndex label : mapped.organ->labels) left -= counts[row(label)][i];
    }
  }
  return curves;
}

}  // namespace kerma::ct
