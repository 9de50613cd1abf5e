// Chooses the body that stands for a patient, which is built in or from a family of ICRP's.
//
// Sizes are rounded to steps that change a dose by about 1%, so that patients of nearly one size share a
// body.
#pragma once

#include <map>

#include "io/input_files.hpp"
#include "phantom/family/curves.hpp"
#include "phantom/reference/family_folder.hpp"
#include "workflow/exams/event_facts.hpp"

namespace kerma::exams {

struct SizedBody {
  bool is_female = false;
  double age_years = 0;
  std::optional<double> height_cm, mass_kg, pregnant_weeks;
  double least_kg = 0, most_kg = 0;  // These bound the masses that such a body can have.
  std::string family = {};  // This is the folder of ICRP's phantoms as YAML, or is empty for a built-in body.

  // Returns the value of a protocol's key `phantom`. `size` holds keys that replace the mass.
  std::string keys(bool arms_up, const std::optional<std::string>& size = {}) const;
};

struct BodyChoice {
  std::vector<SizedBody> bodies;  // There is one of each sex if the patient's is unknown.
  Assumed assumed;
  // This is set in the first weeks of a pregnancy, when the embryo's dose is that of the uterus.
  bool has_embryo = false;
};

class BodyChooser {
 public:
  explicit BodyChooser(InputFiles& inputs, std::optional<FamilyFolder> family = {})
      : inputs_(inputs), family_(std::move(family)) {}

  BodyChoice choose(const ReportedPatient& patient);

 private:
  MedianSize median(bool is_female, double age_years);
  double age_of(const ReportedPatient& patient, Assumed& assumed);
  SizedBody sized(bool is_female, double age_years, const ReportedPatient& patient, Assumed& assumed);

  void take_from_family(SizedBody& body, Assumed& assumed);

  InputFiles& inputs_;
  std::optional<FamilyFolder> family_;
  std::map<std::pair<bool, double>, MedianSize> medians_;
};

}  // namespace kerma::exams
