#pragma once

#include <string>

#include "result/result.hpp"

namespace kerma {

// The header after the name's column, and a row from its name on.
std::string dose_columns(bool calibrated);
std::string dose_cells(const DoseRow& row, bool calibrated);

// The contents of the tables.
std::string organs_csv(const Result& result);
std::string labels_csv(const Result& result);
std::string summary_cells(const Quantity& quantity);
std::string summary_csv(const Result& result);
std::string rotations_csv(const Result& result);

}  // namespace kerma
