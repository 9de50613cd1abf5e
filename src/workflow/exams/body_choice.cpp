#include "workflow/exams/body_choice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "io/text.hpp"
#include "phantom/family/person.hpp"
#include "phantom/reference/reference_body.hpp"

namespace kerma::exams {
namespace {

constexpr double kGrownYears = 25;

double rounded_to(double value, double step) { return step * std::round(value / step); }

double rounded_age(double years) {
  if (years >= kGrownYears) return kGrownYears;
  return rounded_to(years, years < 2 ? 1.0 / 12 : years < 18 ? 0.5 : 3);
}

// Returns the patient without the values that no person has. Scanners write 0 or 1 for a value that was not
// typed.
ReportedPatient possible(ReportedPatient patient) {
  patient.age_years = if_within(patient.age_years, 0, kOldestYears);
  patient.height_cm = if_within(patient.height_cm, 25, 240);
  patient.mass_kg = if_within(patient.mass_kg, patient.age_years.value_or(0) < 1 ? 0.3 : 3, 400);
  patient.pregnant_weeks = if_within(patient.pregnant_weeks, 0, 44);
  // An age of 0 with the size of an older child or an adult was not typed either.
  if (patient.age_years == 0 && (patient.mass_kg > 15 || patient.height_cm > 90)) patient.age_years.reset();
  return patient;
}

}  // namespace

std::string SizedBody::keys(bool arms_up, const std::optional<std::string>& size) const {
  // The arms are down in scans of the head and neck, whose doses depend less on the mass.
  const double step = std::log(arms_up ? 1.03 : 1.06);
  std::string text = fmt::format("{{{}, sex: {}, age_years: {:.4g}",
                                 family.empty() ? "built_in: person" : "family: " + family,
                                 is_female ? "female" : "male", age_years);
  if (height_cm) text += fmt::format(", height_cm: {:g}", *height_cm);
  if (size) {
    text += *size;
  } else if (mass_kg) {
    text += fmt::format(", mass_kg: {:.4g}",
                        std::clamp(std::exp(rounded_to(std::log(*mass_kg), step)), least_kg, most_kg));
  }
  if (pregnant_weeks) text += fmt::format(", pregnant_weeks: {:g}", *pregnant_weeks);
  return text + (arms_up ? ", arms: up}" : ", arms: down}");
}

MedianSize BodyChooser::median(bool is_female, double age_years) {
  const auto [entry, is_new] = medians_.try_emplace({is_female, age_years});
  if (is_new) entry->second = median_size(is_female, age_years, inputs_);
  return entry->second;
}

// Without an age, the patient is an adult unless the size is one that few adults have. The age is then that
// at which the median girl has this size.
double BodyChooser::age_of(const ReportedPatient& patient, Assumed& assumed) {
  constexpr double kShortestAdultCm = 140, kLightestAdultKg = 35;
  if (patient.age_years) return rounded_age(*patient.age_years);
  if (patient.height_cm ? *patient.height_cm >= kShortestAdultCm
                        : patient.mass_kg.value_or(kLightestAdultKg) >= kLightestAdultKg) {
    assumed.emplace_back("age adult");
    return kGrownYears;
  }
  double years = 0;
  const auto is_smaller = [&](const MedianSize& usual) {
    return patient.height_cm ? usual.height_cm < *patient.height_cm
                             : usual.mass_kg() < patient.mass_kg.value_or(0);
  };
  while (years < kGrownYears && is_smaller(median(true, years)))
    years = rounded_age(years + (years < 2 ? 1.0 / 12 : years < 18 ? 1 : 3));
  assumed.push_back(fmt::format("age {:.2g} years from the size", years));
  return years;
}

SizedBody BodyChooser::sized(bool is_female, double age_years, const ReportedPatient& patient,
                             Assumed& assumed) {
  const MedianSize usual = median(is_female, age_years);
  SizedBody body = {is_female, age_years, patient.height_cm, patient.mass_kg, {}};
  const auto [least_cm, most_cm] = height_limits_cm(usual);
  // A height far beyond those of the age is a mistake, such as one in inches. One just beyond them is a real
  // extreme.
  body.height_cm = if_within(body.height_cm, 0.85 * least_cm, 1.15 * most_cm);
  if (body.height_cm) {
    if (*body.height_cm < least_cm || *body.height_cm > most_cm) assumed.emplace_back("size limited");
    body.height_cm =
        std::clamp(rounded_to(*body.height_cm, *body.height_cm < 120 ? 1 : 2), least_cm, most_cm);
  } else {
    assumed.emplace_back("size median height");
  }
  std::tie(body.least_kg, body.most_kg) =
      mass_limits_kg(usual, median(true, kGrownYears), body.height_cm.value_or(usual.height_cm));
  body.mass_kg = if_within(body.mass_kg, body.least_kg / 2, 2 * body.most_kg);
  if (!body.mass_kg) {
    assumed.emplace_back("size median mass");
  } else if (*body.mass_kg < body.least_kg || *body.mass_kg > body.most_kg) {
    assumed.emplace_back("size limited");
  }
  return body;
}

// ICRP's phantoms have no pregnancy, and the folder may lack the patient's sex or age.
void BodyChooser::take_from_family(SizedBody& body, Assumed& assumed) {
  if (!family_) return;
  const ReferencePerson* reference =
      body.pregnant_weeks ? nullptr : family_->nearest(body.is_female, body.age_years, inputs_);
  if (reference == nullptr) {
    assumed.emplace_back("built-in body");
    return;
  }
  body.family = "'" + replaced(family_->path().string(), "'", "''") + "'";
  const MedianSize usual = median(body.is_female, body.age_years);
  body.height_cm = body.height_cm.value_or(std::round(usual.height_cm));
  body.least_kg = least_fitted_kg(*reference, *body.height_cm);
  body.most_kg = most_fitted_kg(*reference, *body.height_cm);
  if (body.mass_kg && (*body.mass_kg < body.least_kg || *body.mass_kg > body.most_kg))
    assumed.emplace_back("size limited");
  body.mass_kg = body.mass_kg.value_or(usual.bmi * std::pow(*body.height_cm / 100, 2));
}

BodyChoice BodyChooser::choose(const ReportedPatient& reported) {
  constexpr double kUsualWeeks = 20;
  const ReportedPatient patient = possible(reported);
  BodyChoice choice;
  const double age_years = age_of(patient, choice.assumed);
  const bool is_pregnant = patient.is_pregnant && patient.sex != "male" && age_years >= kYoungestMother;
  if (patient.is_pregnant && !is_pregnant) choice.assumed.emplace_back("pregnancy impossible");
  if (patient.sex.empty() && !is_pregnant) choice.assumed.emplace_back("sex mean of both");
  if (patient.sex != "male") choice.bodies.push_back(sized(true, age_years, patient, choice.assumed));
  if (patient.sex != "female" && !is_pregnant)
    choice.bodies.push_back(sized(false, age_years, patient, choice.assumed));
  if (is_pregnant) {
    if (!patient.pregnant_weeks) choice.assumed.push_back(fmt::format("pregnancy week {:g}", kUsualWeeks));
    const double weeks = std::min(std::round(patient.pregnant_weeks.value_or(kUsualWeeks)), kLastWeek);
    choice.has_embryo = weeks < kFirstWeek;
    if (!choice.has_embryo) choice.bodies.front().pregnant_weeks = weeks;
  }
  for (SizedBody& body : choice.bodies) take_from_family(body, choice.assumed);
  return choice;
}

}  // namespace kerma::exams
