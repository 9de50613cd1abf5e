#include "io/text_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <set>
#include <span>

#include "core/error.hpp"
#include "io/digest.hpp"
#include "io/text.hpp"
#include "io/written_number.hpp"

namespace kerma {
namespace {

std::optional<std::size_t> find_in(const std::vector<std::string>& cells, const TextTable::Names& names) {
  for (const std::string& name : names) {
    const std::string key = name_key(name);
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (name_key(cells[i]) == key) return i;
    }
  }
  return std::nullopt;
}

bool holds_number(const std::string& cell) { return read_written_number(cell).is_number(); }

bool is_digits(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

// Whether the cell is one of a spreadsheet's error values, such as #N/A or #REF!. These start with # as
// comments do, but their rows must not be skipped.
bool is_error_value(const std::string& cell) {
  constexpr std::array<std::string_view, 5> kPlainErrors = {"#N/A", "#NV", "#N/D", "#N/B", "#GETTING_DATA"};
  const bool one_word = cell.find(' ') == std::string::npos;
  return (one_word && (cell.ends_with('!') || cell.ends_with('?'))) ||
         std::ranges::find(kPlainErrors, cell) != kPlainErrors.end();
}

bool starts_with_hash(const TableRow& row) { return row.cells[0].starts_with('#'); }

// Tells rows of data from comments and titles, by what the table's other rows look like.
class RowShape {
 public:
  // `required` holds the indices of the required columns. If `rows_are_named` is set, a first cell is taken
  // for a name even where the other rows have a number, as when exam #1042 stands between exams 1041 and
  // 1043.
  RowShape(const std::vector<TableRow>& body, std::size_t columns, std::vector<std::size_t> required,
           bool rows_are_named)
      : required_(std::move(required)), rows_are_named_(rows_are_named), numbers_over_texts_(columns) {
    constexpr std::size_t kRowsToLookAt = 200;
    std::size_t seen = 0;
    for (const TableRow& row : body) {
      if (starts_with_hash(row)) continue;
      if (++seen > kRowsToLookAt) break;
      for (std::size_t i = 0; i < std::min(columns, row.cells.size()); ++i) {
        if (!row.cells[i].empty()) numbers_over_texts_[i] += holds_number(row.cells[i]) ? 1 : -1;
      }
    }
  }

  bool reaches_required_columns(const TableRow& row) const {
    return std::ranges::all_of(required_, [&](std::size_t i) { return i < row.cells.size(); });
  }

  bool has_data(const TableRow& row) const {
    return reaches_required_columns(row) && std::any_of(row.cells.begin() + 1, row.cells.end(), holds_number);
  }

  bool is_comment(const TableRow& row) const {
    const std::string& first = row.cells[0];
    if (!starts_with_hash(row) || is_error_value(first)) return false;
    const std::string_view rest =
        std::string_view(first).substr(std::min(first.find_first_not_of('#'), first.size()));
    const bool is_numbered = is_digits(rest.substr(0, 1));
    if (row.cells.size() == 1) return !(rows_are_named_ && is_digits(rest));
    if (row.starts_quoted) return !is_numbered && !has_data(row);
    if (rows_are_named_ && !first.starts_with("## ") && has_data(row)) return false;
    // No number starts with #, so in a column of numbers a # can only mean that the row was commented out.
    if (!rows_are_named_ && holds_numbers(0)) return true;
    if (first == "#" || rest.starts_with(' ') || rest.starts_with('\t')) return true;
    return !is_numbered && !(rows_are_named_ ? reaches_required_columns(row) : has_data(row));
  }

  // Whether a row above the header looks like data. It does if it has numbers in the columns where the rows
  // below have theirs, which a title does not.
  bool is_misplaced_data(const TableRow& row, bool adjoins_header) const {
    const std::vector<std::string>& cells = row.cells;
    if (cells.size() < 2 || cells.size() > numbers_over_texts_.size() || is_comment(row)) return false;
    // A setting such as "kVp,120" is a common title. So a name and a number count as data only directly above
    // the header of a table of two columns, and only if the name does not end in : or =.
    if (cells.size() == 2 && !holds_number(cells[0]) &&
        (!adjoins_header || numbers_over_texts_.size() > 2 || cells[0].ends_with(':') ||
         cells[0].ends_with('=')))
      return false;
    int agreement = 0;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (holds_numbers(i) && !cells[i].empty()) agreement += holds_number(cells[i]) ? 1 : -1;
    }
    const auto filled = std::ranges::count_if(
        required_, [&](std::size_t i) { return i < cells.size() && !cells[i].empty(); });
    return agreement > 0 && 2 * static_cast<std::size_t>(filled) >= required_.size();
  }

 private:
  bool holds_numbers(std::size_t column) const { return numbers_over_texts_[column] > 0; }

  std::vector<std::size_t> required_;
  bool rows_are_named_;
  // For each column, this is how many more of its cells hold a number than hold other text.
  std::vector<int> numbers_over_texts_;
};

// Whether two neighbouring cells may be the halves of a number such as 1,200.5.
bool may_be_one_number(const std::string& left, const std::string& right) {
  return is_digits(left) && right.find('.') != std::string::npos &&
         read_written_number(left + ',' + right).with_point;
}

}  // namespace

