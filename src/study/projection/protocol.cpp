#include "study/projection/protocol.hpp"

#include <fmt/format.h>

#include "io/text.hpp"
#include "scanner/spectrum_reader.hpp"
#include "study/projection/model.hpp"

namespace kerma::projection {
namespace {

constexpr double kFarthestMm = 1e5;

Vec3d read_point(Node node) { return node.vector(-kFarthestMm, kFarthestMm); }

void read_size(Node size, double least_mm, Rectangle& rectangle) {
  rectangle.width_mm = size.items(2)[0].number(least_mm, kFarthestMm);
  rectangle.height_mm = size.items(2)[1].number(least_mm, kFarthestMm);
}

void read_axes(Node node, Rectangle& rectangle) {
  rectangle.column_axis = read_direction(node.at("column_axis"));
  const Vec3d down = read_direction(node.at("row_axis"));
  const double cosine = dot(down, rectangle.column_axis);
  if (std::abs(cosine) > 1e-3)
    node.at("row_axis")
        .fail(fmt::format("it is at {:.2f} degrees to column_axis, not 90",
                          degrees(std::acos(std::clamp(cosine, -1.0, 1.0)))));
  rectangle.row_axis = normalised(down - cosine * rectangle.column_axis);
}

// Reads a point source's field. Keys that are left out keep their values from `field`, for which the caller
// passes the detector.
Rectangle read_field(Node node, Rectangle field) {
  node.allow({"centre_mm", "column_axis", "row_axis", "size_mm"});
  if (const std::optional<Node> centre = node.find("centre_mm")) field.centre_mm = read_point(*centre);
  if (node.find("column_axis") || node.find("row_axis")) read_axes(node, field);
  if (const std::optional<Node> size = node.find("size_mm")) {
    read_size(*size, 0, field);
    if ((field.width_mm == 0) != (field.height_mm == 0))
      size->fail("give two lengths, or [0, 0] for a pencil beam");
  }
  return field;
}

// Returns an error message if a source at this position cannot fill its field, and otherwise nothing.
// Directions are sampled by rejection, so a field that would accept under 1% of the trials is refused.
std::optional<std::string> why_field_is_unusable(const PointSource& point, Vec3d position_mm) {
  const Rectangle& field = point.field;
  const double nearest_mm = field.distance_from(position_mm);
  const double height_mm = point.is_pencil() ? nearest_mm : std::abs(field.local(position_mm).z);
  if (height_mm < 1e-3) return "the source lies in the plane of its field";
  if (point.is_pencil()) return std::nullopt;
  const double accepted = field.solid_angle_from(position_mm) * std::pow(nearest_mm, 3) /
                          (height_mm * field.width_mm * field.height_mm);
  if (accepted < 0.01) return "the source is too near so large a field; give it a smaller `field`";
  return std::nullopt;
}

// Whether the detector overlaps the beam. Rays from the source through a grid of points on the field are
// tested against the detector, and rays through a grid on the detector are tested against the field.
bool is_in_beam(const View& view, const Rectangle& field) {
  constexpr int kSteps = 32;
  for (int i = 0; i <= kSteps; ++i) {
    for (int j = 0; j <= kSteps; ++j) {
      const auto towards = [&](const Rectangle& one) {
        return one.point(1.0 * i / kSteps, 1.0 * j / kSteps) - view.source_mm;
      };
      if (view.detector.is_met_by(view.source_mm, towards(field)) ||
          field.is_met_by(view.source_mm, towards(view.detector)))
        return true;
    }
  }
  return false;
}

void read_point_source(Node file, ct::SubjectReader& reader, Imaging& imaging, InputFiles& inputs) {
  file.forbid({"scanner", "position", "views_per_rotation"},
              "to a point source, which is placed in phantom axes");
  Node source = file.at("source"), detector = file.at("detector");
  source.allow({"position_mm", "spectrum", "kvp", "field"});
  detector.allow({"centre_mm", "column_axis", "row_axis", "size_mm", "pixels"});
  View view = {read_point(source.at("position_mm"))};
  view.detector.centre_mm = read_point(detector.at("centre_mm"));
  read_axes(detector, view.detector);
  read_size(detector.at("size_mm"), 1e-3, view.detector);
  PointSource& point = imaging.point;
  const std::optional<Node> field = source.find("field");
  point.field = field ? read_field(*field, view.detector) : view.detector;
  if (const std::optional<std::string> fault = why_field_is_unusable(point, view.source_mm))
    source.at("position_mm").fail(*fault);
  point.spectrum = read_spectrum(source.at("spectrum"), source, {}, inputs);

  const PhantomData& phantom = reader.phantom();
  if (const std::optional<LabelIndex> label = phantom.geometry->label_at(view.source_mm);
      label && !phantom.labels[row(*label)].is_gas())
    source.at("position_mm").fail("the source is inside " + quoted_text(phantom.labels[row(*label)].name));
  // A detector in the beam faces the source. One outside the beam sees only scatter, so it faces the phantom.
  const Vec3d faced = is_in_beam(view, point.field) ? view.source_mm : phantom.geometry->frame().centre_mm;
  view.onward = (view.detector.local(faced).z > 0 ? -1.0 : 1.0) * view.detector.normal();
  imaging.views = {view};
}

// A flat detector that turns with the tube.
struct GantryDetector {
  Rectangle rectangle;     // Only the width and the height are used.
  double distance_mm = 0;  // The distance is measured from the tube along the central ray.
  double column_offset_mm = 0, row_offset_mm = 0;
};

// Returns `count` views at equal steps of angle along the scan's path.
std::vector<View> views_along(const ct::Scan& scan, const GantryDetector& detector,
                              std::uint64_t per_rotation, std::uint64_t count) {
  const Trajectory& path = scan.path;
  const double radius_mm = scan.tube.source_to_isocentre_mm;
  Rectangle rectangle = detector.rectangle;
  std::vector<View> views;
  for (std::uint64_t number = 0; number < count; ++number) {
    const double turns = static_cast<double>(number) / static_cast<double>(per_rotation);
    const double angle =
        path.start_angle + 2 * kPi * (std::floor(turns) + path.arc_turns * (turns - std::floor(turns)));
    const double z_mm = path.z_after_mm(turns);
    const Vec3d tube = path.tube_mm(radius_mm, angle, z_mm);
    const Vec3d ahead = normalised(path.tube_mm(0, angle, z_mm) - tube);
    rectangle.column_axis =
        normalised(path.tube_mm(radius_mm, angle + kPi / 2, z_mm) - path.tube_mm(0, angle, z_mm));
    rectangle.row_axis = {0, 0, -1};
    rectangle.centre_mm = tube + detector.distance_mm * ahead +
                          detector.column_offset_mm * rectangle.column_axis +
                          detector.row_offset_mm * rectangle.row_axis;
    views.push_back({tube,
                     {rectangle.column_axis, ahead, {0, 0, path.orientation.z_sign()}},
                     rectangle,
                     ahead,
                     degrees(angle - path.roll)});
    if (scan.current.varies())
      views.back().current =
          scan.current.view().at(static_cast<float>(z_mm), static_cast<float>(angle / (2 * kPi)));
  }
  return views;
}

std::vector<View> read_views(const ct::Scan& scan, Node file) {
  const Trajectory& path = scan.path;
  Node detector = file.at("detector");
  const double radius_mm = scan.tube.source_to_isocentre_mm;
  const double distance_mm = detector.at("distance_mm").number(radius_mm, kFarthestMm);
  const Node offset = detector.get("offset_mm", "[0, 0]");
  Rectangle rectangle = {};
  read_size(detector.at("size_mm"), 1e-3, rectangle);
  const bool fixed = path.mode == ScanMode::kFixed;
  if (fixed) file.forbid({"views_per_rotation"}, "to a fixed tube");
  const std::uint64_t per_rotation = fixed ? 1 : file.at("views_per_rotation").count(1, kMaxViews);
  const double count = std::max(1.0, std::round(path.turns * static_cast<double>(per_rotation)));
  if (count > kMaxViews)
    file.at("views_per_rotation")
        .fail(fmt::format("the scan has {:.0f} views; the limit is {}", count, kMaxViews));
  const GantryDetector mounted = {rectangle, distance_mm, offset.items(2)[0].number(-1e4, 1e4),
                                  offset.items(2)[1].number(-1e4, 1e4)};
  return views_along(scan, mounted, per_rotation, static_cast<std::uint64_t>(count));
}

void read_scanner_views(Node file, ct::SubjectReader& reader, Imaging& imaging, InputFiles& inputs) {
  file.at("detector").allow({"distance_mm", "offset_mm", "size_mm", "pixels"});
  file.at("scan").forbid({"second_tube"}, "to a projection, which has one detector; run each tube by itself");
  const ct::Scan& scan = imaging.scan.emplace(ct::read_scan(file, reader, inputs));
  if (scan.tube.housing)
    file.at("scan").fail(
        "a projection does not have scatter from the filters; set scan.filter_scatter to false");
  if (scan.path.mode == ScanMode::kLocaliser)
    file.at("scan").at("mode").fail("a projection's table stands still during each view; use mode: fixed");
  if (scan.path.average_start_angle)
    file.at("scan").at("start_angle_deg").fail("views need an angle to start from");
  imaging.views = read_views(scan, file);
  double sum = 0;
  for (const View& view : imaging.views) sum += view.current;
  // The scan's output comes from the current's true mean, so the views must have nearly the same.
  const double mean = sum / static_cast<double>(imaging.views.size());
  if (std::abs(mean - 1) > 0.1)
    file.at("scan").at("current").fail(
        fmt::format("the views' mean current is {:.2f} times the scan's, so they miss its shape; raise "
                    "views_per_rotation",
                    mean));
  for (View& view : imaging.views) view.current /= mean;
}

}  // namespace

Protocol read_protocol(Node file, InputFiles& all_inputs, const std::shared_ptr<const LoadedPhantom>& given) {
  InputFiles inputs = all_inputs.fresh();
  file.allow({"study", "phantom", "arms", "position", "surroundings", "source", "scanner", "scan", "ranges",
              "views_per_rotation", "detector", "physics", "tally", "dose", "run"});
  ct::SubjectReader reader(file, {"ray_traced", "rays_per_side"}, inputs, given);
  Node run = file.at("run"), tally = file.at("tally");
  run.at("batches").count(2, PhotonMarks::kMaxBatches);
  // The default with `precision_organs` is auto, which leaves the choice to kerma.
  for (Node unsupported : {run.at("variance_reduction"), tally.get("by_rotation", "false")}) {
    if (!same_letters(unsupported.text(), "auto") && unsupported.flag())
      unsupported.fail("a projection does not have this; `study: ct` does");
  }
  tally.get("dose_map", "false");
  if (tally.at("estimator").choice({"expected", "collision"}) == 1)
    tally.at("estimator").fail("a projection has the expected estimator");

  Imaging imaging;
  const Node pixels = file.at("detector").at("pixels");
  imaging.columns = static_cast<std::uint32_t>(pixels.items(2)[0].count(1, kMaxPixelsPerSide));
  imaging.rows = static_cast<std::uint32_t>(pixels.items(2)[1].count(1, kMaxPixelsPerSide));
  if (file.one_of({"source", "scan"}) == "source") {
    read_point_source(file, reader, imaging, inputs);
  } else {
    read_scanner_views(file, reader, imaging, inputs);
  }
  if (tally.get("ray_traced", "false").flag()) {
    if (!imaging.scan && imaging.point.is_pencil())
      tally.at("ray_traced").fail("a pencil beam has no image to trace");
    imaging.traced_rays = static_cast<std::uint32_t>(tally.get("rays_per_side", "4").count(1, 256));
  } else {
    tally.forbid({"rays_per_side"}, "without ray_traced");
  }

  ct::Subject subject = reader.finish(1);
  subject.targets.tissue_shares = subject.targets.tissue_kerma.shares(
      imaging.scan ? imaging.scan->tube.spectrum_along({}) : imaging.point.spectrum);
  subject.allow_for_energies(imaging.scan ? imaging.scan->tube.spectrum : imaging.point.spectrum);
  const auto views = static_cast<std::uint32_t>(imaging.views.size());
  fill_batches(subject.run, views, "view", inputs);
  subject.run.histories = (subject.run.histories + views - 1) / views * views;
  all_inputs.add(inputs);
  return {std::move(subject), Origin::of(file, inputs, views == 1), std::move(imaging)};
}

}  // namespace kerma::projection
