#include "study/common/headlines.hpp"

#include <fmt/format.h>

#include "io/text.hpp"

namespace kerma {

std::vector<Headline> headlines(const ResultData& result) {
  const Quantity* phantom = result.find("ctdi_phantom");
  const std::string in_phantom = phantom == nullptr ? "" : fmt::format(" ({:g} cm)", phantom->value);
  const Quantity* single = result.find("effective_dose_single_sex");
  const std::string effective =
      single != nullptr && single->value == 0 ? "Effective dose, sex-averaged" : "Effective dose, single-sex";
  const std::vector<std::pair<const char*, std::string>> shown = {
      {"fetal_dose", "Fetal dose"},
      {"fetal_dose_per_photon", "Fetal dose"},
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
      {"dlp_16cm", "DLP (16 cm)"},
      {"dlp_32cm", "DLP (32 cm)"},
      {"dap", "Dose-area product"},
      {"water_equivalent_diameter", "Water-equivalent diameter"},
      {"ssde", "SSDE"},
      {"effective_dose", effective},
      {"effective_dose_per_dlp", "Effective dose / DLP" + in_phantom},
      {result.find("effective_dose") == nullptr ? "effective_dose_per_photon" : "", effective},
      {"effective_dose_per_fluence", "Effective dose / fluence"},
      {"effective_dose_per_air_kerma", "Effective dose / air kerma"}};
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

std::string headline_text(const ResultData& result) {
  std::string text;
  for (const Headline& line : headlines(result)) text += fmt::format("{:<30} {}\n", line.name, line.value);
  for (const std::string& note : result.notes) text += printable(note) + "\n";
  return text;
}

}  // namespace kerma
