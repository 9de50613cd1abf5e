#include "workflow/exams/exam_tables.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "io/hdf5_file.hpp"
#include "io/sha256.hpp"
#include "io/text.hpp"
#include "io/text_table.hpp"
#include "kerma/data.hpp"
#include "kerma/runner.hpp"
#include "workflow/exams/event_facts.hpp"

namespace kerma::exams {
namespace {

// Builds a table row by row. Every row must give the same columns in the same order.
class GrowingTable {
 public:
  void next_row() { next_ = 0; }
  void text(const std::string& name, std::string value) { cell(name, std::move(value)); }
  void number(const std::string& name, std::optional<double> value) { cell(name, value.value_or(NAN)); }
  void count(const std::string& name, std::size_t value) { cell(name, std::uint64_t{value}); }

  // Fills the row's columns for the effective dose and each of these organs.
  void doses(const DoseSum& sum, const std::vector<std::string>& organs) {
    const auto each = [&](const char* suffix, bool has_unit,
                          const std::function<double(const SummedDose&)>& value) {
      for (const std::string& organ : organs) {
        const auto found = sum.organs.find(organ);
        const char* const unit = !has_unit ? "" : organ == kEffective ? "_mSv" : "_mGy";
        number(organ + unit + suffix, found == sum.organs.end() ? NAN : value(found->second));
      }
    };
    each("", true, &SummedDose::dose);
    each("_rel_std_error", false, [](const SummedDose& own) {
      return own.dose > 0 ? std::sqrt(own.variance + own.ctdi_error * own.ctdi_error) / own.dose : NAN;
    });
    each("_low", true, &SummedDose::low);
    each("_high", true, &SummedDose::high);
  }

  std::string csv() const {
    std::string text;
    for (const Array& column : columns_)
      text += csv_text(column.name) + (&column == &columns_.back() ? '\n' : ',');
    for (std::size_t line = 0; line < rows_; ++line) {
      for (const Array& column : columns_) {
        std::visit([&](const auto& values) { append(values[line], text); }, column.values);
        text += &column == &columns_.back() ? '\n' : ',';
      }
    }
    return text;
  }

  void write(const std::string& group, Hdf5File& file) const {
    for (const Array& column : columns_)
      std::visit([&](const auto& values) { file.write(group + "/" + column.name, values); }, column.values);
  }

 private:
  template <class T>
  void cell(const std::string& name, T value) {
    if (next_ == 0) ++rows_;
    if (rows_ == 1) columns_.push_back({name, {}, std::vector<T>()});
    std::get<std::vector<T>>(columns_.at(next_++).values).push_back(std::move(value));
  }

  static void append(const std::string& value, std::string& text) { text += csv_text(value); }
  static void append(std::uint64_t value, std::string& text) { text += std::to_string(value); }
  static void append(double value, std::string& text) {
    if (!std::isnan(value)) fmt::format_to(std::back_inserter(text), "{:.6g}", value);
  }

