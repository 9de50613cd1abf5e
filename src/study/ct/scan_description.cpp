#include "study/ct/scan_description.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>

#include "core/units.hpp"
#include "io/text.hpp"
#include "phantom/additions.hpp"
#include "scanner/beam_quality.hpp"
#include "scanner/field_tables.hpp"
#include "study/ct/as_scanned.hpp"
#include "study/ct/setup.hpp"

namespace kerma {
namespace {

std::string describe_phantom(const ct::Protocol& protocol) {
  const PhantomData& phantom = protocol.phantom;
  double mass_g = 0;
  for (const LabelIndex label : body_labels(phantom)) {
    if (phantom.labels[row(label)].name != "table_top") mass_g += phantom.mass_g(label);
  }
  const GridFrame& frame = phantom.geometry->frame();
  const std::string grid = phantom.describe_geometry(6);
  if (const VoxelGrid* inset = phantom.geometry->inset()) {
    const GridFrame& fine = inset->frame();
    return fmt::format(
        "a CT of {} x {} x {} voxels of {:.4g} x {:.4g} x {:.4g} mm, from z = {:g} to {:g} mm, extended to a "
        "body of {:.3g} kg",
        fine.shape.x, fine.shape.y, fine.shape.z, fine.voxel_mm.x, fine.voxel_mm.y, fine.voxel_mm.z,
        fine.bounds().low.z, fine.bounds().high.z, mass_g / 1000);
  }
  return fmt::format("{:.4g} kg in {}, from z = {:g} to {:g} mm, in {}", mass_g / 1000, grid,
                     frame.bounds().low.z, frame.bounds().high.z,
                     protocol.surroundings.density_g_cm3 > 0 ? "air" : "vacuum");
}

std::string describe_quality(const Spectrum& spectrum) {
  return fmt::format("mean energy {:.1f} keV, half-value layer {:.2f} mm of aluminium",
                     mean_energy_keV(spectrum), half_value_layer_mm_al(spectrum));
}

std::string describe_motion(const ct::Scan& scan) {
  const Trajectory& path = scan.path;
  if (path.mode == ScanMode::kFixed)
    return fmt::format("the tube is fixed at {:g} degrees and z = {:g} mm",
                       degrees(path.start_angle - path.roll), path.start_mm.z);
  const char* towards = path.step_mm > 0 ? "head" : "feet";
  if (path.mode == ScanMode::kLocaliser)
    return fmt::format("a localiser with the tube at {:g} degrees, towards the {}",
                       degrees(path.start_angle - path.roll), towards);
  const std::string rotations =
      fmt::format("{:.4g} rotation{}{}", path.turns, path.turns == 1 ? "" : "s",
                  path.arc_turns == 1 ? "" : fmt::format(" of {:g} degrees", 360 * path.arc_turns));
  const std::string start = path.average_start_angle ? "averaged over start angles"
                                                     : fmt::format("starting at {:g} degrees",
                                                                   degrees(path.start_angle - path.roll));
  if (path.mode == ScanMode::kStationary)
    return fmt::format("stationary, {} at z = {:g} mm, {}", rotations, path.start_mm.z, start);
  return fmt::format("{}, {} at pitch {:g}, towards the {}, {}",
                     path.mode == ScanMode::kHelical ? "helical" : "axial", rotations, scan.pitch(), towards,
                     start);
}

std::string describe_modulation(const Modulation& modulation) {
  std::string text = fmt::format(
      "automatic, with a strength of {:g} along z and {:g} round the body, within {:.3g} to {:.3g} times the "
      "mean",
      modulation.strength, modulation.strength * modulation.angular, modulation.least, modulation.most);
  if (const std::optional<OrganBasedModulation>& front = modulation.organ_based) {
    text += fmt::format("; lowered by {:g}% over the {:g} degrees in front", 100 * front->reduction,
                        front->arc_deg);
    if (front->range)
      text += fmt::format(", from z = {:g} to {:g} mm", front->range->from_mm, front->range->to_mm);
  }
  return text;
}

std::string describe_field(const ct::Scan& scan) {
  const Tube& tube = scan.tube;
  std::string text =
      fmt::format("collimation {:g} mm, true width {:g} mm", tube.collimation_mm, tube.width_mm);
  if (tube.fan_centre != 0)
    text += fmt::format("; the fan reaches from {:.3g} to {:.3g} degrees", degrees(tube.fan_angle_at(0)),
                        degrees(tube.fan_angle_at(1)));
  if (tube.heel) {
    const bool at_head = (tube.heel->side == AnodeSide::kGantry) == (scan.path.orientation.z_sign() > 0);
    text += fmt::format("; heel effect, with the anode towards the {}", at_head ? "head" : "feet");
  }
  return text;
}

std::string describe_filter_scatter(const Tube& tube, const FilterHousing& housing) {
  Cache none;
  return fmt::format(
      "{:.2f}% of the photons; the flat filters are {:.0f} mm from the focal spot, the bowtie {:.0f} mm and "
      "the "
      "collimator {:.0f} mm; the beam that reaches the filters would be {:g} mm wide at the isocentre",
      100 * FieldTables::of(tube, none)->scatter_share(), housing.flat_filter_mm, housing.bowtie_mm,
      housing.collimator_mm, housing.beam_width_mm);
}

std::string describe_second_tube(const ct::Scan& scan, const SecondTube& second) {
  return fmt::format(
      "{}; {:g} times the first tube's current; {:g} degrees ahead, with a fan of {:g} degrees; {}",
      describe_beam(ct::single_tube_scans(scan).back().names), second.current_ratio,
      degrees(second.lead_angle), degrees(second.tube.fan_angle),
      describe_quality(second.tube.spectrum_along({})));
}

std::string describe_range(const ct::Scan& scan) {
  const ZRange range = scan.path.range();
  const double over_mm = scan.path.overrange_mm;
  return fmt::format("{}z = {:.5g} to {:.5g} mm{}; the beam reaches from {:.5g} to {:.5g} mm",
                     scan.names.range.empty() ? "" : scan.names.range + ", ", range.from_mm, range.to_mm,
                     over_mm > 0 ? fmt::format(", with {:g} mm of over-ranging at each end", over_mm)
                                 : ", with no over-ranging",
                     scan.irradiated().from_mm, scan.irradiated().to_mm);
}

std::string describe_output(const ct::Scan& scan) {
  const ct::Exposure& exposure = scan.exposure;
  std::vector<std::string> parts;
  if (exposure.ctdivol_mGy)
    parts.push_back(fmt::format("CTDIvol {:g} mGy in the {} cm phantom", *exposure.ctdivol_mGy,
                                exposure.ctdi_phantom_cm.value_or(0)));
  if (exposure.mas_per_rotation)
    parts.push_back(fmt::format("{:.5g} mAs {}", *exposure.mas_per_rotation,
                                scan.path.rotates() ? "a rotation" : "in all"));
  if (exposure.dap_mGy_cm2)
    parts.push_back(fmt::format("a dose-area product of {:g} mGy cm2", *exposure.dap_mGy_cm2));
  if (parts.empty()) parts.emplace_back("no mAs or CTDIvol is given, so there is no dose in mGy");
  if (scan.current.varies() && !scan.modulation)
    parts.push_back(fmt::format("{} a table of currents by {}, whose highest is {:.3g} times {}",
                                exposure.is_given() ? "that is the mean of" : "there is",
                                !scan.current.has_angles() ? "z"
                                : scan.current.has_z()     ? "z and angle"
                                                           : "angle",
                                scan.current.peak_over_mean(), exposure.is_given() ? "as much" : "its mean"));
  parts.push_back(exposure.calibration ? "calibrated to " + exposure.calibration->description()
                                       : "not calibrated");
  return fmt::format("{}", fmt::join(parts, "; "));
}

std::string listed(std::vector<std::string> names) {
  constexpr std::size_t kMost = 60;
  if (names.size() > kMost) {
    names[kMost] = fmt::format("and {} more", names.size() - kMost);
    names.resize(kMost + 1);
  }
  return names.empty() ? "none" : fmt::format("{}", fmt::join(names, ", "));
}

// Adds three lines, which list the organs that are wholly in the beam, partly in it and outside it. An organ
// is judged only by its extent along z.
void add_organs(const ct::Protocol& protocol, const ct::Scan& scan, std::vector<Headline>& lines) {
  const LabelBounds boxes = label_bounds(protocol.phantom);
  const ZRange beam = scan.irradiated();
  std::vector<std::string> wholly, partly, outside;
  for (const Target& organ : protocol.targets.organs) {
    const std::optional<Bounds> box = bounds_of(boxes, organ.labels);
    if (!box) continue;
    const bool has_gaps = scan.path.mode == ScanMode::kAxial && scan.path.turns > 1 &&
                          std::abs(scan.path.step_mm) > scan.tube.width_mm;
    // An organ that the phantom's array cuts off is never listed as wholly in the beam, because its missing
    // part may lie outside the beam.
    const bool within =
        !has_gaps && !organ.truncated && box->low.z >= beam.low_mm() && box->high.z <= beam.high_mm();
    const bool met = std::ranges::any_of(organ.labels, [&](LabelIndex label) {
      const std::optional<Bounds>& part = boxes[row(label)];
      return part && part->low.z < beam.high_mm() && part->high.z > beam.low_mm();
    });
    (within ? wholly : met ? partly : outside).push_back(organ.name + (organ.truncated ? " (cut off)" : ""));
  }
  lines.insert(
      lines.end(),
      {{"In the beam", listed(wholly)}, {"Partly in it", listed(partly)}, {"Outside it", listed(outside)}});
}

void add_scan(const ct::Scan& scan, std::vector<Headline>& lines) {
  const ct::ScanNames& names = scan.names;
  lines.push_back(
      {"Scanner", fmt::format("{}; {}; {}", names.scanner, describe_beam(names), describe_field(scan))});
  lines.push_back({"Central ray", describe_quality(scan.tube.spectrum_along({}))});
  if (scan.tube.housing)
    lines.push_back({"Filter scatter", describe_filter_scatter(scan.tube, *scan.tube.housing)});
  if (scan.second) lines.push_back({"Second tube", describe_second_tube(scan, *scan.second)});
  lines.push_back({"Scan", describe_motion(scan)});
  if (scan.path.mode != ScanMode::kFixed) lines.push_back({"Range", describe_range(scan)});
  std::string axis = fmt::format("x = {:g}, y = {:g} mm", scan.path.start_mm.x, scan.path.start_mm.y);
  if (scan.body) {
    axis += fmt::format(
        "; the body's centroid is at x = {:g}, y = {:g} mm, and its water-equivalent diameter {:.0f} mm",
        scan.body->centroid_mm.x, scan.body->centroid_mm.y, scan.body->water_equivalent_diameter_mm);
  }
  lines.push_back({"Rotation axis", axis});
  add_exposure(scan, lines);
}

}  // namespace

void add_exposure(const ct::Scan& scan, std::vector<Headline>& lines) {
  if (scan.modulation) lines.push_back({"Current", describe_modulation(*scan.modulation)});
  lines.push_back({"Output", describe_output(scan)});
}

std::string describe_beam(const ct::ScanNames& names) {
  const bool has_filter = !names.filter.empty() && !same_letters(names.filter, "none");
  return fmt::format("{}{}bowtie {}", names.kvp.empty() ? "" : names.kvp + " kVp; ",
                     has_filter ? "filter " + names.filter + "; " : "", names.bowtie);
}

std::vector<Headline> describe_scan(const ct::Protocol& protocol) {
  std::vector<Headline> lines = {{"Phantom", describe_phantom(protocol)},
                                 {"Arms", ct::describe_arms(protocol.arms)}};
  for (const std::string& shield : describe_shields(protocol.phantom)) lines.push_back({"Not body", shield});
  const std::span<const ct::Scan> scans = protocol.scans();
  if (!scans.empty()) {
    const std::string& position = scans.front().names.position;
    lines.push_back({"Position", fmt::format("{} first, {}", position.starts_with('h') ? "head" : "feet",
                                             position.ends_with('s')   ? "supine"
                                             : position.ends_with('p') ? "prone"
                                             : position.ends_with('l') ? "on the left side"
                                                                       : "on the right side")});
    lines.push_back({"Table", ct::describe_table(scans.front())});
    std::ranges::copy(ct::describe_sources(scans.front()), std::back_inserter(lines));
  }
  for (std::size_t i = 0; i < scans.size(); ++i) {
    if (protocol.is_series())
      lines.push_back({fmt::format("Scan {} of {}", i + 1, scans.size()), ct::name_in_series(scans[i], i)});
    add_scan(scans[i], lines);
    if (!protocol.dose.absolute)
      lines.back().value += "; but dose.absolute is false, so doses are for each photon";
    add_organs(protocol, scans[i], lines);
  }
  if (scans.empty()) {
    const auto& beam = std::get<IdealBeam>(protocol.source);
    lines.push_back({"Beam", fmt::format("{}; {}", beam.description(), describe_quality(beam.spectrum))});
  }
  const ct::RunSettings& run = protocol.run;
  lines.push_back(
      {"Run",
       fmt::format("{}{:g} histories, seed {}",
                   run.precision ? fmt::format("to {:g}%, or at most ", 100 * run.precision->rel_error) : "",
                   static_cast<double>(run.histories), run.stream.seed)});
  return lines;
}

std::vector<Headline> describe_protocol(const ct::Protocol& protocol) {
  std::vector<Headline> lines = describe_scan(protocol);
  std::vector<std::string> notes = protocol.targets.notes;
  notes.push_back(EffectiveDose(protocol.targets.organs, protocol.dose.weights).note());
  lines.push_back(
      {"Doses", fmt::format("{} organs. {}", protocol.targets.organs.size(), fmt::join(notes, " "))});
  return lines;
}

}  // namespace kerma
