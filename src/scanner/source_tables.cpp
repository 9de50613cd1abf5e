#include "scanner/source_tables.hpp"

#include <algorithm>
#include <cmath>

#include "core/units.hpp"

namespace kerma {
namespace {

// Returns a box that holds the focal spot throughout the scan, and also the collimator's aperture if
// scattered photons start there.
Bounds bounds_of_starts(const Tube& tube, const Trajectory& path) {
  const double radius_mm = tube.source_to_isocentre_mm;
  if (!tube.housing) return path.bounds(radius_mm);
  const double depth_mm = tube.housing->collimator_mm;
  const double corner_mm =
      std::hypot(radius_mm - depth_mm, depth_mm * std::tan(std::abs(tube.fan_centre) + tube.fan_angle / 2));
  const Bounds box = path.bounds(std::max(radius_mm, corner_mm));
  return Bounds::around(box.centre(), 0.5 * (box.size() + Vec3d{0, 0, tube.width_mm * depth_mm / radius_mm}));
}

}  // namespace

SourceTables::SourceTables(const IdealBeam& beam)
    : field_(std::make_shared<FieldTables>(FieldTables::uniform(beam.spectrum))),
      area_mm2_(beam.area_mm2()),
      bounds_(beam.bounds()) {
  view_.is_parallel = true;
  view_.parallel = {(beam.centre_mm - 0.5 * (beam.across_mm + beam.up_mm)).as<float>(),
                    beam.across_mm.as<float>(), beam.up_mm.as<float>(), beam.direction.as<float>()};
  view_.around = {beam.shape, beam.centre_mm.as<float>(), beam.box_mm.as<float>()};
}

SourceTables::SourceTables(const Tube& tube, const Trajectory& path, TubeCurrent current, Cache& cache)
    : SourceTables(tube, path, std::move(current), FieldTables::of(tube, cache)) {}

SourceTables::SourceTables(const Tube& tube, const Trajectory& path, TubeCurrent current,
                           std::shared_ptr<const FieldTables> field)
    : field_(std::move(field)),
      area_mm2_(tube.area_mm2()),
      bounds_(bounds_of_starts(tube, path)),
      current_(std::move(current)) {
  FanView& fan = view_.fan;
  fan.part_count = field_->bands * FanView::kColumns;
  fan.band_share = 1 / static_cast<float>(field_->bands);
  fan.centre_turns = static_cast<float>(tube.fan_centre / (2 * kPi));
  fan.column_turns = static_cast<float>(tube.fan_angle / FanView::kColumns / (2 * kPi));
  fan.half_width_over_radius = static_cast<float>(tube.width_mm / 2 / tube.source_to_isocentre_mm);
  if (!field_->is_mirrored) {
    fan.lower_stride = fan.upper_stride = 2;
    fan.first_height = fan.band_share - 1;
    fan.half_width_over_radius *= path.orientation.z_sign();
  }
  fan.radius_mm = static_cast<float>(tube.source_to_isocentre_mm);
  fan.start_mm = path.start_mm.as<float>();
  fan.orientation = path.orientation;
  fan.step_mm = static_cast<float>(path.step_mm);
  fan.feed_mm = path.feeds() ? fan.step_mm : 0;
  fan.start_turns = static_cast<float>(path.start_angle / (2 * kPi));
  fan.sweep_turns = static_cast<float>(path.sweep_turns());
  fan.random_start = path.average_start_angle;
  fan.last_rotation = path.rotations() - 1;
  fan.last_share = static_cast<float>(path.turns - fan.last_rotation);
  fan.weight = static_cast<float>(path.rotations() / path.turns);
}

SourceView SourceTables::view() const {
  SourceView view = view_;
  view.fan.parts = Span(field_->parts);
  view.fan.current = current_.view();
  view.fan.scatter = {static_cast<float>(field_->scatter_share()), Span(field_->scatter.photons),
                      Span(field_->scatter.choices)};
  view.spectra = field_->spectra_view();
  return view;
}

}  // namespace kerma
