// Builds the tables from which a photon's direction within a field, and then its energy, are drawn.
//
// The tables depend on the tube alone, and not on its path or its current. So they are cached, and are reused
// by every scan that has the same beam.
#pragma once

#include <memory>

#include "core/cache.hpp"
#include "scanner/filter_scatter.hpp"
#include "scanner/source.hpp"
#include "scanner/tube.hpp"

namespace kerma {

struct FieldTables {
  // Returns the tables of a tube's field, from the cache if they are there.
  static std::shared_ptr<const FieldTables> of(const Tube& tube, Cache& cache);
  // Returns the tables of a field that has one spectrum throughout.
  static FieldTables uniform(const Spectrum& spectrum);

  SpectraView spectra_view() const;
  std::size_t bytes() const { return (parts.size() + spectra.size()) * sizeof(AliasEntry) + scatter.bytes(); }
  // Returns the share of the photons that have scattered in the filters.
  double scatter_share() const { return scatter.total > 0 ? scatter.total / photons : 0; }

  std::string digest;  // This identifies the tube. It is empty unless the tables are those that of() returns.
  std::uint32_t bands = 1;  // A tube's field has this many bands of cone angle, as FanView explains.
  // This is set if each band has two halves, mirrored about the plane of rotation. With the heel effect, the
  // bands lie side by side from one edge of the field to the other.
  bool is_mirrored = true;
  std::uint32_t columns_log2 = 0;  // Each spectrum serves 2 to this power neighbouring columns of one band.
  // This alias table draws a part of a tube's field, in proportion to the part's photons. A part is one
  // interval of fan angle within one band of cone angle.
  std::vector<AliasEntry> parts;
  // These alias tables draw an energy bin. There is one table for each group of columns in each band, or one
  // for the whole field.
  std::vector<AliasEntry> spectra;
  // Each bin has a linear function, which turns a uniform random number into an energy within that bin.
  std::vector<Line> bins;
  // These photons have scattered in the filters. They count in the mean energy and in `photons`.
  FilterScatter scatter;
  double max_energy_keV = 0;
  double mean_energy_keV = 0;  // This is the mean energy of the photons that leave the filters.
  // This many photons leave a tube's filters, if its spectrum counts the photons in each steradian.
  double photons = 0;
};

}  // namespace kerma
