// Holds what a dose report or a table says of one CT exam, before anything is assumed. A text is empty and a
// number is missing where the input gives none. Values are not checked here, and may be impossible.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace kerma {

enum class EventType : std::uint8_t { kUnknown, kHelical, kAxial, kStationary, kLocaliser };

struct ReportedTube {
  std::optional<double> kvp, milliamperes, most_milliamperes, rotation_s;
  bool has_tin = false;
};

// An irradiation event is one continuous use of the beam, such as a helix or a localiser.
struct ReportedEvent {
  std::string uid;
  EventType type = EventType::kUnknown;
  std::string protocol, region;
  std::string model;       // This names the scanner, as its maker does.
  std::string modulation;  // This is the maker's word for the kind of tube current modulation.
  std::vector<ReportedTube> tubes;
  std::optional<double> ctdivol_mGy, dlp_mGy_cm, ctdi_phantom_cm;
  std::optional<double> length_mm, collimation_mm, pitch, exposure_s;
  std::optional<double> water_diameter_mm;
  // Only tables give the rest. The two ends are distances below the top of the head in cm or, from 1001 on,
  // the numbers of NCICT's landmarks.
  std::optional<double> start_cm, end_cm;
  std::optional<double> modulation_strength;
  std::vector<double> currents_mA;  // These are evenly spread from the scan's start to its end.
};

struct ReportedPatient {
  std::string sex;  // This is male, female or empty.
  std::optional<double> age_years, height_cm, mass_kg;
  bool is_pregnant = false;
  std::optional<double> pregnant_weeks;
};

// These identify an exam or its patient. None may reach a result unless the user asks for that.
struct ExamIds {
  std::string study_uid, accession, patient_id, patient_name, date;
  std::string start;   // This is the date and time of the first irradiation, which orders a study's reports.
  std::string source;  // This is the file, with the line of a table.
  std::string other_patient_id = {};
  std::string written = {};  // This is the date and time at which a report was made.
};

struct ReportedExam {
  ExamIds ids;
  std::string own_name;  // This is the value of a table's column `exam`, which results keep.
  std::string description;
  ReportedPatient patient;
  std::vector<ReportedEvent> events;
  bool lacks_events = false;  // This is set if a report is damaged, or holds fewer events than it declares.
};

}  // namespace kerma
