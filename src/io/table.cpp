#include "io/table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>

#include "core/error.hpp"
#include "io/text.hpp"

namespace kerma {
namespace {

constexpr std::string_view kFormulaStarts = "=+-@\t";

std::optional<std::size_t> find_in(const std::vector<std::string>& cells, const Table::Names& names) {
  for (const std::string& name : names) {
    const std::string key = name_key(name);
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (name_key(cells[i]) == key) return i;
    }
  }
  return std::nullopt;
}

// Takes one cell from the front of `text`, leaving the separator or line end after it.
std::string take_cell(std::string_view& text, char separator, int& line) {
  const auto ends_cell = [separator](char c) {
    return c == separator || c == '\n' || (separator == ' ' && c == '\t');
  };
  while (!text.empty() && (text[0] == ' ' || (text[0] == '\t' && separator != '\t'))) text.remove_prefix(1);
  std::string cell;
  std::size_t i = 0;
  if (text.starts_with('"')) {
    for (i = 1; i < text.size() && (text[i] != '"' || text.substr(i, 2) == "\"\""); ++i) {
      if (text[i] == '"') ++i;
      cell += text[i];
    }
    if (i++ == text.size()) {  // Never closed: the quote is part of the cell.
      cell.clear();
      i = 0;
    }
    line += static_cast<int>(std::count(cell.begin(), cell.end(), '\n'));
  }
  for (; i < text.size() && !ends_cell(text[i]); ++i) cell += text[i];
  text.remove_prefix(i);
  if (cell.size() > 1 && cell[0] == '\'' && kFormulaStarts.find(cell[1]) != std::string_view::npos)
    cell.erase(0, 1);
  return std::string(trimmed(cell));
}

std::optional<double> parse_with_comma(std::string text) {
  if (std::count(text.begin(), text.end(), ',') != 1) return std::nullopt;
  std::replace(text.begin(), text.end(), ',', '.');
  return parse_number(text);
}

// Whether a number such as 1,234 would also be a whole number with `mark` between its thousands.
bool may_be_thousands(std::string_view text, char mark) {
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  const std::size_t at = text.find(mark);
  return at >= 1 && at <= 3 && text[0] != '0' && text.size() == at + 4 &&
         text.find_first_of("eE") == std::string_view::npos;
}

// A spreadsheet's error values also start with #, and their rows must not vanish.
bool is_comment(const std::string& first_cell) {
  constexpr std::array<std::string_view, 5> kPlainErrors = {"#N/A", "#NV", "#N/D", "#N/B", "#GETTING_DATA"};
  const bool one_word = first_cell.find(' ') == std::string::npos;
  const bool is_error = (one_word && (first_cell.ends_with('!') || first_cell.ends_with('?'))) ||
                        std::ranges::find(kPlainErrors, first_cell) != kPlainErrors.end();
  return first_cell.starts_with('#') && !is_error;
}

}  // namespace

Table Table::read(const std::filesystem::path& path, const std::vector<Names>& required, InputFiles& inputs,
                  LongRows long_rows) {
  return parse(inputs.read_text(path), path.string(), required, long_rows);
}

Table Table::parse(std::string_view text, std::string source, const std::vector<Names>& required,
                   LongRows long_rows) {
  Table table;
  table.source_ = std::move(source);
  std::vector<std::string> fewest_missing;
  fewest_missing.reserve(required.size());
  for (const Names& names : required) fewest_missing.push_back(names.front());
  for (const char separator : {',', ';', '\t', '|', ' '}) {
    std::vector<Row> rows = split_rows(text, separator);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      std::vector<std::string> missing;
      for (const Names& names : required) {
        if (!find_in(rows[i].cells, names)) missing.push_back(names.front());
      }
      if (missing.empty()) {
        table.separator_ = separator;
        table.adopt(std::move(rows), i);
        for (std::size_t row = 0; long_rows == LongRows::kRefuse && row < table.rows(); ++row)
          table.check_row(row);
        return table;
      }
      if (missing.size() < fewest_missing.size()) fewest_missing = missing;
    }
  }
  table.fail(fmt::format("no header row has the column{} {}", fewest_missing.size() > 1 ? "s" : "",
                         fmt::join(fewest_missing, ", ")));
}

std::vector<Table::Row> Table::split_rows(std::string_view text, char separator) {
  std::vector<Row> rows;
  for (int line = 1; !text.empty(); ++line) {
    Row row{line, {}};
    for (bool more = true; more;) {
      row.cells.push_back(take_cell(text, separator, line));
      more = !text.empty() && text[0] != '\n';
      if (!text.empty()) text.remove_prefix(1);
    }
    while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
    if (separator == ' ' && !row.cells.empty() && row.cells[0] == "#" && rows.empty()) {
      row.cells.erase(row.cells.begin());  // A header behind a comment mark, as numpy writes it.
    }
    if (!row.cells.empty()) rows.push_back(std::move(row));
  }
  return rows;
}

