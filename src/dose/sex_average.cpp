#include "dose/sex_average.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <limits>

#include <fmt/ranges.h>
#include "dose/dose_tables.hpp"
#include "io/text.hpp"
#include "io/text_table.hpp"
#include "io/yaml.hpp"
#include "scanner/trajectory.hpp"

namespace kerma {
namespace {

bool has_organ(const ResultData& result, const char* name) {
  return std::ranges::any_of(
      organ_rows(result), [&](const DoseRow& row) { return row.mass_g > 0 && name_key(row.name) == name; });
}

// Returns whether the result is of a male. Throws InputError unless it has an effective dose for a single
// sex.
bool is_male(const ResultData& result, const std::string& name) {
  if (result.find("effective_dose_per_photon") == nullptr) {
    throw InputError(
        fmt::format("{} has no effective dose; its notes are: {}", name, fmt::join(result.notes, " ")));
  }
  if (has_organ(result, "testes") && has_organ(result, "ovaries"))
    throw InputError(name + " has the organs of both sexes, so its effective dose needs no averaging");
  return has_organ(result, "testes");
}

double value_or_nan(const ResultData& result, const char* name) {
  return result.find(name) == nullptr ? std::nan("") : result.quantity(name);
}

// Returns the key `beam.direction` of the protocol that a result records, or an empty text if it has none.
std::string direction_of_beam(const ResultData& result) {
  if (result.provenance.protocol_yaml.empty()) return "";
  const std::optional<Node> direction = Node::parse(result.provenance.protocol_yaml, "the result's protocol")
                                            .get("beam", "{}")
                                            .find("direction");
  if (!direction || !direction->is_list()) return direction ? direction->text() : "";
  const Vec3d along = direction->vector(-1e6, 1e6);
  return fmt::format("[{:g}, {:g}, {:g}]", along.x, along.y, along.z);
}

// Returns a note for each difference, such as in pitch or scan range, which suggests that the two results are
// not of the same examination.
std::vector<std::string> differences(const ResultData& male, const ResultData& female) {
  std::vector<std::string> notes;
  for (const char* name : {"mean_energy", "collimation", "pitch", "ctdivol", "scans"}) {
    const double his = value_or_nan(male, name);
    const double hers = value_or_nan(female, name);
    if (std::abs(his / hers - 1) > 0.01)
      notes.push_back(fmt::format("the scans differ: {} is {:.4g} for the male and {:.4g} for the female",
                                  name, his, hers));
  }
  if (const std::string his = direction_of_beam(male), hers = direction_of_beam(female);
      !same_letters(his, hers))
    notes.push_back(
        fmt::format("the beams differ: the direction is {} for the male and {} for the female", his, hers));
  constexpr double kMostShiftMm = 100;
  const ZRange male_z = {value_or_nan(male, "scan_start"), value_or_nan(male, "scan_end")};
  const ZRange female_z = {value_or_nan(female, "scan_start"), value_or_nan(female, "scan_end")};
  if (std::abs(male_z.low_mm() - female_z.low_mm()) > kMostShiftMm ||
      std::abs(male_z.high_mm() - female_z.high_mm()) > kMostShiftMm) {
    notes.push_back(
        fmt::format("are these one examination? The male is scanned from z = {:g} to {:g} mm, and the female "
                    "from {:g} to {:g}",
                    male_z.from_mm, male_z.to_mm, female_z.from_mm, female_z.to_mm));
  }
  return notes;
}

// Reads the seed from the protocol that a result records. Returns nothing if it records no protocol.
std::optional<std::uint64_t> read_seed(const ResultData& result) {
  if (result.provenance.protocol_yaml.empty()) return std::nullopt;
  Node protocol = Node::parse(result.provenance.protocol_yaml, "the result's protocol");
  return protocol.get("run", "{}").get("seed", "1").count(0, std::numeric_limits<std::uint64_t>::max());
}

// Returns whether the two runs may have used the same histories to simulate CTDI. That simulation takes its
// random numbers from the run's seed alone, so the runs are independent only if their seeds are known to
// differ.
bool share_ctdi_histories(const ResultData& male, const ResultData& female) {
  const std::optional<std::uint64_t> his = read_seed(male), hers = read_seed(female);
  return !his || !hers || *his == *hers;
}

// Returns the part of an effective dose's relative variance that comes from the CTDI simulation.
double ctdi_variance(const ResultData& result, const Quantity& dose) {
  const double whole = dose.rel_std_error.value_or(0);
  const double transport = result.find("effective_dose_per_photon")->rel_std_error.value_or(0);
  return std::max(0.0, whole * whole - transport * transport);
}

// Returns the standard error of the sum of the male's and the female's values of one quantity.
double error_of_sum(const ResultData& male, const Quantity& his, const ResultData& female,
                    const Quantity& hers) {
  // With one seed, the longer CTDI simulation contains the histories of the shorter one. Their covariance is
  // then the variance of the longer, which is the smaller variance.
  const double shared = share_ctdi_histories(male, female)
                            ? std::min(ctdi_variance(male, his), ctdi_variance(female, hers))
                            : 0;
  return std::sqrt(std::pow(his.value * his.rel_std_error.value_or(0), 2) +
                   std::pow(hers.value * hers.rel_std_error.value_or(0), 2) +
                   2 * his.value * hers.value * shared);
}

}  // namespace

ResultData sex_average(const ResultData& first, const ResultData& second, const std::string& first_name,
                       const std::string& second_name) {
  const bool male_first = is_male(first, first_name);
  if (male_first == is_male(second, second_name))
    throw InputError(
        fmt::format("both results are {}; give a male and a female one", male_first ? "male" : "female"));
  const ResultData& male = male_first ? first : second;
  const ResultData& female = male_first ? second : first;
  if (std::ranges::any_of(
          std::array{"scan_start", "scan_length", "scans", "beam_area"},
          [&](const char* name) { return (male.find(name) == nullptr) != (female.find(name) == nullptr); }))
    throw InputError(
        "the two results have different kinds of source: a rotating tube, a fixed one, a series, a uniform "
        "field or a point");
  ResultData average;
  for (const char* name : {"tissue_weights", "ctdi_phantom"}) {
    if (male.find(name) == nullptr || female.find(name) == nullptr) continue;
    if (male.quantity(name) != female.quantity(name)) {
      throw InputError(fmt::format("{} is {:g} for the male but {:g} for the female", name,
                                   male.quantity(name), female.quantity(name)));
    }
    average.summary.push_back(*male.find(name));
  }
  average.summary.push_back({"effective_dose_single_sex", 0, "1", {}});
  for (const char* name :
       {"effective_dose", "effective_dose_per_100mAs", "effective_dose_per_dlp", "effective_dose_per_photon",
        "effective_dose_per_fluence", "effective_dose_per_air_kerma"}) {
    const Quantity* his = male.find(name);
    const Quantity* hers = female.find(name);
    if (his == nullptr || hers == nullptr) continue;
    const double sum = his->value + hers->value;
    const double error = error_of_sum(male, *his, female, *hers);
    average.summary.push_back(
        {name, sum / 2, his->unit, sum > 0 ? std::optional(error / sum) : std::nullopt});
    average.summary.push_back({his->name + "_male", his->value, his->unit, his->rel_std_error});
    average.summary.push_back({hers->name + "_female", hers->value, hers->unit, hers->rel_std_error});
  }
  average.notes = differences(male, female);
  return average;
}

}  // namespace kerma
