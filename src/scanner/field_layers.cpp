#include "scanner/field_layers.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>
#include <set>
#include <utility>

#include "core/error.hpp"
#include "io/digest.hpp"

namespace kerma {
namespace {

// Each layer costs some time of its own. So one is shared only if that saves this share of a field's
// histories.
constexpr double kLeastSaving = 0.07;

using Fields = std::vector<std::shared_ptr<const FieldTables>>;
using FieldSet = std::uint32_t;  // This has a bit for each field.

// Holds energy bins that subdivide those of every field. A line of one energy is a bin without width.
class CommonBins {
 public:
  explicit CommonBins(const Fields& fields) {
    std::set<float> edges, lines;
    for (const auto& field : fields) {
      for (const Line bin : field->bins) {
        edges.insert({bin(0), bin(1)});
        if (bin(0) == bin(1)) lines.insert(bin(0));
      }
    }
    for (auto edge = edges.begin(); edge != edges.end(); ++edge) {
      if (lines.contains(*edge)) ranges_.emplace_back(*edge, *edge);
      if (std::next(edge) != edges.end()) ranges_.emplace_back(*edge, *std::next(edge));
    }
  }

  std::size_t size() const { return ranges_.size(); }

  std::vector<Line> lines() const {
    std::vector<Line> lines;
    lines.reserve(size());
    for (const auto& [low, high] : ranges_) lines.push_back(Line::through(0, low, 1, high));
    return lines;
  }

  // Spreads the photons of one of a field's own bins over the common bins, which start at `common`.
  void spread(Line bin, double photons, double* common) const {
    const float low = bin(0), high = bin(1);
    auto range = std::ranges::lower_bound(ranges_, std::pair(low, low));
    if (low == high) {
      common[range - ranges_.begin()] += photons;
      return;
    }
    for (; range != ranges_.end() && range->first < high; ++range)
      common[range - ranges_.begin()] +=
          photons * (double{range->second} - range->first) / (double{high} - low);
  }

 private:
  std::vector<std::pair<float, float>> ranges_;
};

// A group is a run of neighbouring parts of the field that have one spectrum, and a cell is one energy bin of
// one group.
class Layering {
 public:
  explicit Layering(const Fields& fields)
      : fields_(fields), bins_(fields), group_(std::size_t{1} << fields.front()->columns_log2) {
    for (const auto& field : fields) {
      KERMA_ASSERT(field->parts.size() == fields.front()->parts.size());
      std::vector<double>& parts =
          parts_.emplace_back(probabilities_of(field->parts, 0, field->parts.size()));
      for (double& part : parts) part *= 1 - field->scatter_share();
    }
    common_.assign(parts_.front().size(), 1);
    for (std::size_t field = 0; field < fields.size(); ++field) {
      for (std::size_t part = 0; part < common_.size(); ++part) {
        if (const double whole = in_group(parts_[field], part / group_); whole > 0)
          common_[part] = std::min(common_[part], parts_[field][part] / whole);
      }
    }
    for (std::size_t field = 0; field < fields.size(); ++field) left_.push_back(cells_of(field));
  }

  FieldLayers layers() {
    FieldLayers found;
    const auto keep = [&](FieldLayer layer) {
      if (layer.share > 0) found.layers.push_back(std::move(layer));
    };
    for (const FieldSet set : sets_worth_sharing()) keep(take_layer(set));
    for (std::size_t field = 0; field < fields_.size(); ++field) {
      keep(take_layer(1U << field));
      if (group_ > 1) keep(uneven_rest(field));
    }
    return found;
  }

 private:
  double in_group(const std::vector<double>& by_part, std::size_t group) const {
    const auto first = by_part.begin() + static_cast<std::ptrdiff_t>(group * group_);
    return std::accumulate(first, first + static_cast<std::ptrdiff_t>(group_), 0.0);
  }

  // Returns the share of a field's photons in each cell, leaving out its uneven_rest() and its scatter.
  std::vector<double> cells_of(std::size_t field) const {
    const FieldTables& tables = *fields_[field];
    const std::size_t groups = common_.size() / group_, stride = tables.spectra_view().stride;
    std::vector<double> cells(groups * bins_.size());
#pragma omp parallel for
    for (std::size_t group = 0; group < groups; ++group) {
      const std::vector<double> spectrum =
          probabilities_of(tables.spectra, group * stride, tables.bins.size());
      const double photons = in_group(parts_[field], group) * in_group(common_, group);
      for (std::size_t bin = 0; bin < spectrum.size(); ++bin)
        bins_.spread(tables.bins[bin], photons * spectrum[bin], &cells[group * bins_.size()]);
    }
    return cells;
  }

