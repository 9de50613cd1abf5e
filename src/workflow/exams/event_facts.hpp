// Decides what kind of scan an event was and how long, from whichever of its reported values can be true.
#pragma once

#include "formats/reported_exam.hpp"

namespace kerma::exams {

// Lists what was assumed of an event. Each item is a keyword, perhaps followed by a blank and the value.
using Assumed = std::vector<std::string>;

// Returns the value if it is given and lies within these limits.
inline std::optional<double> if_within(std::optional<double> value, double least, double most) {
  return value && *value >= least && *value <= most ? value : std::nullopt;
}

inline constexpr double kOldestYears = 120;

// This width is taken for a rotating beam whose own is not reported.
inline constexpr double kUsualCollimationMm = 40;
// No scanner has a wider beam.
inline constexpr double kWidestCollimationMm = 160;

struct EventFacts {
  static EventFacts of(const ReportedEvent& event);

  EventType type = EventType::kUnknown;  // This is never kUnknown.
  bool is_tracking = false;              // Whether the event looks like bolus tracking.
  // This is set if the DLP over the CTDIvol is no scan's length, as when the two were swapped.
  bool is_contradictory = false;
  // This says whether the CTDIvol and its phantom are those of a head, if they show that.
  std::optional<bool> has_head_output;
  std::optional<double> ctdivol_mGy, dlp_mGy_cm, collimation_mm;
  std::optional<double> length_mm;  // This is the length that was irradiated, with any over-ranging.
  double pitch = 1;
  double overrange_mm = 0;  // This estimates how much of the length, at each end, was not imaged.
  Assumed assumed;
};

const char* name_of(EventType type);

}  // namespace kerma::exams
