#include "study/ct/scan_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/units.hpp"
#include "io/text.hpp"

namespace kerma::ct {
namespace {

// Whether a voxel of gas has body somewhere beyond it in both directions along each of x, y and z, as in an
// airway.
bool is_enclosed(const PhantomData& phantom, Vec3u voxel) {
  for (int axis = 0; axis < 3; ++axis) {
    bool below = false;
    bool above = false;
    for (Vec3u other = voxel; other[axis] > 0 && !below;) below = (--other[axis], phantom.is_body(other));
    for (Vec3u other = voxel; ++other[axis] < phantom.geometry->frame().shape[axis] && !above;)
      above = phantom.is_body(other);
    if (!below || !above) return false;
  }
  return true;
}

// Follows the tube along its path, in steps of about half a voxel, to see whether it enters the body. Each
// method returns an error message for the first position at which the tube is inside the body.
class TubeCheck {
 public:
  TubeCheck(const Scan& scan, const PhantomData& phantom)
      : path_(scan.path), radius_mm_(scan.tube.source_to_isocentre_mm), phantom_(phantom) {}

  std::optional<std::string> run() const {
    if (path_.mode == ScanMode::kFixed) return check(path_.start_angle, path_.start_mm.z);
    if (path_.mode == ScanMode::kLocaliser) return check_along_z(path_.start_angle);
    const Vec3d voxel = frame().voxel_mm;
    const double step_mm = std::max(0.05, std::min(voxel.x, voxel.y) / 2);
    const int steps = static_cast<int>(std::ceil(2 * kPi * radius_mm_ / step_mm));
    for (int i = 0; i < steps; ++i) {
      const double progress = static_cast<double>(i) / steps;
      const double angle = path_.average_start_angle ? 2 * kPi * progress : path_.angle_after(progress);
      if (!frame().bounds().contains(path_.tube_mm(radius_mm_, angle, frame().centre_mm.z))) continue;
      if (auto fault = check_angle(angle, progress)) return fault;
    }
    return std::nullopt;
  }

 private:
  const GridFrame& frame() const { return phantom_.geometry->frame(); }

  std::optional<std::string> check_along_z(double angle) const {
    const double low = std::max(std::min(path_.start_mm.z, path_.end_z_mm()), frame().bounds().low.z);
    const double high = std::min(std::max(path_.start_mm.z, path_.end_z_mm()), frame().bounds().high.z);
    for (int i = 0; low + i * frame().voxel_mm.z <= high; ++i) {
      if (auto fault = check(angle, low + i * frame().voxel_mm.z)) return fault;
    }
    return std::nullopt;
  }

  // Checks every z at which the tube has this angle, which it reaches after `progress` of a turn. If the
  // start angle is averaged, a helical scan has every angle at every z.
  std::optional<std::string> check_angle(double angle, double progress) const {
    const bool helical = path_.mode == ScanMode::kHelical;
    if (helical && path_.average_start_angle) return check_along_z(angle);
    for (std::uint32_t rotation = 0; rotation + progress < path_.turns; ++rotation) {
      if (auto fault = check(angle, path_.start_mm.z + path_.step_mm * (rotation + (helical ? progress : 0))))
        return fault;
    }
    return std::nullopt;
  }

  std::optional<std::string> check(double angle, double z_mm) const {
    const Vec3d tube = path_.tube_mm(radius_mm_, angle, z_mm);
    const std::optional<LabelIndex> found = phantom_.geometry->label_at(tube);
    if (!found) return std::nullopt;
    const Label& label = phantom_.labels[row(*found)];
    const Vec3u voxel = frame().nearest_voxel(tube);
    const bool in_gas = phantom_.geometry->is_exact() ? label.is_gas() : !phantom_.is_body(voxel);
    if (in_gas && !(path_.mode == ScanMode::kFixed && is_enclosed(phantom_, voxel))) return std::nullopt;
    return fmt::format(
        "the tube is inside the body at {:.0f} degrees, at ({:.0f}, {:.0f}, {:.0f}) mm in {}; check the "
        "scanner's source_to_isocentre_mm ({:g}), the scan's offset_mm, and that the phantom's lengths are "
        "mm",
        std::fmod(degrees(angle) + 360, 360), tube.x, tube.y, tube.z, quoted_text(label.name), radius_mm_);
  }

