// Holds what the simulation of one exam has found. It has nothing that identifies the exam or its patient.
#pragma once

#include <cmath>
#include <string>
#include <vector>

namespace kerma::exams {

inline constexpr const char* kOk = "ok";
// The effective dose is listed among the organs under this name. It is in mSv, whereas organ doses are in
// mGy.
inline constexpr const char* kEffective = "effective_dose";

struct OrganDose {
  std::string organ;
  double dose = 0;
  double std_error = 0;  // This is the statistical error of the transport through the body.
  // These are the doses if the scan lay kShiftMm nearer to the head, and as much nearer to the feet.
  double if_higher = 0, if_lower = 0;
};

inline constexpr double kShiftMm = 20;

struct EventDoses {
  std::string status = kOk;
  std::string assumed = {}, region = {}, scanner = {};
  // These are the values of the scan as it was simulated. Its ends are measured down from the top of the
  // head.
  double ctdivol_mGy = NAN, dlp_mGy_cm = NAN, ctdi_phantom_cm = NAN, start_cm = NAN, end_cm = NAN;
  double ctdi_rel_error = 0;  // This error of the simulated CTDI is common to all the doses.
  // These are the protocols for `kerma run`. Each is empty unless a body of that sex was simulated.
  std::string female_protocol = {}, male_protocol = {};
  std::vector<OrganDose> organs = {};
};

using ExamDoses = std::vector<EventDoses>;

}  // namespace kerma::exams
