#include "formats/dose_report.hpp"

#include <dcmtk/dcmdata/dcdeftag.h>

#include <algorithm>
#include <map>

#include "formats/dicom_header.hpp"
#include "formats/dicom_object.hpp"
#include "formats/patient_words.hpp"
#include "io/text.hpp"
#include "io/text_table.hpp"

namespace kerma {
namespace {

// These are the codes of the content items, in the scheme DCM of DICOM PS3.16, annex D.
namespace concept_code {
constexpr std::string_view kDoseReport = "113701", kProcedure = "121058", kObserverModel = "121015",
                           kStart = "113809", kAccumulated = "113811", kEventCount = "113812",
                           kAcquisition = "113819", kProtocol = "125203", kRegion = "123014",
                           kType = "113820", kEventUid = "113769", kModulation = "113842",
                           kComment = "121106", kParameters = "113822", kExposureTime = "113824",
                           kLength = "113825", kCollimation = "113827", kPitch = "113828", kSource = "113831",
                           kKvp = "113733", kCurrent = "113734", kMostCurrent = "113833",
                           kRotationTime = "113834", kDose = "113829", kCtdivol = "113830",
                           kPhantom = "113835", kDlp = "113838", kSsde = "113930", kMethod = "370129005",
                           kOldMethod = "G-C036", kWaterDiameter = "113980", kHeadPhantom = "113690",
                           kBodyPhantom = "113691";
}  // namespace concept_code

// Maps each unit in which a number may be given, as name_key() spells it, to its size in kerma's unit.
using UnitSizes = std::map<std::string, double>;

std::optional<double> loose_number(const std::string& text) { return parse_number(replaced(text, ",", ".")); }

// One item of the content tree. An item that is absent has no children and no value.
class ContentItem {
 public:
  ContentItem() = default;
  explicit ContentItem(DicomAttributes attributes) : attributes_(std::move(attributes)) {
    name_ = within(DCM_ConceptNameCodeSequence, DCM_CodeValue);
  }

  const std::string& name() const { return name_; }

  std::vector<ContentItem> children() const {
    std::vector<ContentItem> found;
    if (!attributes_) return found;
    for (DicomAttributes& item : attributes_->items(DCM_ContentSequence)) found.emplace_back(std::move(item));
    return found;
  }

  std::string text(const DcmTagKey& tag = DCM_TextValue) const {
    return attributes_ ? attributes_->text(tag) : "";
  }
  std::string code() const { return within(DCM_ConceptCodeSequence, DCM_CodeValue); }
  std::string meaning() const { return within(DCM_ConceptCodeSequence, DCM_CodeMeaning); }

  // Returns the item's number. If it has a unit that is not among `units`, the number counts as missing.
  std::optional<double> number(const UnitSizes& units = {}) const {
    if (!attributes_) return std::nullopt;
    for (const DicomAttributes& value : attributes_->items(DCM_MeasuredValueSequence)) {
      const std::optional<double> number = loose_number(value.text(DCM_NumericValue));
      const std::string unit =
          name_key(ContentItem(value).within(DCM_MeasurementUnitsCodeSequence, DCM_CodeValue));
      if (!number || units.empty() || unit.empty()) return number;
      if (units.contains(unit)) return *number * units.at(unit);
    }
    return std::nullopt;
  }

 private:
  std::string within(const DcmTagKey& sequence, const DcmTagKey& tag) const {
    if (!attributes_) return "";
    const std::vector<DicomAttributes> items = attributes_->items(sequence);
    return items.empty() ? "" : items.front().text(tag);
  }

  std::optional<DicomAttributes> attributes_;
  std::string name_;
};

// The children of one item, which are looked up by the codes of their names.
class ContentItems {
 public:
  explicit ContentItems(const ContentItem& parent) : items_(parent.children()) {}

  ContentItem operator[](std::string_view name) const {
    const auto found = std::ranges::find(items_, name, &ContentItem::name);
    return found == items_.end() ? ContentItem() : *found;
  }

