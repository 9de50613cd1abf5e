#include "workflow/exams/table_columns.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/index.hpp"
#include "formats/patient_words.hpp"
#include "io/text.hpp"

namespace kerma::exams {
namespace {

constexpr std::size_t kFields = row(Field::kCount);

// These name the fields in order, in the built-in table of headings and in the user's.
constexpr std::array<const char*, kFields> kFieldNames = {"exam",
                                                          "study_uid",
                                                          "accession",
                                                          "patient_id",
                                                          "patient_name",
                                                          "date",
                                                          "time",
                                                          "birth_date",
                                                          "description",
                                                          "sex",
                                                          "age",
                                                          "height",
                                                          "mass",
                                                          "pregnant",
                                                          "pregnant_weeks",
                                                          "water_equivalent_diameter",
                                                          "model",
                                                          "event_uid",
                                                          "type",
                                                          "protocol",
                                                          "region",
                                                          "start",
                                                          "end",
                                                          "kvp",
                                                          "current",
                                                          "max_current",
                                                          "rotation_time",
                                                          "filter",
                                                          "second_kvp",
                                                          "second_current",
                                                          "collimation",
                                                          "pitch",
                                                          "length",
                                                          "exposure_time",
                                                          "modulation",
                                                          "modulation_strength",
                                                          "currents",
                                                          "ctdivol",
                                                          "dlp",
                                                          "ctdi_phantom"};

Field read_field(const TextTable& table, std::size_t line, std::size_t column) {
  const std::string& name = table.text(line, column);
  const auto* const found = std::ranges::find(kFieldNames, name_key(name), name_key);
  if (found == kFieldNames.end())
    table.fail(line, column,
               fmt::format("{} is not a field; did you mean {}?", quoted_text(name),
                           nearest(name, {kFieldNames.begin(), kFieldNames.end()})));
  return static_cast<Field>(found - kFieldNames.begin());
}

// Takes the number off a heading such as "E12 Scanning length". Returns 0 if it has none.
std::size_t drop_event_number(std::string& heading) {
  constexpr std::size_t kMostEvents = 1000;
  const std::size_t end = heading.find_first_not_of("0123456789", 1);
  if (end == std::string::npos || end < 2 || (heading[0] != 'E' && heading[0] != 'e')) return 0;
  const std::uint64_t number = parse_count(heading.substr(1, end - 1)).value_or(0);
  if (number > kMostEvents) return 0;
  heading.erase(0, end);
  return number;
}

}  // namespace

const std::map<std::string, double>& units_of(Field field) {
  using Units = std::map<std::string, double>;
  constexpr double kPoundKg = 0.45359237, kInchCm = 2.54;
  static const Units kNone, kLengths = {{"mm", 1}, {"cm", 10}}, kTimes = {{"s", 1}, {"sec", 1}, {"ms", 1e-3}},
                            kCurrents = {{"ma", 1}}, kVoltages = {{"kv", 1}, {"kvp", 1}},
                            kCentimetres = {{"cm", 1}};
  static const std::map<Field, Units> kUnits = {
      {Field::kAge,
       {{"y", 1}, {"yr", 1}, {"yrs", 1}, {"years", 1}, {"months", 1.0 / 12}, {"days", 1 / kDaysPerYear}}},
      {Field::kHeight,
       {{"cm", 1}, {"m", 100}, {"mm", 0.1}, {"in", kInchCm}, {"inch", kInchCm}, {"inches", kInchCm}}},
      {Field::kMass, {{"kg", 1}, {"g", 1e-3}, {"lb", kPoundKg}, {"lbs", kPoundKg}, {"pounds", kPoundKg}}},
      {Field::kPregnantWeeks, {{"wk", 1}, {"weeks", 1}}},
      {Field::kWaterDiameter, kLengths},
      {Field::kCollimation, kLengths},
      {Field::kLength, kLengths},
      {Field::kStart, kCentimetres},
      {Field::kEnd, kCentimetres},
      {Field::kPhantom, kCentimetres},
      {Field::kKvp, kVoltages},
      {Field::kSecondKvp, kVoltages},
      {Field::kCurrent, kCurrents},
      {Field::kMostCurrent, kCurrents},
      {Field::kSecondCurrent, kCurrents},
      {Field::kRotationTime, kTimes},
      {Field::kExposureTime, kTimes},
      {Field::kCtdivol, {{"mgy", 1}, {"gy", 1000}}},
      {Field::kDlp,
       {{"mgycm", 1},
        {"mgyxcm", 1},
        {"mgy\u00B7cm", 1},
        {"mgy\u00D7cm", 1},
        {"gycm", 1000},
        {"cgycm", 10},
        {"mgymm", 0.1}}}};
  const auto found = kUnits.find(field);
  return found == kUnits.end() ? kNone : found->second;
}

Headings::Headings(const std::optional<std::string>& own, InputFiles& inputs) {
  if (own) {
    const TextTable table = TextTable::read(*own, {{"heading"}, {"field"}}, inputs);
    const std::optional<std::size_t> units = table.find({"unit"});
    for (std::size_t line = 0; line < table.rows(); ++line) {
      Meaning meaning = {read_field(table, line, table.column({"field"})), {}, 0};
      if (const std::string unit = units ? name_key(table.text(line, *units)) : ""; !unit.empty()) {
        if (!units_of(meaning.field).contains(unit))
          table.fail(line, *units, "this is not a unit of that field");
        meaning.unit = units_of(meaning.field).at(unit);
      }
      meanings_.emplace(name_key(table.text(line, "heading")), meaning);
    }
  }
  const TextTable table = TextTable::read(inputs.data_folder() / "protocols/exams/headings.csv",
                                          {{"field"}, {"headings"}}, inputs);
  std::size_t rank = 0;
  for (std::size_t line = 0; line < table.rows(); ++line) {
    const Field field = read_field(table, line, table.column({"field"}));
    for (const std::string_view heading : split(table.text(line, "headings"), '/')) {
      meanings_.emplace(name_key(heading), Meaning{field, {}, ++rank});
      for (const auto& [unit, size] : units_of(field)) {
        for (const char* between : {"", "in"})
          meanings_.emplace(name_key(heading) + between + unit, Meaning{field, size, rank});
      }
    }
  }
}

TextTable::Names Headings::of_output() const {
  TextTable::Names names = {"DLP or CTDIvol"};
  for (const auto& [key, meaning] : meanings_) {
    if (meaning.field == Field::kDlp || meaning.field == Field::kCtdivol)
      names.insert(names.end(), {key, "e1" + key});
  }
  return names;
}

std::vector<Columns> Headings::columns_of(const TextTable& table, std::vector<std::string>& unused) const {
  std::map<std::size_t, Columns> by_event = {{0, {}}};
  std::map<std::pair<std::size_t, Field>, std::size_t> ranks;
  for (std::size_t index = 0; index < table.header().size(); ++index) {
    std::string heading = table.header()[index];
    const std::size_t event = meanings_.contains(name_key(heading)) ? 0 : drop_event_number(heading);
    const auto found = meanings_.find(name_key(heading));
    if (found == meanings_.end()) {
      if (event <= 1 && !heading.empty()) unused.push_back(table.header()[index]);
      continue;
    }
    const Meaning& meaning = found->second;
    const auto [rank, is_new] = ranks.try_emplace({event, meaning.field}, meaning.rank);
    if (!is_new && rank->second <= meaning.rank) continue;
    rank->second = meaning.rank;
    by_event[event].at(row(meaning.field)) = Column{index, meaning.unit};
  }
  const Columns of_exam = by_event.extract(0).mapped();
  if (by_event.empty()) return {of_exam};
  std::vector<Columns> events;
  for (auto& [number, own] : by_event) {
    // A DLP beside numbered events is their total, so only what describes the exam is taken over.
    for (std::size_t field = 0; field <= row(Field::kModel); ++field) {
      if (!own.at(field)) own.at(field) = of_exam.at(field);
    }
    events.push_back(own);
  }
  return events;
}

}  // namespace kerma::exams
