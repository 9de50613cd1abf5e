// Reads the cells of one row of a table of exams, in the spellings and units that people use.
#pragma once

#include "formats/reported_exam.hpp"
#include "workflow/exams/table_columns.hpp"

namespace kerma::exams {

// A cell that is empty, or says that its value is unknown, gives a missing value. A cell that cannot be read
// throws an InputError that names its line and column.
class RowCells {
 public:
  // The table and the columns must outlive this object.
  RowCells(const TextTable& table, std::size_t line, const Columns& columns)
      : table_(table), line_(line), columns_(columns) {}

  std::string text(Field field) const;
  // Whether any of the columns that describe the event itself is filled in.
  bool has_event() const;
  ReportedPatient patient() const;
  ReportedEvent event() const;

 private:
  const std::optional<Column>& column(Field field) const {
    return columns_.at(static_cast<std::size_t>(field));
  }
  // Whether the table has the layout of NCICT, in which numbers stand for the sex and the CTDI phantom.
  bool is_ncict() const { return column(Field::kStart) && column(Field::kEnd); }
  [[noreturn]] void fail(Field field, const std::string& expected) const;
  // Returns the number in kerma's unit. If neither the cell nor its heading names a unit, a number below
  // `small` is multiplied by `small_unit`, and any other is taken as it is.
  std::optional<double> number(Field field, double small = 0, double small_unit = 1) const;
  std::optional<double> age_years() const;
  std::optional<double> height_cm() const;
  bool is_pregnant() const;
  EventType type() const;
  std::optional<double> phantom_cm() const;
  std::vector<ReportedTube> tubes() const;
  std::vector<double> currents_mA() const;

  const TextTable& table_;
  std::size_t line_;
  const Columns& columns_;
};

}  // namespace kerma::exams