  std::vector<ContentItem> all(std::string_view name) const {
    std::vector<ContentItem> found;
    std::ranges::copy_if(items_, std::back_inserter(found),
                         [&](const ContentItem& item) { return item.name() == name; });
    return found;
  }

 private:
  std::vector<ContentItem> items_;
};

EventType type_of_code(const std::string& code) {
  // A spiral has one code in the older scheme SRT, and another in SNOMED CT.
  if (code == "P5-08001" || code == "116152004") return EventType::kHelical;
  if (code == "113804") return EventType::kAxial;
  if (code == "113805") return EventType::kLocaliser;
  return code == "113806" ? EventType::kStationary : EventType::kUnknown;
}

// Older Siemens scanners name the modulation only within a comment.
std::string modulation_of(const ContentItems& acquisition) {
  constexpr std::string_view kLead = "Modulation Type = ";
  if (std::string own = acquisition[concept_code::kModulation].text(); !own.empty()) return own;
  const std::string comment = acquisition[concept_code::kComment].text();
  const std::size_t start = comment.find(kLead);
  if (start == std::string::npos) return "";
  return std::string(trimmed(split(std::string_view(comment).substr(start + kLead.size()), ',').front()));
}

// The diameter stands below a size-specific dose estimate, or below that estimate's method.
std::optional<double> water_diameter_of(const ContentItems& dose, const UnitSizes& lengths) {
  for (const ContentItem& estimate : dose.all(concept_code::kSsde)) {
    const ContentItems below(estimate);
    for (const ContentItem& parent :
         {estimate, below[concept_code::kMethod], below[concept_code::kOldMethod]}) {
      if (const std::optional<double> found =
              ContentItems(parent)[concept_code::kWaterDiameter].number(lengths))
        return found;
    }
  }
  return std::nullopt;
}

ReportedEvent event_of(const ContentItem& item) {
  namespace code = concept_code;
  static const UnitSizes kLengths = {{"mm", 1}, {"cm", 10}, {"m", 1000}}, kTimes = {{"s", 1}, {"ms", 1e-3}},
                         kCurrents = {{"ma", 1}, {"ua", 1e-3}}, kDoses = {{"mgy", 1}, {"gy", 1000}},
                         kProducts = {{"mgycm", 1}, {"mgyxcm", 1}, {"gycm", 1000}, {"mgymm", 0.1}};
  const ContentItems acquisition(item), parameters(acquisition[code::kParameters]),
      dose(acquisition[code::kDose]);
  ReportedEvent event;
  event.uid = acquisition[code::kEventUid].text(DCM_UID);
  event.type = type_of_code(acquisition[code::kType].code());
  event.protocol = acquisition[code::kProtocol].text();
  event.region = acquisition[code::kRegion].meaning();
  event.modulation = modulation_of(acquisition);
  for (const ContentItem& source : parameters.all(code::kSource)) {
    const ContentItems tube(source);
    event.tubes.push_back({tube[code::kKvp].number(), tube[code::kCurrent].number(kCurrents),
                           tube[code::kMostCurrent].number(kCurrents),
                           tube[code::kRotationTime].number(kTimes)});
  }
  event.ctdivol_mGy = dose[code::kCtdivol].number(kDoses);
  event.dlp_mGy_cm = dose[code::kDlp].number(kProducts);
  if (const std::string phantom = dose[code::kPhantom].code(); phantom == code::kHeadPhantom) {
    event.ctdi_phantom_cm = 16;
  } else if (phantom == code::kBodyPhantom) {
    event.ctdi_phantom_cm = 32;
  }
  event.length_mm = parameters[code::kLength].number(kLengths);
  event.collimation_mm = parameters[code::kCollimation].number(kLengths);
  event.pitch = parameters[code::kPitch].number();
  event.exposure_s = parameters[code::kExposureTime].number(kTimes);
  event.water_diameter_mm = water_diameter_of(dose, kLengths);
  return event;
}

ReportedPatient patient_of(const DicomAttributes& file, const std::string& date) {
  constexpr const char* kDefinitelyPregnant = "3";
  ReportedPatient patient;
  patient.sex = sex_of_word(file.text(DCM_PatientSex));
  patient.age_years = years_of_age(file.text(DCM_PatientAge));
  // An age of 000Y says little of an infant, so the dates are preferred for the youngest.
  if (const auto days = days_between(file.text(DCM_PatientBirthDate), date);
      days && patient.age_years.value_or(0) < 3)
    patient.age_years = *days / kDaysPerYear;
  // The standard asks for metres, but some scanners write centimetres.
  if (const std::optional<double> size = loose_number(file.text(DCM_PatientSize)))
    patient.height_cm = *size < kTallestMetres ? 100 * *size : *size;
  patient.mass_kg = loose_number(file.text(DCM_PatientWeight));
  patient.is_pregnant = file.text(DCM_PregnancyStatus) == kDefinitelyPregnant;
  if (const auto days = days_between(file.text(DCM_LastMenstrualDate), date); days && patient.is_pregnant)
    patient.pregnant_weeks = *days / kDaysPerWeek;
  return patient;
}

}  // namespace

bool may_be_report(std::string_view first_bytes) {
  const std::string sop_class = dicom_header_of(first_bytes).sop_class;
  return sop_class.empty() || sop_class.starts_with("1.2.840.10008.5.1.4.1.1.88.");
}

std::optional<ReportedExam> read_dose_report(std::string_view bytes, const std::string& name) {
  namespace code = concept_code;
  constexpr std::string_view kDoseReportClass = "1.2.840.10008.5.1.4.1.1.88.67";
  DicomObject object(bytes, name);
  const DicomAttributes file = object.attributes();
  const ContentItem root(file);
  const ContentItems contents(root);
  if (object.sop_class() == kDoseReportClass && !file.has(DCM_ContentSequence))
    file.fail("the dose report is truncated before its contents");
  const std::vector<ContentItem> acquisitions = contents.all(code::kAcquisition);
  const std::string procedure = contents[code::kProcedure].code();
  const bool is_of_ct =
      root.name() == code::kDoseReport && (procedure == "P5-08000" || procedure == "77477000");
  if (acquisitions.empty() && !is_of_ct) return std::nullopt;

  ReportedExam exam;
  exam.ids = {file.text(DCM_StudyInstanceUID),
              file.text(DCM_AccessionNumber),
              file.text(DCM_PatientID),
              file.text(DCM_PatientName),
              file.text(DCM_StudyDate),
              contents[code::kStart].text(DCM_DateTime),
              name,
              file.text(DcmTagKey(0x0010, 0x1000))};  // This is the retired OtherPatientIDs.
  exam.ids.written = file.text(DCM_ContentDate) + file.text(DCM_ContentTime);
  exam.description = file.text(DCM_StudyDescription);
  exam.patient = patient_of(file, exam.ids.date);
  // A dose-management system that makes a report may put its own name in the header.
  const std::string observer = contents[code::kObserverModel].text();
  for (const ContentItem& acquisition : acquisitions)
    exam.events.emplace_back(event_of(acquisition)).model =
        observer.empty() ? file.text(DCM_ManufacturerModelName) : observer;
  const std::optional<double> declared =
      ContentItems(contents[code::kAccumulated])[code::kEventCount].number();
  exam.lacks_events =
      declared.value_or(exam.events.empty() ? 1 : 0) > static_cast<double>(exam.events.size());
  return exam;
}

// The element (0020,000D) has eight bytes before its value, in both little-endian syntaxes.
std::string salvage_study_uid(std::string_view bytes) {
  constexpr std::size_t kHead = 8, kLongestUid = 64;
  const std::size_t start = bytes.find(std::string_view("\x20\0\x0D\0", 4));
  if (start == std::string_view::npos || start + kHead > bytes.size()) return "";
  const std::size_t length = static_cast<unsigned char>(bytes[start + (bytes[start + 4] == 'U' ? 6 : 4)]);
  if (length > kLongestUid || start + kHead + length > bytes.size()) return "";
  const std::string_view uid = bytes.substr(start + kHead, length);
  return std::string(uid.substr(0, uid.find_first_not_of("0123456789.")));
}

}  // namespace kerma
