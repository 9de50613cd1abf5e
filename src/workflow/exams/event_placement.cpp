#include "workflow/exams/event_placement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "core/error.hpp"
#include "core/units.hpp"
#include "io/text.hpp"

namespace kerma::exams {
namespace {

// A region holds a scan whose images are up to this many times as long as itself.
constexpr double kMostOverRegion = 1.3;

bool is_main_scan(const EventFacts& facts) {
  return facts.type != EventType::kLocaliser && !facts.is_tracking;
}

class EventPlacer {
 public:
  EventPlacer(const Regions& regions, const BodyLandmarks& body, bool has_one_scan)
      : regions_(regions), body_(body), has_one_scan_(has_one_scan) {}

  // Places an event by its own ends, region or name. The exam's region serves if it has none of them.
  EventPlace by_itself(const ReportedEvent& event, const EventFacts& facts, const Region* of_exam) const {
    if (facts.is_contradictory) return {nullptr, "its CTDIvol and DLP contradict each other"};
    if (event.start_cm && event.end_cm) return between_ends(*event.start_cm, *event.end_cm);
    std::vector<const Region*> named = regions_.all_named_by(event.protocol);
    const Region* target = regions_.named_by(event.region);
    if (named.empty()) named = {target != nullptr ? target : of_exam};
    const Region* label = named.front();
    if (label == nullptr) return {nullptr, "no region"};
    if (label->range.empty()) return {nullptr, fmt::format("a scan of the {} cannot be placed", label->name)};
    if (!is_main_scan(facts)) return on_region(*label, facts);
    const Region& likeliest =
        likeliest_of(named, target != nullptr && !target->range.empty() ? target : nullptr, facts);
    const Region& region = long_enough(likeliest, facts);
    EventPlace place = on_region(region, facts);
    if (&region != &likeliest) {
      place.assumed.push_back(fmt::format("region {} (too long for {})", region.name, likeliest.name));
    } else if (&region != label) {
      place.assumed.push_back(fmt::format("region {} (fits better than {})", region.name, label->name));
    } else if (place.length_mm() < length_of(region) / 2) {
      place.assumed.push_back(fmt::format("region {} (over twice as long as the scan)", region.name));
    }
    return place;
  }

  // Places a localiser about the main scans, or bolus tracking at the vessel that its main scan is timed by.
  EventPlace with_main_scans(const EventFacts& facts, const Region& region, double top_mm,
                             double bottom_mm) const {
    constexpr double kLocaliserMarginMm = 50, kUsualTrackingMm = 10;
    double middle_mm = (top_mm + bottom_mm) / 2;
    if (facts.is_tracking && !region.tracking_range.empty()) {
      const LandmarkRange range = body_[region.tracking_range];
      middle_mm = std::lerp(range.top_mm, range.bottom_mm, region.tracking_share);
    }
    const double usual_mm =
        facts.is_tracking ? kUsualTrackingMm : top_mm - bottom_mm + 2 * kLocaliserMarginMm;
    const double length_mm = facts.length_mm.value_or(usual_mm);
    // A localiser of the head starts well above it.
    const double overhang_mm = region.anchor == Region::Anchor::kTop ? kLocaliserMarginMm : 0;
    return on_body(region, middle_mm + length_mm / 2, length_mm, overhang_mm, facts,
                   "position with the main scan");
  }

  bool can_hold(const Region& region, const EventFacts& facts) const {
    constexpr std::size_t kMostSteps = 1;
    return region.range.empty() || steps_from(region, long_enough(region, facts)) <= kMostSteps;
  }

 private:
  double length_of(const Region& region) const {
    return std::min(body_[region.range].top_mm, body_.vertex_mm()) - body_[region.range].bottom_mm;
  }

  // Returns how badly a region fits the length that was imaged, as the logarithm of their ratio.
  double misfit(const Region& region, const EventFacts& facts) const {
    return facts.length_mm
               ? std::abs(std::log((*facts.length_mm - 2 * facts.overrange_mm) / length_of(region)))
               : 0;
  }

  // Returns whether most of one region lies in the other.
  bool is_within(const Region& inner, const Region& outer) const {
    constexpr double kMost = 0.75;
    const LandmarkRange a = body_[inner.range], b = body_[outer.range];
    return std::min(a.top_mm, b.top_mm) - std::max(a.bottom_mm, b.bottom_mm) >= kMost * length_of(inner);
  }

