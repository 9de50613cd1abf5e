#include "formats/patient_words.hpp"

#include <algorithm>
#include <array>
#include <regex>

#include "io/text.hpp"
#include "io/text_table.hpp"

namespace kerma {
namespace {

std::optional<std::chrono::sys_days> valid_day(int year, int month, int day) {
  constexpr int kFirstYear = 1880;
  const std::chrono::year_month_day date(std::chrono::year(year),
                                         std::chrono::month(static_cast<unsigned>(month)),
                                         std::chrono::day(static_cast<unsigned>(day)));
  return date.ok() && year >= kFirstYear ? std::optional<std::chrono::sys_days>(date) : std::nullopt;
}

}  // namespace

std::string sex_of_word(std::string_view word) {
  constexpr std::array kMale = {"m",         "male",    "man",      "h",      "homme", "masculin",
                                "masculino", "maschio", "männlich", "hombre", "uomo",  "mannelijk"};
  constexpr std::array kFemale = {"f",        "female",  "woman",    "w",     "v",     "femme", "féminin",
                                  "femenino", "femmina", "weiblich", "mujer", "donna", "vrouw", "vrouwelijk"};
  const std::string key = name_key(word);
  return std::ranges::count(kMale, key) > 0 ? "male" : std::ranges::count(kFemale, key) > 0 ? "female" : "";
}

std::optional<double> years_of_age(std::string_view age) {
  const std::size_t end = std::min(age.size(), age.find_first_not_of("0123456789.,"));
  const std::optional<double> count = parse_number(replaced(std::string(age.substr(0, end)), ",", "."));
  const std::string unit = lower_case(trimmed(age.substr(end)));
  if (!count || unit.find_first_of("0123456789") != std::string::npos) return std::nullopt;
  // Years are also written with the j of German and Dutch, and the a of French, Spanish and Italian.
  if (unit.empty() || unit[0] == 'y' || unit[0] == 'a' || (unit[0] == 'j' && !unit.starts_with("jour")))
    return count;
  if (unit[0] == 'm') return *count / 12;
  if (unit[0] == 'w') return *count * kDaysPerWeek / kDaysPerYear;
  return unit[0] == 'd' || unit[0] == 'j' ? std::optional(*count / kDaysPerYear) : std::nullopt;
}

std::optional<std::chrono::sys_days> day_of_date(std::string_view date) {
  constexpr std::size_t kLongestDate = 11;
  static const std::regex kYearFirst(R"((\d{4})(?:(\d\d)(\d\d)|[-/.](\d\d?)[-/.](\d\d?)).*)"),
      kYearLast(R"((\d\d?)([-/.])(\d\d?)[-/.](\d{4}).*)"), kSerial(R"((\d{4,5})(\.\d*)?)");
  const std::string text(trimmed(date).substr(0, kLongestDate));
  std::smatch parts;
  const auto part = [&](std::size_t i) { return std::stoi(parts[i]); };
  if (std::regex_match(text, parts, kYearFirst))
    return parts[2].matched ? valid_day(part(1), part(2), part(3)) : valid_day(part(1), part(4), part(5));
  if (std::regex_match(text, parts, kYearLast)) {
    const auto day_first = valid_day(part(4), part(3), part(1)),
               month_first = valid_day(part(4), part(1), part(3));
    if (parts[2] == "." || !month_first || day_first == month_first) return day_first;
    return day_first ? std::nullopt : month_first;
  }
  // A number of four digits is more likely a year than a day before 1928.
  if (std::regex_match(text, parts, kSerial) && parts[1].length() == 5)
    return valid_day(1899, 12, 30).value() + std::chrono::days(part(1));
  return std::nullopt;
}

std::string loose_date(std::string_view date) {
  constexpr std::size_t kLongestDate = 10;
  static const std::regex kThree(R"((\d{1,4})[-/.](\d\d?)[-/.](\d{1,4}).*)");
  std::array<int, 3> numbers = {};
  const std::string text(trimmed(date).substr(0, kLongestDate));
  if (const std::optional<std::chrono::sys_days> day = day_of_date(date)) {
    const std::chrono::year_month_day parts(*day);
    numbers = {int{parts.year()} % 100, static_cast<int>(unsigned{parts.month()}),
               static_cast<int>(unsigned{parts.day()})};
  } else if (std::smatch parts; std::regex_match(text, parts, kThree)) {
    numbers = {std::stoi(parts[1]) % 100, std::stoi(parts[2]), std::stoi(parts[3]) % 100};
  } else {
    return std::string(date);
  }
  std::ranges::sort(numbers);
  return std::to_string(10000 * numbers[0] + 100 * numbers[1] + numbers[2]);
}

std::optional<double> days_between(std::string_view earlier, std::string_view later) {
  const auto first = day_of_date(earlier), second = day_of_date(later);
  if (!first || !second || *second < *first) return std::nullopt;
  return static_cast<double>((*second - *first).count());
}

}  // namespace kerma