void Table::adopt(std::vector<Row> rows, std::size_t header_row) {
  constexpr std::size_t kMaxColumns = 1024;
  header_ = std::move(rows[header_row]);
  const std::size_t columns = header_.cells.size();
  if (columns > kMaxColumns) fail(fmt::format("{} columns; the limit is {}", columns, kMaxColumns));
  for (std::size_t i = 0; i < columns; ++i) {
    const std::string& name = header_.cells[i];
    if (!name_key(name).empty() && find({name}) != i)
      fail(fmt::format("the column {} appears twice", quoted_text(name)));
  }
  for (std::size_t i = header_row + 1; i < rows.size(); ++i) {
    if (is_comment(rows[i].cells[0])) continue;
    rows_.push_back(std::move(rows[i]));
    rows_.back().cells.resize(std::max(columns, rows_.back().cells.size()));
  }
  if (rows_.empty()) fail("there are no rows below the header");
  survey_decimal_marks();
}

void Table::check_row(std::size_t row) const {
  if (rows_[row].cells.size() == header_.cells.size()) return;
  fail(row, fmt::format("{} cells, but the header has {}{}", rows_[row].cells.size(), header_.cells.size(),
                        separator_ == ',' ? "; a decimal comma or a comma in a name must be in quotes" : ""));
}

void Table::survey_decimal_marks() {
  has_whole_number_.assign(header_.cells.size(), false);
  for (const Row& row : rows_) {
    for (std::size_t column = 0; column < header_.cells.size(); ++column) {
      const std::string& cell = row.cells[column];
      if (cell.find_first_of(".eE") == std::string::npos && parse_number(cell).value_or(0) != 0)
        has_whole_number_[column] = true;
      has_decimal_comma_ |= parse_with_comma(cell) && !may_be_thousands(cell, ',');
      has_decimal_point_ |=
          cell.find('.') != std::string::npos && parse_number(cell) && !may_be_thousands(cell, '.');
    }
  }
}

std::optional<std::size_t> Table::find(const Names& names) const { return find_in(header_.cells, names); }

std::size_t Table::column(const Names& names) const {
  const std::optional<std::size_t> found = find(names);
  if (!found) fail(fmt::format("there is no column {}", names.front()));
  return *found;
}

bool Table::is_number(std::size_t row, std::size_t column) const {
  return parse_number(text(row, column)) || parse_with_comma(text(row, column));
}

double Table::number(std::size_t row, std::size_t column) const {
  const std::string& cell = text(row, column);
  const auto ambiguous = [&](const char* mark) {
    fail(row, column,
         fmt::format("in {} the {} could be a decimal mark or a thousands separator; write "
                     "decimal points throughout, and no separators",
                     quoted_text(cell), mark));
  };
  if (const std::optional<double> value = parse_number(cell)) {
    const bool point_is_decimal =
        !has_decimal_comma_ && (has_decimal_point_ || separator_ == ',' || !has_whole_number_[column]);
    if (!point_is_decimal && may_be_thousands(cell, '.')) ambiguous("point");
    return *value;
  }
  if (const std::optional<double> value = parse_with_comma(cell)) {
    const bool comma_is_decimal =
        !has_decimal_point_ && (has_decimal_comma_ || (separator_ == ';' && !has_whole_number_[column]));
    if (!comma_is_decimal && may_be_thousands(cell, ',')) ambiguous("comma");
    return *value;
  }
  fail(row, column,
       cell.empty() ? "the cell is empty; a number is needed" : quoted_text(cell) + " is not a number");
}

void Table::fail(const std::string& message) const {
  throw InputError(fmt::format("{}: {}", source_, message));
}

void Table::fail(std::size_t row, const std::string& message) const {
  throw InputError(fmt::format("{}:{}: {}", source_, rows_[row].line, message));
}

void Table::fail(std::size_t row, std::size_t column, const std::string& message) const {
  fail(row, fmt::format("column {}: {}", quoted_text(header_.cells[column]), message));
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
  // A semicolon or a tab is quoted too, for spreadsheets that split on them.
  return text.find_first_of(",;\t\"\n\r") == std::string_view::npos ? cell : '"' + cell + '"';
}

std::string csv_number(std::optional<double> value) {
  if (!value) return "";
  if (*value == std::round(*value) && std::abs(*value) < 0x1p53) return fmt::format("{:.0f}", *value + 0.0);
  return fmt::format("{:.10g}", *value);
}

}  // namespace kerma
