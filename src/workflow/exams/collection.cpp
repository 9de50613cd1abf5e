#include "workflow/exams/collection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>
#include <utility>

#include "core/error.hpp"

namespace kerma::exams {
namespace {

template <class T>
void fill_in(T& value, const T& other) {
  if (value == T()) value = other;
}

void fill_in_exam(ReportedExam& exam, const ReportedExam& other) {
  for (const auto id : {&ExamIds::study_uid, &ExamIds::accession, &ExamIds::patient_id,
                        &ExamIds::patient_name, &ExamIds::date, &ExamIds::source})
    fill_in(exam.ids.*id, other.ids.*id);
  for (const auto number : {&ReportedPatient::age_years, &ReportedPatient::height_cm,
                            &ReportedPatient::mass_kg, &ReportedPatient::pregnant_weeks}) {
    if ((exam.patient.*number).value_or(0) == 0 && other.patient.*number)
      exam.patient.*number = other.patient.*number;
  }
  fill_in(exam.patient.sex, other.patient.sex);
  fill_in(exam.patient.is_pregnant, other.patient.is_pregnant);
  fill_in(exam.own_name, other.own_name);
  fill_in(exam.description, other.description);
  fill_in(exam.lacks_events, other.lacks_events);
}

bool are_other_people(const ReportedExam& a, const ReportedExam& b) {
  const auto differ = [](const std::string& x, const std::string& y) {
    return !x.empty() && !y.empty() && x != y;
  };
  const auto apart = [](std::optional<double> x, std::optional<double> y) {
    return x && y && std::abs(*x - *y) > 1;
  };
  return differ(a.ids.patient_id, b.ids.patient_id) || differ(a.patient.sex, b.patient.sex) ||
         apart(a.patient.age_years, b.patient.age_years) || apart(a.patient.mass_kg, b.patient.mass_kg);
}

double total_dlp(const ReportedExam& exam) {
  double sum = 0;
  for (const ReportedEvent& event : exam.events) sum += event.dlp_mGy_cm.value_or(0);
  return sum;
}

}  // namespace

std::vector<Collection::Part>& Collection::parts_of(const std::string& identity) {
  const auto [place, is_new] = places_.try_emplace(identity, exams_.size());
  if (is_new) exams_.push_back({identity, {}});
  return exams_[place->second].parts;
}

void Collection::add_report(ReportedExam report, const std::string& digest) {
  std::vector<std::string> keys;
  keys.reserve(report.events.size());
  for (std::size_t i = 0; i < report.events.size(); ++i) keys.push_back(fmt::format("{} {}", digest, i));
  const std::string identity =
      identity_of_study(report.ids.study_uid.empty() ? digest : report.ids.study_uid);
  parts_of(identity).push_back({std::move(report), std::move(keys), true});
}

void Collection::add_rows(const std::string& identity, ReportedExam row,
                          const std::vector<std::string>& keys) {
  std::vector<Part>& parts = parts_of(identity);
  if (!parts.empty() && !parts.front().is_report && are_other_people(parts.front().exam, row))
    throw InputError(
        fmt::format("{}: this row is of the same exam as {}, but its patient's id, sex, age or mass "
                    "differs; give each exam its own name",
                    row.ids.source, parts.front().exam.ids.source));
  parts.push_back({std::move(row), keys, false});
}

// Reports are put in the order in which they were made, so that the order of the files changes nothing.
Exam Collection::merged(Parts whole) {
  std::ranges::stable_sort(whole.parts, [](const Part& a, const Part& b) {
    if (!a.is_report || !b.is_report) return a.is_report && !b.is_report;
    return std::tuple(a.exam.ids.start, b.keys.size(), a.keys) <
           std::tuple(b.exam.ids.start, a.keys.size(), b.keys);
  });
  Exam exam = {{}, std::move(whole.identity)};
  std::set<std::string> known;
  bool has_reported_events = false;
  for (Part& part : whole.parts) {
    fill_in_exam(exam, part.exam);
    std::set<std::string> own;
    for (std::size_t i = 0; i < part.keys.size(); ++i) {
      ReportedEvent& event = part.exam.events[i];
      // Some scanners give several events of one report the same UID, so a repeat within a report is a new
      // event.
      std::string key = event.uid.empty() ? part.keys[i] : event.uid;
      while (!own.insert(key).second) key += '+';
      const bool is_covered = !part.is_report && has_reported_events && event.uid.empty();
      if (is_covered || !known.insert(key).second) {
        ++counts.repeated_events;
      } else {
        exam.events.push_back(std::move(event));
      }
    }
    has_reported_events = has_reported_events || (part.is_report && !part.keys.empty());
  }
  return exam;
}

// A table seldom has the study's UID. So an exam of a table is also taken for a repeat of a report's if both
// have one accession number, one patient and one total DLP.
std::vector<Exam> Collection::take_exams() {
  std::vector<Exam> exams;
  std::vector<bool> is_of_table;
  std::multimap<std::string, std::size_t> reported;
  for (Parts& whole : std::exchange(exams_, {})) {
    is_of_table.push_back(std::ranges::none_of(whole.parts, &Part::is_report));
    const Exam& exam = exams.emplace_back(merged(std::move(whole)));
    if (!is_of_table.back() && !exam.ids.accession.empty())
      reported.emplace(exam.ids.accession, exams.size() - 1);
  }
  places_.clear();
  for (std::size_t i = 0; i < exams.size(); ++i) {
    const auto [first, end] = reported.equal_range(exams[i].ids.accession);
    for (auto other = first; is_of_table[i] && other != end && !exams[i].identity.empty(); ++other) {
      Exam& report = exams[other->second];
      if (are_other_people(report, exams[i]) ||
          std::abs(total_dlp(exams[i]) - total_dlp(report)) > 0.005 * total_dlp(report))
        continue;
      fill_in_exam(report, exams[i]);
      counts.repeated_events += exams[i].events.size();
      exams[i].identity.clear();
    }
  }
  std::erase_if(exams, [](const Exam& exam) { return exam.identity.empty(); });
  return exams;
}

}  // namespace kerma::exams
