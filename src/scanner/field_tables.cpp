#include "scanner/field_tables.hpp"

#include <algorithm>

#include "core/units.hpp"
#include "io/digest.hpp"

namespace kerma {
namespace {

// Returns the number of bands of cone angle into which the field is cut. In a mirrored field, the path
// through a filter then varies by under 0.2% within each band, for cones of up to 20 degrees. With the heel
// effect, each band spans at most a third of a degree, for cones of up to 21 degrees.
std::uint32_t band_count(const Tube& tube) {
  if (!tube.varies_by_ray()) return 1;
  const double sine = tube.cone_sine(0);
  return static_cast<std::uint32_t>(tube.heel ? std::clamp(std::ceil(2 * sine / radians(1.0 / 3)), 2.0, 64.0)
                                              : std::clamp(std::ceil(sine * sine / 0.002), 1.0, 16.0));
}

// Returns the sine of the cone angle of the ray that stands for a band, as a share of that at the field's
// edge.
double height_of_band(std::uint32_t band, const FieldTables& tables) {
  if (!tables.is_mirrored) return (2 * band + 1.0) / tables.bands - 1;
  // The path through the filters grows with the square of the cone angle's sine, so the ray with the band's
  // mean path is at the root mean square of that sine.
  return std::sqrt(band * (band + 1.0) + 1.0 / 3) / tables.bands;
}

FieldTables with_bins_of(const Spectrum& spectrum) {
  FieldTables tables;
  for (const SpectrumBin& bin : spectrum)
    tables.bins.push_back(Line::through(0, bin.low_keV, 1, bin.high_keV));
  tables.max_energy_keV = max_energy_keV(spectrum);
  return tables;
}

void add_spectrum(const Spectrum& spectrum, FieldTables& tables) {
  std::vector<double> photons;
  for (const SpectrumBin& bin : spectrum) photons.push_back(bin.photons);
  const std::vector<AliasEntry> table = make_alias_table(photons);
  tables.spectra.insert(tables.spectra.end(), table.begin(), table.end());
}

void add_filter_scatter(const Tube& tube, FieldTables& tables) {
  tables.scatter = FilterScatter::of(tube);
  const double energy_keV = tables.photons * tables.mean_energy_keV + tables.scatter.energy_keV;
  tables.photons += tables.scatter.total;
  tables.mean_energy_keV = energy_keV / tables.photons;
}

FieldTables tabulate_field(const Tube& tube) {
  FieldTables tables = with_bins_of(refined(tube.spectrum));
  const std::uint32_t bands = tables.bands = band_count(tube);
  // The heel effect needs many bands. Eight columns then share their mean spectrum, which keeps the tables
  // within a processor's cache. Each column still has its own intensity.
  tables.is_mirrored = !tube.heel;
  tables.columns_log2 = tube.heel ? 3 : 0;
  const std::uint32_t group = 1U << tables.columns_log2;
  const TubeSpectra spectra(tube);
  std::vector<double> shares;
  Spectrum pooled;
  double photons = 0;
  double energy = 0;
  for (std::uint32_t part = 0; part < bands * FanView::kColumns; ++part) {
    const double fan_angle = tube.fan_angle_at((part % FanView::kColumns + 0.5) / FanView::kColumns);
    const double edge_sine = tube.cone_sine(fan_angle);
    const double sine = edge_sine * height_of_band(part / FanView::kColumns, tables);
    const Spectrum passed = spectra.along({fan_angle, std::asin(sine)});
    if (part % group == 0) {
      pooled = passed;
    } else {
      for (std::size_t bin = 0; bin < pooled.size(); ++bin) pooled[bin].photons += passed[bin].photons;
    }
    if (part % group == group - 1 && (part == 0 || tube.varies_by_ray())) add_spectrum(pooled, tables);
    shares.push_back(edge_sine * photon_count(passed));
    photons += shares.back();
    energy += shares.back() * mean_energy_keV(passed);
  }
  tables.parts = make_alias_table(shares);
  tables.mean_energy_keV = energy / photons;
  tables.photons = photons * 2 * tube.fan_angle / (bands * FanView::kColumns);
  if (tube.housing) add_filter_scatter(tube, tables);
  return tables;
}

}  // namespace

std::shared_ptr<const FieldTables> FieldTables::of(const Tube& tube, Cache& cache) {
  const std::string digest = Digest::of(tube);
  return cache.get<FieldTables>("beam", digest, [&] {
    FieldTables tables = tabulate_field(tube);
    tables.digest = digest;
    return tables;
  });
}

FieldTables FieldTables::uniform(const Spectrum& spectrum) {
  const Spectrum fine = refined(spectrum);
  FieldTables tables = with_bins_of(fine);
  add_spectrum(fine, tables);
  tables.mean_energy_keV = kerma::mean_energy_keV(fine);
  return tables;
}

SpectraView FieldTables::spectra_view() const {
  const auto count = static_cast<std::uint32_t>(bins.size());
  return {Span(bins), Span(spectra), count, spectra.size() > count ? count : 0, columns_log2};
}

}  // namespace kerma
