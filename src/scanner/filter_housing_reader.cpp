#include "scanner/filter_housing_reader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/units.hpp"
#include "scanner/solid_filters.hpp"

namespace kerma {
namespace {

// The assumed distances from the focal spot, as shares of its distance from the isocentre.
constexpr double kFlatFilterShare = 0.15, kBowtieShare = 0.2, kCollimatorShare = 0.3;

// Returns the bowtie's greatest thickness along the central ray's direction.
double bowtie_depth_mm(const Tube& tube) {
  Tube only_bowtie = tube;
  only_bowtie.flat_filter.clear();
  return tube.bowtie.empty() ? 0 : SolidFilters(only_bowtie, {}).zones().front().back_mm;
}

}  // namespace

std::optional<FilterHousing> read_filter_housing(Node scanner, Node scan, const Tube& tube) {
  const double radius_mm = tube.source_to_isocentre_mm;
  std::optional<Node> keys = scanner.find("filter_housing");
  if (keys) keys->allow({"flat_filter_mm", "bowtie_mm", "collimator_mm", "beam_width_mm"});
  const auto read = [&](const char* key) -> std::optional<double> {
    const std::optional<Node> value = keys ? keys->find(key) : std::nullopt;
    return value ? std::optional(value->number(1, radius_mm)) : std::nullopt;
  };
  const std::optional<double> flat = read("flat_filter_mm"), bowtie = read("bowtie_mm");
  const std::optional<double> collimator = read("collimator_mm"), width = read("beam_width_mm");
  const std::optional<Node> usual = scanner.find("filter_scatter"), chosen = scan.find("filter_scatter");
  const bool is_usual = usual && usual->flag();
  if (chosen ? !chosen->flag() : !is_usual) return std::nullopt;

  double flat_depth_mm = 0;
  for (const Layer& layer : tube.flat_filter) flat_depth_mm += layer.thickness_mm;
  FilterHousing housing;
  housing.flat_filter_mm = flat.value_or(kFlatFilterShare * radius_mm);
  const double flat_end_mm = tube.flat_filter.empty() ? 0 : housing.flat_filter_mm + flat_depth_mm;
  housing.bowtie_mm = bowtie.value_or(std::max(kBowtieShare * radius_mm, flat_end_mm));
  const double bowtie_end_mm = tube.bowtie.empty() ? 0 : housing.bowtie_mm + bowtie_depth_mm(tube);
  const double end_mm = std::max(flat_end_mm, bowtie_end_mm);
  housing.collimator_mm = collimator.value_or(std::max(kCollimatorShare * radius_mm, end_mm));
  housing.beam_width_mm = std::max(width.value_or(0), tube.width_mm);

  const Node blamed = keys ? *keys : chosen ? *chosen : scanner.at("filter_scatter");
  if (max_energy_keV(tube.spectrum) > kPairKeV)
    blamed.fail(
        "the scatter from filters has no pair production, so it ends at 1022 keV; set scan.filter_scatter to "
        "false");
  if (housing.bowtie_mm < flat_end_mm && housing.flat_filter_mm < bowtie_end_mm) {
    blamed.fail(fmt::format(
        "the flat filters, from {:.4g} to {:.4g} mm, overlap the bowtie, from {:.4g} to {:.4g} mm",
        housing.flat_filter_mm, flat_end_mm, housing.bowtie_mm, bowtie_end_mm));
  }
  if (housing.collimator_mm < end_mm || housing.collimator_mm >= radius_mm) {
    blamed.fail(
        fmt::format("the collimator, at {:.4g} mm, must lie between the filters' end, at {:.4g} mm, and the "
                    "isocentre; the scanner's filter_housing places them",
                    housing.collimator_mm, end_mm));
  }
  return housing;
}

}  // namespace kerma