  // In each cell, the fields are ranked by their photons. What lies between two neighbouring ranks could be
  // shared by the fields above it. Returns the sets of fields that could share the most, the largest first.
  std::vector<FieldSet> sets_worth_sharing() const {
    std::vector<double> shares(std::size_t{1} << fields_.size());
    std::vector<std::pair<double, std::size_t>> ranks(fields_.size());
    for (std::size_t cell = 0; cell < left_.front().size(); ++cell) {
      for (std::size_t field = 0; field < ranks.size(); ++field) ranks[field] = {left_[field][cell], field};
      std::ranges::sort(ranks);
      std::size_t set = shares.size() - 1;
      double below = 0;
      for (const auto& [photons, field] : ranks) {
        shares[set] += photons - std::exchange(below, photons);
        set -= std::size_t{1} << field;
      }
    }
    std::vector<FieldSet> sets;
    for (FieldSet set = 1; set < shares.size(); ++set) {
      if (shares[set] * (std::popcount(set) - 1) >= kLeastSaving) sets.push_back(set);
    }
    std::ranges::stable_sort(sets, std::greater<>(), [](FieldSet set) { return std::popcount(set); });
    return sets;
  }

  // Takes from a set of fields all that they still have in common. A field's own layer also gets the photons
  // that have scattered in its filters.
  FieldLayer take_layer(FieldSet set) {
    FieldLayer layer;
    for (std::size_t field = 0; field < fields_.size(); ++field) {
      if ((set >> field & 1U) != 0) layer.fields.push_back(field);
    }
    std::vector<double> cells = left_[layer.fields.front()];
    for (const std::size_t field : layer.fields)
      std::ranges::transform(cells, left_[field], cells.begin(),
                             [](double a, double b) { return std::min(a, b); });
    for (const std::size_t field : layer.fields)
      std::ranges::transform(left_[field], cells, left_[field].begin(), std::minus<>());
    FieldTables tables = tables_of(cells);
    layer.share = std::accumulate(cells.begin(), cells.end(), 0.0);
    if (const FieldTables& own = *fields_[layer.fields.front()]; layer.fields.size() == 1) {
      layer.share += own.scatter_share();
      tables.scatter = own.scatter;
      tables.photons = layer.share * own.photons;
    }
    layer.tables = std::make_shared<const FieldTables>(std::move(tables));
    return layer;
  }

  // Returns an alias table, which is arbitrary if all the weights are zero and it will never be drawn from.
  static std::vector<AliasEntry> table_of(std::vector<double> weights) {
    if (std::ranges::max(weights) <= 0) weights.front() = 1;
    return make_alias_table(weights);
  }

  FieldTables tables_of(const std::vector<double>& cells) const {
    FieldTables tables;
    tables.bands = fields_.front()->bands;
    tables.is_mirrored = fields_.front()->is_mirrored;
    tables.columns_log2 = fields_.front()->columns_log2;
    tables.bins = bins_.lines();
    for (const auto& field : fields_)
      tables.max_energy_keV = std::max(tables.max_energy_keV, field->max_energy_keV);
    tables.spectra.resize(cells.size());
    std::vector<double> parts(common_.size());
    const auto bins = static_cast<std::ptrdiff_t>(bins_.size());
#pragma omp parallel for
    for (std::size_t group = 0; group < parts.size() / group_; ++group) {
      const std::ptrdiff_t first = static_cast<std::ptrdiff_t>(group) * bins;
      const std::vector<double> spectrum(cells.begin() + first, cells.begin() + first + bins);
      std::ranges::copy(table_of(spectrum), tables.spectra.begin() + first);
      const double photons = std::accumulate(spectrum.begin(), spectrum.end(), 0.0);
      for (std::size_t part = group * group_; photons > 0 && part < (group + 1) * group_; ++part)
        parts[part] = photons * common_[part] / in_group(common_, group);
    }
    tables.parts = table_of(parts);
    return tables;
  }

  // The fields differ a little in how their photons are spread over the parts of a group. Returns the layer
  // of what one field has beyond the common spread.
  FieldLayer uneven_rest(std::size_t field) const {
    std::vector<double> parts = parts_[field];
    for (std::size_t part = 0; part < parts.size(); ++part)
      parts[part] = std::max(0.0, parts[part] - in_group(parts_[field], part / group_) * common_[part]);
    FieldTables tables = *fields_[field];
    tables.digest.clear();
    tables.parts = table_of(parts);
    tables.scatter = {};
    return {std::make_shared<const FieldTables>(std::move(tables)),
            {field},
            std::accumulate(parts.begin(), parts.end(), 0.0)};
  }

  const Fields& fields_;
  CommonBins bins_;
  std::size_t group_;
  // This is the share of each field's photons that leave unscattered through each part.
  std::vector<std::vector<double>> parts_;
  // This is the least share, among the fields, that each part has of its group's photons.
  std::vector<double> common_;
  // This is the share of each field's photons in each cell that no layer holds yet.
  std::vector<std::vector<double>> left_;
};

}  // namespace

std::size_t FieldLayers::bytes() const {
  std::size_t sum = 0;
  for (const FieldLayer& layer : layers) sum += layer.tables->bytes();
  return sum;
}

std::string field_geometry_of(const Tube& tube) {
  return Digest::of(tube.source_to_isocentre_mm, tube.fan_angle, tube.fan_centre, tube.width_mm,
                    tube.heel.has_value(), tube.varies_by_ray());
}

FieldLayers layers_of(const std::vector<std::shared_ptr<const FieldTables>>& fields) {
  KERMA_ASSERT(!fields.empty() && fields.size() <= kMostLayeredFields);
  if (fields.size() == 1) return {{{fields.front(), {0}}}};
  return Layering(fields).layers();
}

}  // namespace kerma
