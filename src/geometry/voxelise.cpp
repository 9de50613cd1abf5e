#include "geometry/voxelise.hpp"

#include <algorithm>
#include <cmath>

namespace kerma {
namespace {

// Paints the voxels of one row whose centres lie in a chord of the piece.
template <class Value>
void paint_chord(const Piece& piece, Chord chord, const GridFrame& frame, Vec3d first_centre, Value* voxels) {
  const auto centre = [&](std::uint32_t x) { return first_centre + Vec3d{x * frame.voxel_mm.x, 0, 0}; };
  const auto voxel = [&](double x_mm, double more) {
    const double x = std::floor((x_mm - first_centre.x) / frame.voxel_mm.x) + more;
    return static_cast<std::uint32_t>(std::clamp<double>(x, 0, frame.shape.x));
  };
  const auto is_clear_of_centres = [&](double x_mm) {
    constexpr double kLeastVoxels = 1e-3;
    const double place = (x_mm - first_centre.x) / frame.voxel_mm.x;
    return std::abs(place - std::floor(place) - 0.5) < 0.5 - kLeastVoxels;
  };
  // Usually no voxel centre lies near an end. One test then shows that the row does not run along the
  // surface.
  if (is_clear_of_centres(chord.low) && is_clear_of_centres(chord.high)) {
    const std::uint32_t first = voxel(chord.low, 1), end = voxel(chord.high, 1);
    if (first >= end) return;
    if (piece.contains(centre(first)))
      return std::fill(voxels + first, voxels + end, static_cast<Value>(piece.label));
  }
  // Otherwise the chord only narrows the search, since it cannot say whether a voxel centre on the surface is
  // inside. So the voxels at its two ends are tested with contains().
  std::uint32_t first = voxel(chord.low, 0);
  std::uint32_t end = voxel(chord.high, 2);
  while (first < end && !piece.contains(centre(first))) ++first;
  while (first < end && !piece.contains(centre(end - 1))) --end;
  // A voxel just beyond an end may belong to the next chord, with a cut between the two.
  for (std::uint32_t x = first; x < end; ++x) {
    const bool is_near_end = x == first + 1 || x + 2 == end;
    if (!is_near_end || piece.without.empty() || piece.contains(centre(x)))
      voxels[x] = static_cast<Value>(piece.label);
  }
}

template <class Value>
void paint(const std::vector<Piece>& pieces, const GridFrame& frame, std::vector<Value>& voxels) {
  std::vector<std::pair<Vec3u, Vec3u>> corners;
  corners.reserve(pieces.size());
  for (const Piece& piece : pieces)
    corners.emplace_back(frame.nearest_voxel(piece.bounds().low), frame.nearest_voxel(piece.bounds().high));
  const Vec3d origin = frame.voxel_centre_mm({0, 0, 0});
#pragma omp parallel for schedule(dynamic)
  for (std::uint32_t z = 0; z < frame.shape.z; ++z) {
    std::vector<Chord> chords;
    for (std::size_t i = 0; i < pieces.size(); ++i) {
      const auto& [first, last] = corners[i];
      if (z < first.z || z > last.z) continue;
      for (Vec3u at = {0, first.y, z}; at.y <= last.y; ++at.y) {
        const Vec3d first_centre = origin + at.as<double>() * frame.voxel_mm;
        pieces[i].find_chords(first_centre.y, first_centre.z, chords);
        for (const Chord chord : chords)
          paint_chord(pieces[i], chord, frame, first_centre, &voxels[frame.index(at)]);
      }
    }
  }
}

}  // namespace

LabelArray voxelise(const std::vector<Piece>& pieces, const GridFrame& frame) {
  LabelArray array = make_label_array(frame.voxels(), row(pieces.back().label) + 1);
  std::visit([&](auto& voxels) { paint(pieces, frame, voxels); }, array);
  return array;
}

}  // namespace kerma
