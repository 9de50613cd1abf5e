#include "study/common/page.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "dose/dose_tables.hpp"
#include "dose/organ_chart.hpp"
#include "io/recorded_names.hpp"
#include "plot/charts.hpp"
#include "plot/svg.hpp"

namespace kerma {
namespace {

using svg::escaped;

constexpr const char* kStyle = R"(
body { font: 15px/1.45 system-ui, sans-serif; color: #1a1a1a; background: white; max-width: 62em; margin: 2em auto; padding: 0 1em }
h1 { overflow-wrap: anywhere }
h2 { margin-top: 1.8em; border-bottom: 1px solid #ccc; break-after: avoid }
svg { max-width: 100%; height: auto; display: block; margin: 1em 0 }
table { border-collapse: collapse }
th, td { text-align: left; vertical-align: top; padding: 0.15em 1.2em 0.15em 0 }
th { white-space: nowrap }
td, li { overflow-wrap: anywhere }
.scroll { overflow-x: auto }
.numbers td, .numbers thead th + th { text-align: right; font-variant-numeric: tabular-nums; overflow-wrap: normal }
.numbers tbody th { font-weight: normal }
.numbers tr { border-bottom: 1px solid #eee }
.warnings { background: #fff4d6; padding: 0.6em 2em }
pre { background: #f5f5f5; padding: 1em; white-space: pre-wrap; overflow-wrap: anywhere }
)";

std::string bullets(const std::vector<std::string>& items, const char* kind) {
  if (items.empty()) return "";
  std::string html = fmt::format("<ul class='{}'>\n", kind);
  for (const std::string& item : items) html += fmt::format("<li>{}</li>\n", escaped(item));
  return html + "</ul>\n";
}

std::string organs_as_html(const ResultData& result) {
  const auto cell = [](std::optional<double> value) {
    return value ? fmt::format("<td>{:#.4g}</td>", *value) : "<td></td>";
  };
  const bool calibrated = is_calibrated(result);
  const std::vector<DoseRow> rows = organ_rows(result);
  const bool enhanced =
      std::ranges::any_of(rows, [](const DoseRow& row) { return row.iodine_mg_per_ml > 0; });
  std::string html = fmt::format(
      "<details><summary>Every organ, as a table</summary><div class='scroll'><table "
      "class='numbers'>\n<thead><tr><th>Organ</th><th>Mass (g)</th>"
      "<th>pGy/photon</th><th>Error (%)</th>{}{}<th>Flags</th></tr></thead><tbody>\n",
      calibrated ? "<th>mGy</th><th>mGy/100 mAs</th><th>Dose/CTDIvol</th>" : "",
      enhanced ? "<th>Iodine (mg/ml)</th><th>Tissue alone (mGy)</th>" : "");
  for (const DoseRow& row : rows) {
    html += fmt::format(
        "<tr><th>{}</th><td>{:.2f}</td>{}<td>{}</td>{}{}<td>{}</td></tr>\n", escaped(row.name), row.mass_g,
        cell(row.dose_pGy_per_photon),
        row.rel_std_error ? fmt::format("{:.2f}", 100 * *row.rel_std_error) : "",
        calibrated ? cell(row.dose_mGy) + cell(row.dose_mGy_per_100mAs) + cell(row.dose_per_ctdivol) : "",
        enhanced ? fmt::format("<td>{:.1f}</td>{}", row.iodine_mg_per_ml, cell(row.tissue_dose_mGy)) : "",
        escaped(row.flags.text()));
  }
  return html + "</tbody></table></div></details>\n";
}

std::string provenance(const ResultData& result) {
  const Provenance& source = result.provenance;
  std::string digests;
  for (const InputFile& file : source.inputs) digests += fmt::format("{}  {}\n", file.sha256, file.path);
  const bool has_digests = source.protocol_yaml.find(kDigestPrefix) != std::string::npos;
  const char* patient =
      has_digests
          ? " The phantom may be a patient's, so its files are given by their digests and not by their "
            "names. kerma finds them by those if they are in the same folder; otherwise put each "
            "file's path in place of its digest."
          : "";
  return facts({{"Program", "kerma " + source.program_version},
                {"Hardware", source.hardware},
                {"Transport", fmt::format("{:g} histories in {:.3g} s", result.quantity("histories"),
                                          result.quantity("transport_seconds"))}}) +
         fmt::format(
             "<p>Save this as <code>protocol.yaml</code> in the folder of the files that it names, and run "
             "<code>kerma run protocol.yaml --backend {}</code>.{}</p>\n<pre>{}</pre>\n"
             "<p>The files that were read, with their SHA-256 digests:</p>\n<pre>{}</pre>\n",
             source.backend, patient, escaped(source.protocol_yaml), escaped(digests));
}

}  // namespace

std::string facts(const std::vector<Headline>& lines) {
  std::string html = "<table>\n";
  for (const Headline& line : lines)
    html += fmt::format("<tr><th>{}</th><td>{}</td></tr>\n", escaped(line.name), escaped(line.value));
  return html + "</table>\n";
}

std::string organ_doses(const ResultData& result) {
  return "<h2>Organ doses</h2>\n" + organ_chart(result) + organs_as_html(result);
}

std::string bare_page(const std::string& subject, const std::string& title, const std::string& body) {
  return fmt::format(
      "<!DOCTYPE html>\n<html lang='en'>\n<head>\n<meta charset='utf-8'>\n<meta name='viewport' "
      "content='width=device-width, initial-scale=1'>\n"
      "<link rel='icon' href='data:,'>\n<title>kerma: "
      "{0}</title>\n<style>{1}</style>\n</head>\n<body>\n<h1>{2}: {0}</h1>\n{3}</body>\n</html>\n",
      escaped(title), kStyle, subject, body);
}

std::string page_of(const std::string& subject, const std::string& title, const ResultData& result,
                    const std::string& body) {
  return bare_page(subject, title,
                   bullets(result.provenance.warnings, "warnings") + facts(headlines(result)) +
                       bullets(result.notes, "notes") + body + "<h2>To repeat this run</h2>\n" +
                       provenance(result));
}

}  // namespace kerma
