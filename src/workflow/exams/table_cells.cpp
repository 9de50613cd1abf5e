#include "workflow/exams/table_cells.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <regex>

#include "core/index.hpp"
#include "formats/patient_words.hpp"
#include "io/text.hpp"
#include "io/written_number.hpp"

namespace kerma::exams {
namespace {

// Regular expressions are tried only on cells of at most this many bytes.
constexpr std::size_t kLongestValue = 64;

bool says_unknown(const std::string& cell) {
  constexpr std::array kWords = {"", "na", "nan", "nv", "null", "unknown", "missing"};
  return std::ranges::count(kWords, name_key(cell)) > 0;
}

bool holds_any(const std::string& key, std::initializer_list<const char*> parts) {
  return std::ranges::any_of(parts, [&](const char* part) { return key.find(part) != std::string::npos; });
}

bool has_parts(const std::string& cell, std::smatch& parts, const std::regex& form) {
  return cell.size() <= kLongestValue && std::regex_match(cell, parts, form);
}

// NCICT gives the week of a pregnancy in place of the mother's age, as in 38wk.
std::optional<double> weeks_in_age(const std::string& age) {
  const std::string key = name_key(age);
  return key.ends_with("wk") ? parse_number(key.substr(0, key.size() - 2)) : std::nullopt;
}

}  // namespace

std::string RowCells::text(Field field) const {
  if (!column(field)) return "";
  table_.refuse_ditto(line_, column(field)->index);
  const std::string& cell = table_.text(line_, column(field)->index);
  return says_unknown(cell) ? "" : printable(cell);
}

void RowCells::fail(Field field, const std::string& expected) const {
  table_.fail(line_, column(field).value().index,
              fmt::format("{} is not {}", quoted_text(text(field)), expected));
}

std::optional<double> RowCells::number(Field field, double small, double small_unit) const {
  const std::string cell = text(field);
  if (cell.empty() || same_letters(cell, "none")) return std::nullopt;
  const Column& own = column(field).value();
  if (table_.is_number(line_, own.index)) {
    const double value = table_.number(line_, own.index);
    return value * own.unit.value_or(value < small ? small_unit : 1);
  }
  const std::size_t end = std::min(cell.size(), cell.find_first_not_of("0123456789.,"));
  const WrittenNumber value = read_written_number(cell.substr(0, end));
  const auto unit = units_of(field).find(name_key(cell.substr(end)));
  if (!value.is_number() || value.is_ambiguous() || unit == units_of(field).end())
    fail(field, "a number, or a plain number with a known unit");
  return unit->second * value.with_point.value_or(value.with_comma.value_or(0));
}

std::optional<double> RowCells::age_years() const {
  const std::string age = text(Field::kAge);
  if (age.empty()) {
    const std::string born = text(Field::kBirthDate), date = text(Field::kDate);
    if (born.empty() || date.empty()) return std::nullopt;
    for (const Field field : {Field::kBirthDate, Field::kDate}) {
      if (!day_of_date(text(field)))
        fail(field, "a date of one meaning; write it as YYYY-MM-DD, or give the age");
    }
    const std::optional<double> days = days_between(born, date);
    return days ? std::optional(*days / kDaysPerYear) : std::nullopt;
  }
  if (is_ncict() && weeks_in_age(age)) return std::nullopt;
  if (table_.is_number(line_, column(Field::kAge).value().index)) return number(Field::kAge);
  // Exports that hide the oldest ages write them as >89 or 90+.
  const std::optional<double> years = years_of_age(replaced(replaced(age, ">", ""), "+", ""));
  if (!years) fail(Field::kAge, "an age such as 58, 058Y or 6 months");
  return years;
}

std::optional<double> RowCells::height_cm() const {
  static const std::regex kFeet(R"((\d) ?(?:'|ft) ?(\d{1,2})? ?(?:"|''|in)?)");
  const std::string cell = text(Field::kHeight);
  if (std::smatch parts; has_parts(cell, parts, kFeet))
    return units_of(Field::kHeight).at("in") *
           (12 * std::stod(parts[1]) + (parts[2].matched ? std::stod(parts[2]) : 0));
  return number(Field::kHeight, kTallestMetres, 100);
}

