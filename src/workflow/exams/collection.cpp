#include "workflow/exams/collection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>
#include <utility>

#include "core/error.hpp"
#include "formats/patient_words.hpp"
#include "io/digest.hpp"
#include "io/text.hpp"

namespace kerma::exams {
namespace {

template <class T>
void fill_in(T& value, const T& other) {
  if (value == T()) value = other;
}

void fill_in_exam(ReportedExam& exam, const ReportedExam& other) {
  for (const auto id : {&ExamIds::study_uid, &ExamIds::accession, &ExamIds::patient_id,
                        &ExamIds::patient_name, &ExamIds::date, &ExamIds::source, &ExamIds::other_patient_id})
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

// A missing text contradicts nothing.
bool texts_differ(const std::string& a, const std::string& b) {
  return !a.empty() && !b.empty() && !same_letters(a, b);
}

bool are_other_people(const ReportedExam& a, const ReportedExam& b) {
  const auto apart = [](std::optional<double> x, std::optional<double> y) {
    return x && y && std::abs(*x - *y) > 1;
  };
  return texts_differ(a.ids.patient_id, b.ids.patient_id) || texts_differ(a.patient.sex, b.patient.sex) ||
         apart(a.patient.age_years, b.patient.age_years) || apart(a.patient.mass_kg, b.patient.mass_kg);
}

// An exam may run past midnight.
bool are_other_visits(const ExamIds& a, const ExamIds& b) {
  if (!a.study_uid.empty() && !b.study_uid.empty()) return a.study_uid != b.study_uid;
  const auto first = day_of_date(a.date), second = day_of_date(b.date);
  if (first && second) return std::chrono::abs(*first - *second) > std::chrono::days(1);
  return !a.date.empty() && !b.date.empty() && loose_date(a.date) != loose_date(b.date);
}

double total_dlp(const ReportedExam& exam) {
  double sum = 0;
  for (const ReportedEvent& event : exam.events) sum += event.dlp_mGy_cm.value_or(0);
  return sum;
}

// One accession number may cover several studies, so the two must also share a DLP. A table may have rounded
// it.
bool repeats_report(const ReportedExam& rows, const ReportedExam& report) {
  if (texts_differ(rows.ids.patient_id, report.ids.patient_id)) return false;
  const auto is_same = [](double a, double b) { return a > 0 && std::abs(a - b) <= 0.01 * b; };
  return is_same(total_dlp(rows), total_dlp(report)) ||
         std::ranges::any_of(rows.events, [&](const ReportedEvent& row) {
           return row.type != EventType::kLocaliser &&
                  std::ranges::any_of(report.events, [&](const ReportedEvent& event) {
                    return event.type != EventType::kLocaliser &&
                           is_same(row.dlp_mGy_cm.value_or(0), event.dlp_mGy_cm.value_or(0));
                  });
         });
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
  // An event without a UID is known by what it says, and by when its report's first irradiation began.
  for (const ReportedEvent& event : report.events)
    keys.push_back(Digest::of(report.ids.start, event.type, event.protocol, event.ctdivol_mGy,
                              event.dlp_mGy_cm, event.length_mm));
  const std::string identity =
      identity_of_study(report.ids.study_uid.empty() ? digest : report.ids.study_uid);
  parts_of(identity).push_back({std::move(report), std::move(keys), true, digest});
}

void Collection::add_rows(const std::string& identity, ReportedExam row,
                          const std::vector<std::string>& keys) {
  std::vector<Part>& parts = parts_of(identity);
  const bool follows_a_row = !parts.empty() && !parts.front().is_report;
  if (follows_a_row && are_other_people(parts.front().exam, row))
    throw InputError(
        fmt::format("{}: this row is of the same exam as {}, but its patient's id, sex, age or mass "
                    "differs; give each exam its own name",
                    row.ids.source, parts.front().exam.ids.source));
  if (follows_a_row && !row.own_name.empty() && are_other_visits(parts.front().exam.ids, row.ids))
    throw InputError(
        fmt::format("{}: this row is of the same exam as {}, but its date or study UID differs; give each "
                    "exam its own name, or rename the column 'exam'",
                    row.ids.source, parts.front().exam.ids.source));
  parts.push_back({std::move(row), keys, false, std::to_string(counts.tables)});
}

// Without UIDs, a corrected value cannot be told from a further event. So one table must have all the events
// that the others have.
void Collection::refuse_differing_tables(const std::vector<Part>& parts) {
  std::map<std::string, std::size_t> of_table;
  std::set<std::string> all;
  for (const Part& part : parts) {
    for (std::size_t i = 0; i < part.keys.size(); ++i) {
      if (part.is_report) return;
      if (!part.exam.events[i].uid.empty()) continue;
      ++of_table[part.file];
      all.insert(part.keys[i]);
    }
  }
  if (!all.empty() &&
      std::ranges::none_of(of_table, [&](const auto& table) { return table.second == all.size(); }))
    throw InputError(
        fmt::format("{}: this exam is also at {}, with other events; keep its rows in one table, or give the "
                    "events' UIDs",
                    parts.back().exam.ids.source, parts.front().exam.ids.source));
}

// Reports are put in the order of their first irradiations, so that the order of the files changes nothing.
// Of those that start together, the fullest and then the newest comes first, and its values are kept.
Exam Collection::merged(Parts whole) {
  std::ranges::stable_sort(whole.parts, [](const Part& a, const Part& b) {
    if (!a.is_report || !b.is_report) return a.is_report && !b.is_report;
    return std::tuple(a.exam.ids.start, b.keys.size(), b.exam.ids.written, a.file) <
           std::tuple(b.exam.ids.start, a.keys.size(), a.exam.ids.written, b.file);
  });
  refuse_differing_tables(whole.parts);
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

// A table seldom has the study's UID, so its exams are also matched with the reports by their accession
// numbers.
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
      if (!repeats_report(exams[i], report)) continue;
      fill_in_exam(report, exams[i]);
      counts.repeated_events += exams[i].events.size();
      exams[i].identity.clear();
    }
  }
  std::erase_if(exams, [](const Exam& exam) { return exam.identity.empty(); });
  return exams;
}

}  // namespace kerma::exams
