#include "database/exams.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/error.hpp"
#include "io/text.hpp"
#include "io/yaml.hpp"
#include "scanner/current_reader.hpp"

namespace kerma::database {
namespace {

void require(bool holds, const char* otherwise) {
  if (!holds) throw InputError(otherwise);
}

// Refuses what no database could answer, and reads the table of currents.
class Checker {
 public:
  Checker(std::filesystem::path folder, InputFiles& inputs) : folder_(std::move(folder)), inputs_(inputs) {}

  void finish(Exam& exam) {
    if (same_letters(exam.sex, "m") || same_letters(exam.sex, "male")) exam.sex = "male";
    if (same_letters(exam.sex, "f") || same_letters(exam.sex, "female")) exam.sex = "female";
    require(!exam.phantom.empty() || (!exam.sex.empty() && exam.age_years),
            "give sex and age_years, or phantom");
    require(!exam.phantom.empty() || exam.sex == "male" || exam.sex == "female",
            "sex is not male, female, m or f");
    require(exam.range.empty() ? exam.from_mm && exam.to_mm : !exam.from_mm && !exam.to_mm,
            "give either range, or from_mm and to_mm");
    require(!exam.from_mm || exam.from_mm != exam.to_mm, "the range has no length");
    check_output(exam);
    if (exam.current_file.empty()) return;
    const auto [known, is_new] = currents_.try_emplace(exam.current_file);
    try {
      if (is_new)
        known->second.grid =
            std::make_shared<CurrentGrid>(read_current_by_z(folder_ / exam.current_file, inputs_));
    } catch (const InputError& error) {
      known->second.fault = error.what();
    }
    exam.current = known->second.grid;
    require(exam.current != nullptr, known->second.fault.c_str());
  }

 private:
  struct Current {
    std::shared_ptr<const CurrentGrid> grid;
    std::string fault;
  };

  static void check_output(const Exam& exam) {
    require(exam.ctdi_phantom_cm.value_or(16) == 16 || exam.ctdi_phantom_cm == 32,
            "ctdi_phantom_cm is not 16 or 32");
    require(!exam.ctdivol_mGy || exam.ctdi_phantom_cm,
            "give ctdi_phantom_cm with ctdivol_mGy, 16 or 32 as the console says: the doses differ twofold "
            "between them");
    const bool timed = !exam.current_file.empty() && !exam.ctdivol_mGy && exam.rotation_time_s;
    const std::array ways = {exam.ctdivol_mGy.has_value(), exam.mas_per_rotation.has_value(),
                             exam.effective_mas.has_value(), timed};
    require(
        std::ranges::count(ways, true) == 1,
        "give exactly one of ctdivol_mGy, mas_per_rotation, effective_mas, and current with rotation_time_s");
    require(exam.current_file.empty() || exam.ctdivol_mGy || timed,
            "a table of currents takes ctdivol_mGy or rotation_time_s, not mAs");
    require(exam.pitch || exam.ctdivol_mGy || exam.effective_mas,
            "give pitch, without which mAs does not fix the dose");
  }

