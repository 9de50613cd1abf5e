#include "workflow/exams/event_facts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/index.hpp"
#include "core/units.hpp"
#include "io/text_table.hpp"
#include "scanner/scan_reader.hpp"

namespace kerma::exams {
namespace {

constexpr double kShortestEventMm = 0.4, kLongestEventMm = 2300, kWidestTrackingMm = 20.5;

bool name_holds(const ReportedEvent& event, std::initializer_list<const char*> parts) {
  const std::string key = name_key(event.protocol);
  return std::ranges::any_of(parts, [&](const char* part) { return key.find(part) != std::string::npos; });
}

// The DLP over the CTDIvol is the length that gives both of them, so it is preferred to the scanning length.
// If it is far longer, the DLP is that of several passes.
void choose_length(const ReportedEvent& event, EventFacts& facts) {
  constexpr double kMostRatio = 1.5, kMostOverrangeMm = 120, kMostPasses = 100, kHighestUsualMGy = 100,
                   kNarrowestStrongMm = 2;
  facts.length_mm = if_within(event.length_mm, kShortestEventMm, kLongestEventMm);
  if (!facts.ctdivol_mGy || !facts.dlp_mGy_cm) return;
  const double implied_mm = kMmPerCm * *facts.dlp_mGy_cm / *facts.ctdivol_mGy;
  if (facts.length_mm && implied_mm > kMostRatio * *facts.length_mm + kMostOverrangeMm) {
    facts.is_contradictory = implied_mm > kMostPasses * *facts.length_mm;
    facts.ctdivol_mGy.reset();
    return;
  }
  const bool is_strong = *facts.ctdivol_mGy > kHighestUsualMGy;
  facts.is_contradictory =
      implied_mm > kLongestEventMm || implied_mm < (is_strong ? kNarrowestStrongMm : kShortestEventMm);
  if (!facts.is_contradictory) facts.length_mm = implied_mm;
}

// A child's trunk may be reported for the small phantom too, but then with a lower CTDIvol.
std::optional<bool> is_output_of_head(const ReportedEvent& event) {
  constexpr double kLeastOfHeadMGy = 30;
  if (event.ctdi_phantom_cm == 32) return false;
  return event.ctdivol_mGy >= kLeastOfHeadMGy ? std::optional(true) : std::nullopt;
}

// Some GE scanners report the width of a few slices in place of the beam's, or a localiser's length. The
// table's speed shows the first of those.
void choose_collimation(const ReportedEvent& event, EventFacts& facts) {
  constexpr double kWidestLocaliserMm = 20, kMostFactor = 3;
  facts.collimation_mm =
      if_within(event.collimation_mm, kShortestEventMm,
                facts.type == EventType::kLocaliser ? kWidestLocaliserMm : kWidestCollimationMm);
  if (facts.type != EventType::kHelical || event.tubes.empty()) return;
  const std::optional<double> length = event.length_mm, rotation = event.tubes.front().rotation_s;
  if (!length || !rotation || event.exposure_s.value_or(0) <= 0 || event.pitch.value_or(0) <= 0) return;
  const std::optional<double> implied =
      if_within(*length * *rotation / event.exposure_s.value_or(1) / facts.pitch, 5, kWidestCollimationMm);
  if (!implied || (facts.collimation_mm && *implied < kMostFactor * *facts.collimation_mm)) return;
  facts.collimation_mm = implied;
  facts.assumed.emplace_back("collimation from the table's speed");
}

}  // namespace

const char* name_of(EventType type) {
  constexpr std::array kNames = {"", "helical", "axial", "stationary", "localiser"};
  return kNames.at(row(type));
}

EventFacts EventFacts::of(const ReportedEvent& event) {
  EventFacts facts;
  facts.ctdivol_mGy = if_within(event.ctdivol_mGy, 1e-3, 1e4);
  facts.dlp_mGy_cm = if_within(event.dlp_mGy_cm, 1e-3, 5e4);
  facts.has_head_output = is_output_of_head(event);
  choose_length(event, facts);
  const bool is_narrow = facts.length_mm.value_or(kLongestEventMm) <= kWidestTrackingMm;
  const bool is_called_tracking =
      name_holds(event, {"monitor", "bolus", "locator", "tracker", "smartprep", "surestart"});
  facts.type = event.type;
  if (facts.type == EventType::kUnknown) {
    facts.type = name_holds(event, {"topo", "scout", "surview", "locali", "scanogram"})
                     ? EventType::kLocaliser
                 : is_narrow || (is_called_tracking && !facts.length_mm) ? EventType::kStationary
                                                                         : EventType::kHelical;
    facts.assumed.push_back(fmt::format("type {}", name_of(facts.type)));
  }
  facts.pitch = if_within(event.pitch, 0.01, 4).value_or(1);
  choose_collimation(event, facts);
  if (facts.type == EventType::kStationary && !facts.length_mm) facts.length_mm = facts.collimation_mm;
  const bool stands_still = facts.type == EventType::kStationary || facts.type == EventType::kAxial;
  facts.is_tracking =
      stands_still && (is_narrow || (is_called_tracking && facts.type == EventType::kStationary));
  if (facts.type == EventType::kHelical) {
    const double collimation_mm = facts.collimation_mm.value_or(kUsualCollimationMm);
    facts.overrange_mm = std::min(assumed_overrange_mm(collimation_mm, collimation_mm * facts.pitch, true),
                                  facts.length_mm.value_or(kLongestEventMm) / 4);
  }
  return facts;
}

}  // namespace kerma::exams
