#include "study/ct/dose_map.hpp"

#include <cmath>
#include <limits>
#include <numeric>

#include "geometry/density_code.hpp"
#include "study/common/estimates.hpp"

namespace kerma::ct {

DoseMap dose_map_of(const Phantom& phantom, const std::vector<std::uint64_t>& words,
                    const BatchTally& energy) {
  const GridFrame& frame = phantom.grid.frame();
  const std::vector<float> missing(frame.voxels(), std::numeric_limits<float>::quiet_NaN());
  DoseMap map = {frame.shape, frame.voxel_mm, frame.voxel_centre_mm({0, 0, 0}), missing, missing};
  const auto histories = static_cast<double>(
      std::accumulate(energy.histories.begin(), energy.histories.end(), std::uint64_t{0}));
  const double scale =
      energy.quantum / histories / (frame.voxel_volume_mm3() / kMm3PerCm3) * kPicograyPerEvPerGram;
  const GridView grid = phantom.grid.view();
  std::vector<Uint128> by_label(phantom.labels.size());
  for (std::uint32_t voxel = 0; voxel < frame.voxels(); ++voxel) {
    const std::uint32_t label = row(grid.label(voxel, {}));
    by_label[label] += words[2 * std::size_t{voxel}];
    CellSums cell;
    cell.add(words, voxel);
    const double density =
        grid.densities.size == 0 ? phantom.labels[label].density_g_cm3 : density_of(grid.densities[voxel]);
    if (density > 0) map.dose_pGy_per_photon[voxel] = static_cast<float>(cell.sum * scale / density);
    map.rel_std_error[voxel] = cell.rel_std_error(histories);
  }
  for (std::uint32_t label = 0; label < by_label.size(); ++label) {
    for (std::uint32_t batch = 0; batch < energy.histories.size(); ++batch)
      by_label[label] -= energy.quanta.at(label, batch);
    KERMA_ASSERT(by_label[label] == 0);
  }
  return map;
}

}  // namespace kerma::ct
