#include "study/ct/ctdi.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "core/quadrature.hpp"
#include "io/digest.hpp"
#include "phantom/phantom_reader.hpp"
#include "scanner/beam_quality.hpp"
#include "scanner/source_tables.hpp"
#include "study/ct/simulate.hpp"

namespace kerma::ct {
namespace {

constexpr double kChamberMm = 100;  // The length of the pencil ionisation chamber.
// The CTDI of a collimation wider than kWidestDirectBeamMm is scaled from that of a reference beam, whose
// collimation is kReferenceBeamMm.
constexpr double kWidestDirectBeamMm = 40, kReferenceBeamMm = 20;
// Free in air, a wide beam is measured over its collimation and this much more.
constexpr double kMeasuredBeyondBeamMm = 40;

std::filesystem::path phantom_file(const CtdiRequest& request, const InputFiles& inputs) {
  return inputs.data_folder() / fmt::format("phantoms/ctdi-{}.yaml", request.phantom_cm);
}

PhantomData read_ctdi_phantom(const CtdiRequest& request, InputFiles& inputs) {
  Node file = Node::read(phantom_file(request, inputs), inputs);
  if (request.length_mm)
    file.set("shapes.1.cylinder.length_mm", fmt::format("{}", *request.length_mm), "--length");
  return read_phantom(file, air(), inputs);
}

// Builds the protocol of one axial rotation around a CTDI phantom, with air kerma scored in its chambers.
// `phantom_digest` is a digest of the phantom's file and of its length.
Protocol ctdi_protocol(const Tube& tube, const CtdiRequest& request, const std::string& phantom_digest,
                       InputFiles& inputs) {
  PhantomData phantom = read_ctdi_phantom(request, inputs);
  if (tube.source_to_isocentre_mm <= phantom.geometry->frame().bounds().high.x)
    throw InputError(fmt::format("the tube's orbit lies within the {} cm CTDI phantom", request.phantom_cm));

  Trajectory path;
  path.mode = ScanMode::kAxial;
  path.step_mm = tube.collimation_mm;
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
  return {{std::move(phantom), phantom_digest, air(), run, std::move(tally), {}, {}}, {}, Scan{tube, path}};
}

PhantomCtdi run_ctdi(const Tube& tube, const CtdiRequest& request, const std::string& phantom_digest,
                     const RunContext& context, InputFiles& inputs) {
  Tube narrow = tube;
  double scale = 1;
  if (tube.collimation_mm > kWidestDirectBeamMm) {
    narrow.collimation_mm = narrow.width_mm = kReferenceBeamMm;
    scale = free_in_air(tube, inputs.cache()).ctdi / free_in_air(narrow, inputs.cache()).ctdi;
  }
  std::unique_ptr<Problem> problem;
  context.comm.on_all([&] {
    problem =
        std::make_unique<Problem>(ctdi_protocol(narrow, request, phantom_digest, inputs), inputs.cache());
  });
  const ResultData result = simulate(*problem, context.for_auxiliary_run());
  const std::vector<DoseRow> labels = label_rows(result);
  const auto chamber = [&](const char* name, double share) {
    const auto label = std::ranges::find(labels, name, &DoseRow::name);
    KERMA_ASSERT(label != labels.end());
    return WeightedBins{
        {static_cast<std::uint32_t>(label - labels.begin())},
        scale * share * kChamberMm / narrow.collimation_mm / label->mass_g * kPicograyPerEvPerGram};
  };
  const BatchTally& energy = result.energy;
  return {energy.weighted_per_history({chamber("centre", 1)}),
          energy.weighted_per_history({chamber("periphery", 1)}),
          energy.weighted_per_history({chamber("centre", 1.0 / 3), chamber("periphery", 2.0 / 3)})};
}

}  // namespace

PhantomCtdi simulate_ctdi(const Tube& tube, const CtdiRequest& request, const RunContext& context,
                          InputFiles& inputs) {
  InputFiles phantom_inputs = inputs.fresh();
  context.comm.on_all([&] { phantom_inputs.read_digested(phantom_file(request, inputs)); });
  inputs.add(phantom_inputs);
  const std::string phantom_digest = Digest::of(phantom_inputs.digest(""), request.length_mm);
  return *inputs.ctdi_cache().get<PhantomCtdi>("CTDI", Digest::of(tube, request, phantom_digest), [&] {
    return run_ctdi(tube, request, phantom_digest, context, inputs);
  });
}

Estimate simulated_ctdiw(const Tube& tube, const CtdiRequest& request, const RunContext& context,
                         InputFiles& inputs) {
  const Estimate ctdiw = simulate_ctdi(tube, request, context, inputs).weighted;
  if (ctdiw.mean == 0)
    throw CollectiveError(false,
                          "the beam gives no dose in the CTDI phantom, so it cannot be calibrated there");
  return ctdiw;
}

FreeInAir free_in_air(const Tube& tube, Cache& cache) {
  const std::shared_ptr<const FieldTables> field = FieldTables::of(tube, cache);
  const double photons = field->photons;
  const double radius_mm = tube.source_to_isocentre_mm;
  const AirKerma chamber(max_energy_keV(tube.spectrum));
  const auto on_axis = [&](double z_mm) {
    return chamber.along(tube, {0, std::atan(z_mm / radius_mm)}, std::hypot(z_mm, radius_mm)) / photons;
  };
  Tube bare = tube;
  bare.bowtie.clear();
  const int panels = tube.collimation_mm > kWidestDirectBeamMm ? 4 : 1;
  const auto scatter_over = [&](double length_mm) {
    return chamber.on_axis(field->scatter, radius_mm, length_mm) / photons;
  };
  // The scatter reaches beyond the beam, so it counts only over the length that is measured. For the
  // isocentre it is averaged over the middle half of the beam.
  const double measured_mm = std::max(kChamberMm, tube.collimation_mm + kMeasuredBeyondBeamMm);
  const double profile = integrate(on_axis, -tube.width_mm / 2, tube.width_mm / 2, panels) +
                         measured_mm * scatter_over(measured_mm);
  return {on_axis(0) + scatter_over(tube.width_mm / 2), profile / tube.collimation_mm,
          chamber.along(bare, {}, radius_mm) / photons};
}

}  // namespace kerma::ct
