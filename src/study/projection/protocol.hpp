// Defines a projection protocol as values, and reads one from YAML.
#pragma once

#include "geometry/solid.hpp"
#include "study/ct/scan.hpp"
#include "study/ct/subject.hpp"
#include "study/projection/rectangle.hpp"

namespace kerma::projection {

inline constexpr std::uint32_t kMaxViews = 1U << 14, kMaxPixelsPerSide = 4096;

// A point that fills its field uniformly in solid angle. A field of zero size makes a pencil beam.
struct PointSource {
  Spectrum spectrum;
  Rectangle field;

  bool is_pencil() const { return field.width_mm == 0; }
};

// One position of the source and the detector.
struct View {
  Vec3d source_mm;
  // The gantry's axes point across the fan, along its central ray, and along z.
  Axes gantry = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  Rectangle detector = {};
  Vec3d onward = {};  // The detector counts photons that cross it along this normal.
  double angle_deg = 0;
  double current = 1;  // This is the tube current over its mean in all views.
};

// The source, the views and the detector's pixels.
struct Imaging {
  std::optional<ct::Scan> scan;  // If there is no scan, the point source is used.
  PointSource point;
  std::vector<View> views;
  std::uint32_t columns = 0, rows = 0;
  // Ray tracing sends traced_rays x traced_rays rays through each pixel. Zero means that there is no
  // ray-traced image.
  std::uint32_t traced_rays = 0;
};

struct Protocol : ct::Subject, Origin, Imaging {
  std::uint64_t histories_per_view() const { return run.histories / views.size(); }
};

// Reads and checks a protocol, and records the files that it reads in `all_inputs`. `given` is a phantom that
// the caller has already loaded, or null.
Protocol read_protocol(Node file, InputFiles& all_inputs,
                       const std::shared_ptr<const LoadedPhantom>& given = nullptr);

}  // namespace kerma::projection
