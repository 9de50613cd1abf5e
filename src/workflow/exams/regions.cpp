#include "workflow/exams/regions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "io/text.hpp"

namespace kerma::exams {
namespace {

std::string region_key(std::string_view text) { return lower_case(trimmed(text)); }

// Blanks out the phrase wherever it stands among the words. Returns whether it was found.
bool take_phrase(std::vector<std::string>& words, const std::vector<std::string>& phrase) {
  bool is_found = false;
  const auto matches = [](const std::string& word, const std::string& pattern) {
    return !word.empty() && matches_wildcard(word, pattern);
  };
  for (auto found = std::ranges::search(words, phrase, matches); !found.empty();
       found = std::ranges::search(words, phrase, matches)) {
    std::ranges::fill(found, "");
    is_found = true;
  }
  return is_found;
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
  if (own) read_names(tables.back());
  read_names(tables.front());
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
  if (const auto column = filled("parts")) {
    region.parts.clear();
    for (const std::string_view part : split(table.text(line, *column), '/'))
      region.parts.push_back(region_key(part));
  }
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
  const auto earlier = std::ssize(names_);
  for (std::size_t line = 0; line < table.rows(); ++line) {
    const std::string region = region_key(table.text(line, "region"));
    std::vector<std::string> others = find(region)->parts;
    others.push_back(find(region)->longer);
    for (const std::string& other : others) {
      if (!other.empty() && find(other) == nullptr)
        table.fail(line, fmt::format("there is no region {}", quoted_text(other)));
    }
    for (const std::string_view text : split(table.text(line, table.column({"names", "name"})), '/')) {
      Name name = {region, {}, {}};
      for (const std::string_view part : split(text, '+')) name.parts.push_back(region_key(part));
      // A name such as "T+A" that is not made of regions is read as words.
      if (name.parts.size() < 2 ||
          std::ranges::any_of(name.parts, [&](const std::string& part) { return find(part) == nullptr; }))
        name = {region, words_of_name(text), {}};
      order_.push_back(names_.size());
      names_.push_back(std::move(name));
    }
  }
  std::ranges::stable_sort(order_.begin() + earlier, order_.end(), std::greater<>(),
                           [&](std::size_t i) { return names_[i].words.size(); });
}

const Region* Regions::find(const std::string& name) const {
  const auto found = std::ranges::find(regions_, name, &Region::name);
  return found == regions_.end() ? nullptr : &*found;
}

const Region* Regions::named_by(std::string_view text) const {
  const std::vector<const Region*> named = all_named_by(text);
  return named.empty() ? nullptr : named.front();
}

// A word counts for only one name, so that "femoral neck" does not also name the neck.
std::vector<const Region*> Regions::all_named_by(std::string_view text) const {
  if (const Region* itself = find(region_key(text))) return {itself};
  std::vector<std::string> words = words_of_name(text);
  // "Head first" and "arm down" say how the patient lay, and not what was scanned.
  for (std::size_t i = 1; i < words.size(); ++i) {
    if (words[i] == "first" || (words[i - 1] == "arm" && (words[i] == "up" || words[i] == "down")))
      words[i - 1].clear();
  }
  std::vector<bool> is_there(names_.size());
  std::set<std::string> by_words;
  for (const std::size_t i : order_) {
    is_there[i] = take_phrase(words, names_[i].words);
    if (is_there[i]) by_words.insert(names_[i].region);
  }
  std::vector<const Region*> named;
  for (std::size_t i = 0; i < names_.size(); ++i) {
    const std::vector<std::string>& parts = names_[i].parts;
    const bool has_parts = !parts.empty() && std::ranges::all_of(parts, [&](const std::string& part) {
      return by_words.contains(part);
    });
    if ((is_there[i] || has_parts) && std::ranges::count(named, find(names_[i].region)) == 0)
      named.push_back(find(names_[i].region));
  }
  return named;
}

}  // namespace kerma::exams
