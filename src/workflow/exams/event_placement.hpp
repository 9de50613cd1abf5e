// Places each event of an exam on a body, from its region, its names and its length.
#pragma once

#include "phantom/landmarks.hpp"
#include "workflow/exams/event_facts.hpp"
#include "workflow/exams/regions.hpp"

namespace kerma::exams {

class BodyLandmarks {
 public:
  explicit BodyLandmarks(std::vector<LandmarkRange> ranges) : ranges_(std::move(ranges)) {}

  // Returns one range, or the span of several that are joined by +. Throws InputError if the body has no such
  // range.
  LandmarkRange operator[](const std::string& name) const;
  // These are the z of the top of the head and of the soles. Raised arms reach above the head.
  double vertex_mm() const { return std::min((*this)["head"].top_mm, (*this)["whole-body"].top_mm); }
  double soles_mm() const { return (*this)["whole-body"].bottom_mm; }

 private:
  std::vector<LandmarkRange> ranges_;
};

struct EventPlace {
  const Region* region = nullptr;  // This is null if the event cannot be placed.
  std::string fault;
  double top_mm = 0, bottom_mm = 0;  // These are the ends of the irradiated length.
  Assumed assumed = {};

  double length_mm() const { return top_mm - bottom_mm; }
};

// Returns the region that an exam most likely starts with, or null. It needs no body.
const Region* first_region_of(const ReportedExam& exam, const Regions& regions);

// `facts` has one item for each of the exam's events.
std::vector<EventPlace> place_events(const ReportedExam& exam, const std::vector<EventFacts>& facts,
                                     const Regions& regions, const BodyLandmarks& body);

}  // namespace kerma::exams
