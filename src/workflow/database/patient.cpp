#include "workflow/database/patient.hpp"

#include <fmt/format.h>

#include "io/text.hpp"
#include "phantom/family/person.hpp"
#include "phantom/organs.hpp"
#include "phantom/reference/reference_body.hpp"
#include "phantom/survey.hpp"
#include "phantom/thickness.hpp"

namespace kerma::database {
namespace {

// Returns who the phantom is, if it is a built-in body or one of a family of ICRP's.
std::optional<Person> person_of(Node phantom, InputFiles inputs) {
  if (is_of_family_folder(phantom)) return ReferenceBody::read(phantom.clone(), inputs).person;
  const std::optional<Node> name = phantom.is_mapping() ? phantom.find("built_in") : phantom;
  if (!name) return std::nullopt;
  return read_person(*name, phantom.is_mapping() ? phantom : Node::parse("{}", ""), inputs);
}

// If the phantom is of a known person, this fills in its sex, its age, its height, its group and whether it
// has the reference size.
void describe_family_member(Node phantom, Patient& patient, const InputFiles& inputs) {
  const std::optional<Person> person = person_of(phantom, inputs.fresh());
  if (!person) return;
  if (is_of_family_folder(phantom) && patient.name.empty())
    patient.name = fmt::format(
        "icrp-{}-{:g}y-{:.4g}cm-{:.3g}kg{}", person->is_female ? "female" : "male", person->age_years,
        person->height_cm, phantom.find("water_equivalent_diameter_mm") ? patient.mass_kg : person->mass_kg,
        person->arms_up ? "-arms-up" : "");
  patient.sex = person->is_female ? "female" : "male";
  patient.age_years = person->age_years;
  patient.height_cm = person->height_cm;
  patient.is_reference = person->is_reference;
  if (person->arms_up) patient.group = "arms-up";
  // A pregnant body answers only the exams that ask for its group.
  if (person->pregnant_weeks)
    patient.group += fmt::format("{}pregnant-{:g}", person->arms_up ? "-" : "", *person->pregnant_weeks);
}

// Overrides the description with whatever the plan's item states.
void describe_as_given(Node item, Patient& patient) {
  if (const std::optional<Node> sex = item.find("sex"))
    patient.sex = sex->choice({"male", "female"}) == 0 ? "male" : "female";
  if (const std::optional<Node> age = item.find("age_years")) patient.age_years = age->number(0, 150);
  if (const std::optional<Node> mass = item.find("mass_kg")) patient.mass_kg = mass->number(0.1, 1000);
  if (const std::optional<Node> height = item.find("height_cm")) patient.height_cm = height->number(20, 280);
  if (const std::optional<Node> group = item.find("group")) patient.group = lower_case(group->text());
  if (const std::optional<Node> reference = item.find("reference")) patient.is_reference = reference->flag();
}

void measure(const PhantomData& phantom, Patient& patient, const InputFiles& inputs) {
  constexpr double kSectionMm = 5, kMostSections = 1000;
  const GridFrame& frame = phantom.geometry->frame();
  const Bounds box = frame.bounds();
  const double count = std::min(std::ceil(box.size().z / kSectionMm), kMostSections);
  patient.sections = {box.low.z, box.size().z / count, static_cast<std::size_t>(count)};
  for (const BodySection& section : body_sections(phantom, box.low.z, box.high.z, patient.sections.count)) {
    patient.area_mm2.push_back(section.area_mm2);
    patient.centroid_y_mm.push_back(section.size.centroid_mm.y);
    patient.water_diameter_mm.push_back(section.size.water_equivalent_diameter_mm);
  }
  patient.thickness = Thickness::of(phantom);
  patient.ranges = landmark_ranges(phantom, inputs);
  patient.cut_below = is_cut_at(phantom, 0);
  patient.cut_above = is_cut_at(phantom, frame.shape.z - 1);
  // Raised arms may reach above the head, so the height is measured to the top of the range `head`.
  const LandmarkRange *head = patient.find_range("head"), *whole = patient.find_range("whole-body");
  if (head != nullptr && whole != nullptr && !patient.cut_below)
    patient.height_cm = (std::min(head->top_mm, whole->top_mm) - whole->bottom_mm) / 10;
  // A part of a body does not tell what the person weighs.
  patient.mass_kg =
      patient.cut_below || patient.cut_above ? NAN : phantom.mass_g(person_labels(phantom)) / 1000;
}

}  // namespace

bool is_described(const Node& item) { return item.is_mapping() && item.find("phantom"); }

std::string short_name(Node value) {
  std::error_code ignored;
  return std::filesystem::exists(value.clone().path(), ignored) ? bare_name(value.text())
                                                                : lower_case(value.text());
}

Node phantom_of_item(Node item) {
  if (!is_described(item)) return item;
  item.allow({"phantom", "name", "sex", "age_years", "height_cm", "mass_kg", "group", "reference"});
  return item.at("phantom");
}

Patient survey_patient(Node item, const PhantomData& phantom, const InputFiles& inputs) {
  const Node value = phantom_of_item(item);
  Patient patient;
  const bool named = is_described(item) && item.find("name");
  patient.name = printable(named ? item.at("name").text() : value.is_mapping() ? "" : short_name(value));
  const bool male = find_organ(phantom, "testes") != nullptr,
             female = find_organ(phantom, "ovaries") != nullptr;
  if (male != female) patient.sex = male ? "male" : "female";
  measure(phantom, patient, inputs);
  if (std::ranges::max(patient.area_mm2) == 0) item.fail("the phantom has no body, only gas");
  describe_family_member(value, patient, inputs);
  // Shields and implants change the doses, so such a phantom answers only the exams that ask for its group.
  if (std::ranges::any_of(phantom.labels, &Label::is_shield) || (value.is_mapping() && value.find("add")))
    patient.group += patient.group.empty() ? "added" : "-added";
  if (is_described(item)) describe_as_given(item, patient);
  return patient;
}

std::vector<double> axis_heights(const Patient& patient) {
  // Sections with less than the fraction kLeastArea of the largest section's area are ignored.
  constexpr double kLeastSpanMm = 1, kLeastArea = 0.35;
  std::vector<double> centroids;
  const double largest = std::ranges::max(patient.area_mm2);
  for (std::size_t i = 0; i < patient.sections.count; ++i) {
    if (patient.area_mm2[i] >= kLeastArea * largest) centroids.push_back(patient.centroid_y_mm[i]);
  }
  for (const LandmarkRange& range : patient.ranges) {
    if (const auto size = patient.size_over({range.top_mm, range.bottom_mm}))
      centroids.push_back(size->centroid_y_mm);
  }
  const auto [low, high] = std::ranges::minmax(centroids);
  if (high - low < kLeastSpanMm) return {(low + high) / 2};
  return {low, (low + high) / 2, high};
}

}  // namespace kerma::database
