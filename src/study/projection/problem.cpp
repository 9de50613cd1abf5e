#include "study/projection/problem.hpp"

namespace kerma::projection {
namespace {

// Of a point source, only the spectrum is tabulated.
SourceTables source_of(const Protocol& protocol) {
  if (protocol.scan) return {protocol.scan->beam, Trajectory{}};
  return SourceTables(ParallelBeam{{}, {}, {}, {}, protocol.point.spectrum});
}

Bounds reach_of(const std::vector<View>& views) {
  Bounds bounds = {views.front().source_mm, views.front().source_mm};
  for (const View& view : views) {
    bounds = bounds.joined({view.source_mm, view.source_mm});
    for (const Vec3d corner : view.detector.corners()) bounds = bounds.joined({corner, corner});
  }
  return bounds;
}

Pose pose_of(const Protocol& protocol, const View& view) {
  const GridFrame& frame = protocol.phantom.grid.frame();
  const Rectangle& detector = view.detector;
  const auto along = [&](Vec3d gradient) {
    return Pose::Row{(gradient * frame.voxel_mm).as<float>(),
                     static_cast<float>(dot(gradient, frame.bounds().low - detector.point(0, 0)))};
  };
  const Rectangle& field = protocol.point.field;
  const Axes axes = protocol.scan ? view.gantry
                                  : Axes{field.width_mm * field.column_axis, field.height_mm * field.row_axis,
                                         field.point(0, 0) - view.source_mm};
  return {along(view.onward),
          along(protocol.columns / detector.width_mm * detector.column_axis),
          along(protocol.rows / detector.height_mm * detector.row_axis),
          view.source_mm.as<float>(),
          axes[0].as<float>(),
          axes[1].as<float>(),
          axes[2].as<float>(),
          static_cast<float>(field.distance_from(view.source_mm))};
}

}  // namespace

Problem::Problem(Protocol protocol)
    : protocol_(std::move(protocol)),
      source_(source_of(protocol_)),
      world_(protocol_.phantom.grid, ct::contents_of(protocol_, {}), reach_of(protocol_.views),
             source_.max_energy_keV()) {
  for (const View& view : protocol_.views) poses_.push_back(pose_of(protocol_, view));
}

Job Problem::job() const {
  const std::uint32_t cells = row(Kind::kCount) * protocol_.rows * protocol_.columns;
  const Model model = {{},
                       world_.view(),
                       source_.view(),
                       protocol_.scan.has_value(),
                       poses_.data(),
                       protocol_.columns,
                       protocol_.rows,
                       protocol_.run.stream,
                       {cells}};
  return {model, {model.bin_of(Kind::kCount), protocol_.run.batches}, protocol_.run.schedule};
}

}  // namespace kerma::projection