  // Returns the regions that a scan may be of, each with a handicap in the units of misfit(). Many scanners
  // give each event the name of the whole exam, so a scan may be of any region that the name has, or of a
  // part of one.
  std::vector<std::pair<const Region*, double>> candidates_of(std::vector<const Region*> named,
                                                              const Region* target) const {
    // Scanners often give a default target region, so it counts for little unless the name agrees.
    constexpr double kOfOther = 0.15, kOfTargetAlone = 0.35, kOfAgreement = -0.6;
    // An exam's only scan is seldom a mere part of what its name says.
    const double of_part = has_one_scan_ ? 3 * kOfOther : kOfOther;
    std::erase_if(named, [](const Region* region) { return region->range.empty(); });
    std::vector<std::pair<const Region*, double>> found;
    const auto add = [&](const Region* region, double handicap) {
      if (region == nullptr || region->range.empty()) return;
      const bool agrees = target != nullptr && (is_within(*region, *target) || is_within(*target, *region));
      found.emplace_back(region, handicap + (agrees ? kOfAgreement : 0));
    };
    for (const Region* region : named) {
      const bool is_covered = std::ranges::any_of(named, [&](const Region* other) {
        return length_of(*other) > length_of(*region) && is_within(*region, *other);
      });
      if (is_covered && region != named.front()) continue;
      add(region, region == named.front() ? 0 : kOfOther);
      for (const std::string& part : region->parts) add(regions_.find(part), of_part);
    }
    if (target == nullptr) return found;
    const bool is_named =
        std::ranges::any_of(named, [&](const Region* region) { return is_within(*target, *region); });
    found.emplace_back(target, is_named ? of_part + kOfAgreement : kOfTargetAlone);
    return found;
  }

  const Region& likeliest_of(const std::vector<const Region*>& named, const Region* target,
                             const EventFacts& facts) const {
    constexpr double kOfWrongOutput = 0.5;
    return *std::ranges::min(
                candidates_of(named, target), {},
                [&](const std::pair<const Region*, double>& one) {
                  const bool has_wrong_output = facts.has_head_output &&
                                                *facts.has_head_output != one.first->is_of_head() &&
                                                one.first->range != "head-neck";
                  return misfit(*one.first, facts) + one.second + (has_wrong_output ? kOfWrongOutput : 0);
                })
                .first;
  }

  const Region& long_enough(const Region& label, const EventFacts& facts) const {
    const double imaged_mm = facts.length_mm.value_or(0) - 2 * facts.overrange_mm;
    const Region* region = &label;
    while (imaged_mm > kMostOverRegion * length_of(*region)) {
      const Region* longer = regions_.find(region->longer);
      if (longer == nullptr || longer->range.empty() || misfit(*longer, facts) >= misfit(*region, facts))
        break;
      region = longer;
    }
    return *region;
  }

  std::size_t steps_from(const Region& from, const Region& to) const {
    std::size_t steps = 0;
    for (const Region* region = &from; region != &to; region = regions_.find(region->longer)) ++steps;
    return steps;
  }

  EventPlace on_region(const Region& region, const EventFacts& facts) const {
    constexpr double kUsualStationaryMm = 10;
    const double region_mm = length_of(region), bottom_mm = body_[region.range].bottom_mm;
    const double usual_mm =
        facts.type == EventType::kStationary ? kUsualStationaryMm : region_mm + 2 * facts.overrange_mm;
    const double length_mm = facts.length_mm.value_or(usual_mm);
    double top_mm = bottom_mm + (region_mm + length_mm) / 2;
    // A short stack of slices, as for perfusion, lies within the region wherever its anchor is.
    const bool is_anchored = facts.type != EventType::kStationary && !facts.is_tracking;
    if (is_anchored && region.anchor == Region::Anchor::kTop)
      top_mm = bottom_mm + region_mm + facts.overrange_mm;
    if (is_anchored && region.anchor == Region::Anchor::kBottom)
      top_mm = bottom_mm - facts.overrange_mm + length_mm;
    return on_body(region, top_mm, length_mm, facts.overrange_mm, facts, "position");
  }

  // Moves a scan along the body until it passes neither end by more than `overhang_mm`, if it can.
  EventPlace on_body(const Region& region, double top_mm, double length_mm, double overhang_mm,
                     const EventFacts& facts, const char* assumption) const {
    top_mm = std::min(std::max(top_mm, body_.soles_mm() - overhang_mm + length_mm),
                      body_.vertex_mm() + overhang_mm);
    EventPlace place = {&region, "", top_mm, top_mm - length_mm, {assumption}};
    if (!facts.length_mm) place.assumed.push_back(fmt::format("length {:.0f} mm", length_mm));
    return place;
  }

  // NCICT numbers its landmarks from 1001, as the ends of its ranges of the head, neck, chest, abdomen and
  // pelvis.
  std::optional<double> z_of_end(double end) const {
    constexpr double kFirstLandmark = 1001, kLowestCm = 250;
    const std::array landmarks = {
        body_.vertex_mm(),        body_["neck"].top_mm,       body_["head"].bottom_mm - 20,
        body_["chest"].top_mm,    body_["neck"].bottom_mm,    body_["abdomen"].top_mm,
        body_["chest"].bottom_mm, body_["abdomen"].bottom_mm, body_["pelvis"].bottom_mm,
        body_.soles_mm()};
    if (end >= 0 && end <= kLowestCm) return body_.vertex_mm() - kMmPerCm * end;
    const double number = end - kFirstLandmark;
    if (number < 0 || number >= landmarks.size() || number != std::floor(number)) return std::nullopt;
    return landmarks.at(static_cast<std::size_t>(number));
  }

