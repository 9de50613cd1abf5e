// A projection protocol, read and checked.
#pragma once

#include "geometry/solid.hpp"
#include "study/ct/scan.hpp"
#include "study/ct/subject.hpp"
#include "study/projection/rectangle.hpp"

namespace kerma::projection {

inline constexpr std::uint32_t kMaxViews = 1U << 14, kMaxPixelsPerSide = 4096;

// It fills its field uniformly in solid angle. A field of no size makes a pencil beam.
struct PointSource {
  Spectrum spectrum;
  Rectangle field;

  bool is_pencil() const { return field.width_mm == 0; }
};

struct View {
  Vec3d source_mm;
  Axes gantry = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};  // Across the fan, along its central ray, and z.
  Rectangle detector = {};
  Vec3d onward = {};  // The detector's normal along which it counts photons.
  double angle_deg = 0;
};

struct Imaging {
  std::optional<ct::Scan> scan;  // Or else the point source.
  PointSource point;
  std::vector<View> views;
  std::uint32_t columns = 0, rows = 0;
  std::uint32_t traced_rays = 0;  // Along each side of a pixel. None if there is no ray-traced image.
};

struct Protocol : ct::Subject, Origin, Imaging {
  std::uint64_t histories_per_view() const { return run.histories / views.size(); }
};

Protocol read_protocol(const Node& file, InputFiles& all_inputs, PhantomCache* cache = nullptr);

}  // namespace kerma::projection
