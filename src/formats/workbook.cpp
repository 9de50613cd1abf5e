#include "formats/workbook.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <pugixml.hpp>
#include <utility>

#include "formats/zip_archive.hpp"
#include "io/text.hpp"

namespace kerma {
namespace {

constexpr const char* kWorkbookPart = "xl/workbook.xml";
constexpr std::uint64_t kMostWorkbookBytes = std::uint64_t{256} << 20;
constexpr std::size_t kMostSheetColumns = 1 << 14, kMostSheetRows = 1 << 20;

// Some programs give the elements a prefix for their namespace, so elements are found by their local names.
std::string_view local_name(std::string_view name) { return name.substr(name.find(':') + 1); }

std::vector<pugi::xml_node> elements_in(pugi::xml_node parent, std::string_view name) {
  std::vector<pugi::xml_node> found;
  for (const pugi::xml_node child : parent.children()) {
    if (local_name(child.name()) == name) found.push_back(child);
  }
  return found;
}

pugi::xml_node element_in(pugi::xml_node parent, std::string_view name) {
  return parent.find_child([&](pugi::xml_node child) { return local_name(child.name()) == name; });
}

// A text is one element, or several runs that differ in their fonts.
std::string rich_text(pugi::xml_node parent) {
  std::string text = element_in(parent, "t").child_value();
  for (const pugi::xml_node run : elements_in(parent, "r")) text += element_in(run, "t").child_value();
  return text;
}

class Workbook {
 public:
  explicit Workbook(const std::filesystem::path& path) : zip_(path) {
    std::uint64_t bytes = 0;
    while (const auto member = zip_.next()) {
      if (!member->name.starts_with("xl/") ||
          !(member->name.ends_with(".xml") || member->name.ends_with(".rels")))
        continue;
      bytes += member->size;
      if (bytes > kMostWorkbookBytes) refuse_size();
      parts_[member->name] = zip_.read(member->size);
    }
  }

  std::vector<Sheet> sheets() {
    pugi::xml_document strings, links, book;
    if (parts_.contains("xl/sharedStrings.xml")) {
      for (const pugi::xml_node item : elements_in(parse("xl/sharedStrings.xml", strings), "si"))
        strings_.push_back(rich_text(item));
    }
    const pugi::xml_node relations = parse("xl/_rels/workbook.xml.rels", links);
    std::vector<Sheet> found;
    for (const pugi::xml_node sheet :
         elements_in(element_in(parse(kWorkbookPart, book), "sheets"), "sheet")) {
      if (std::string_view(sheet.attribute("state").as_string("visible")) != "visible") continue;
      const pugi::xml_attribute id =
          sheet.find_attribute([](pugi::xml_attribute one) { return local_name(one.name()) == "id"; });
      const std::string target =
          relations.find_child_by_attribute("Id", id.value()).attribute("Target").value();
      pugi::xml_document contents;
      found.push_back({printable(sheet.attribute("name").value()),
                       csv_of(parse(target.starts_with('/') ? target.substr(1) : "xl/" + target, contents))});
    }
    return found;
  }

 private:
  [[noreturn]] void refuse_size() const {
    zip_.fail(fmt::format("the workbook is past the limit of {} MiB once it is unpacked",
                          kMostWorkbookBytes >> 20));
  }
  [[noreturn]] void refuse(const std::string& cause) const { zip_.fail("the workbook is damaged: " + cause); }

  pugi::xml_node parse(const std::string& name, pugi::xml_document& document) {
    auto part = parts_.extract(name);
    if (!part) refuse("it lacks " + quoted_text(name));
    const pugi::xml_parse_result result = document.load_buffer(part.mapped().data(), part.mapped().size());
    if (!result) refuse(fmt::format("{}: {}", quoted_text(name), result.description()));
    return document.document_element();
  }

  std::string cell_text(pugi::xml_node cell) const {
    const std::string_view type = cell.attribute("t").as_string("n");
    std::string text = element_in(cell, "v").child_value();
    // A formula that was never calculated must not pass for an empty cell.
    if (text.empty() && type == "n" && !element_in(cell, "f").empty()) text = "#FORMULA without a value";
    if (type == "inlineStr") text = rich_text(element_in(cell, "is"));
    if (type == "b") text = text == "1" ? "true" : "false";
    if (type == "s") {
      const std::uint64_t index = parse_count(text).value_or(strings_.size());
      if (index >= strings_.size()) refuse("a cell refers to a text that is not there");
      text = strings_[index];
    }
    if (const std::optional<double> number = parse_number(text); number && type == "n") {
      // A further zero shows that the point of a number such as 1.375 does not group thousands.
      text = fmt::format("{:.15g}", *number);
      return text.size() > 4 && text[text.size() - 4] == '.' && text.find('e') == std::string::npos
                 ? text + "0"
                 : text;
    }
    return '"' + replaced(printable(text), "\"", "\"\"") + '"';
  }

  // A cell's reference, such as AB12, gives its column in letters. Empty cells and rows are left out of a
  // sheet.
  std::size_t column_of(pugi::xml_node cell, std::size_t next) const {
    std::size_t number = 0;
    for (const char* letter = cell.attribute("r").value(); *letter >= 'A' && *letter <= 'Z'; ++letter) {
      number = 26 * number + static_cast<std::size_t>(*letter - 'A') + 1;
      if (number > kMostSheetColumns) refuse("a cell lies beyond the last column");
    }
    return std::max(number, next + 1) - 1;
  }

  std::string csv_of(pugi::xml_node sheet) {
    std::string csv;
    std::size_t line = 1;
    for (const pugi::xml_node row : elements_in(element_in(sheet, "sheetData"), "row")) {
      for (; line < std::min<std::size_t>(row.attribute("r").as_uint(), kMostSheetRows); ++line) csv += '\n';
      std::size_t commas = 0, next = 0;
      for (const pugi::xml_node cell : elements_in(row, "c")) {
        const std::size_t column = column_of(cell, next);
        next = column + 1;
        if (!cell.first_child()) continue;
        csv.append(column - std::exchange(commas, column), ',');
        csv += cell_text(cell);
        if (made_bytes_ + csv.size() > kMostWorkbookBytes) refuse_size();
      }
      csv += '\n';
      ++line;
    }
    made_bytes_ += csv.size();
    return csv;
  }

  ZipArchive zip_;
  std::map<std::string, std::string> parts_;
  std::vector<std::string> strings_;
  std::uint64_t made_bytes_ = 0;
};

}  // namespace

bool is_workbook(const std::filesystem::path& path) {
  if (!is_zip(InputStream(path).peek(4))) return false;
  ZipArchive zip(path);
  while (const auto member = zip.next()) {
    if (member->name == kWorkbookPart) return true;
  }
  return false;
}

std::vector<Sheet> read_workbook(const std::filesystem::path& path) { return Workbook(path).sheets(); }

}  // namespace kerma
