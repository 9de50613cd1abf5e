#include "study/ct/problem.hpp"

#include <algorithm>

#include "phantom/survey.hpp"

namespace kerma::ct {
namespace {

SourceTables source_of(const Protocol& protocol, Cache& cache) {
  KERMA_ASSERT(!protocol.has_parts());
  if (const auto* scan = std::get_if<Scan>(&protocol.source))
    return {scan->tube, scan->path, scan->current, cache};
  return SourceTables(std::get<IdealBeam>(protocol.source));
}

// Returns the part of the rotation axis that the primary beam reaches, or nothing for a parallel beam, which
// reaches the whole phantom.
std::optional<Bounds> irradiated_by(const Protocol& protocol) {
  const Scan* scan = protocol.scan();
  return scan == nullptr ? std::nullopt : std::optional(scan->path.bounds(0).grown(scan->tube.width_mm / 2));
}

// Returns whether no part of an organ lies at a z that the beam reaches.
bool is_beyond(const Bounds& irradiated, const PhantomData& phantom, const std::vector<LabelIndex>& organ) {
  const std::optional<Bounds> box = bounds_of(label_bounds(phantom), organ);
  return box && (box->low.z > irradiated.high.z || box->high.z < irradiated.low.z);
}

// Returns the organs that variance reduction should favour, or nothing if it is off. They are the organs that
// the protocol names for its precision or, if it names none, all organs.
std::optional<Focus> focus_of(const Protocol& protocol, double max_energy_keV) {
  if (protocol.run.variance_reduction == VarianceReduction::kOff) return std::nullopt;
  Focus focus;
  const std::vector<Target>& organs = protocol.targets.organs;
  if (protocol.run.precision) {
    for (const std::size_t organ : protocol.run.precision->organs)
      focus.organs.push_back(organs[organ].labels);
  }
  // A map is wanted everywhere, so no part of it may be given up for a distant organ. The collision estimator
  // keeps an energy balance, which the biased flights through the air would spoil. The method is made for the
  // energies of an x-ray tube.
  if (const std::optional<Bounds> irradiated = irradiated_by(protocol);
      irradiated && !protocol.tally.dose_map && protocol.run.estimator == Estimator::kExpected &&
      max_energy_keV <= kLastTubeKeV)
    focus.is_distant = std::ranges::any_of(focus.organs, [&](const std::vector<LabelIndex>& organ) {
      return is_beyond(*irradiated, protocol.phantom, organ);
    });
  if (protocol.run.variance_reduction == VarianceReduction::kAuto && !focus.is_distant) return std::nullopt;
  if (focus.organs.empty()) std::ranges::transform(organs, std::back_inserter(focus.organs), &Target::labels);
  return focus;
}

// Returns the importances for variance reduction. They are estimated from a sample of the source's photons,
// which does not depend on the run's seed.
Splitting splitting_of(const Geometry& geometry, const Contents& contents, const World& world,
                       const SourceTables& source) {
  constexpr std::uint32_t kSamples = 1U << 15;
  if (!contents.focus) return {};
  const SourceView view = source.view();
  std::vector<Emission> emissions(kSamples);
  for (std::uint32_t i = 0; i < kSamples; ++i) {
    Random random({}, i);
    const auto rotation = static_cast<std::uint32_t>(std::uint64_t{i} * source.rotations() / kSamples);
    emissions[i] = view.complete(view.emit(rotation, random), random);
  }
  return {geometry, contents,
          world.view(source.bounds(), source.field().max_energy_keV).physics.cross_sections, emissions};
}

}  // namespace

Problem::Problem(Protocol protocol, Cache& cache)
    : protocol_(std::move(protocol)),
      source_(source_of(protocol_, cache)),
      contents_(contents_of(protocol_, focus_of(protocol_, source_.field().max_energy_keV))),
      world_(World::find_or_build(protocol_.phantom.geometry, protocol_.phantom_digest, contents_,
                                  source_.field().max_energy_keV, cache)),
      splitting_(splitting_of(*protocol_.phantom.geometry, contents_, *world_, source_)) {}

TallyShape Problem::tally_shape() const {
  return {photon_tallies(protocol_.phantom.labels.size()).size(), protocol_.run.batches};
}

Job Problem::job_for(const SourceTables& source) const {
  WorldView world = world_->view(protocol_.room.value_or(source.bounds()), source_.field().max_energy_keV);
  world.splitting = splitting_.view();
  world.majorants.outside_mm *= world.splitting.outside_factor;
  const MapCells cells = protocol_.tally.map.cells;
  const std::uint32_t count = protocol_.tally.dose_map ? cells.shape.x * cells.shape.y * cells.shape.z : 0;
  const Tables tables = {world, source.view(), protocol_.run.stream, {count}, cells};
  return {tables,        world_->digest(),       protocol_.run.estimator,
          tally_shape(), protocol_.run.schedule, source.field().digest};
}

}  // namespace kerma::ct
