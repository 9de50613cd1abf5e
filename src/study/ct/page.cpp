#include "study/ct/page.hpp"

#include <fmt/format.h>

#include "dose/dose_map.hpp"
#include "dose/dose_scale.hpp"
#include "plot/charts.hpp"
#include "study/common/page.hpp"
#include "study/common/spectrum_chart.hpp"
#include "study/ct/current_report.hpp"
#include "study/ct/dose_picture.hpp"
#include "study/ct/dose_volume.hpp"
#include "study/ct/scan_description.hpp"
#include "study/ct/scan_picture.hpp"
#include "study/ct/series_result.hpp"

namespace kerma::ct {
namespace {

std::vector<NamedSpectrum> spectra_of(const Protocol& protocol) {
  if (const auto* beam = std::get_if<IdealBeam>(&protocol.source)) return {{"the beam", beam->spectrum}};
  std::vector<NamedSpectrum> spectra;
  if (!protocol.has_parts()) {
    const Tube& tube = protocol.scan()->tube;
    spectra.push_back({"central ray", tube.spectrum_along({})});
    Spectrum edge = tube.spectrum_along({tube.fan_angle_at(tube.fan_centre < 0 ? 0 : 1)});
    if (!tube.bowtie.empty() && photon_count(edge) > 0)
      spectra.push_back({"edge of the fan", std::move(edge)});
    return spectra;
  }
  for (const Scan& scan : protocol.scans()) {
    for (const Scan& alone : single_tube_scans(scan)) {
      const std::string name = describe_beam(alone.names);
      if (std::ranges::find(spectra, name, &NamedSpectrum::name) == spectra.end())
        spectra.push_back({name, alone.tube.spectrum_along({})});
    }
  }
  return spectra;
}

std::string scans_as_html(const ResultData& result) {
  std::string html =
      "<h2>The scans' doses</h2>\n<div class='scroll'><table "
      "class='numbers'>\n<thead><tr><th>Scan</th><th>CTDI phantom (cm)</th>"
      "<th>CTDIvol (mGy)</th><th>DLP (mGy cm)</th><th>SSDE (mGy)</th><th>Effective dose "
      "(mSv)</th></tr></thead><tbody>\n";
  for (const ScanRow& row : scan_rows(result)) {
    html += fmt::format("<tr><th>{}</th>", svg::escaped(row.scan));
    for (const std::optional<double> value :
         {row.ctdi_phantom_cm, row.ctdivol_mGy, row.dlp_mGy_cm, row.ssde_mGy, row.effective_dose_mSv})
      html += value ? fmt::format("<td>{:.4g}</td>", *value) : "<td></td>";
    html += "</tr>\n";
  }
  return html + "</tbody></table></div>\n";
}

std::string dose_volumes_as_html(const Protocol& protocol, const ResultData& result) {
  const std::vector<Curve> curves = dose_volume_curves(protocol.phantom, result);
  if (curves.empty()) return "";
  return "<h2>Dose-volume histograms</h2>\n<p>These are the organs with the highest doses, over their parts "
         "in the map. The "
         "noise of the map's voxels flattens the curves, so they need many histories.</p>\n" +
         line_chart("kerma: dose-volume histograms", fmt::format("Dose ({})", DoseScale::of(result).unit),
                    "Volume with at least this dose (%)", curves);
}

std::string currents_as_html(const Protocol& protocol) {
  std::string html;
  for (std::size_t i = 0; i < protocol.scans().size(); ++i) {
    const Scan& scan = protocol.scans()[i];
    if (!scan.current.varies()) continue;
    html += fmt::format("<h2>Tube current{}</h2>\n{}",
                        protocol.is_series() ? ": " + svg::escaped(name_in_series(scan, i)) : "",
                        current_charts(scan));
  }
  return html;
}

}  // namespace

std::string report_page(const std::string& title, const Protocol& protocol, const ResultData& result) {
  std::string html = "<h2>The scan</h2>\n" + scan_picture(protocol) + facts(describe_scan(protocol));
  if (protocol.is_series()) html += scans_as_html(result);
  html += organ_doses(result);
  html += "<h2>Dose over the anatomy</h2>\n";
  html += has_dose_map(result)
              ? (protocol.tally.map.is_smooth ? "<p>Each voxel has its own dose, from the smoothed map.</p>\n"
                                              : "<p>Each voxel has its own dose.</p>\n")
              : "<p>Each label has its mean dose. For the dose of each voxel, set "
                "<code>tally.dose_map: true</code>.</p>\n";
  if (protocol.phantom.geometry->inset() != nullptr)
    html +=
        "<p>The blue box holds the patient's images. The anatomy beyond it is added, and no map covers "
        "it.</p>\n";
  html += dose_picture(protocol, result);
  if (has_dose_map(result)) html += dose_volumes_as_html(protocol, result);
  html += currents_as_html(protocol);
  html += "<h2>Spectrum</h2>\n" + spectrum_chart(spectra_of(protocol));
  return page_of("Organ doses", title, result, html);
}

}  // namespace kerma::ct