TextTable TextTable::read(const std::filesystem::path& path, const std::vector<Names>& required,
                          InputFiles& inputs, LongRows long_rows) {
  struct Parsed {
    TextTable table;
    std::size_t characters;
    std::size_t bytes() const { return 10 * characters; }
  };
  const std::shared_ptr<const DigestedText> read = inputs.read_digested(path);
  const auto parse_text = [&] {
    return Parsed{parse(read->text, path.string(), required, long_rows), read->text.size()};
  };
  // Every run reads the same built-in tables.
  TextTable table =
      read->file.built_in_path.empty()
          ? parse_text().table
          : inputs.cache()
                .get<Parsed>("table", Digest::of(path.native(), read->file.sha256, required, long_rows),
                             parse_text)
                ->table;
  const auto warn = [&](const char* what, const std::vector<int>& lines) {
    constexpr std::size_t kMostListed = 8;
    if (lines.empty()) return;
    inputs.warn(fmt::format("{}: line{} {}{}", what, lines.size() > 1 ? "s" : "",
                            fmt::join(std::span(lines).first(std::min(lines.size(), kMostListed)), ", "),
                            lines.size() > kMostListed ? " and more" : ""));
  };
  warn("a table has rows of data that start with #, which are skipped as comments", table.commented_lines_);
  // A row such as "#lung,0.26" is read as data but may have been meant as a comment, so it gets a warning.
  std::vector<int> doubtful;
  for (const TableRow& row : table.rows_) {
    if (starts_with_hash(row) && !row.starts_quoted &&
        !is_digits(trimmed(row.cells[0].substr(1, 2)).substr(0, 1)) && !is_error_value(row.cells[0]))
      doubtful.push_back(row.line);
  }
  warn("a table has rows that start with # but are read as data, since no blank follows the mark", doubtful);
  return table;
}

TextTable TextTable::parse(std::string_view text, std::string source, const std::vector<Names>& required,
                           LongRows long_rows) {
  TextTable table;
  table.source_ = std::move(source);
  std::vector<std::string> fewest_missing;
  fewest_missing.reserve(required.size());
  for (const Names& names : required) fewest_missing.push_back(names.front());
  for (const char separator : {',', ';', '\t', '|', ' '}) {
    TableLines lines(text, separator);
    std::vector<TableRow> titles;
    while (std::optional<TableRow> row = lines.next()) {
      std::vector<std::string> missing;
      for (const Names& names : required) {
        if (!find_in(row->cells, names)) missing.push_back(names.front());
      }
      if (missing.empty()) {
        table.separator_ = separator;
        // A header may stand behind a comment mark, as numpy writes it, so that mark is dropped.
        if (separator == ' ' && row->cells[0] == "#") row->cells.erase(row->cells.begin());
        table.adopt_header(std::move(*row));
        table.adopt_rows(lines, titles, required, long_rows);
        return table;
      }
      if (missing.size() < fewest_missing.size()) fewest_missing = missing;
      titles.push_back(std::move(*row));
    }
  }
  table.fail(fmt::format("no header row has the column{} {}", fewest_missing.size() > 1 ? "s" : "",
                         fmt::join(fewest_missing, ", ")));
}

