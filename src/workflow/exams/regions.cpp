#include "workflow/exams/regions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "io/text.hpp"

namespace kerma::exams {
namespace {

std::string region_key(std::string_view text) { return lower_case(trimmed(text)); }

bool has_phrase(const std::vector<std::string>& words, const std::vector<std::string>& phrase) {
  return !phrase.empty() && !std::ranges::search(words, phrase, matches_wildcard).empty();
}

std::size_t read_word(const TextTable& table, std::size_t line, std::size_t column,
                      const TextTable::Names& choices) {
  const auto found = std::ranges::find(choices, region_key(table.text(line, column)));
  if (found == choices.end())
    table.fail(line, column, fmt::format("expected one of {}", fmt::join(choices, ", ")));
  return static_cast<std::size_t>(found - choices.begin());
}

}  // namespace

std::vector<std::string> words_of_name(std::string_view name) {
  // In UTF-8, the capitals with accents of Latin-1 follow this byte, and lie this far below their small
  // letters.
  constexpr unsigned char kLead = 0xC3, kFirstCapital = 0x80, kLastCapital = 0x9E, kCaseStep = 0x20;
  std::vector<std::string> found;
  unsigned char before = ' ';
  const auto is_letter = [](unsigned char c) { return c >= 0x80 || c == '*' || std::isalnum(c) != 0; };
  for (const char own : name) {
    const auto c = static_cast<unsigned char>(own);
    if (is_letter(c)) {
      if (!is_letter(before) || (std::isdigit(c) != 0) != (std::isdigit(before) != 0) ||
          (std::isupper(c) != 0 && std::islower(before) != 0))
        found.emplace_back();
      const bool is_accented_capital = before == kLead && c >= kFirstCapital && c <= kLastCapital;
      found.back() += static_cast<char>(is_accented_capital ? c + kCaseStep : c < 0x80 ? std::tolower(c) : c);
    }
    before = c;
  }
  return found;
}

Regions::Regions(const std::optional<std::string>& own, InputFiles& inputs) {
  const std::vector<TextTable::Names> required = {{"region"}, {"names", "name"}};
  std::vector<TextTable> tables = {
      TextTable::read(inputs.data_folder() / "protocols/exams/regions.csv", required, inputs)};
  if (own) tables.push_back(TextTable::read(*own, required, inputs));
  for (const TextTable& table : tables) {
    for (std::size_t line = 0; line < table.rows(); ++line) read_region(table, line);
  }
  for (auto table = tables.rbegin(); table != tables.rend(); ++table) read_names(*table);
}

// A row for a region that is already known changes only what its cells give.
void Regions::read_region(const TextTable& table, std::size_t line) {
  const std::string name = region_key(table.text(line, "region"));
  const auto filled = [&](const char* heading) {
    const std::optional<std::size_t> column = table.find({heading});
    return column && !table.text(line, *column).empty() ? column : std::nullopt;
  };
  if (find(name) == nullptr) {
    if (!filled("range"))
      table.fail(line, fmt::format("{} is not a built-in region, so it needs a range", quoted_text(name)));
    regions_.push_back({name, ""});
  }
  Region& region = *std::ranges::find(regions_, name, &Region::name);
  if (const auto column = filled("range")) region.range = region_key(table.text(line, *column));
  if (region.range == "none") region.range.clear();
  if (const auto column = filled("anchor"))
    region.anchor = static_cast<Region::Anchor>(read_word(table, line, *column, {"top", "middle", "bottom"}));
  if (const auto column = filled("arms"))
    region.arms_up = read_word(table, line, *column, {"down", "up"}) == 1;
  if (const auto column = filled("longer")) region.longer = region_key(table.text(line, *column));
  if (const auto column = filled("tracking")) {
    const std::vector<std::string_view> parts = words(table.text(line, *column));
    const std::optional<double> share = parse_number(replaced(std::string(parts.back()), ",", "."));
    if (parts.size() != 2 || !share || *share < 0 || *share > 1)
      table.fail(line, *column, "expected a landmark range and a share from 0 to 1, as in 'chest 0.35'");
    region.tracking_range = region_key(parts.front());
    region.tracking_share = *share;
  }
}

void Regions::read_names(const TextTable& table) {
  for (std::size_t line = 0; line < table.rows(); ++line) {
    const std::string region = region_key(table.text(line, "region"));
    if (const std::string& longer = find(region)->longer; !longer.empty() && find(longer) == nullptr)
      table.fail(line, fmt::format("there is no region {}", quoted_text(longer)));
    for (const std::string_view text : split(table.text(line, table.column({"names", "name"})), '/')) {
      Name name = {region, {}, {}};
      for (const std::string_view part : split(text, '+')) name.parts.push_back(region_key(part));
      // A name such as "T+A" that is not made of regions is read as words.
      if (name.parts.size() < 2 ||
          std::ranges::any_of(name.parts, [&](const std::string& part) { return find(part) == nullptr; }))
        name = {region, words_of_name(text), {}};
      names_.push_back(std::move(name));
    }
  }
}

const Region* Regions::find(const std::string& name) const {
  const auto found = std::ranges::find(regions_, name, &Region::name);
  return found == regions_.end() ? nullptr : &*found;
}

bool Regions::is_named(const std::string& region, const std::vector<std::string>& words) const {
  return std::ranges::any_of(
      names_, [&](const Name& name) { return name.region == region && has_phrase(words, name.words); });
}

const Region* Regions::named_by(std::string_view text) const {
  if (const Region* itself = find(region_key(text))) return itself;
  std::vector<std::string> words = words_of_name(text);
  // "Head first" and "feet first" say how the patient lay, and not what was scanned.
  for (std::size_t i = 1; i < words.size(); ++i) {
    if (words[i] == "first") words[i - 1].clear();
  }
  for (const Name& name : names_) {
    if (name.parts.empty()
            ? has_phrase(words, name.words)
            : std::ranges::all_of(name.parts, [&](const std::string& part) { return is_named(part, words); }))
      return find(name.region);
  }
  return nullptr;
}

}  // namespace kerma::exams
