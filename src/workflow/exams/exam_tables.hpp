// Makes the tables of events, exams and patients, as CSV and HDF5. docs/exams.md lists their columns.
#pragma once

#include "io/output_files.hpp"
#include "workflow/exams/dose_sums.hpp"

namespace kerma::exams {

inline constexpr const char* kExamsFormat = "kerma exams";
inline constexpr std::uint64_t kExamsFormatVersion = 1;
inline constexpr const char* kEventsCsv = "events.csv";
inline constexpr const char* kExamsCsv = "exams.csv";
inline constexpr const char* kPatientsCsv = "patients.csv";
inline constexpr const char* kExamsHdf5 = "exams.h5";

// Returns the four files in the folder `out`.
std::vector<OutputFile> exam_tables(const std::vector<CodedExam>& exams, bool keep_ids,
                                    const std::filesystem::path& out);

// Returns the protocol of each event that has doses, as files in this folder.
std::vector<OutputFile> protocol_files(const std::vector<CodedExam>& exams,
                                       const std::filesystem::path& folder);

}  // namespace kerma::exams
