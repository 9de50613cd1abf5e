#include "study/ct/absolute_doses.hpp"

#include <fmt/format.h>

#include <cmath>

#include "phantom/organs.hpp"

namespace kerma::ct {
namespace {

// Combines two independent relative errors in quadrature. A missing error counts as zero, unless both are
// missing.
std::optional<double> in_quadrature(std::optional<double> a, std::optional<double> b) {
  return a || b ? std::optional(std::hypot(a.value_or(0), b.value_or(0))) : std::nullopt;
}

// What is known of the scan's output. A value is missing if the protocol does not give enough to find it.
struct Output {
  // These count the photons of the whole scan: as it was given, at 100 mAs a rotation, and at a CTDIvol of 1
  // mGy.
  std::optional<Estimate> photons, photons_per_100mAs, photons_per_ctdivol;
  std::optional<Estimate> ctdivol_mGy, mas_per_rotation, dap_mGy_cm2;
};

// Finds the dose-area product from the photons or, if the scan gives that product, everything else from it.
void add_area_product(double pGy_mm2_per_photon, const Exposure& exposure, Output& output) {
  const double per_photon = pGy_mm2_per_photon * kMilliPerPico / (kMmPerCm * kMmPerCm);
  if (!exposure.dap_mGy_cm2) {
    if (output.photons) output.dap_mGy_cm2 = output.photons->times(per_photon);
    return;
  }
  const double photons = *exposure.dap_mGy_cm2 / per_photon;
  output.dap_mGy_cm2 = {*exposure.dap_mGy_cm2, {}};
  output.photons = {photons, {}};
  if (const std::optional<Estimate>& unit = output.photons_per_ctdivol)
    output.ctdivol_mGy = {photons / unit->mean, unit->rel_std_error};
  if (const std::optional<Estimate>& unit = output.photons_per_100mAs)
    output.mas_per_rotation = {100 * photons / unit->mean, unit->rel_std_error};
}

// Works out the scan's output from the photons for each mAs and from the simulated CTDIw for each photon.
// CTDIvol is the CTDIw of one rotation divided by the pitch.
Output output_of(const Scan& scan, const BeamOutput& beam) {
  const std::optional<Estimate>&per_mAs = beam.photons_per_mAs, &ctdiw = beam.ctdiw;
  const Exposure& exposure = scan.exposure;
  Output output;
  if (per_mAs) output.photons_per_100mAs = per_mAs->times(100 * scan.path.turns);
  if (ctdiw)
    output.photons_per_ctdivol = {scan.path.turns * scan.pitch() / (ctdiw->mean * kMilliPerPico),
                                  ctdiw->rel_std_error};
  std::optional<Estimate> ctdivol_per_100mAs;
  if (output.photons_per_100mAs && output.photons_per_ctdivol) {
    // If the scanner was calibrated by its CTDIw in the phantom for which CTDIvol is reported, both numbers
    // of photons come from one simulated CTDIw. Its error cancels, so their ratio is given no error.
    const bool cancels = exposure.calibration && !exposure.calibration->measured_with && !scan.second &&
                         exposure.calibration->quantity == Calibration::Quantity::kCtdiw &&
                         exposure.calibration->phantom_cm == exposure.ctdi_phantom_cm;
    ctdivol_per_100mAs = {output.photons_per_100mAs->mean / output.photons_per_ctdivol->mean,
                          cancels ? std::nullopt
                                  : in_quadrature(output.photons_per_100mAs->rel_std_error,
                                                  output.photons_per_ctdivol->rel_std_error)};
  }
  if (exposure.ctdivol_mGy && output.photons_per_ctdivol) {
    output.ctdivol_mGy = {*exposure.ctdivol_mGy, {}};
    output.photons = output.photons_per_ctdivol->times(*exposure.ctdivol_mGy);
    if (ctdivol_per_100mAs)
      output.mas_per_rotation = {100 * *exposure.ctdivol_mGy / ctdivol_per_100mAs->mean,
                                 ctdivol_per_100mAs->rel_std_error};
  } else if (exposure.mas_per_rotation && output.photons_per_100mAs) {
    output.mas_per_rotation = {*exposure.mas_per_rotation, {}};
    output.photons = output.photons_per_100mAs->times(*exposure.mas_per_rotation / 100);
    if (ctdivol_per_100mAs) output.ctdivol_mGy = ctdivol_per_100mAs->times(*exposure.mas_per_rotation / 100);
  }
  if (beam.area_product) add_area_product(*beam.area_product, exposure, output);
  return output;
}

// Fills in the absolute doses of every organ, label and rotation from its dose for each photon.
void scale_rows(const Output& output, ResultData& result) {
  const auto scaled = [](std::optional<double> dose_pGy, const std::optional<Estimate>& photons) {
    return dose_pGy && photons ? std::optional(*dose_pGy * photons->mean * kMilliPerPico) : std::nullopt;
  };
  std::vector<DoseRow> organs = organ_rows(result), labels = label_rows(result);
  std::vector<RotationRow> rotations = rotation_rows(result);
  for (std::vector<DoseRow>* rows : {&organs, &labels}) {
    for (DoseRow& row : *rows) {
      row.dose_mGy = scaled(row.dose_pGy_per_photon, output.photons);
      row.tissue_dose_mGy = scaled(row.tissue_dose_pGy_per_photon, output.photons);
      row.dose_mGy_per_100mAs = scaled(row.dose_pGy_per_photon, output.photons_per_100mAs);
      row.dose_per_ctdivol = scaled(row.dose_pGy_per_photon, output.photons_per_ctdivol);
    }
  }
  for (RotationRow& row : rotations) row.dose_mGy = scaled(row.dose_pGy_per_photon, output.photons);
  set_organ_rows(organs, result);
  set_label_rows(labels, result);
  set_rotation_rows(rotations, result);
}

void add(ResultData& result, const char* name, const std::optional<Estimate>& estimate, const char* unit,
         double factor = 1) {
  if (estimate) result.summary.push_back({name, estimate->mean * factor, unit, estimate->rel_std_error});
}

void add_effective_doses(double length_mm, const Output& output, ResultData& result) {
  const Quantity* found = result.find("effective_dose_per_photon");
  if (found == nullptr) return;
  const auto scaled = [per_photon =
                           *found](const std::optional<Estimate>& photons) -> std::optional<Estimate> {
    if (!photons) return std::nullopt;
    return Estimate{per_photon.value * photons->mean * kMilliPerPico,
                    in_quadrature(per_photon.rel_std_error, photons->rel_std_error)};
  };
  add(result, "effective_dose", scaled(output.photons), "mSv");
  add(result, "effective_dose_per_100mAs", scaled(output.photons_per_100mAs), "mSv");
  add(result, "effective_dose_per_dlp", scaled(output.photons_per_ctdivol), "mSv/(mGy cm)",
      kMmPerCm / length_mm);
}

// Whether the middle of the scan passes through the brain.
bool is_head_scan(const PhantomData& phantom, const Scan& scan) {
  const Organ* brain = find_organ(phantom, "brain");
  const std::optional<Bounds> box =
      brain == nullptr ? std::nullopt : bounds_of(label_bounds(phantom), brain->labels);
  const double middle_mm = scan.path.bounds(0).centre().z;
  return box && middle_mm > box->low.z && middle_mm < box->high.z;
}

// Returns a slice's CTDIvol divided by the scan's, which equals the ratio of their mean tube currents.
double relative_ctdivol(const Scan& scan, const BodySlice& slice) {
  // A slice's CTDIvol is that of a whole rotation, whatever the tube's angle as it passes the slice. So the
  // current is averaged over all angles.
  if (scan.path.mode == ScanMode::kStationary) return 1;
  Trajectory path = scan.path;
  path.average_start_angle = true;
  // An axial rotation images half a table step to either side of its z, so half a turn is added to find the
  // rotation that images a slice.
  const double lead_turns = path.mode == ScanMode::kAxial ? 0.5 : 0;
  const double low = (slice.low_z_mm - path.start_mm.z) / path.step_mm + lead_turns;
  const double high = (slice.high_z_mm - path.start_mm.z) / path.step_mm + lead_turns;
  return scan.current.relative_mean(path, std::min(low, high), std::max(low, high));
}

// Returns the scan's SSDE divided by its CTDIvol. The scan's SSDE is the mean of the slices' own SSDEs (AAPM
// Report 220).
double mean_ssde_factor(const Scan& scan, const std::vector<BodySlice>& slices, int phantom_cm, bool head) {
  double sum = 0;
  for (const BodySlice& slice : slices)
    sum += relative_ctdivol(scan, slice) * ssde_factor(slice.water_equivalent_diameter_mm, phantom_cm, head);
  return sum / static_cast<double>(slices.size());
}

void add_ssde(const PhantomData& phantom, const Scan& scan, int phantom_cm, const Output& output,
              ResultData& result) {
  // SSDE is given only within the range of diameters that AAPM Report 204 tabulates.
  const double least_mm = phantom_cm == 16 ? 60 : 80;
  const double most_mm = phantom_cm == 16 ? 550 : 450;
  const BodySize body = scan.body.value_or(BodySize{});
  const double diameter_mm = body.water_equivalent_diameter_mm;
  const std::string phantom_note = fmt::format("CTDIvol and DLP are for the {} cm phantom.", phantom_cm);
  if (scan.path.mode == ScanMode::kLocaliser) {
    result.notes.push_back(phantom_note + " A localiser has no SSDE.");
    return;
  }
  if (diameter_mm < least_mm || diameter_mm > most_mm) {
    result.notes.push_back(fmt::format("{} There is no SSDE for a mean diameter outside {:g} to {:g} mm.",
                                       phantom_note, least_mm, most_mm));
    return;
  }
  const bool head = phantom_cm == 16 && is_head_scan(phantom, scan);
  const double factor = mean_ssde_factor(scan, body.slices, phantom_cm, head);
  add(result, "ssde_per_ctdivol", Estimate{factor, {}}, "1");
  add(result, "ssde", output.ctdivol_mGy, "mGy", factor);
  result.notes.push_back(
      fmt::format("{} SSDE is the mean over the slices, with the factors of AAPM Report {}.", phantom_note,
                  head ? 293 : 204));
}

void state_calibration(const Scan& scan, ResultData& result) {
  const std::optional<Calibration>& own = scan.exposure.calibration;
  bool predicted = own && own->is_predicted();
  if (own) result.notes.push_back(fmt::format("The scanner is calibrated to {}.", own->description()));
  if (scan.second) {
    const std::optional<Calibration>& other = scan.second->calibration;
    predicted = own.has_value();
    result.notes.push_back(
        own && other ? fmt::format("The second tube is calibrated to {}.", other->description())
                     : "The ratio of the two tubes' outputs for each mAs comes from the spectrum model.");
  }
  if (predicted) add(result, "calibration_predicted", Estimate{1, {}}, "1");
}

}  // namespace

double ssde_factor(double water_equivalent_diameter_mm, int ctdi_phantom_cm, bool head) {
  const double diameter_cm = water_equivalent_diameter_mm / kMmPerCm;
  if (ctdi_phantom_cm == 32) return 3.704369 * std::exp(-0.03671937 * diameter_cm);
  return head ? 1.9852 * std::exp(-0.0486 * diameter_cm) : 1.874799 * std::exp(-0.03871313 * diameter_cm);
}

void add_absolute_doses(const Subject& subject, const Scan& scan, const BeamOutput& beam,
                        ResultData& result) {
  const Exposure& exposure = scan.exposure;
  state_calibration(scan, result);
  const Output output = output_of(scan, beam);
  scale_rows(output, result);

  add(result, "photons_per_mAs", beam.photons_per_mAs, "1/mAs");
  add(result, "mas_per_rotation", output.mas_per_rotation, "mAs");
  if (scan.second)
    add(result, "second_tube_mas_per_rotation", output.mas_per_rotation, "mAs", scan.second->current_ratio);
  add(result, "photons", output.photons, "1");
  add(result, "dap", output.dap_mGy_cm2, "mGy cm2");
  if (const std::optional<int> phantom_cm = exposure.ctdi_phantom_cm) {
    add(result, "ctdi_phantom", Estimate{static_cast<double>(*phantom_cm), {}}, "cm");
    add(result, "ctdiw_per_photon", beam.ctdiw, "pGy/photon");
    add(result, "ctdivol", output.ctdivol_mGy, "mGy");
    add(result, "dlp", output.ctdivol_mGy, "mGy cm", scan.path.length_mm() / kMmPerCm);
    // SSDE's factors are for kilovolt beams.
    if (!subject.is_only_kerma) add_ssde(subject.phantom, scan, *phantom_cm, output, result);
  }
  add_effective_doses(scan.path.length_mm(), output, result);
}

ScanOutput photons_and_ctdivol(const Scan& scan, const BeamOutput& beam) {
  const Output output = output_of(scan, beam);
  return {output.photons.value(), output.ctdivol_mGy.value().mean};
}

void add_doses_of_photons(Estimate photons, ResultData& result) {
  Output output;
  output.photons = photons;
  scale_rows(output, result);
  add(result, "photons", photons, "1");
  add_effective_doses(1, output, result);
}

void add_absolute_doses(const Subject& subject, const Scan* scan, const RunContext& context,
                        ResultData& result, InputFiles& inputs) {
  if (scan == nullptr || !subject.dose.absolute) return;
  const CtdiwOf ctdiw = ctdiw_by_simulation(subject, result.quantity("histories"), context, inputs);
  add_absolute_doses(subject, *scan, beam_output(*scan, ctdiw, inputs.cache()), result);
}

}  // namespace kerma::ct
