// The one reader for tables, as spreadsheets and people save them.
//
// Cells may be separated by commas, semicolons, tabs, bars or blanks, and quoted. Title rows above the
// header, blank rows and comments are skipped, but a row of data never is, even if its name starts with #.
// Column names ignore letter case, blanks and punctuation. Decimal commas and grouped thousands are read
// where the file shows which mark is which.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/input_files.hpp"
#include "io/table_lines.hpp"

namespace kerma {

class TextTable {
 public:
  // A column may appear under any of several names. Messages give the first of them.
  using Names = std::vector<std::string>;

  // LongRows chooses when a row is refused for having more cells than the header, or a ditto mark in a
  // required column. With kRefuse, reading the table throws. With kKeep, the caller tests each row with
  // check_row and refuse_ditto, so that one bad row does not stop the others. Such a caller reports on each
  // row by name, so kKeep also takes a first cell such as #1042 for a name, even in a column of numbers.
  enum class LongRows { kRefuse, kKeep };

  // These two functions read a table from a file and from text. The header is the first row that has every
  // required column. `source` names the text in messages.
  static TextTable read(const std::filesystem::path& path, const std::vector<Names>& required,
                        InputFiles& inputs, LongRows long_rows = LongRows::kRefuse);
  static TextTable parse(std::string_view text, std::string source, const std::vector<Names>& required,
                         LongRows long_rows = LongRows::kRefuse);
  // Makes a table of rows that the caller has already split, for a file format that has no header row. Every
  // row must have one cell for each of the `columns`. The `separator` is evidence of the file's decimal mark.
  static TextTable of_rows(const Names& columns, std::vector<TableRow> rows, std::string source,
                           char separator);

  // Throws InputError if the row has more cells than the header, or seems to hold a number that a comma split
  // in two.
  void check_row(std::size_t row) const;
  // Throws InputError if the cell is a ditto mark, which stands for "the same as above".
  void refuse_ditto(std::size_t row, std::size_t column) const;
  std::size_t rows() const { return rows_.size(); }
  // Returns the line of the file on which the row starts, counted from 1.
  int line(std::size_t row) const { return rows_[row].line; }
  const std::vector<std::string>& header() const { return header_.cells; }
  // These two methods return the index of the column with one of these names. If there is none, column()
  // throws InputError.
  std::optional<std::size_t> find(const Names& names) const;
  std::size_t column(const Names& names) const;

  const std::string& text(std::size_t row, std::size_t column) const { return rows_[row].cells[column]; }
  // Returns how many cells the row has, which with LongRows::kKeep may be more than the header has.
  std::size_t cells(std::size_t row) const { return rows_[row].cells.size(); }
  bool is_number(std::size_t row, std::size_t column) const;
  // Returns the cell's value. Throws InputError if the cell is not a number, or if it has two possible
  // values, as 1,200 has, and the rest of the table does not show which is meant.
  double number(std::size_t row, std::size_t column) const;
  double number(std::size_t row, const std::string& name) const { return number(row, column({name})); }
  const std::string& text(std::size_t row, const std::string& name) const {
    return text(row, column({name}));
  }

  // These methods throw an InputError that names the file, and the line and the column where they are given.
  [[noreturn]] void fail(const std::string& message) const;
  [[noreturn]] void fail(std::size_t row, const std::string& message) const;
  [[noreturn]] void fail(std::size_t row, std::size_t column, const std::string& message) const;

 private:
  void adopt_header(TableRow header);
  void adopt_rows(TableLines& lines, const std::vector<TableRow>& titles, const std::vector<Names>& required,
                  LongRows long_rows);
  void survey_decimal_marks();

  std::string source_;
  char separator_ = ',';
  TableRow header_;
  std::vector<TableRow> rows_;
  std::vector<int> commented_lines_;  // These lines are comments that would be rows of data without their #.
  // Whether some row has as many separators as the header, which suggests that all should.
  bool is_padded_ = false;
  bool groups_thousands_ = false;   // Whether some number has both marks, as 1,200.5 has.
  bool has_decimal_comma_ = false;  // Whether some cell has a comma that can only be a decimal mark.
  bool has_decimal_point_ = false;  // Whether some cell has a point that can only be a decimal mark.
  // For each column, whether it has a number without any mark. In a column that holds 980, the number 1.200
  // may well mean twelve hundred.
  std::vector<bool> has_whole_number_;
};

// Returns the form in which names are compared, so that "Density (g/cm3)" and "density_g_cm3" are one name.
std::string name_key(std::string_view name);

// Returns the text as a cell of a CSV file, quoted where necessary. A spreadsheet would run text that starts
// with = + - or @ as a formula, so such text gets an apostrophe in front.
std::string csv_text(std::string_view text);

// Returns a number as a cell of a CSV file: a whole number in full, and any other to ten significant digits.
// A missing number gives an empty cell.
std::string csv_number(std::optional<double> value);

}  // namespace kerma
