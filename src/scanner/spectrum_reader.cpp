#include "scanner/spectrum_reader.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/units.hpp"
#include "io/digest.hpp"
#include "io/text.hpp"
#include "physics/material_reader.hpp"
#include "scanner/spectrum_file.hpp"
#include "scanner/tungsten.hpp"

namespace kerma {
namespace {

// Reads the spectrum file for one tube voltage. A tube's spectrum ends at its kVp, give or take a bin, so one
// that ends elsewhere is probably the wrong file. It is refused if its highest bin starts above 105% of the
// kVp, and draws a warning if it ends below 90%.
Spectrum read_tube_spectrum(Node file, double kvp, InputFiles& inputs) {
  Spectrum spectrum = read_spectrum_file(file.path(), inputs);
  const double end_keV = max_energy_keV(spectrum);
  const std::string fact = fmt::format("the spectrum for {:g} kVp ends at {:g} keV", kvp, end_keV);
  if (spectrum.back().low_keV > 1.05 * kvp) file.fail(fact);
  if (end_keV < 0.9 * kvp)
    inputs.warn(fact + "; is " + quoted_text(file.path().filename().string()) + " the right file?");
  return spectrum;
}

Spectrum read_file_for_kvp(Node files, Node kvp, InputFiles& inputs) {
  const double wanted = kvp.number(kMinEnergyKeV, kMaxEnergyKeV);
  Node::Names offered;
  std::optional<Node> file;
  for (Node entry : files.entries()) {
    offered.push_back(entry.key());
    if (parse_number(entry.key()) != wanted) continue;
    if (file) entry.fail(fmt::format("a second file for {:g} kVp", wanted));
    file = entry;
  }
  if (!file)
    kvp.fail(
        fmt::format("there is no spectrum file for {:g} kVp, only for {}", wanted, fmt::join(offered, ", ")));
  return read_tube_spectrum(*file, wanted, inputs);
}

template <class Compute>
Spectrum cached_spectrum(const char* kind, const std::string& key, Cache& cache, Compute compute) {
  struct Entry {
    Spectrum spectrum;
    std::size_t bytes() const { return spectrum.size() * sizeof(SpectrumBin); }
  };
  return cache.get<Entry>(kind, key, [&] { return Entry{compute()}; })->spectrum;
}

Spectrum cached_tungsten_spectrum(double kvp, double anode_angle_deg, Cache& cache) {
  return cached_spectrum("spectrum", Digest::of(kvp, anode_angle_deg), cache,
                         [&] { return tungsten_spectrum(kvp, anode_angle_deg); });
}

Spectrum cached_filtered(const Spectrum& spectrum, const std::vector<Layer>& layers, Cache& cache) {
  return cached_spectrum("filtered spectrum", Digest::of(spectrum, layers), cache,
                         [&] { return filtered(spectrum, layers); });
}

Spectrum read_unfiltered(Node node, Node settings, InputFiles& inputs) {
  const std::string kind = node.one_of({"anode_angle_deg", "file", "files", "energy_keV"});
  Node value = node.at(kind);
  if (kind == "anode_angle_deg") {
    const double kvp = settings.at("kvp").number(kMinKvp, kMaxKvp);
    return cached_tungsten_spectrum(kvp, value.number(kMinAnodeAngleDeg, kMaxAnodeAngleDeg), inputs.cache());
  }
  if (kind == "files") return read_file_for_kvp(value, settings.at("kvp"), inputs);
  settings.forbid({"kvp"}, "to a spectrum that is fixed by its " + kind);
  if (kind == "file") return read_spectrum_file(value.path(), inputs);
  const double energy = value.number(kMinEnergyKeV, kMaxEnergyKeV);
  return {{energy, energy, 1}};
}

// Returns whether the layers attenuate tungsten's L lines, near 10 keV, at least as much as 1 mm of aluminium
// does.
bool stops_l_lines(const std::vector<Layer>& layers) {
  const Spectrum l_line = {{10, 10, 1}};
  return photon_count(filtered(l_line, layers)) <=
         photon_count(filtered(l_line, {{standard_material("Al").value(), 0.999}}));
}

}  // namespace

std::vector<Layer> read_layers(const std::optional<Node>& list) {
  constexpr std::size_t kMaxLayers = 32;
  std::vector<Layer> layers;
  if (!list) return layers;
  for (Node item : list->one_or_more()) {
    item.allow({"material", "thickness_mm"});
    layers.push_back({read_material(item.at("material")), item.at("thickness_mm").number(0, 1e4)});
    if (layers.size() > kMaxLayers) list->fail(fmt::format("more than {} layers", kMaxLayers));
  }
  return layers;
}

std::vector<Layer> all_layers(Node node, const std::vector<Layer>& later_filters) {
  std::vector<Layer> layers = read_layers(node.find("filtration"));
  layers.insert(layers.end(), later_filters.begin(), later_filters.end());
  return layers;
}

Spectrum read_spectrum(Node node, Node settings, const std::vector<Layer>& later_filters,
                       InputFiles& inputs) {
  constexpr double kLeastTransmission = 1e-30;
  node.allow({"anode_angle_deg", "file", "files", "energy_keV", "filtration"});
  const std::vector<Layer> layers = all_layers(node, later_filters);
  Spectrum spectrum =
      cached_filtered(split_at(read_unfiltered(node, settings, inputs), absorption_edges_keV(layers)),
                      all_layers(node, {}), inputs.cache());
  if (photon_count(cached_filtered(spectrum, later_filters, inputs.cache())) < kLeastTransmission)
    node.fail("no photon gets through the filters");
  if (node.find("anode_angle_deg") && !stops_l_lines(layers)) {
    inputs.warn(
        "the tungsten model has no L lines, which matter behind less than 1 mm of aluminium; add filtration");
  }
  return spectrum;
}

double tungsten_yield(Node node, Node kvp, Cache& cache) {
  struct Yield {
    double photons;
    static std::size_t bytes() { return sizeof(Yield); }
  };
  const double volts = kvp.number(kMinKvp, kMaxKvp);
  const double angle_deg = node.at("anode_angle_deg").number(kMinAnodeAngleDeg, kMaxAnodeAngleDeg);
  const auto compute = [&] { return Yield{photon_count(tungsten_spectra(volts, {angle_deg}).front())}; };
  return cache.get<Yield>("yield", Digest::of(volts, angle_deg), compute)->photons;
}

}  // namespace kerma
