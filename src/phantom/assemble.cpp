#include "phantom/assemble.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "geometry/density_code.hpp"

namespace kerma {
namespace {

void refuse_unknown_ids(std::vector<std::uint64_t> counts, const std::vector<Label>& labels,
                        const GivenPath& table) {
  for (const Label& label : labels) counts[label.id] = 0;
  constexpr std::size_t kMostListed = 8;
  std::vector<std::string> missing;
  for (std::size_t id = 0; id < counts.size(); ++id) {
    if (counts[id] > 0)
      missing.push_back(fmt::format("{} ({} voxel{})", id, counts[id], counts[id] > 1 ? "s" : ""));
  }
  if (missing.empty()) return;
  if (missing.size() > kMostListed) {
    missing[kMostListed] = fmt::format("and {} more", missing.size() - kMostListed);
    missing.resize(kMostListed + 1);
  }
  table.where.fail(fmt::format("{} has no row for label {}, which the array holds", table.value.string(),
                               fmt::join(missing, ", ")));
}

// Replaces each id in the array with the index of its label. Labels are sorted by id, so an index is never
// greater than its id, and fits in the array's type.
void turn_into_rows(LabelArray& array, const std::vector<Label>& labels) {
  if (labels.back().id == labels.size() - 1) return;
  std::vector<std::uint16_t> rows(kMaxLabelId + 1);
  for (std::size_t i = 0; i < labels.size(); ++i) rows[labels[i].id] = static_cast<std::uint16_t>(i);
  std::visit(
      [&]<class Value>(std::vector<Value>& values) {
        for (Value& value : values) value = static_cast<Value>(rows[value]);
      },
      array);
}

void set_densities(const LabelArray& rows, const std::vector<std::uint16_t>& codes,
                   std::vector<Label>& labels) {
  // The pieces are summed in order, so that the means are the same for any number of threads.
  constexpr std::size_t kPiece = std::size_t{1} << 21;
  std::vector<double> sums(labels.size());
  std::vector<std::uint16_t> peaks(labels.size());
#pragma omp parallel for ordered schedule(static, 1)
  for (std::size_t first = 0; first < codes.size(); first += kPiece) {
    std::vector<double> own_sums(labels.size());
    std::vector<std::uint16_t> own_peaks(labels.size());
    std::visit(
        [&](const auto& label_of) {
          for (std::size_t voxel = first; voxel < std::min(first + kPiece, codes.size()); ++voxel) {
            own_sums[label_of[voxel]] += density_of(codes[voxel]);
            own_peaks[label_of[voxel]] = std::max(own_peaks[label_of[voxel]], codes[voxel]);
          }
        },
        rows);
#pragma omp ordered
    for (std::size_t i = 0; i < labels.size(); ++i) {
      sums[i] += own_sums[i];
      peaks[i] = std::max(peaks[i], own_peaks[i]);
    }
  }
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (labels[i].voxels == 0) continue;
    labels[i].density_g_cm3 = sums[i] / static_cast<double>(labels[i].voxels);
    labels[i].peak_density_g_cm3 = density_of(peaks[i]);
  }
}

// Builds the phantom once its labels' voxels have been counted. The array is narrowed to one byte for each
// voxel if every label's index fits in a byte.
PhantomData phantom_of_counted_rows(LabelSet set, const GridFrame& frame, LabelArray rows,
                                    std::vector<std::uint16_t> densities) {
  const auto* wide = std::get_if<std::vector<std::uint16_t>>(&rows);
  if (wide != nullptr && set.labels.size() <= 256) {
    LabelArray narrow = make_label_array(wide->size(), set.labels.size());
    std::ranges::transform(*wide, std::get<0>(narrow).begin(),
                           [](std::uint16_t value) { return static_cast<std::uint8_t>(value); });
    rows = std::move(narrow);
  }
  if (!densities.empty()) set_densities(rows, densities, set.labels);
  return {std::move(set), std::make_shared<VoxelGrid>(frame, std::move(rows), std::move(densities))};
}

}  // namespace

PhantomData phantom_of_rows(LabelSet set, const GridFrame& frame, LabelArray rows,
                            std::vector<std::uint16_t> densities) {
  const std::vector<std::uint64_t> by_row = count_values(rows);
  std::vector<std::uint64_t> by_id(by_row.size());
  for (std::size_t i = 0; i < set.labels.size(); ++i) by_id[set.labels[i].id] = by_row[i];
  set.set_voxels(by_id, frame);
  return phantom_of_counted_rows(std::move(set), frame, std::move(rows), std::move(densities));
}

PhantomData phantom_of_ids(LabelSet set, const GridFrame& frame, LabelArray ids,
                           std::vector<std::uint16_t> densities, const GivenPath& table) {
  const std::vector<std::uint64_t> counts = count_values(ids);
  refuse_unknown_ids(counts, set.labels, table);
  set.set_voxels(counts, frame);
  turn_into_rows(ids, set.labels);
  PhantomData phantom = phantom_of_counted_rows(std::move(set), frame, std::move(ids), std::move(densities));
  mark_edges(phantom);
  return phantom;
}

void mark_edge(PhantomData& phantom, int axis, bool high) {
  const Vec3u shape = phantom.geometry->frame().shape;
  const int inner = axis == 0 ? 1 : 0;
  const int outer = axis == 2 ? 1 : 2;
  Vec3u voxel;
  voxel[axis] = high ? shape[axis] - 1 : 0;
  for (voxel[outer] = 0; voxel[outer] < shape[outer]; ++voxel[outer]) {
    for (voxel[inner] = 0; voxel[inner] < shape[inner]; ++voxel[inner])
      phantom.labels[row(phantom.geometry->label(voxel))].reaches_edge = true;
  }
}

void mark_edges(PhantomData& phantom) {
  for (int face = 0; face < 6; ++face) mark_edge(phantom, face / 2, face % 2 == 1);
}

}  // namespace kerma