  // The region of such an event only names it, and says where the arms were.
  EventPlace between_ends(double start, double end) const {
    const std::optional<double> first = z_of_end(start), second = z_of_end(end);
    if (!first || !second || std::abs(*first - *second) < 1)
      return {nullptr, "its start and end are not two places"};
    EventPlace place = {nullptr, "", std::max(*first, *second), std::min(*first, *second)};
    if (place.top_mm <= body_.soles_mm()) return {nullptr, "its start and end lie beyond the feet"};
    double least_mm = INFINITY;
    for (const char* name : {"head", "neck", "head-neck", "chest", "abdomen", "pelvis", "chest-abdomen",
                             "abdomen-pelvis", "chest-abdomen-pelvis", "legs", "whole-body"}) {
      const double apart_mm =
          std::abs(body_[name].top_mm - place.top_mm) + std::abs(body_[name].bottom_mm - place.bottom_mm);
      if (apart_mm < std::exchange(least_mm, std::min(least_mm, apart_mm)))
        place.region = regions_.find(name);
    }
    return place;
  }

  const Regions& regions_;
  const BodyLandmarks& body_;
  bool has_one_scan_;  // Whether the exam has only one main scan.
};

// Returns the main scan that follows an event, or else the last one before it.
std::optional<std::size_t> main_scan_for(std::size_t event, const std::vector<EventFacts>& facts,
                                         const std::vector<EventPlace>& places) {
  std::optional<std::size_t> found;
  for (std::size_t i = 0; i < places.size() && (!found || *found < event); ++i) {
    if (is_main_scan(facts[i]) && places[i].region != nullptr) found = i;
  }
  return found;
}

}  // namespace

LandmarkRange BodyLandmarks::operator[](const std::string& name) const {
  LandmarkRange span = {name, -HUGE_VAL, HUGE_VAL};
  for (const std::string_view part : split(name, '+')) {
    const auto found = std::ranges::find(ranges_, trimmed(part), &LandmarkRange::name);
    if (found == ranges_.end())
      throw InputError(fmt::format("the table of regions names the landmark range {}, which the body lacks",
                                   quoted_text(part)));
    span = {name, std::max(span.top_mm, found->top_mm), std::min(span.bottom_mm, found->bottom_mm)};
  }
  return span;
}

const Region* first_region_of(const ReportedExam& exam, const Regions& regions) {
  for (const ReportedEvent& event : exam.events) {
    for (const std::string* text : {&event.protocol, &event.region}) {
      if (const Region* region = regions.named_by(*text)) return region;
    }
  }
  return regions.named_by(exam.description);
}

std::vector<EventPlace> place_events(const ReportedExam& exam, const std::vector<EventFacts>& facts,
                                     const Regions& regions, const BodyLandmarks& body) {
  const EventPlacer placer(regions, body, std::ranges::count_if(facts, is_main_scan) == 1);
  // The study's description may be that of the request, so it is believed only if at least half of the scans
  // fit it.
  const Region* of_exam = regions.named_by(exam.description);
  const auto misfits = std::ranges::count_if(facts, [&](const EventFacts& one) {
    return of_exam != nullptr && is_main_scan(one) && !placer.can_hold(*of_exam, one);
  });
  if (2 * misfits > std::ranges::count_if(facts, is_main_scan)) of_exam = nullptr;
  std::vector<EventPlace> places;
  places.reserve(facts.size());
  for (std::size_t i = 0; i < facts.size(); ++i)
    places.push_back(placer.by_itself(exam.events[i], facts[i], of_exam));
  for (std::size_t i = 0; i < facts.size(); ++i) {
    const std::optional<std::size_t> main = main_scan_for(i, facts, places);
    if (is_main_scan(facts[i]) || !main || exam.events[i].start_cm || facts[i].is_contradictory) continue;
    EventPlace all = places[*main];
    for (std::size_t other = 0; other < places.size() && !facts[i].is_tracking; ++other) {
      const EventPlace& place = places[other];
      if (!is_main_scan(facts[other]) || place.region == nullptr ||
          place.region->arms_up != all.region->arms_up)
        continue;
      all.top_mm = std::max(all.top_mm, place.top_mm);
      all.bottom_mm = std::min(all.bottom_mm, place.bottom_mm);
    }
    places[i] = placer.with_main_scans(facts[i], *all.region, all.top_mm, all.bottom_mm);
  }
  return places;
}

}  // namespace kerma::exams