TextTable TextTable::of_rows(const Names& columns, std::vector<TableRow> rows, std::string source,
                             char separator) {
  TextTable table;
  table.source_ = std::move(source);
  table.separator_ = separator;
  table.adopt_header({0, columns, columns.size()});
  table.rows_ = std::move(rows);
  for (const TableRow& row : table.rows_) KERMA_ASSERT(row.cells.size() == columns.size());
  if (table.rows_.empty()) table.fail("there are no rows below the header");
  table.survey_decimal_marks();
  return table;
}

void TextTable::adopt_header(TableRow header) {
  constexpr std::size_t kMaxColumns = 4096;
  header_ = std::move(header);
  const std::size_t columns = header_.cells.size();
  if (columns > kMaxColumns) fail(fmt::format("{} columns; the limit is {}", columns, kMaxColumns));
  std::set<std::string> keys;
  for (const std::string& name : header_.cells) {
    if (!name_key(name).empty() && !keys.insert(name_key(name)).second)
      fail(fmt::format("the column {} appears twice", quoted_text(name)));
  }
}

void TextTable::adopt_rows(TableLines& lines, const std::vector<TableRow>& titles,
                           const std::vector<Names>& required, LongRows long_rows) {
  const std::size_t columns = header_.cells.size();
  lines.expect_columns(columns);
  std::vector<TableRow> body;
  while (std::optional<TableRow> row = lines.next()) body.push_back(std::move(*row));
  std::vector<std::size_t> places(required.size());
  std::ranges::transform(required, places.begin(), [&](const Names& names) { return column(names); });
  const RowShape shape(body, columns, places, long_rows == LongRows::kKeep);
  for (const TableRow& title : titles) {
    if (!shape.is_misplaced_data(title, title.line + 1 == header_.line && separator_ != ' ')) continue;
    throw InputError(fmt::format(
        "{}:{}: this looks like a row of data, but it is above the header in line {}; move it below the "
        "header, or start it with '# ' if it is a title",
        source_, title.line, header_.line));
  }
  for (TableRow& row : body) {
    if (shape.is_comment(row)) {
      if (separator_ != ' ' && shape.has_data(row)) commented_lines_.push_back(row.line);
      continue;
    }
    is_padded_ = is_padded_ || row.written_cells == header_.written_cells;
    row.cells.resize(std::max(columns, row.cells.size()));
    rows_.push_back(std::move(row));
  }
  if (rows_.empty()) fail("there are no rows below the header");
  survey_decimal_marks();
  for (std::size_t row = 0; long_rows == LongRows::kRefuse && row < rows(); ++row) {
    check_row(row);
    for (const std::size_t place : places) refuse_ditto(row, place);
  }
}

void TextTable::check_row(std::size_t row) const {
  const std::vector<std::string>& cells = rows_[row].cells;
  // If the row's last cell is empty, the only sign of a number that was split in two is one comma too many.
  // So such a row is refused if two neighbouring cells look like the halves of a number.
  const bool is_shifted = separator_ == ',' && is_padded_ &&
                          rows_[row].written_cells > header_.written_cells &&
                          std::ranges::adjacent_find(cells, may_be_one_number) != cells.end();
  if (cells.size() == header_.cells.size() && !is_shifted) return;
  fail(row,
       fmt::format("{} cells, but the header has {}{}", is_shifted ? rows_[row].written_cells : cells.size(),
                   is_shifted ? header_.written_cells : header_.cells.size(),
                   separator_ == ',' ? "; a comma in a number or a name must be in quotes" : ""));
}

void TextTable::refuse_ditto(std::size_t row, std::size_t column) const {
  constexpr std::array<std::string_view, 5> kDittoMarks = {"\"", "''", "\u201C", "\u201D", "\u3003"};
  if (std::ranges::find(kDittoMarks, text(row, column)) != kDittoMarks.end())
    fail(row, column, "a ditto mark is not read; write the value out");
}