  std::vector<Array> columns_;
  std::size_t rows_ = 0, next_ = 0;
};

// Returns the effective dose, and then the organs of all the bodies in alphabetical order.
std::vector<std::string> organs_of(const std::vector<CodedExam>& exams) {
  std::set<std::string> names;
  for (const CodedExam& coded : exams) {
    for (const auto& [name, dose] : coded.sum.organs) names.insert(name);
  }
  names.erase(kEffective);
  std::vector<std::string> organs = {kEffective};
  organs.insert(organs.end(), names.begin(), names.end());
  return organs;
}

// An event that was simulated shows the values of its simulation only where it reported none.
void add_event(const CodedExam& coded, std::size_t number, GrowingTable& table) {
  const ReportedEvent& event = coded.exam->events[number];
  const EventDoses& doses = coded.doses->at(number);
  const auto either = [](std::optional<double> reported, double simulated) {
    return reported > 0 || std::isnan(simulated) ? reported : simulated;
  };
  table.text("exam", coded.code);
  table.count("event", number + 1);
  table.text("type", name_of(EventFacts::of(event).type));
  table.text("status", doses.status);
  table.text("assumed", doses.assumed);
  table.text("patient", coded.patient_code);
  table.text("protocol", coded.protocols[number]);
  table.text("region", doses.region);
  table.number("start_cm", doses.start_cm);
  table.number("end_cm", doses.end_cm);
  table.text("model", coded.models[number]);
  table.text("scanner", doses.scanner);
  table.number("kvp", event.tubes.empty() ? std::nullopt : event.tubes.front().kvp);
  table.number("second_kvp", event.tubes.size() < 2 ? std::nullopt : event.tubes[1].kvp);
  table.number("collimation_mm", event.collimation_mm);
  table.number("pitch", event.pitch);
  table.number("scan_length_mm", event.length_mm);
  table.number("ctdi_phantom_cm", either(event.ctdi_phantom_cm, doses.ctdi_phantom_cm));
  table.number("ctdivol_mGy", either(event.ctdivol_mGy, doses.ctdivol_mGy));
  table.number("dlp_mGy_cm", either(event.dlp_mGy_cm, doses.dlp_mGy_cm));
}

void add_totals(const DoseSum& sum, GrowingTable& table) {
  const auto if_any = [&](double value) { return sum.events_with_doses > 0 ? value : NAN; };
  table.count("events", sum.events);
  table.count("events_with_doses", sum.events_with_doses);
  table.number("dlp_mGy_cm", if_any(sum.dlp_16cm + sum.dlp_32cm));
  table.number("dlp_16cm_mGy_cm", if_any(sum.dlp_16cm));
  table.number("dlp_32cm_mGy_cm", if_any(sum.dlp_32cm));
}

// An age is given in whole years, or months for an infant, and no higher than 90, since more would help to
// identify the patient.
std::optional<double> shown_age(std::optional<double> years) {
  if (!years || *years < 0 || *years > kOldestYears) return std::nullopt;
  return *years < 2 ? std::floor(12 * *years + 1e-6) / 12 : std::min(std::floor(*years), 90.0);
}

void add_exam(const CodedExam& coded, GrowingTable& table) {
  const ReportedPatient& patient = coded.exam->patient;
  const std::optional<std::size_t> main = coded.main_event;
  table.text("exam", coded.code);
  table.text("patient", coded.patient_code);
  table.text("status", coded.sum.status());
  table.text("sex", patient.sex);
  table.number("age_years", shown_age(patient.age_years));
  table.number("height_cm", patient.height_cm);
  table.number("mass_kg", patient.mass_kg);
  table.text("protocol", main ? coded.protocols[*main] : "");
  table.text("region", main ? coded.doses->at(*main).region : "");
  table.text("model", main ? coded.models[*main] : "");
  add_totals(coded.sum, table);
}

GrowingTable table_of_patients(const std::vector<CodedExam>& exams, const std::vector<std::string>& organs,
                               bool keep_ids) {
  std::vector<std::string> order;
  std::map<std::string, std::vector<const CodedExam*>> by_patient;
  for (const CodedExam& coded : exams) {
    if (!by_patient.contains(coded.patient_code)) order.push_back(coded.patient_code);
    by_patient[coded.patient_code].push_back(&coded);
  }
  GrowingTable table;
  for (const std::string& patient : order) {
    const std::vector<const CodedExam*>& own = by_patient.at(patient);
    std::map<std::string, std::pair<const DoseSum*, double>> alike;
    DoseSum sum;
    for (const CodedExam* coded : own) {
      ++alike.try_emplace(coded->key, &coded->sum, 0).first->second.second;
      sum.lacks_events = sum.lacks_events || coded->sum.lacks_events;
    }
    for (const auto& [key, exam] : alike) sum.add(*exam.first, exam.second);
    table.next_row();
    table.text("patient", patient);
    table.text("status", sum.status());
    table.count("exams", own.size());
    add_totals(sum, table);
    table.doses(sum, organs);
    if (keep_ids) table.text("patient_id", own.front()->exam->ids.patient_id);
  }
  return table;
}

}  // namespace

std::vector<OutputFile> exam_tables(const std::vector<CodedExam>& exams, bool keep_ids,
                                    const std::filesystem::path& out) {
  const std::vector<std::string> organs = organs_of(exams);
  GrowingTable of_events, of_exams;
  for (const CodedExam& coded : exams) {
    for (std::size_t number = 0; number < coded.doses->size(); ++number) {
      of_events.next_row();
      add_event(coded, number, of_events);
      of_events.doses(DoseSum::of({&coded.doses->at(number), 1}), organs);
      if (keep_ids) of_events.text("event_uid", coded.exam->events[number].uid);
    }
    of_exams.next_row();
    add_exam(coded, of_exams);
    of_exams.doses(coded.sum, organs);
    if (!keep_ids) continue;
    const ExamIds& ids = coded.exam->ids;
    for (const auto& [name, id] : {std::pair("study_uid", ids.study_uid),
                                   {"accession", ids.accession},
                                   {"patient_id", ids.patient_id},
                                   {"date", ids.date},
                                   {"source", ids.source}})
      of_exams.text(name, printable(id));
  }
  const GrowingTable of_patients = table_of_patients(exams, organs, keep_ids);
  Hdf5File file = Hdf5File::create(kExamsFormat, kExamsFormatVersion);
  file.set_attribute("program_version", version());
  of_events.write("events", file);
  of_exams.write("exams", file);
  of_patients.write("patients", file);
  std::vector<OutputFile> files;
  files.push_back({out / kEventsCsv, of_events.csv()});
  files.push_back({out / kExamsCsv, of_exams.csv()});
  files.push_back({out / kPatientsCsv, of_patients.csv()});
  files.push_back({out / kExamsHdf5, file.image()});
  return files;
}

std::vector<OutputFile> protocol_files(const std::vector<CodedExam>& exams,
                                       const std::filesystem::path& folder) {
  constexpr std::size_t kLongestName = 64;
  const auto is_plain = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '-'; };
  std::vector<OutputFile> files;
  for (const CodedExam& coded : exams) {
    // A table's own name for an exam may hold anything, so other letters are replaced and a digest is added.
    std::string name = coded.code.substr(0, kLongestName);
    std::ranges::replace_if(name, std::not_fn(is_plain), '_');
    if (name != coded.code) name += fmt::format("_{:.8}", sha256(coded.code));
    for (std::size_t number = 0; number < coded.doses->size(); ++number) {
      const EventDoses& event = coded.doses->at(number);
      const bool has_both = !event.female_protocol.empty() && !event.male_protocol.empty();
      for (const auto& [sex, protocol] :
           {std::pair("-female", event.female_protocol), {"-male", event.male_protocol}}) {
        if (!protocol.empty())
          files.push_back(
              {folder / fmt::format("{}-{}{}.yaml", name, number + 1, has_both ? sex : ""), protocol});
      }
    }
  }
  return files;
}

}  // namespace kerma::exams
