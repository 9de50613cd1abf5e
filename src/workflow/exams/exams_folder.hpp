// The folder into which `kerma exams` writes. A mark shows that it is kerma's, and which key its codes were
// made with.
#pragma once

#include <set>

#include "workflow/exams/codes.hpp"

namespace kerma::exams {

inline constexpr const char* kAuditReport = "report.html";
inline constexpr const char* kStoreFolder = "store";
inline constexpr const char* kProtocolsFolder = "protocols";

// Throws InputError if the key would lie among the results, where it would be passed on with them.
void refuse_key_within(const std::filesystem::path& out, const std::filesystem::path& key_file);

// Makes the folder and marks it. Throws InputError if it holds files of the same names that this command did
// not write, or results that were made with another key.
void claim_exams_folder(const std::filesystem::path& out, const Codes& codes);

// Throws InputError if the folder's tables hold an exam that is not among these, and so would lose it.
void refuse_to_drop_exams(const std::filesystem::path& out, const std::set<std::string>& codes);

}  // namespace kerma::exams
