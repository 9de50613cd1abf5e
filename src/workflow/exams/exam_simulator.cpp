#include "workflow/exams/exam_simulator.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/units.hpp"
#include "io/digest.hpp"
#include "io/staged_file.hpp"
#include "io/text.hpp"
#include "phantom/phantom_cache.hpp"
#include "workflow/exams/scan_doses.hpp"

namespace kerma::exams {
namespace {

// The folder must be that of the events' protocols, so that they find this body in the cache.
BodyLandmarks landmarks_of(const std::string& phantom, const std::filesystem::path& folder,
                           InputFiles& inputs) {
  struct Found {
    BodyLandmarks landmarks;
    static std::size_t bytes() { return std::size_t{1} << 12; }
  };
  return inputs.cache()
      .get<Found>("landmarks", phantom,
                  [&] {
                    const auto loaded = load_phantom(
                        Node::parse("phantom: " + phantom, "the protocol", folder), air(), inputs);
                    return Found{BodyLandmarks(landmark_ranges(loaded->data, inputs))};
                  })
      ->landmarks;
}

// An error's message starts with the file and the key that it is about, which may hold a path.
std::string cause_of(const std::exception& error) {
  const std::string message = error.what();
  const std::size_t last = message.rfind(": ");
  return last == std::string::npos ? message : message.substr(last + 2);
}

std::string text_of(const Assumed& assumed) {
  Assumed distinct;
  for (const std::string& item : assumed) {
    if (std::ranges::count(distinct, item) == 0) distinct.push_back(item);
  }
  std::ranges::sort(distinct);
  return fmt::format("{}", fmt::join(distinct, "; "));
}

// An organ that only one sex has keeps its dose in that sex.
EventDoses mean_of_sexes(EventDoses female, const EventDoses& male) {
  if (female.status != kOk || male.status != kOk) return female.status == kOk ? male : female;
  for (const auto value :
       {&EventDoses::ctdivol_mGy, &EventDoses::dlp_mGy_cm, &EventDoses::start_cm, &EventDoses::end_cm})
    female.*value = (female.*value + male.*value) / 2;
  female.male_protocol = male.male_protocol;
  for (const OrganDose& his : male.organs) {
    const auto hers = std::ranges::find(female.organs, his.organ, &OrganDose::organ);
    if (hers == female.organs.end()) {
      female.organs.push_back(his);
    } else {
      *hers = {his.organ, (hers->dose + his.dose) / 2, std::hypot(hers->std_error, his.std_error) / 2,
               (hers->if_higher + his.if_higher) / 2, (hers->if_lower + his.if_lower) / 2};
    }
  }
  return female;
}

void add_embryo(EventDoses& event) {
  const auto uterus = std::ranges::find(event.organs, "uterus_cervix", &OrganDose::organ);
  if (uterus == event.organs.end()) return;
  OrganDose embryo = *uterus;
  embryo.organ = "fetus";
  event.organs.push_back(embryo);
}

}  // namespace

// Holds an exam's events as they are placed on one body.
struct ExamSimulator::Layout {
  bool is_female = false;
  std::string with_arms_up, with_arms_down;  // These are the keys of the phantom.
  double vertex_mm = 0;
  std::vector<EventPlace> places;
  bool is_sized_by_diameter = false, ignores_diameter = false;
};

std::string ExamSimulator::digest_of(const ReportedExam& exam) const {
  const auto region_of = [&](const std::string& text) {
    std::string names;
    for (const Region* region : regions_.all_named_by(text)) names += region->name + " ";
    return names;
  };
  std::string facts = Digest::of(exam.patient, region_of(exam.description), histories_, regions_.all());
  for (const ReportedEvent& event : exam.events) {
    facts += Digest::of(event.type, event.protocol, region_of(event.protocol), region_of(event.region),
                        event.model, event.modulation, event.tubes, event.ctdivol_mGy, event.dlp_mGy_cm,
                        event.ctdi_phantom_cm, event.length_mm, event.collimation_mm, event.pitch,
                        event.exposure_s, event.water_diameter_mm, event.start_cm, event.end_cm,
                        event.modulation_strength, event.currents_mA);
  }
  return sha256(facts);
}

std::string ExamSimulator::first_body_of(const ReportedExam& exam, const BodyChoice& choice) const {
  const Region* region = first_region_of(exam, regions_);
  return choice.bodies.front().keys(region == nullptr || region->arms_up);
}

// A water-equivalent diameter says more of a trunk's size than a mass does, so it is preferred. It says
// nothing of the size of the body if it is that of a head.
ExamSimulator::Layout ExamSimulator::lay_out(const ReportedExam& exam, const std::vector<EventFacts>& facts,
                                             const SizedBody& body, InputFiles& inputs) const {
  constexpr double kDiameterStepMm = 5;
  Layout layout = {body.is_female, body.keys(true), body.keys(false), 0, {}};
  const auto place_on = [&](const std::string& phantom) {
    const BodyLandmarks landmarks = landmarks_of(phantom, protocols_, inputs);
    layout.vertex_mm = landmarks.vertex_mm();
    layout.places = place_events(exam, facts, regions_, landmarks);
  };
  const Region* first = first_region_of(exam, regions_);
  const std::string by_mass =
      first == nullptr || first->arms_up ? layout.with_arms_up : layout.with_arms_down;
  const auto has_diameter = [](const ReportedEvent& event) { return event.water_diameter_mm > 0; };
  if (std::ranges::none_of(exam.events, has_diameter)) {
    place_on(by_mass);
    return layout;
  }
  place_on(body.keys(true, ""));
  std::optional<std::size_t> longest;
  for (std::size_t i = 0; i < facts.size(); ++i) {
    const EventPlace& place = layout.places[i];
    if (has_diameter(exam.events[i]) && facts[i].type != EventType::kLocaliser && place.region != nullptr &&
        place.region->arms_up && (!longest || place.length_mm() > layout.places[*longest].length_mm()))
      longest = i;
  }
  if (longest) {
    const double diameter_mm =
        kDiameterStepMm * std::round(exam.events[*longest].water_diameter_mm.value_or(0) / kDiameterStepMm);
    const std::string phantom =
        body.keys(true, fmt::format(", water_equivalent_diameter_mm: {:g}, range: {}", diameter_mm,
                                    split(layout.places[*longest].region->range, '+').front()));
    try {
      place_on(phantom);
      layout.with_arms_up = phantom;
      layout.is_sized_by_diameter = true;
      return layout;
    } catch (const InputError&) {
      layout.ignores_diameter = true;
    }
  }
  place_on(by_mass);
  return layout;
}

std::string ExamSimulator::current_key(const ReportedEvent& event, const EventPlace& place) const {
  const std::vector<double>& currents = event.currents_mA;
  if (currents.size() < 2) return "";
  std::string table = "z_mm,mA\n";
  for (std::size_t i = currents.size(); i-- > 0;) {
    const double share = static_cast<double>(i) / static_cast<double>(currents.size() - 1);
    table += fmt::format("{:.2f},{:.2f}\n", std::lerp(place.top_mm, place.bottom_mm, share), currents[i]);
  }
  const std::string name = fmt::format("current-{:.16}.csv", sha256(table));
  make_writable_folder(protocols_);
  replace_file(protocols_ / name, table);
  return fmt::format("  current: {}\n", name);
}

EventDoses ExamSimulator::simulate_event(const ReportedEvent& event, const EventFacts& facts,
                                         std::size_t number, const Layout& layout, Assumed assumed,
                                         const RunContext& context, InputFiles& inputs) {
  const EventPlace& place = layout.places[number];
  if (place.region == nullptr) return {place.fault};
  const Technique technique = techniques_.choose(event, facts, place);
  if (!technique.fault.empty()) return {technique.fault, "", place.region->name};
  if (layout.is_sized_by_diameter && place.region->arms_up) std::erase(assumed, "size median mass");
  if (layout.ignores_diameter) assumed.emplace_back("size not from the diameter, which no such body has");
  for (const Assumed* more : {&facts.assumed, &place.assumed, &technique.assumed})
    assumed.insert(assumed.end(), more->begin(), more->end());
  std::string protocol = fmt::format("phantom: {}\nscanner: {}\nscan:\n{}{}",
                                     place.region->arms_up ? layout.with_arms_up : layout.with_arms_down,
                                     technique.scanner, technique.scan, current_key(event, place));
  // Like events of one exam get different random numbers, so that their errors are independent.
  protocol += fmt::format("run:\n  case: {}\n", number_of_digest(Digest::of(protocol, number)));
  ScanDoses found =
      simulate_scan(Node::parse(protocol, "the protocol", protocols_), histories_, context, inputs);
  EventDoses doses = {kOk,
                      text_of(assumed),
                      place.region->name,
                      technique.scanner,
                      found.ctdivol_mGy,
                      facts.dlp_mGy_cm.value_or(found.dlp_mGy_cm),
                      static_cast<double>(technique.ctdi_phantom_cm),
                      (layout.vertex_mm - place.top_mm) / kMmPerCm,
                      (layout.vertex_mm - place.bottom_mm) / kMmPerCm,
                      found.ctdi_rel_error};
  (layout.is_female ? doses.female_protocol : doses.male_protocol) =
      protocol + fmt::format("  histories: {}\n", found.histories);
  doses.organs = std::move(found.organs);
  return doses;
}

ExamDoses ExamSimulator::simulate(const ReportedExam& exam, const BodyChoice& choice,
                                  const RunContext& context, InputFiles& inputs) {
  ExamDoses doses;
  if (exam.events.empty()) return doses;
  std::vector<EventFacts> facts(exam.events.size());
  std::ranges::transform(exam.events, facts.begin(), EventFacts::of);
  for (const SizedBody& body : choice.bodies) {
    std::optional<Layout> layout;
    for (std::size_t i = 0; i < facts.size(); ++i) {
      EventDoses event;
      try {
        if (!layout) layout = lay_out(exam, facts, body, inputs);
        event = simulate_event(exam.events[i], facts[i], i, *layout, choice.assumed, context, inputs);
      } catch (const InputError& error) {
        event.status = "refused: " + cause_of(error);
      }
      if (choice.has_embryo) add_embryo(event);
      if (i < doses.size()) {
        doses[i] = mean_of_sexes(std::move(doses[i]), event);
      } else {
        doses.push_back(std::move(event));
      }
    }
  }
  return doses;
}

}  // namespace kerma::exams
