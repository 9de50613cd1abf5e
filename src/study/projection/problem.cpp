#include "study/projection/problem.hpp"

namespace kerma::projection {
namespace {

// Returns the tables of the source. A point source needs only its spectrum tabulated, so it borrows the
// tables of a parallel beam.
SourceTables source_of(const Protocol& protocol, Cache& cache) {
  if (protocol.scan) return {protocol.scan->tube, Trajectory{}, {}, cache};
  return SourceTables(IdealBeam{{}, {}, {}, {}, protocol.point.spectrum});
}

// Returns the box that holds the source and the detector of every view.
Bounds reach_of(const std::vector<View>& views) {
  Bounds bounds = {views.front().source_mm, views.front().source_mm};
  for (const View& view : views) {
    bounds = bounds.joined({view.source_mm, view.source_mm});
    for (const Vec3d corner : view.detector.corners()) bounds = bounds.joined({corner, corner});
  }
  return bounds;
}

// Converts a view into the form that transport reads. Each row of the pose is a linear function of a position
// in voxels. The rows give the distance beyond the detector's plane, the column and the row.
Pose pose_of(const Protocol& protocol, const View& view) {
  const GridFrame& frame = protocol.phantom.geometry->frame();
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
          static_cast<float>(field.distance_from(view.source_mm)),
          static_cast<float>(view.current)};
}

}  // namespace

Problem::Problem(Protocol protocol, Cache& cache)
    : protocol_(std::move(protocol)),
      source_(source_of(protocol_, cache)),
      world_(World::find_or_build(protocol_.phantom.geometry, protocol_.phantom_digest,
                                  ct::contents_of(protocol_, {}), source_.field().max_energy_keV, cache)) {
  for (const View& view : protocol_.views) poses_.push_back(pose_of(protocol_, view));
}

TallyLayout Problem::tallies() const {
  TallyLayout layout = photon_tallies(protocol_.phantom.labels.size());
  layout.add("detector", row(Kind::kCount));
  return layout;
}

Job Problem::job() const {
  const MapCells map = protocol_.tally.map.cells;
  const std::uint32_t first_pixel = protocol_.tally.dose_map ? map.shape.x * map.shape.y * map.shape.z : 0;
  const std::uint32_t cells = first_pixel + row(Kind::kCount) * protocol_.rows * protocol_.columns;
  const Tables tables = {world_->view(reach_of(protocol_.views), source_.field().max_energy_keV),
                         source_.view(),
                         protocol_.scan.has_value(),
                         poses_.data(),
                         protocol_.columns,
                         protocol_.rows,
                         protocol_.run.stream,
                         {cells},
                         tallies().offset("detector"),
                         first_pixel,
                         map};
  const bool is_general = first_pixel > 0 || tables.world.physics.cross_sections.has_high_energies() ||
                          (protocol_.scan && protocol_.scan->current.varies());
  return {tables,
          world_->digest(),
          {tallies().size(), protocol_.run.batches},
          protocol_.run.schedule,
          is_general};
}

}  // namespace kerma::projection
