#include "report/report_page.hpp"

#include "report/charts.hpp"
#include "report/dose_picture.hpp"
#include "report/page.hpp"
#include "report/scan_picture.hpp"
#include "report/scan_words.hpp"

namespace kerma {
namespace {

std::vector<NamedSpectrum> spectra_of(const ct::Protocol& protocol) {
  const ct::Scan* scan = protocol.scan();
  if (scan == nullptr) return {{"the beam", std::get<ParallelBeam>(protocol.source).spectrum}};
  std::vector<NamedSpectrum> spectra = {{"central ray", scan->beam.spectrum_along(0)}};
  Spectrum edge = scan->beam.spectrum_along(scan->beam.fan_angle / 2);
  if (!scan->beam.bowtie.empty() && photon_count(edge) > 0)
    spectra.push_back({"edge of the fan", std::move(edge)});
  return spectra;
}

}  // namespace

std::string report_page(const std::string& title, const ct::Protocol& protocol, const Result& result) {
  std::string html =
      "<h2>The scan</h2>\n" + scan_picture(protocol) + facts(scan_words(protocol)) + organ_doses(result);
  html += "<h2>Dose over the anatomy</h2>\n";
  html += result.map ? "<p>Each voxel has its own dose.</p>\n"
                     : "<p>Each label has its mean dose. For the dose of each voxel, set "
                       "<code>tally.dose_map: true</code>.</p>\n";
  html += dose_picture(protocol, result);
  html += "<h2>Spectrum</h2>\n" + spectrum_chart(spectra_of(protocol));
  return page_of("Organ doses", title, result, html);
}

}  // namespace kerma
