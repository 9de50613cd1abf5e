#include "study/ct/problem.hpp"

#include <algorithm>

namespace kerma::ct {
namespace {

SourceTables source_of(const Protocol& protocol) {
  if (const auto* scan = std::get_if<Scan>(&protocol.source)) return {scan->beam, scan->path, scan->current};
  return SourceTables(std::get<ParallelBeam>(protocol.source));
}

// With a precision to reach, the organs that must reach it; otherwise all.
std::optional<Focus> focus_of(const Protocol& protocol) {
  if (!protocol.run.variance_reduction) return std::nullopt;
  Focus focus;
  const std::vector<Target>& organs = protocol.targets.organs;
  if (protocol.run.precision) {
    for (const std::size_t organ : protocol.run.precision->organs)
      focus.organs.push_back(organs[organ].labels);
  }
  if (focus.organs.empty()) std::ranges::transform(organs, std::back_inserter(focus.organs), &Target::labels);
  if (const auto* scan = std::get_if<Scan>(&protocol.source))
    focus.irradiated = scan->path.bounds(0).grown(scan->beam.width_mm / 2);
  return focus;
}

}  // namespace

Problem::Problem(Protocol protocol, double leeway_mm)
    : protocol_(std::move(protocol)),
      source_(source_of(protocol_)),
      world_(protocol_.phantom.grid, contents_of(protocol_, focus_of(protocol_)),
             source_.bounds().grown(leeway_mm), source_.max_energy_keV()) {}

Tables Problem::tables() const {
  const std::uint64_t cells = protocol_.tally.dose_map ? protocol_.phantom.grid.frame().voxels() : 0;
  SourceView source = source_.view();
  if (axis_y_mm_) source.fan.start_mm.y = static_cast<float>(*axis_y_mm_);
  return {world_.view(), source, protocol_.run.stream, {static_cast<std::uint32_t>(cells)}};
}

}  // namespace kerma::ct
