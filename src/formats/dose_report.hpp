// Reads a CT radiation dose structured report (DICOM PS3.16, templates 10011 to 10013) through DCMTK.
//
// Real reports break many of the standard's rules, for which DCMTK's own reader of structured reports refuses
// them. So the content tree is searched directly, by the codes of its items.
#pragma once

#include <string_view>

#include "formats/reported_exam.hpp"

namespace kerma {

// Whether a DICOM file that starts with these bytes may be a structured report.
bool may_be_report(std::string_view first_bytes);

// Returns the exam, or nothing if the file is not a dose report of CT. Throws InputError, starting with
// `name`, if the file is damaged.
std::optional<ReportedExam> read_dose_report(std::string_view bytes, const std::string& name);

// Returns the StudyInstanceUID of a damaged file, or an empty text if it cannot be found.
std::string salvage_study_uid(std::string_view bytes);

}  // namespace kerma
