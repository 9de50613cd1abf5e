#include "workflow/exams/table_reader.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>

#include "core/error.hpp"
#include "core/index.hpp"
#include "formats/patient_words.hpp"
#include "formats/workbook.hpp"
#include "io/digest.hpp"
#include "io/text.hpp"
#include "workflow/exams/table_cells.hpp"

namespace kerma::exams {
namespace {

ReportedExam exam_of_row(const RowCells& cells, std::string source) {
  ReportedExam exam;
  std::string date = cells.text(Field::kDate);
  if (const std::optional<std::chrono::sys_days> day = day_of_date(date)) {
    const std::chrono::year_month_day parts(*day);
    date = fmt::format("{:04}{:02}{:02}", int{parts.year()}, unsigned{parts.month()}, unsigned{parts.day()});
  }
  exam.ids = {cells.text(Field::kStudyUid),
              cells.text(Field::kAccession),
              cells.text(Field::kPatientId),
              cells.text(Field::kPatientName),
              date,
              cells.text(Field::kTime),
              std::move(source)};
  exam.own_name = cells.text(Field::kExam);
  exam.description = cells.text(Field::kDescription);
  exam.patient = cells.patient();
  return exam;
}

// Returns a digest of what an event says, however a table has spelt it.
std::string digest_of_event(const ReportedEvent& event) {
  return Digest::of(event.type, lower_case(event.protocol), event.tubes, event.ctdivol_mGy, event.dlp_mGy_cm,
                    event.length_mm, event.start_cm, event.end_cm);
}

// A spreadsheet may drop the seconds and the leading zero of a time such as 09:05:31.
std::string minute_of(const std::string& time) {
  const std::vector<std::string_view> parts = split(time, ':');
  return parts.size() < 2 ? time : fmt::format("{:0>2}:{:.2}", parts[0], parts[1]);
}

// Returns what tells a row's exam from all others, or nothing if the row has no id. One accession number may
// cover several studies, which a row for each exam keeps apart by their times.
std::optional<std::string> identity_of_row(const ReportedExam& exam, bool is_whole_exam) {
  const ExamIds& ids = exam.ids;
  if (!exam.own_name.empty()) return "exam " + lower_case(exam.own_name);
  if (!ids.study_uid.empty()) return identity_of_study(ids.study_uid);
  if (ids.accession.empty() && (ids.patient_id.empty() || ids.date.empty()) &&
      (!is_whole_exam || ids.start.empty()))
    return std::nullopt;
  return fmt::format("row\n{}\n{}\n{}\n{}", lower_case(ids.accession), lower_case(ids.patient_id),
                     ids.accession.empty() ? ids.date : loose_date(ids.date),
                     is_whole_exam ? minute_of(ids.start) : "");
}

// A length decides an event's dose if its DLP or its CTDIvol is missing, so its unit must then be certain.
// OpenREM, whose headings are numbered, gives mm.
void refuse_doubtful_length(const TextTable& table, const std::vector<Columns>& events) {
  const Columns& columns = events.front();
  const std::optional<Column>& length = columns.at(row(Field::kLength));
  if (events.size() == 1 && length && !length->unit &&
      !(columns.at(row(Field::kDlp)) && columns.at(row(Field::kCtdivol))) &&
      !name_key(table.header()[length->index]).starts_with("e1"))
    table.fail(fmt::format("the column {} needs its unit, as in 'Scan length (mm)'",
                           quoted_text(table.header()[length->index])));
}

// Returns whether a row is a spreadsheet's sum of the rows above it.
bool is_total(const std::string& first_cell, const RowCells& cells) {
  const std::string key = name_key(first_cell);
  return (key == "total" || key == "totals" || key == "sum" || key == "summe" || key == "grandtotal") &&
         std::ranges::all_of(std::array{Field::kProtocol, Field::kRegion}, [&](Field field) {
           return cells.text(field).empty() || cells.text(field) == first_cell;
         });
}

void read_rows(const TextTable& table, const std::string& name, const Headings& headings, InputFiles& inputs,
               Collection& collection) {
  std::vector<std::string> unused;
  const std::vector<Columns> events = headings.columns_of(table, unused);
  refuse_doubtful_length(table, events);
  if (!unused.empty())
    inputs.warn(fmt::format("{}: these columns are not used; --columns can say what they hold: {}", name,
                            printable(fmt::format("{}", fmt::join(unused, ", ")))));
  // An event or an exam without an id is known by what it says, and by how often this table has said that
  // before. So a table that is given twice counts once, and two like events in one table count twice.
  std::map<std::string, int> seen;
  const auto counted = [&](const std::string& key) { return fmt::format("{} {}", key, ++seen[key]); };
  for (std::size_t line = 0; line < table.rows(); ++line) {
    // A table that was joined from several exports repeats its header.
    if (table.text(line, 0) == table.header()[0] &&
        table.text(line, table.header().size() - 1) == table.header().back())
      continue;
    const RowCells first(table, line, events.front());
    if (is_total(table.text(line, 0), first)) continue;
    if (first.text(Field::kCurrents).empty()) table.check_row(line);
    ReportedExam exam = exam_of_row(first, fmt::format("{}:{}", name, table.line(line)));
    std::string said;
    for (const Columns& columns : events) {
      const RowCells cells(table, line, columns);
      if (cells.has_event()) said += digest_of_event(exam.events.emplace_back(cells.event()));
    }
    exam.lacks_events = exam.events.empty();
    const std::string identity = identity_of_row(exam, events.size() > 1)
                                     .value_or(counted(Digest::of(said, exam.patient, exam.ids.patient_id)));
    std::vector<std::string> keys;
    keys.reserve(exam.events.size());
    for (const ReportedEvent& event : exam.events)
      keys.push_back(counted(sha256(identity + digest_of_event(event))));
    collection.add_rows(identity, std::move(exam), keys);
  }
}

}  // namespace

void read_exam_table(const std::filesystem::path& path, const Headings& headings, InputFiles& inputs,
                     Collection& collection) {
  const std::vector<TextTable::Names> required = {headings.of_output()};
  if (held_kind(path) || !is_workbook(path))
    return read_rows(TextTable::read(path, required, inputs, TextTable::LongRows::kKeep), path.string(),
                     headings, inputs, collection);
  // OpenREM's workbooks repeat their events in further sheets, so only the first sheet of exams is read.
  std::string fault = path.string() + ": the workbook has no sheet";
  const std::vector<Sheet> sheets = read_workbook(path);
  for (const Sheet& sheet : sheets) {
    const std::string name = fmt::format("{}({})", path.string(), sheet.name);
    std::optional<TextTable> table;
    try {
      table = TextTable::parse(sheet.csv, name, required, TextTable::LongRows::kKeep);
    } catch (const InputError& error) {
      if (&sheet == &sheets.front()) fault = error.what();
      continue;
    }
    if (&sheet != &sheets.back())
      inputs.warn(name +
                  ": only this sheet is read; save any other that holds further exams as a file of its own");
    return read_rows(*table, name, headings, inputs, collection);
  }
  throw InputError(fault);
}

}  // namespace kerma::exams
