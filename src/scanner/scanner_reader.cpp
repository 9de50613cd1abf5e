#include "scanner/scanner_reader.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/units.hpp"
#include "io/data_folder.hpp"
#include "io/text.hpp"
#include "scanner/bowtie_reader.hpp"
#include "scanner/spectrum_reader.hpp"

namespace kerma {
namespace {

constexpr double kMaxSetting = 1e4;

// A scanner that lists its settings offers no others.
void check_offered(const std::optional<Node>& list, const Node& scan, const std::string& key) {
  if (!list) return;
  std::vector<double> offered;
  for (const Node& item : list->one_or_more()) offered.push_back(item.number(0, kMaxSetting));
  const Node setting = scan.at(key);
  if (std::find(offered.begin(), offered.end(), setting.number(0, kMaxSetting)) == offered.end()) {
    setting.fail(fmt::format("this scanner offers {:g}, not {}", fmt::join(offered, ", "), setting.text()));
  }
}

Bowtie choose_bowtie(const Node& scanner, const Node& scan, double fan_angle, InputFiles& inputs) {
  const Node::Names names = bowtie_names(scanner);
  std::vector<Bowtie> bowties;
  if (const std::optional<Node> listed = scanner.find("bowties")) {
    for (const Node& entry : listed->entries()) bowties.push_back(read_bowtie(entry, fan_angle, inputs));
  }
  bowties.emplace_back();
  if (names.size() > 1 && !scan.find("bowtie")) {
    scan.fail(fmt::format("the key 'bowtie' is missing; it is one of {}", fmt::join(names, ", ")));
  }
  return bowties[scan.get("bowtie", "none").choice(names)];
}

double true_width_mm(const std::optional<Node>& widths, const FanBeam& beam) {
  if (!widths) return beam.collimation_mm;
  std::optional<double> found;
  for (const Node& entry : widths->entries()) {
    const std::optional<double> nominal = parse_number(entry.key());
    if (!nominal) entry.fail("expected a nominal collimation, as in {20: 22.5}");
    const double width = entry.number(*nominal / 2, widest_true_width_mm(*nominal));
    if (*nominal != beam.collimation_mm) continue;
    if (found) entry.fail(fmt::format("a second width for {:g} mm", *nominal));
    found = width;
  }
  if (!found)
    widths->fail(fmt::format("there is no true width for a collimation of {:g} mm", beam.collimation_mm));
  return *found;
}

}  // namespace

Node scanner_definition(const Node& scanner, InputFiles& inputs) {
  Node file = definition_of(scanner, "protocols/scanners", inputs);
  file.allow({"description", "source_to_isocentre_mm", "fan_angle_deg", "spectrum", "flat_filter", "bowties",
              "kvp", "collimation_mm", "beam_width_mm", "calibration"});
  return file;
}

Node::Names bowtie_names(const Node& definition) {
  Node::Names names;
  if (const std::optional<Node> listed = definition.find("bowties")) {
    for (const Node& entry : listed->entries()) {
      if (same_letters(entry.key(), "none")) entry.fail("'none' stands for no bowtie; choose another name");
      names.push_back(entry.key());
    }
  }
  names.emplace_back("none");
  return names;
}

FanBeam read_fan_beam(const Node& scanner, const Node& scan, InputFiles& inputs) {
  const Node file = scanner_definition(scanner, inputs);
  check_offered(file.find("kvp"), scan, "kvp");
  check_offered(file.find("collimation_mm"), scan, "collimation_mm");

  FanBeam beam;
  beam.source_to_isocentre_mm = file.at("source_to_isocentre_mm").number(10, 1e4);
  beam.fan_angle = radians(file.at("fan_angle_deg").number(1e-3, 150));
  beam.collimation_mm = scan.at("collimation_mm").number(1e-2, beam.source_to_isocentre_mm);
  beam.width_mm = true_width_mm(file.find("beam_width_mm"), beam);
  beam.flat_filter = read_layers(file.find("flat_filter"));
  beam.bowtie = choose_bowtie(file, scan, beam.fan_angle, inputs);
  beam.spectrum = read_spectrum(file.at("spectrum"), scan, beam.layers_along(0, 0), inputs);
  return beam;
}

}  // namespace kerma