  std::filesystem::path folder_;
  InputFiles& inputs_;
  std::map<std::string, Current> currents_;
};

// What a column may be meant as, if the table has none of the columns that `instead` lists.
struct Lookalike {
  Table::Names patterns, instead;
};

// Such a column, left unread, would leave doses that seem right.
void refuse_lookalike(const Table& table, const std::string& header) {
  const std::vector<Lookalike> lookalikes = {
      {{"*weight*", "*mass*", "wt*", "wed*", "dw*", "*diameter*"},
       {"mass_kg", "weight_kg", "water_equivalent_diameter_mm", "wed_mm"}},
      {{"*overrang*", "*overang*", "*overscan*"}, {"overrange_mm"}},
      {{"kv*", "*kv", "*kvp*", "*voltage*"}, {"kvp", "kv"}},
      {{"*bowtie*", "*filter*"}, {"bowtie"}},
      {{"*collimat*"}, {"collimation_mm"}},
      {{"currentfile", "currenttable", "currentcsv", "mafile", "matable"}, {"current"}}};
  const std::string key = name_key(header);
  for (const ExamColumn& column : exam_columns()) {
    if (std::ranges::any_of(column.names, [&](const std::string& name) { return name_key(name) == key; }) &&
        column.text != &Exam::id)
      table.fail(fmt::format("{} and another column both give {}", quoted_text(header), column.names[0]));
  }
  for (const auto& [patterns, instead] : lookalikes) {
    if (table.find(instead) || std::ranges::none_of(patterns, [&](const std::string& pattern) {
          return matches_wildcard(key, pattern);
        }))
      continue;
    table.fail(fmt::format(
        "the column {} would go unread; if it is {}, in that unit, call it so, and otherwise remove it",
        quoted_text(header), fmt::join(instead, " or ")));
  }
}

void check_unread(const Table& table, const std::vector<std::optional<std::size_t>>& read,
                  InputFiles& inputs) {
  std::vector<std::string> unread;
  for (std::size_t i = 0; i < table.header().size(); ++i) {
    if (name_key(table.header()[i]).empty() || std::ranges::find(read, i) != read.end()) continue;
    refuse_lookalike(table, table.header()[i]);
    unread.push_back(quoted_text(table.header()[i]));
  }
  if (!unread.empty())
    inputs.warn(fmt::format("these columns of the exams are not read: {}", fmt::join(unread, ", ")));
}

void read_cell(const Table& table, std::size_t row, std::size_t place, const ExamColumn& column, Exam& exam) {
  const std::string_view text = trimmed(table.text(row, place));
  if (text.empty()) return;
  if (column.text != nullptr) {
    exam.*column.text = text;
    return;
  }
  const double value = table.number(row, place);
  if (value < column.low || value > column.high)
    table.fail(row, place,
               fmt::format("{:g} is outside the allowed {:g} to {:g}", value, column.low, column.high));
  exam.*column.number = value;
}

}  // namespace

const std::vector<ExamColumn>& exam_columns() {
  static const std::vector<ExamColumn> kColumns = {
      {{"exam", "exam_id", "id"}, "A name for it", &Exam::id},
      {{"phantom"}, "A phantom's name, in place of the next five", &Exam::phantom},
      {{"sex"}, "male or female", &Exam::sex},
      {{"age_years", "age"}, "The patient's age", nullptr, &Exam::age_years, 0, 150},
      {{"mass_kg", "weight_kg"}, "The patient's mass", nullptr, &Exam::mass_kg, 0.1, 1000},
      {{"water_equivalent_diameter_mm", "wed_mm"},
       "Its mean over the range; preferred to the mass",
       nullptr,
       &Exam::water_diameter_mm,
       10,
       2000},
      {{"group"}, "The phantoms to choose among, such as arms-up", &Exam::group},
      {{"scanner"}, "Needed if the database has several, as are the next three", &Exam::scanner},
      {{"kvp", "kv"}, "The voltage", nullptr, &Exam::kvp, 1, 1000},
      {{"bowtie"}, "The bowtie", &Exam::bowtie},
      {{"collimation_mm"}, "The nominal collimation", nullptr, &Exam::collimation_mm, 0.01, 1e4},
      {{"range"}, "A landmark range, such as chest", &Exam::range},
      {{"from_mm"}, "In its place: one end, in the phantom's z", nullptr, &Exam::from_mm, -1e5, 1e5},
      {{"to_mm"}, "The other end", nullptr, &Exam::to_mm, -1e5, 1e5},
      {{"overrange_mm"}, "The travel past each end", nullptr, &Exam::overrange_mm, 0, 1000},
      {{"ctdivol_mGy", "ctdivol"}, "The scan's mean CTDIvol", nullptr, &Exam::ctdivol_mGy, 1e-4, 1e4},
      {{"ctdi_phantom_cm"}, "16 or 32, which it refers to", nullptr, &Exam::ctdi_phantom_cm, 16, 32},
      {{"mas_per_rotation"},
       "In place of CTDIvol, with the pitch",
       nullptr,
       &Exam::mas_per_rotation,
       1e-3,
       1e5},
      {{"effective_mas"}, "In place of CTDIvol", nullptr, &Exam::effective_mas, 1e-3, 1e5},
      {{"pitch"}, "The pitch", nullptr, &Exam::pitch, 0.01, 100},
      {{"current"}, "A table of z_mm and mA", &Exam::current_file},
      {{"rotation_time_s"},
       "With that table and the pitch, in place of CTDIvol",
       nullptr,
       &Exam::rotation_time_s,
       0.01,
       100}};
  return kColumns;
}

std::vector<Exam> read_exams(const std::filesystem::path& path, InputFiles& inputs) {
  const Table table =
      Table::read(path, {{"range", "from_mm"}, {"sex", "phantom"}}, inputs, Table::LongRows::kKeep);
  std::vector<std::optional<std::size_t>> places;
  for (const ExamColumn& column : exam_columns()) places.push_back(table.find(column.names));
  check_unread(table, places, inputs);
  Checker checker(path.parent_path(), inputs);
  std::vector<Exam> exams(table.rows());
  for (std::size_t row = 0; row < exams.size(); ++row) {
    Exam& exam = exams[row];
    if (!places[0]) exam.id = std::to_string(row + 1);
    try {
      for (std::size_t k = 0; k < places.size(); ++k) {
        if (const std::optional<std::size_t> place = places[k])
          read_cell(table, row, *place, exam_columns()[k], exam);
        if (k == 0) table.check_row(row);
      }
      checker.finish(exam);
    } catch (const InputError& error) {
      exam.fault = error.what();
    }
  }
  return exams;
}

Exam exam_of(const std::map<std::string, std::string>& cells, InputFiles& inputs) {
  Exam exam;
  for (const ExamColumn& column : exam_columns()) {
    const auto cell = cells.find(column.names[0]);
    if (cell == cells.end()) continue;
    if (column.text != nullptr) exam.*column.text = cell->second;
    if (column.number != nullptr)
      exam.*column.number = Node::of_texts({cell->second}, cell->first).number(column.low, column.high);
  }
  Checker(".", inputs).finish(exam);
  return exam;
}

}  // namespace kerma::database