// The numbers are those of DICOM's PregnancyStatus if the heading says so, in which 1 means not pregnant.
bool RowCells::is_pregnant() const {
  const std::string key = name_key(text(Field::kPregnant));
  if (key.empty()) return false;
  const bool is_status =
      name_key(table_.header()[column(Field::kPregnant).value().index]).ends_with("status");
  if (const std::optional<std::uint64_t> code = parse_count(key)) return *code == (is_status ? 3 : 1);
  constexpr std::array kYes = {"y", "yes", "true", "pregnant", "definitelypregnant", "ja", "oui", "si"};
  constexpr std::array kNo = {"n", "no", "false", "notpregnant", "possiblypregnant", "nein", "non", "nee"};
  if (std::ranges::count(kYes, key) + std::ranges::count(kNo, key) == 0) fail(Field::kPregnant, "yes or no");
  return std::ranges::count(kYes, key) > 0;
}

ReportedPatient RowCells::patient() const {
  const std::string sex = text(Field::kSex);
  ReportedPatient patient = {sex_of_word(sex),     age_years(),   height_cm(),
                             number(Field::kMass), is_pregnant(), number(Field::kPregnantWeeks)};
  if (sex == "1" || sex == "2") {
    if (!is_ncict()) fail(Field::kSex, "a sex, since systems number them differently; write M or F");
    patient.sex = sex == "1" ? "female" : "male";
  }
  if (const std::optional<double> weeks = weeks_in_age(text(Field::kAge)); weeks && is_ncict())
    patient.pregnant_weeks = weeks;
  // A gestational age beside a plain no may be a newborn's own.
  const bool is_denied = !patient.is_pregnant && !text(Field::kPregnant).empty() &&
                         !name_key(text(Field::kPregnant)).starts_with("possibly");
  if (patient.pregnant_weeks == 0 || is_denied) patient.pregnant_weeks.reset();
  patient.is_pregnant = patient.is_pregnant || patient.pregnant_weeks;
  return patient;
}

EventType RowCells::type() const {
  const std::string key = name_key(text(Field::kType));
  if (holds_any(key, {"constantangle", "locali", "scout", "topo", "surview", "scano"}))
    return EventType::kLocaliser;
  if (holds_any(key, {"spiral", "helical", "helix"})) return EventType::kHelical;
  if (holds_any(key, {"stationary", "cine", "dynamic"})) return EventType::kStationary;
  return holds_any(key, {"sequen", "axial", "volume"}) ? EventType::kAxial : EventType::kUnknown;
}

std::optional<double> RowCells::phantom_cm() const {
  const Field field = is_ncict() && !column(Field::kPhantom) ? Field::kFilter : Field::kPhantom;
  const std::string key = name_key(text(field));
  if (key.empty()) return std::nullopt;
  const bool is_head = (is_ncict() && key == "1") || key == "113690" || holds_any(key, {"head", "16"});
  const bool is_body = (is_ncict() && key == "2") || key == "113691" || holds_any(key, {"body", "32"});
  // A child's body may be reported for the small phantom, so a size decides over a word.
  if (is_head && is_body && holds_any(key, {"16"}) != holds_any(key, {"32"}))
    return holds_any(key, {"16"}) ? 16 : 32;
  if (is_head == is_body) fail(field, "a CTDI phantom, such as 16, 32, head or body");
  return is_head ? 16 : 32;
}

