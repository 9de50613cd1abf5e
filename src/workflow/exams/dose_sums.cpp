#include "workflow/exams/dose_sums.hpp"

#include <algorithm>

namespace kerma::exams {

DoseSum DoseSum::of(std::span<const EventDoses> events) {
  DoseSum sum;
  sum.events = events.size();
  for (const EventDoses& event : events) {
    if (event.status != kOk) continue;
    ++sum.events_with_doses;
    (event.ctdi_phantom_cm == 16 ? sum.dlp_16cm : sum.dlp_32cm) += event.dlp_mGy_cm;
    for (const OrganDose& own : event.organs) {
      SummedDose& organ = sum.organs[own.organ];
      organ = {organ.dose + own.dose, organ.variance + own.std_error * own.std_error,
               organ.ctdi_error + own.dose * event.ctdi_rel_error, organ.low + own.if_lower,
               organ.high + own.if_higher};
    }
  }
  for (auto& [name, organ] : sum.organs) {
    const auto [low, high] = std::ranges::minmax({organ.dose, organ.low, organ.high});
    organ.low = low;
    organ.high = high;
  }
  return sum;
}

void DoseSum::add(const DoseSum& exam, double times) {
  for (const auto& [name, own] : exam.organs) {
    SummedDose& organ = organs[name];
    organ = {organ.dose + times * own.dose, organ.variance + times * times * own.variance,
             organ.ctdi_error + times * own.ctdi_error, organ.low + times * own.low,
             organ.high + times * own.high};
  }
  dlp_16cm += times * exam.dlp_16cm;
  dlp_32cm += times * exam.dlp_32cm;
  events += static_cast<std::size_t>(times) * exam.events;
  events_with_doses += static_cast<std::size_t>(times) * exam.events_with_doses;
}

}  // namespace kerma::exams
