// Each field must be exactly the sum of its layers, or every dose of a database would be wrong.
#include "scanner/field_layers.hpp"

#include <fmt/format.h>

#include <numeric>

#include "support/program.hpp"
#include "support/simulation.hpp"

namespace kerma::test {
namespace {

using SharedFields = std::vector<std::shared_ptr<const FieldTables>>;

// Returns, for each part of a field, the share of all its photons that leave there unscattered with an energy
// of at most `limit_keV`.
std::vector<double> shares_up_to(const FieldTables& field, double limit_keV) {
  std::vector<double> shares = probabilities_of(field.parts, 0, field.parts.size());
  double below = 0;
  for (std::size_t part = 0; part < shares.size(); ++part) {
    if (part % (1U << field.columns_log2) == 0) {
      const std::vector<double> spectrum = probabilities_of(
          field.spectra, (part >> field.columns_log2) * field.spectra_view().stride, field.bins.size());
      below = 0;
      for (std::size_t bin = 0; bin < spectrum.size(); ++bin) {
        const double low = field.bins[bin](0), high = field.bins[bin](1);
        below += spectrum[bin] * (high <= limit_keV  ? 1
                                  : low >= limit_keV ? 0
                                                     : (limit_keV - low) / (high - low));
      }
    }
    shares[part] *= below * (1 - field.scatter_share());
  }
  return shares;
}

// Checks the sum of each field's layers, and returns the histories that all the layers need, in units of
// those of one field.
double checked_cost(const SharedFields& fields) {
  const std::vector<FieldLayer> layers = layers_of(fields).layers;
  for (std::size_t field = 0; field < fields.size(); ++field) {
    for (const double limit_keV : {30.0, 59.3, 77.7, 200.0}) {
      std::vector<double> left = shares_up_to(*fields[field], limit_keV);
      double scatter = 0;
      for (const FieldLayer& layer : layers) {
        if (std::ranges::count(layer.fields, field) == 0) continue;
        const std::vector<double> own = shares_up_to(*layer.tables, limit_keV);
        for (std::size_t part = 0; part < own.size(); ++part) left.at(part) -= layer.share * own[part];
        scatter += layer.share * layer.tables->scatter_share();
      }
      double missed = 0;
      for (const double share : left) missed += std::abs(share);
      EXPECT_LT(missed, 1e-5) << "field " << field << " up to " << limit_keV << " keV";
      EXPECT_NEAR(scatter, fields[field]->scatter_share(), 1e-9);
    }
  }
  return std::accumulate(layers.begin(), layers.end(), 0.0,
                         [](double sum, const FieldLayer& layer) { return sum + layer.share; });
}

std::shared_ptr<const FieldTables> field_with(const std::vector<std::string>& settings) {
  Cache none;
  return FieldTables::of(read(protocol_text(kSmallScan, settings)).scan()->tube, none);
}

TEST(FieldLayers, OfVoltagesAndBowtiesAddUpAndSaveMostHistories) {
  SharedFields fields;
  for (const int kvp : {80, 100, 120, 140}) {
    for (const std::string bowtie : {"head", "body"})
      fields.push_back(field_with({fmt::format("scan.kvp={}", kvp), "scan.bowtie=" + bowtie}));
  }
  EXPECT_LT(checked_cost(fields), 2.3);
}

TEST(FieldLayers, AddUpWithTheHeelEffectTinAndFilterScatter) {
  const auto field = [](const char* kvp, const char* filter) {
    return field_with({"scanner=force", "scan.collimation_mm=57.6", "scan.bowtie=body", kvp, filter});
  };
  const SharedFields fields = {field("scan.kvp=70", "scan.filter=none"),
                               field("scan.kvp=120", "scan.filter=none"),
                               field("scan.kvp=150", "scan.filter=tin")};
  ASSERT_GT(fields.front()->columns_log2, 0);
  ASSERT_GT(fields.front()->scatter_share(), 0);
  EXPECT_LT(checked_cost(fields), 2.6);
}

TEST(FieldLayers, AddUpForLinesAndUnlikeBinsAndForTwoOfOneField) {
  const auto field = [](Spectrum spectrum) {
    Cache none;
    return FieldTables::of({500, 0.8, 20, std::move(spectrum), {}, {}}, none);
  };
  const auto first = field({{20, 41.3, 1}, {30, 30, 1}, {59.3, 59.3, 2}});
  EXPECT_LT(checked_cost({first, field({{25.1, 90, 3}, {59.3, 59.3, 1}})}), 1.7);
  EXPECT_NEAR(checked_cost({first, first}), 1, 1e-9);
}

}  // namespace
}  // namespace kerma::test
