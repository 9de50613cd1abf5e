// Writes the report for an audit: the distributions of dose by region, protocol, scanner and size, the
// outliers, and how much was assumed.
#pragma once

#include "workflow/exams/dose_sums.hpp"

namespace kerma::exams {

std::string audit_report(const std::vector<CodedExam>& exams, const InputCounts& counts);

}  // namespace kerma::exams
