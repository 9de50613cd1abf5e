#include "workflow/database/matching.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <set>

#include "core/error.hpp"
#include "io/text.hpp"
#include "workflow/database/placement.hpp"

namespace kerma::database {
namespace {

// Returns the age band, from 0 to 5. The bands are those of the newborn, the children of 1, 5, 10 and 15
// years, and the adult.
int age_band(double years) {
  constexpr std::array kStarts = {0.5, 3.0, 8.0, 13.0, 18.0};
  return static_cast<int>(std::ranges::upper_bound(kStarts, years) - kStarts.begin());
}

// Returns the entries whose phantoms have the exam's sex and group, and are within `bands` age bands of the
// patient.
std::vector<Match> with_sex_and_age(const std::vector<Match>& all, const Exam& exam, int bands) {
  const bool one_group =
      std::ranges::all_of(all, [&](const Match& one) { return one.patient->group == all[0].patient->group; });
  std::vector<Match> found;
  for (const Match& one : all) {
    const Patient& patient = *one.patient;
    if (patient.sex == exam.sex &&
        ((one_group && exam.group.empty()) || same_letters(patient.group, exam.group)) &&
        !std::isnan(patient.age_years) &&
        std::abs(age_band(patient.age_years) - age_band(exam.age_years.value_or(0))) <= bands)
      found.push_back(one);
  }
  // Phantoms without the exam's landmark range are dropped. If all lack it, they are kept, so that the error
  // message will name the missing range.
  const auto lacks_range = [&](const Match& one) { return one.patient->find_range(exam.range) == nullptr; };
  if (!std::ranges::all_of(found, lacks_range)) std::erase_if(found, lacks_range);
  return found;
}

// Returns the phantom's mass, or its water-equivalent diameter if the exam gives one. The patient's diameter
// is a mean over the imaged range, so the phantom's must be too.
double size_of(const Match& match, const Exam& exam) {
  const Patient& patient = *match.patient;
  if (!exam.water_diameter_mm) return patient.mass_kg;
  ZRange imaged;
  try {
    imaged = place_scan(patient, *match.entry, exam).imaged;
  } catch (const InputError&) {
    imaged = range_on(patient, exam);  // The error recurs later if this phantom is chosen.
  }
  return patient.size_over(imaged).value_or(Patient::Size{0, NAN}).water_diameter_mm;
}

// Returns the candidate that has the patient's size, or the two on either side with their weights. If the
// patient's size is outside theirs, it returns none and describes their range in `span`.
std::vector<Match> bracket_size(const std::vector<Match>& candidates, const Exam& exam, std::string& span) {
  constexpr double kSameSize = 0.01;
  const double wanted = exam.water_diameter_mm.value_or(exam.mass_kg.value_or(0));
  std::vector<std::pair<double, Match>> sized;
  for (const Match& one : candidates) {
    if (const double size = size_of(one, exam); size > 0) sized.emplace_back(size, one);
  }
  if (sized.empty()) return {};
  std::ranges::stable_sort(sized, {}, [](const auto& one) { return one.first; });
  const auto closest =
      std::ranges::min(sized, {}, [&](const auto& one) { return std::abs(one.first - wanted); });
  if (std::abs(wanted / closest.first - 1) <= kSameSize) return {closest.second};
  const auto above = std::ranges::find_if(sized, [&](const auto& one) { return one.first >= wanted; });
  if (above == sized.begin() || above == sized.end()) {
    span = fmt::format(", {:.4g} to {:.4g}", sized.front().first, sized.back().first);
    return {};
  }
  std::vector<Match> pair = {above[-1].second, above->second};
  pair[1].weight = (wanted - above[-1].first) / (above->first - above[-1].first);
  pair[0].weight = 1 - pair[1].weight;
  return pair;
}

// Sorts the candidates into rows of one height, from the shortest to the tallest. Those of unknown height are
// left out.
std::map<double, std::vector<Match>> rows_by_height(const std::vector<Match>& candidates) {
  constexpr double kSameHeightCm = 1;
  std::map<double, std::vector<Match>> rows;
  for (const Match& one : candidates) {
    const double height_cm = one.patient->height_cm;
    if (std::isnan(height_cm)) continue;
    const auto near = rows.lower_bound(height_cm - kSameHeightCm);
    rows[near != rows.end() && near->first <= height_cm + kSameHeightCm ? near->first : height_cm].push_back(
        one);
  }
  return rows;
}

// Interpolates over the size in the rows of phantoms whose heights lie on either side of `height_cm`, and
// then between those rows. Beyond the rows, the nearest serves alone. Returns nothing unless the rows cover
// the patient's size.
std::vector<Match> bracket_height_and_size(const std::vector<Match>& candidates, const Exam& exam,
                                           double height_cm) {
  constexpr double kSameHeight = 0.003;
  const std::map<double, std::vector<Match>> rows = rows_by_height(candidates);
  if (rows.size() < 2 || std::isnan(height_cm)) return {};
  std::string span;
  const auto above = rows.lower_bound(height_cm * (1 - kSameHeight));
  if (above == rows.end()) return bracket_size(rows.rbegin()->second, exam, span);
  if (above == rows.begin() || above->first <= height_cm * (1 + kSameHeight))
    return bracket_size(above->second, exam, span);
  const auto below = std::prev(above);
  const double share = (height_cm - below->first) / (above->first - below->first);
  // Bodies of one mass for each cm are about equally thick, and so have the most similar doses. If a row does
  // not reach that mass, the patient's own mass is tried in both.
  for (const bool is_scaled : {true, false}) {
    std::vector<Match> found;
    int covered = 0;
    for (const auto& [own, weight] : {std::pair{below, 1 - share}, {above, share}}) {
      Exam alike = exam;
      if (alike.mass_kg && is_scaled) *alike.mass_kg *= own->first / height_cm;
      const std::vector<Match> some = bracket_size(own->second, alike, span);
      covered += some.empty() ? 0 : 1;
      for (const Match& one : some) found.push_back({one.patient, one.entry, weight * one.weight});
    }
    if (covered == 2) return found;
  }
  return {};
}

// Throws InputError unless two phantoms start and end at nearly the same z. Otherwise a z that the exam gives
// would mean different anatomy in each.
void check_same_z_extent(const Patient& a, const Patient& b) {
  constexpr double kMostShiftMm = 20;
  const auto top = [](const Patient& one) { return one.sections.edge_mm(one.sections.count); };
  if (std::abs(a.sections.low_mm - b.sections.low_mm) > kMostShiftMm ||
      std::abs(top(a) - top(b)) > kMostShiftMm)
    throw InputError(fmt::format(
        "it falls between {} and {}, whose z differ; give a landmark range and no current, or name a phantom",
        a.name, b.name));
}

// Chooses among the entries by sex, age and size. The neighbouring age bands are tried if the patient's own
// does not cover the patient's size.
std::vector<Match> match_patient(const std::vector<Match>& all, const Exam& exam) {
  std::vector<Match> found = with_sex_and_age(all, exam, 0);
  if (found.empty()) {
    throw InputError(
        fmt::format("there is no {} phantom for the age of {:g}{} with {}; name a phantom instead", exam.sex,
                    exam.age_years.value_or(0),
                    exam.group.empty() ? "" : fmt::format(" in the group {}", quoted_text(exam.group)),
                    all[0].entry->beam.description()));
  }
  if (!exam.mass_kg && !exam.water_diameter_mm) {
    if (found.size() > 1) std::erase_if(found, [](const Match& one) { return !one.patient->is_reference; });
    if (found.size() != 1)
      throw InputError(
          "several phantoms have this sex and age; give mass_kg or water_equivalent_diameter_mm");
    return found;
  }
  std::string span;
  // A patient whose height is not given is taken to be as tall as the reference phantom.
  const auto reference =
      std::ranges::find_if(found, [](const Match& one) { return one.patient->is_reference; });
  std::vector<Match> by_height = bracket_height_and_size(
      found, exam, exam.height_cm.value_or(reference != found.end() ? reference->patient->height_cm : NAN));
  found = by_height.empty() ? bracket_size(found, exam, span) : std::move(by_height);
  if (found.empty()) found = bracket_size(with_sex_and_age(all, exam, 1), exam, span);
  if (found.empty()) {
    throw InputError(fmt::format("{} is {:g}, outside that of the phantoms{}; doses are not extrapolated",
                                 exam.water_diameter_mm ? "water_equivalent_diameter_mm" : "mass_kg",
                                 exam.water_diameter_mm.value_or(exam.mass_kg.value_or(0)), span));
  }
  if (exam.from_mm || exam.current) {
    for (const Match& other : found) check_same_z_extent(*found[0].patient, *other.patient);
  }
  return found;
}

}  // namespace

Matcher::Matcher(const Database& database) : database_(database) {
  for (const Entry& entry : database.entries) {
    const auto known = std::ranges::find_if(
        by_beam_, [&](const std::vector<Match>& some) { return some[0].entry->beam == entry.beam; });
    (known == by_beam_.end() ? by_beam_.emplace_back() : *known)
        .push_back({database.find(entry.phantom), &entry});
  }
}

const std::vector<Match>& Matcher::with_beam(const Exam& exam) const {
  std::vector<const std::vector<Match>*> left;
  left.reserve(by_beam_.size());
  for (const std::vector<Match>& some : by_beam_) left.push_back(&some);
  if (left.empty()) throw InputError("the database is empty");
  const auto narrow = [&]<class Value>(const char* column, Value Beam::*member,
                                       const std::optional<Value>& wanted) {
    std::set<Value> offered;
    for (const std::vector<Match>* some : left) offered.insert(some->front().entry->beam.*member);
    if (wanted ? !offered.contains(*wanted) : offered.size() > 1)
      throw InputError(fmt::format("{} is {}; the database has {}{}", column,
                                   wanted ? quoted_text(fmt::format("{}", *wanted)) : "missing",
                                   fmt::join(offered, ", "),
                                   left.size() < by_beam_.size() ? " for the rest of this beam" : ""));
    if (wanted)
      std::erase_if(
          left, [&](const std::vector<Match>* some) { return some->front().entry->beam.*member != *wanted; });
  };
  const auto given = [](const std::string& text) {
    return text.empty() ? std::nullopt : std::optional(lower_case(text));
  };
  narrow("scanner", &Beam::scanner, given(exam.scanner));
  narrow("kvp", &Beam::kvp, exam.kvp);
  narrow("bowtie", &Beam::bowtie, given(exam.bowtie));
  narrow("collimation_mm", &Beam::collimation_mm, exam.collimation_mm);
  // An exam that names no filter had none, even if the database has only filtered beams.
  narrow("filter", &Beam::filter, std::optional(given(exam.filter).value_or(kNoFilter)));
  return *left[0];
}

std::vector<Match> Matcher::match(const Exam& exam) const {
  const std::vector<Match>& all = with_beam(exam);
  if (exam.phantom.empty()) return match_patient(all, exam);
  const auto named = std::ranges::find(all, database_.find(exam.phantom), &Match::patient);
  if (named != all.end()) return {*named};
  // The error message does not quote the phantom's name that the exam gave, since it may be the path of a
  // patient's images.
  constexpr std::size_t kMostListed = 12;
  std::vector<std::string> names(std::min(all.size(), kMostListed));
  for (std::size_t i = 0; i < names.size(); ++i) names[i] = all[i].patient->name;
  throw InputError(fmt::format("the database has no phantom of this name with {}, only {}{}",
                               all[0].entry->beam.description(), fmt::join(names, ", "),
                               all.size() > kMostListed ? " and more" : ""));
}

}  // namespace kerma::database
