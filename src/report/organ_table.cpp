#include "report/organ_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/text.hpp"
#include "report/dose_scale.hpp"

namespace kerma {

std::vector<DoseRow> highest_doses(const Result& result, std::size_t most) {
  std::vector<DoseRow> rows;
  std::ranges::copy_if(result.organs, std::back_inserter(rows),
                       [](const DoseRow& row) { return row.dose_pGy_per_photon > 0.0; });
  std::ranges::stable_sort(rows, std::greater(), &DoseRow::dose_pGy_per_photon);
  rows.resize(std::min(rows.size(), most));
  return rows;
}

std::string organ_table(const Result& result) {
  const std::vector<DoseRow> rows = highest_doses(result, 20);
  if (rows.empty()) return "No organ received any dose.\n";
  std::size_t width = 5;
  for (const DoseRow& row : rows) width = std::max(width, row.name.size());
  const DoseScale scale = DoseScale::of(result);
  std::string text = fmt::format("{:<{}}  {:>10}  {:>17}  {:>9}\n", "organ", width, "mass (g)",
                                 fmt::format("dose ({})", scale.unit), "error (%)");
  for (const DoseRow& row : rows) {
    const std::string dose = row.dose_mGy ? fmt::format("{:#.4g}", *row.dose_mGy)
                                          : fmt::format("{:.4e}", row.dose_pGy_per_photon.value_or(0));
    text += fmt::format("{:<{}}  {:>10.2f}  {:>17}  {:>9.3f}{}\n", printable(row.name), width, row.mass_g,
                        dose, 100 * std::hypot(row.rel_std_error.value_or(0), scale.rel_error),
                        row.flags.empty() ? "" : "  " + row.flags);
  }
  if (rows.size() < result.organs.size())
    text += fmt::format("and {} more in organs.csv\n", result.organs.size() - rows.size());
  return text;
}

std::vector<Headline> headlines(const Result& result) {
  const Quantity* phantom = result.find("ctdi_phantom");
  const std::string in_phantom = phantom == nullptr ? "" : fmt::format(" ({:g} cm)", phantom->value);
  const Quantity* single = result.find("effective_dose_single_sex");
  const std::string effective =
      single != nullptr && single->value == 0 ? "Effective dose, sex-averaged" : "Effective dose, single-sex";
  const std::vector<std::pair<const char*, std::string>> shown = {
      {"specular", "Specular"},
      {"reflected", "Reflected, diffuse"},
      {"transmitted", "Transmitted"},
      {"absorbed", "Absorbed"},
      {"escaped", "Escaped, in all"},

      {"leakage", "Leakage"},
      {"detector_primary", "Primary at the detector"},
      {"detector_scatter", "Scatter at the detector"},
      {"scatter_to_primary", "Scatter to primary"},
      {"ctdivol", "CTDIvol" + in_phantom},
      {"dlp", "DLP" + in_phantom},
      {"water_equivalent_diameter", "Water-equivalent diameter"},
      {"ssde", "SSDE"},
      {"effective_dose", effective},
      {"effective_dose_per_dlp", "Effective dose / DLP" + in_phantom},
      {result.find("effective_dose") == nullptr ? "effective_dose_per_photon" : "", effective}};
  std::vector<Headline> lines;
  if (const Quantity* k = result.find("k_effective"))
    lines.push_back(
        {"k-effective", fmt::format("{:.6f} ± {:.6f}", k->value, k->value * k->rel_std_error.value_or(0))});
  for (const auto& [key, name] : shown) {
    const Quantity* quantity = result.find(key);
    if (quantity == nullptr) continue;
    const std::optional<double> error = quantity->rel_std_error;
    lines.push_back(
        {name, fmt::format("{:.4g}{}{}", quantity->value, quantity->unit == "1" ? "" : " " + quantity->unit,
                           error ? fmt::format(" ± {:.2f}%", 100 * *error) : "")});
  }
  return lines;
}

std::string headline_text(const Result& result) {
  std::string text;
  for (const Headline& line : headlines(result)) text += fmt::format("{:<30} {}\n", line.name, line.value);
  for (const std::string& note : result.notes) text += printable(note) + "\n";
  return text;
}

}  // namespace kerma