std::vector<ReportedTube> RowCells::tubes() const {
  static const std::regex kVoltages(R"((Sn ?)?(\d{2,3})( ?Sn)?(?: ?[/|;\\] ?(Sn ?)?(\d{2,3})( ?Sn)?)?)",
                                    std::regex::icase);
  // A cell may give both tubes' values, as in 399|308.
  static const std::regex kPair(R"((\d+(?:\.\d+)?) ?[/|;\\] ?(\d+(?:\.\d+)?))");
  std::vector<ReportedTube> found(2);
  const auto read = [&](Field field, std::optional<double> ReportedTube::*member) {
    const std::string cell = text(field);
    std::smatch parts;
    if (!has_parts(cell, parts, kPair)) return static_cast<void>(found[0].*member = number(field));
    for (std::size_t tube = 0; tube < 2; ++tube)
      found[tube].*member =
          parse_number(parts[tube + 1].str()).value_or(0) * column(field).value().unit.value_or(1);
  };
  found[1].kvp = number(Field::kSecondKvp);
  found[1].milliamperes = number(Field::kSecondCurrent);
  const std::string voltages = text(Field::kKvp);
  if (std::smatch parts; has_parts(voltages, parts, kVoltages)) {
    for (std::size_t tube = 0; tube < 2 && parts[3 * tube + 2].matched; ++tube) {
      found[tube].has_tin = parts[3 * tube + 1].matched || parts[3 * tube + 3].matched;
      found[tube].kvp = std::stod(parts[3 * tube + 2]);
    }
  } else {
    read(Field::kKvp, &ReportedTube::kvp);
  }
  read(Field::kCurrent, &ReportedTube::milliamperes);
  read(Field::kMostCurrent, &ReportedTube::most_milliamperes);
  read(Field::kRotationTime, &ReportedTube::rotation_s);
  if (found[1].kvp.value_or(0) == 0) found.pop_back();
  const std::string filter = name_key(text(Field::kFilter));
  if (filter.starts_with("tin") || filter.starts_with("sn")) found.back().has_tin = true;
  return found;
}

// The currents run on from their column, through the cells that have no heading.
std::vector<double> RowCells::currents_mA() const {
  std::vector<double> currents;
  if (text(Field::kCurrents).empty()) return currents;
  const std::size_t first = column(Field::kCurrents).value().index;
  for (std::size_t index = first; index < table_.cells(line_) && !table_.text(line_, index).empty();
       ++index) {
    if (index > first && index < table_.header().size() && !table_.header()[index].empty()) break;
    currents.push_back(table_.number(line_, index));
  }
  return currents;
}

bool RowCells::has_event() const {
  for (std::size_t field = row(Field::kEventUid); field < columns_.size(); ++field) {
    if (!text(static_cast<Field>(field)).empty()) return true;
  }
  return false;
}

ReportedEvent RowCells::event() const {
  // No body is this many cm across, or so few mm.
  constexpr double kWidestCm = 70;
  ReportedEvent event;
  event.uid = text(Field::kEventUid);
  event.type = type();
  event.protocol = text(Field::kProtocol);
  event.region = text(Field::kRegion);
  event.model = text(Field::kModel);
  event.modulation = text(Field::kModulation);
  event.tubes = tubes();
  event.ctdivol_mGy = number(Field::kCtdivol);
  event.dlp_mGy_cm = number(Field::kDlp);
  event.ctdi_phantom_cm = phantom_cm();
  event.length_mm = number(Field::kLength);
  // A collimation may be written as the rows times their width, as in 64 x 0.625.
  static const std::regex kRows(R"((\d+) ?(?:x|\*|\xC3\x97) ?(\d+(?:[.,]\d+)?) ?(?:mm)?)", std::regex::icase);
  const std::string collimation = text(Field::kCollimation);
  std::smatch parts;
  event.collimation_mm = has_parts(collimation, parts, kRows)
                             ? std::stod(parts[1]) * parse_number(replaced(parts[2], ",", ".")).value_or(0)
                             : number(Field::kCollimation);
  event.pitch = number(Field::kPitch);
  event.exposure_s = number(Field::kExposureTime);
  event.water_diameter_mm = number(Field::kWaterDiameter, kWidestCm, 10);
  if (is_ncict()) {
    event.start_cm = number(Field::kStart);
    event.end_cm = number(Field::kEnd);
    // NCICT's first layout knows no modulation.
    if (!column(Field::kStrength) && !column(Field::kModulation)) event.modulation = "none";
  }
  event.modulation_strength = number(Field::kStrength);
  if (event.modulation_strength.value_or(-1) < 0) event.currents_mA = currents_mA();
  return event;
}

}  // namespace kerma::exams