// Collects the evidence that number() needs to decide whether a comma or a point is the decimal mark.
void TextTable::survey_decimal_marks() {
  has_whole_number_.assign(header_.cells.size(), false);
  for (const TableRow& row : rows_) {
    for (std::size_t column = 0; column < header_.cells.size(); ++column) {
      const std::string& cell = row.cells[column];
      const bool has_point = cell.find('.') != std::string::npos,
                 has_comma = cell.find(',') != std::string::npos;
      if (!has_point && !has_comma) {
        if (cell.find_first_of("eE") == std::string::npos && parse_number(cell).value_or(0) != 0)
          has_whole_number_[column] = true;
        continue;
      }
      const WrittenNumber number = read_written_number(cell);
      const bool point_is_decimal = has_point && number.with_point && !number.with_comma;
      const bool comma_is_decimal = has_comma && number.with_comma && !number.with_point;
      has_decimal_point_ |= point_is_decimal;
      has_decimal_comma_ |= comma_is_decimal;
      groups_thousands_ |= has_point && has_comma && number.is_number();
    }
  }
}

std::optional<std::size_t> TextTable::find(const Names& names) const { return find_in(header_.cells, names); }

std::size_t TextTable::column(const Names& names) const {
  const std::optional<std::size_t> found = find(names);
  if (!found) fail(fmt::format("there is no column {}", names.front()));
  return *found;
}

bool TextTable::is_number(std::size_t row, std::size_t column) const {
  return holds_number(text(row, column));
}

double TextTable::number(std::size_t row, std::size_t column) const {
  const std::string& cell = text(row, column);
  const WrittenNumber number = read_written_number(cell);
  if (!number.is_number()) {
    refuse_ditto(row, column);
    fail(row, column,
         cell.empty() ? "the cell is empty; a number is needed" : quoted_text(cell) + " is not a number");
  }
  const double with_point = number.with_point.value_or(0), with_comma = number.with_comma.value_or(0);
  if (!number.is_ambiguous()) return number.with_point ? with_point : with_comma;
  // The cell has two possible values, as 1,200 has. The marks in the table's other cells decide. If they do
  // not, a point is a decimal mark if commas separate the cells or the column has no whole number. A comma is
  // one if semicolons separate the cells and the column has no whole number.
  if (groups_thousands_ && has_decimal_point_ != has_decimal_comma_)
    return has_decimal_point_ ? with_point : with_comma;
  const bool has_point = cell.find('.') != std::string::npos;
  const bool has_whole_number = column >= has_whole_number_.size() || has_whole_number_[column];
  if (has_point && !has_decimal_comma_ && (has_decimal_point_ || separator_ == ',' || !has_whole_number))
    return with_point;
  if (!has_point && !has_decimal_point_ && (has_decimal_comma_ || (separator_ == ';' && !has_whole_number)))
    return with_comma;
  fail(row, column,
       fmt::format("in {} the {} could be a decimal mark or a thousands separator; write "
                   "decimal points throughout, and no separators",
                   quoted_text(cell), has_point ? "point" : "comma"));
}

void TextTable::fail(const std::string& message) const {
  throw InputError(fmt::format("{}: {}", source_, message));
}

void TextTable::fail(std::size_t row, const std::string& message) const {
  throw InputError(fmt::format("{}:{}: {}", source_, rows_[row].line, message));
}

void TextTable::fail(std::size_t row, std::size_t column, const std::string& message) const {
  const bool is_named = column < header_.cells.size();
  fail(row, fmt::format("column {}: {}",
                        is_named ? quoted_text(header_.cells[column]) : std::to_string(column + 1), message));
}

std::string name_key(std::string_view name) {
  std::string key = lower_case(name);
  std::erase_if(key, [](unsigned char c) { return c < 0x80 && std::isalnum(c) == 0; });
  return key;
}

std::string csv_text(std::string_view text) {
  std::string cell;
  if (!text.empty() && kFormulaStarts.find(text[0]) != std::string_view::npos) cell += '\'';
  for (const char c : text) cell += c == '"' ? "\"\"" : std::string(1, c);
  // A semicolon or a tab is quoted too, for spreadsheets that split on them, and so is a leading #, which
  // could otherwise start a comment.
  const bool is_plain = text.find_first_of(",;\t\"\n\r") == std::string_view::npos && !text.starts_with('#');
  return is_plain ? cell : '"' + cell + '"';
}

std::string csv_number(std::optional<double> value) {
  if (!value) return "";
  if (*value == std::round(*value) && std::abs(*value) < 0x1p53) return fmt::format("{:.0f}", *value + 0.0);
  return fmt::format("{:.10g}", *value);
}

}  // namespace kerma
