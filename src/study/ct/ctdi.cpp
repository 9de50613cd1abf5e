#include "study/ct/ctdi.hpp"

#include <fmt/format.h>

#include "io/data_folder.hpp"
#include "phantom/phantom_reader.hpp"
#include "scanner/beam_quality.hpp"
#include "scanner/source_tables.hpp"

namespace kerma::ct {
namespace {

constexpr double kChamberMm = 100;
constexpr double kWidestPlainMm = 40, kReferenceMm = 20;

Protocol ctdi_protocol(const FanBeam& beam, const CtdiRequest& request, InputFiles& inputs) {
  const Node file =
      Node::read(data_folder() / fmt::format("phantoms/ctdi-{}.yaml", request.phantom_cm), inputs);
  if (request.length_mm)
    file.set("shapes.1.cylinder.length_mm", fmt::format("{}", *request.length_mm), "--length");
  Phantom phantom = read_phantom(file, air(), inputs);
  if (beam.source_to_isocentre_mm <= phantom.grid.frame().bounds().high.x)
    throw InputError(fmt::format("the tube's orbit lies within the {} cm CTDI phantom", request.phantom_cm));

  Trajectory path;
  path.mode = ScanMode::kAxial;
  path.step_mm = beam.collimation_mm;
  RunSettings run;
  run.batches = 64;
  run.histories = std::max<std::uint64_t>(request.histories, run.batches);
  run.stream = {request.seed, static_cast<std::uint64_t>(request.phantom_cm)};
  run.physics = request.physics;
  TallySettings tally;
  for (std::uint32_t i = 0; i < phantom.labels.size(); ++i) {
    if (phantom.labels[i].name == "centre" || phantom.labels[i].name == "periphery")
      tally.dosimeters.push_back(LabelIndex{i});
  }
  return {{std::move(phantom), air(), run, std::move(tally), {}, {}}, {}, Scan{beam, path}};
}

}  // namespace

PhantomCtdi simulate_ctdi(const FanBeam& beam, const CtdiRequest& request, const Simulator& simulator,
                          InputFiles& inputs) {
  FanBeam narrow = beam;
  double scale = 1;
  if (beam.collimation_mm > kWidestPlainMm) {
    narrow.collimation_mm = narrow.width_mm = kReferenceMm;
    scale = free_in_air(beam).ctdi / free_in_air(narrow).ctdi;
  }
  const Result result = simulator([&] { return ctdi_protocol(narrow, request, inputs); });
  const auto chamber = [&](const char* name, double share) {
    const auto label = std::ranges::find(result.labels, name, &DoseRow::name);
    KERMA_ASSERT(label != result.labels.end());
    return WeightedBins{
        {static_cast<std::uint32_t>(label - result.labels.begin())},
        scale * share * kChamberMm / narrow.collimation_mm / label->mass_g * kPicograyPerEvPerGram};
  };
  const BatchTally& energy = result.energy;
  return {energy.weighted_per_history({chamber("centre", 1)}),
          energy.weighted_per_history({chamber("periphery", 1)}),
          energy.weighted_per_history({chamber("centre", 1.0 / 3), chamber("periphery", 2.0 / 3)})};
}

Estimate CtdiwCache::get(const Scan& scan, const CtdiRequest& request, const Simulator& simulator,
                         InputFiles& inputs) {
  const std::string key = fmt::format("{} {} {} {} {} {} {}", request.phantom_cm, request.histories,
                                      request.seed, request.physics.doppler, request.physics.fluorescence,
                                      request.length_mm.value_or(0), scan.beam_key);
  if (!known_.contains(key)) {
    InputFiles own;
    const Estimate ctdiw = simulate_ctdi(scan.beam, request, simulator, own).weighted;
    if (ctdiw.mean == 0)
      throw RunError("the beam gives no dose in the CTDI phantom, so it cannot be calibrated there");
    known_[key] = {ctdiw, own};
  }
  inputs.add(known_[key].second);
  return known_[key].first;
}

FreeInAir free_in_air(const FanBeam& beam) {
  const double photons = SourceTables(beam, Trajectory{}).photons_in_field();
  const AirKerma chamber(max_energy_keV(beam.spectrum));
  FanBeam bare = beam;
  bare.bowtie.clear();
  const double kerma = chamber.along(beam, 0, beam.source_to_isocentre_mm) / photons;
  return {kerma, kerma * beam.width_mm / beam.collimation_mm,
          chamber.along(bare, 0, beam.source_to_isocentre_mm) / photons};
}

}  // namespace kerma::ct