  const Trajectory& path_;
  double radius_mm_;
  const PhantomData& phantom_;
};

// The body's voxels in a row along x lie from `first` up to, but not including, `end`.
struct RowSpan {
  std::uint16_t first = UINT16_MAX, end = 0;
};

constexpr std::uint32_t kSlicesInSlab = 8;

// Returns the span of each row in one slab of slices, with y varying fastest.
std::vector<RowSpan> spans_in_slab(const PhantomData& phantom, std::uint32_t slab) {
  const Vec3u shape = phantom.geometry->frame().shape;
  const std::uint32_t rows = shape.y * std::min(kSlicesInSlab, shape.z - slab * kSlicesInSlab);
  std::vector<RowSpan> spans(rows);
#pragma omp parallel for schedule(dynamic, 32)
  for (std::uint32_t i = 0; i < rows; ++i) {
    const std::uint32_t y = i % shape.y, z = slab * kSlicesInSlab + i / shape.y;
    std::uint32_t first = 0, end = shape.x;
    while (first < end && !phantom.is_body({first, y, z})) ++first;
    while (end > first && !phantom.is_body({end - 1, y, z})) --end;
    if (first < end) spans[i] = {static_cast<std::uint16_t>(first), static_cast<std::uint16_t>(end)};
  }
  return spans;
}

// Returns the centres of the two outermost voxels of the body in each row along x, taken over the slices in
// the beam. The spans are cached by slabs, so that scans of other ranges of one body share them.
std::vector<Vec3d> outline_in_beam_mm(const Scan& scan, SubjectReader& reader) {
  const GridFrame& frame = reader.phantom().geometry->frame();
  const Bounds travel = scan.path.bounds(0).grown(scan.tube.width_mm / 2);
  if (travel.high.z <= frame.bounds().low.z || travel.low.z >= frame.bounds().high.z) return {};
  const std::uint32_t first = frame.nearest_voxel(travel.low).z, last = frame.nearest_voxel(travel.high).z;
  std::vector<RowSpan> widest(frame.shape.y), spans;
  for (std::uint32_t z = first; z <= last; ++z) {
    if (const std::uint32_t slab = z / kSlicesInSlab; z == first || z % kSlicesInSlab == 0)
      spans = reader.measured("outline", std::to_string(slab),
                              [&](const PhantomData& phantom) { return spans_in_slab(phantom, slab); });
    for (std::uint32_t y = 0; y < frame.shape.y; ++y) {
      const RowSpan own = spans[z % kSlicesInSlab * frame.shape.y + y];
      widest[y] = {std::min(widest[y].first, own.first), std::max(widest[y].end, own.end)};
    }
  }
  std::vector<Vec3d> outline;
  for (std::uint32_t y = 0; y < frame.shape.y; ++y) {
    if (widest[y].end == 0) continue;
    for (const std::uint32_t x : {std::uint32_t{widest[y].first}, widest[y].end - 1U})
      outline.push_back(frame.voxel_centre_mm({x, y, 0}));
  }
  return outline;
}

// Whether the whole body lies to one side of a fixed tube's fan.
bool fan_misses(const Scan& scan, const std::vector<Vec3d>& outline, double slack_mm) {
  const Vec3d tube = scan.path.tube_mm(scan.tube.source_to_isocentre_mm, scan.path.start_angle, 0);
  const Vec3d ahead = normalised(Vec3d{scan.path.start_mm.x - tube.x, scan.path.start_mm.y - tube.y, 0});
  const auto all_beyond = [&](double side) {
    // The tube moves to the side that cross() counts as negative, if the patient lies head first.
    const double edge =
        scan.tube.fan_angle / 2 - side * scan.path.orientation.z_sign() * scan.tube.fan_centre;
    return std::ranges::all_of(outline, [&](Vec3d point) {
      return side * cross(ahead, point - tube).z > dot(ahead, point - tube) * std::tan(edge) + slack_mm;
    });
  };
  return all_beyond(1) || all_beyond(-1);
}

// Warns if the beam passes an end of the array at which the body is cut off.
void warn_beyond_ends(const Scan& scan, const PhantomData& phantom, InputFiles& inputs) {
  const GridFrame& frame = phantom.geometry->frame();
  const Bounds beam = scan.path.bounds(0).grown(scan.tube.width_mm / 2);
  for (const bool top : {false, true}) {
    const double end_mm = top ? frame.bounds().high.z : frame.bounds().low.z;
    const double beyond_mm = top ? beam.high.z - end_mm : end_mm - beam.low.z;
    if (beyond_mm < 0.05 || !is_cut_at(phantom, top ? frame.shape.z - 1 : 0)) continue;
    inputs.warn(
        fmt::format("the beam passes the array's end at z = {:g} mm by {:.3g} mm; the body is cut off there, "
                    "so doses near it lack scatter",
                    end_mm, beyond_mm));
  }
}

}  // namespace

std::optional<std::string> find_tube_in_body(const Scan& scan, const PhantomData& phantom) {
  return TubeCheck(scan, phantom).run();
}

void warn_about_coverage(const Scan& scan, SubjectReader& reader, InputFiles& inputs) {
  const PhantomData& phantom = reader.phantom();
  const std::vector<Vec3d> outline = outline_in_beam_mm(scan, reader);
  const GridFrame& frame = phantom.geometry->frame();
  if (outline.empty()) {
    return inputs.warn(
        fmt::format("the scan, from z = {:g} to {:g} mm, misses the body; the array spans {:g} to {:g} mm",
                    scan.path.start_mm.z, scan.path.end_z_mm(), frame.bounds().low.z, frame.bounds().high.z));
  }
  warn_beyond_ends(scan, phantom, inputs);
  if (!scan.path.rotates()) {
    if (fan_misses(scan, outline, std::max(frame.voxel_mm.x, frame.voxel_mm.y)))
      inputs.warn("the fan passes beside the body; check the scan's offset_mm and angle_deg");
    return;
  }
  double body_mm = 0;
  for (const Vec3d point : outline)
    body_mm = std::max(body_mm, std::hypot(point.x - scan.path.start_mm.x, point.y - scan.path.start_mm.y));
  const double field_mm =
      scan.tube.source_to_isocentre_mm * std::sin(scan.tube.fan_angle / 2 + std::abs(scan.tube.fan_centre));
  // A cone-beam CT, which is given by its dose-area product, is meant to image only a part of the body.
  if (body_mm > field_mm && !scan.exposure.dap_mGy_cm2) {
    inputs.warn(
        fmt::format("the body reaches {:.0f} mm from the rotation axis, outside the {:.0f} mm that the fan "
                    "covers{}",
                    body_mm, field_mm, scan.tube.fan_centre == 0 ? " at every angle" : " from one side"));
  }
}

}  // namespace kerma::ct
