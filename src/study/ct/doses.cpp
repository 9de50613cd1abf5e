#include "study/ct/doses.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>

#include "core/units.hpp"
#include "phantom/import/hull.hpp"
#include "result/estimates.hpp"
#include "scanner/beam_quality.hpp"
#include "study/common/study.hpp"
#include "study/ct/setup.hpp"

namespace kerma::ct {
namespace {

// Returns each organ's dose from each rotation. A rotation's tally is divided by the histories of the whole
// scan, so that the doses of the rotations add up to the dose of the scan.
std::vector<RotationRow> doses_by_rotation(const Protocol& protocol, const Scan& scan, const Tally& all,
                                           BatchTally energy) {
  const std::uint32_t bins = energy.quanta.shape().bins;
  const Trajectory& path = scan.path;
  std::vector<RotationRow> rows;
  for (std::uint32_t rotation = 0; rotation < path.rotations(); ++rotation) {
    energy.quanta = all.part((rotation + 1) * bins, bins);
    const double halfway = path.feeds() ? std::min(1.0, path.turns - rotation) / 2 : 0;
    for (const Target& organ : protocol.targets.organs) {
      const DoseRow dose = dose_row(organ, energy, protocol.targets.tissue_shares);
      rows.push_back({rotation + 1, path.start_mm.z + path.step_mm * (rotation + halfway), organ.name,
                      dose.dose_pGy_per_photon, dose.rel_std_error});
    }
  }
  return rows;
}

void add_effective_dose(const Subject& subject, ResultData& result) {
  const EffectiveDose effective(subject.targets.organs, subject.dose.weights);
  if (const std::string note = effective.note(); !note.empty()) result.notes.push_back(note);
  const std::optional<Estimate> dose = effective.per_photon(result.energy, subject.targets.tissue_shares);
  if (!dose) return;
  result.summary.push_back(
      {"tissue_weights", static_cast<double>(subject.dose.weights), "ICRP publication", {}});
  result.summary.push_back({"effective_dose_single_sex", 1, "1", {}});
  result.summary.push_back({"effective_dose_per_photon", dose->mean, "pSv/photon", dose->rel_std_error});
}

// Adds the quantities by which ICRP Publication 116 states the doses from a uniform field.
void add_conversion_coefficients(const IdealBeam& beam, ResultData& result) {
  if (beam.shape == BeamShape::kPoint) return;
  constexpr double kMm2PerCm2 = kMmPerCm * kMmPerCm;
  const double air_pGy_mm2 =
      AirKerma(max_energy_keV(beam.spectrum)).of(beam.spectrum) / photon_count(beam.spectrum);
  result.summary.push_back({"air_kerma_per_fluence", air_pGy_mm2 / kMm2PerCm2, "pGy cm2", {}});
  const Quantity* found = result.find("effective_dose_per_photon");
  if (found == nullptr) return;
  const double pSv_mm2 = found->value * beam.area_mm2();
  const std::optional<double> error = found->rel_std_error;
  result.summary.push_back({"effective_dose_per_fluence", pSv_mm2 / kMm2PerCm2, "pSv cm2", error});
  result.summary.push_back({"effective_dose_per_air_kerma", pSv_mm2 / air_pGy_mm2, "Sv/Gy", error});
}

void add_geometry(const Scan* scan, std::vector<Quantity>& summary) {
  if (scan == nullptr) return;
  summary.push_back({"collimation", scan->tube.collimation_mm, "mm", {}});
  summary.push_back({"beam_width", scan->tube.width_mm, "mm", {}});
  if (scan->path.mode != ScanMode::kFixed) {
    if (scan->path.rotates()) summary.push_back({"rotations", scan->path.turns, "1", {}});
    if (scan->path.arc_turns != 1) summary.push_back({"arc", 360 * scan->path.arc_turns, "deg", {}});
    if (scan->path.rotates() && scan->path.mode != ScanMode::kStationary)
      summary.push_back({"pitch", scan->pitch(), "1", {}});
    summary.push_back({"range_start", scan->path.range().from_mm, "mm", {}});
    summary.push_back({"range_end", scan->path.range().to_mm, "mm", {}});
    summary.push_back({"scan_length", scan->path.length_mm(), "mm", {}});
  }
  summary.push_back({"scan_start", scan->path.start_mm.z, "mm", {}});
  summary.push_back({"scan_end", scan->path.end_z_mm(), "mm", {}});
  summary.push_back({"axis_x", scan->path.start_mm.x, "mm", {}});
  summary.push_back({"axis_y", scan->path.start_mm.y, "mm", {}});
  if (scan->body)
    summary.push_back({"water_equivalent_diameter", scan->body->water_equivalent_diameter_mm, "mm", {}});
}

// Adds the absorbed energy to the summary. With the collision estimator, it also adds the other terms of the
// energy balance.
void add_energies(const Subject& subject, const BatchTally& energy, std::vector<Quantity>& summary) {
  const TallyLayout layout = photon_tallies(subject.phantom.labels.size());
  const auto add = [&](const char* quantity, const char* tally) {
    const Estimate estimate = energy.per_history(layout.bins(tally));
    summary.push_back({quantity, estimate.mean, "eV/photon", estimate.rel_std_error});
  };
  add("energy_absorbed", "labels");
  if (subject.run.estimator != Estimator::kCollision) return;
  add("energy_in_surroundings", "surroundings");
  add("energy_escaped", "escaped");
  add("energy_emitted", "emitted");
  if (subject.run.variance_reduction == VarianceReduction::kOff) return;
  add("energy_made", "made");
  add("energy_unmade", "unmade");
}

}  // namespace

BatchTally energy_of(const Problem& problem, const RunState& run_state) {
  return batch_tally_of(run_state.tally.part(0, problem.tally_shape().bins), problem.layout(),
                        run_state.histories, kEvPerKeV / kQuantaPerKeV);
}

ResultData doses_of(const Subject& subject, BatchTally energy, const RunState& run_state,
                    const std::vector<Quantity>& source_summary) {
  const PhantomData& phantom = subject.phantom;
  ResultData result = start_result(run_state);
  result.energy = std::move(energy);
  const bool only_a_hull = is_hull(phantom);
  const auto row_of = [&](const Target& target) {
    DoseRow dose = dose_row(target, result.energy, subject.targets.tissue_shares);
    if (only_a_hull) dose.flags.add(DoseFlag::kHull);
    if (subject.is_only_kerma) dose.flags.add(DoseFlag::kKerma);
    return dose;
  };
  std::vector<DoseRow> labels, organs;
  for (std::uint32_t i = 0; i < phantom.labels.size(); ++i) {
    labels.push_back(
        row_of(target_of(phantom, phantom.labels[i].name, {LabelIndex{i}}, subject.tally.dosimeters)));
    labels.back().id = phantom.labels[i].id;
  }
  std::ranges::transform(subject.targets.organs, std::back_inserter(organs), row_of);
  set_label_rows(labels, result);
  set_organ_rows(organs, result);
  result.notes = subject.targets.notes;
  result.summary.insert(result.summary.end(), source_summary.begin(), source_summary.end());
  add_energies(subject, result.energy, result.summary);
  add_effective_dose(subject, result);
  return result;
}

ResultData doses_of(const Protocol& protocol, BatchTally sums, const RunState& run_state, double area_mm2,
                    double mean_energy_keV) {
  std::vector<Quantity> geometry = {{"beam_area", area_mm2, "mm2", {}},
                                    {"mean_energy", mean_energy_keV, "keV", {}}};
  if (area_mm2 == 0) geometry.erase(geometry.begin());
  add_geometry(protocol.scan(), geometry);
  const Tally all = std::move(sums.quanta);
  sums.quanta = all.part(0, photon_tallies(protocol.phantom.labels.size()).size());
  ResultData result = doses_of(protocol, std::move(sums), run_state, geometry);
  state_setup(protocol, protocol.scan(), result);
  if (const auto* beam = std::get_if<IdealBeam>(&protocol.source)) add_conversion_coefficients(*beam, result);
  if (const Scan* scan = protocol.scan(); scan != nullptr && protocol.tally.by_rotation)
    set_rotation_rows(doses_by_rotation(protocol, *scan, all, result.energy), result);
  return result;
}

ResultData doses_of(const Problem& problem, const RunState& run_state) {
  BatchTally sums = energy_of(problem, run_state);
  sums.quanta = run_state.tally;
  return doses_of(problem.protocol(), std::move(sums), run_state, problem.source().area_mm2(),
                  problem.source().field().mean_energy_keV);
}

}  // namespace kerma::ct
