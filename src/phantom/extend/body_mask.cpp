#include "phantom/extend/body_mask.hpp"

#include <algorithm>
#include <cmath>

#include "core/huge_pages.hpp"
#include "geometry/density_code.hpp"

namespace kerma {
namespace {

constexpr float kLeastBodyDensity = 0.6F;

// A Stencil marks some pixels of one slice.
struct Stencil {
  int width = 0, height = 0;
  std::vector<std::uint8_t> on;

  std::size_t index(int x, int y) const {
    return static_cast<std::size_t>(y) * static_cast<std::size_t>(width) + static_cast<std::size_t>(x);
  }
};

// Spreads the pixels that have this value by `across` pixels along x and `down` along y. Spreading 1 dilates
// the stencil, and spreading 0 erodes it. Nothing spreads in from beyond the slice.
Stencil spread(Stencil stencil, std::uint8_t value, int across, int down) {
  const auto merge = [&](std::size_t shift, std::size_t from, std::size_t count,
                         const std::vector<std::uint8_t>& before) {
    std::uint8_t* const to = stencil.on.data() + from;
    const std::uint8_t* const other = before.data() + from;
    if (value == 1) {
      for (std::size_t i = 0; i + shift < count; ++i) to[i] |= other[i + shift];
      for (std::size_t i = 0; i + shift < count; ++i) to[i + shift] |= other[i];
    } else {
      for (std::size_t i = 0; i + shift < count; ++i) to[i] &= other[i + shift];
      for (std::size_t i = 0; i + shift < count; ++i) to[i + shift] &= other[i];
    }
  };
  const auto width = static_cast<std::size_t>(stencil.width);
  std::vector<std::uint8_t> before = stencil.on;
  for (int step = 1; step <= across; ++step) {
    for (int y = 0; y < stencil.height; ++y)
      merge(static_cast<std::size_t>(step), stencil.index(0, y), width, before);
  }
  before = stencil.on;
  for (int step = 1; step <= down; ++step)
    merge(static_cast<std::size_t>(step) * width, 0, before.size(), before);
  return stencil;
}

// A run of pixels along x, from `first` to the one before `end`.
struct PixelRun {
  int y, first, end;
};

// Returns the runs of the connected pixels that have the value of the one at (x, y), and gives them the value
// `mark`.
std::vector<PixelRun> flood(Stencil& stencil, int x, int y, std::uint8_t mark) {
  const std::uint8_t value = stencil.on[stencil.index(x, y)];
  std::vector<PixelRun> runs;
  const auto take = [&](int at_x, int at_y) {
    std::uint8_t* const line = &stencil.on[stencil.index(0, at_y)];
    PixelRun run = {at_y, at_x, at_x};
    while (run.first > 0 && line[run.first - 1] == value) --run.first;
    while (run.end < stencil.width && line[run.end] == value) ++run.end;
    std::fill(line + run.first, line + run.end, mark);
    runs.push_back(run);
  };
  take(x, y);
  // The list grows while it is read, so it is read by index.
  std::size_t next = 0;
  while (next < runs.size()) {
    const PixelRun run = runs[next++];
    for (const int other : {run.y - 1, run.y + 1}) {
      for (int at = run.first; other >= 0 && other < stencil.height && at < run.end; ++at) {
        if (stencil.on[stencil.index(at, other)] == value) take(at, other);
      }
    }
  }
  return runs;
}

// A connected part of a slice.
struct SlicePart {
  std::vector<PixelRun> runs;
  double pixels = 0;
  double tissue = 0;  // This many of its pixels have the density of fat or muscle.
};

std::vector<SlicePart> parts_of(Stencil stencil, const std::vector<float>& densities) {
  std::vector<SlicePart> parts;
  for (int y = 0; y < stencil.height; ++y) {
    for (int x = 0; x < stencil.width; ++x) {
      if (stencil.on[stencil.index(x, y)] == 0) continue;
      SlicePart part = {flood(stencil, x, y, 0)};
      for (const PixelRun run : part.runs) {
        const float* const line = &densities[stencil.index(0, run.y)];
        part.pixels += run.end - run.first;
        part.tissue += static_cast<double>(std::count_if(line + run.first, line + run.end, [](float density) {
          return density > 0.88F && density < 1.11F;
        }));
      }
      parts.push_back(std::move(part));
    }
  }
  return parts;
}

void fill_holes(Stencil& stencil) {
  constexpr std::uint8_t kOpen = 2;
  const auto open = [&](int x, int y) {
    if (stencil.on[stencil.index(x, y)] == 0) flood(stencil, x, y, kOpen);
  };
  for (int x = 0; x < stencil.width; ++x) {
    open(x, 0);
    open(x, stencil.height - 1);
  }
  for (int y = 0; y < stencil.height; ++y) {
    open(0, y);
    open(stencil.width - 1, y);
  }
  for (std::uint8_t& pixel : stencil.on) pixel = pixel == kOpen ? 0 : 1;
}

Stencil body_in_slice(const std::vector<float>& densities, const GridFrame& frame) {
  // A sheet is thin if it is under this share of the width of the body, which makes 6 mm in an adult.
  constexpr double kThinShare = 0.024, kThinnestMm = 2;
  Stencil dense = {static_cast<int>(frame.shape.x), static_cast<int>(frame.shape.y),
                   std::vector<std::uint8_t>(densities.size())};
  std::ranges::transform(densities, dense.on.begin(), [](float density) {
    return static_cast<std::uint8_t>(density > kLeastBodyDensity);
  });
  const double area_mm2 =
      static_cast<double>(std::ranges::count(dense.on, 1)) * frame.voxel_mm.x * frame.voxel_mm.y;
  const double radius_mm = std::max(kThinnestMm, kThinShare * std::sqrt(area_mm2)) / 2;
  const auto across = static_cast<int>(std::lround(radius_mm / frame.voxel_mm.x)),
             down = static_cast<int>(std::lround(radius_mm / frame.voxel_mm.y));
  Stencil body = spread(spread(std::move(dense), 0, across, down), 1, across, down);
  const std::vector<SlicePart> parts = parts_of(body, densities);
  std::ranges::fill(body.on, 0);
  // A limb is mostly fat and muscle, unlike the plastic and metal of a couch. Bone can fill much of the top
  // of a head.
  for (const SlicePart& part : parts) {
    const bool is_largest =
        std::ranges::none_of(parts, [&](const SlicePart& other) { return other.pixels > part.pixels; });
    if (part.tissue < (is_largest ? 0.15 : 0.5) * part.pixels) continue;
    for (const PixelRun run : part.runs)
      std::fill_n(&body.on[body.index(run.first, run.y)], run.end - run.first, 1);
  }
  fill_holes(body);
  return body;
}

}  // namespace

float VoxelMatter::density(std::size_t voxel) const {
  return grid_.densities.size != 0 ? density_of(grid_.densities[static_cast<std::uint32_t>(voxel)])
                                   : static_cast<float>(phantom_.labels[label(voxel)].density_g_cm3);
}

std::vector<Zone> body_zones(const PhantomData& phantom) {
  constexpr double kSurfaceMm = 2;
  const GridFrame& frame = phantom.geometry->frame();
  const VoxelMatter matter(phantom);
  const std::size_t pixels = std::size_t{frame.shape.x} * frame.shape.y;
  std::vector<bool> is_shield;
  is_shield.reserve(phantom.labels.size());
  for (const Label& label : phantom.labels) is_shield.push_back(label.is_shield());
  const auto layers = [&](int axis) {
    return std::max(1, static_cast<int>(std::lround(kSurfaceMm / frame.voxel_mm[axis])));
  };
  std::vector<Zone> zones = huge_page_vector<Zone>(frame.voxels());
#pragma omp parallel for schedule(dynamic)
  for (std::uint32_t z = 0; z < frame.shape.z; ++z) {
    const std::size_t first = z * pixels;
    std::vector<float> densities(pixels);
    for (std::size_t i = 0; i < pixels; ++i)
      densities[i] = is_shield[matter.label(first + i)] ? 0 : matter.density(first + i);
    const Stencil body = body_in_slice(densities, frame);
    const Stencil core = spread(body, 0, layers(0), layers(1));
    // The pixels that the skin fills in part are the patient's too.
    const Stencil fringe = spread(body, 1, 1, 1);
    for (std::size_t i = 0; i < pixels; ++i) {
      const bool in_body = body.on[i] != 0 || (fringe.on[i] != 0 && densities[i] >= kGasDensity);
      zones[first + i] = core.on[i] != 0 ? Zone::kInside : in_body ? Zone::kSurface : Zone::kOutside;
    }
  }
  return zones;
}

}  // namespace kerma
