// Simulates the protocol of one event, where it is placed and a little higher and lower.
#pragma once

#include "io/yaml.hpp"
#include "study/common/run_context.hpp"
#include "workflow/exams/exam_doses.hpp"

namespace kerma::exams {

struct ScanDoses {
  std::vector<OrganDose> organs;
  double ctdivol_mGy = 0, dlp_mGy_cm = 0, ctdi_rel_error = 0;
  std::uint64_t histories = 0;
};

// Without `histories`, the run goes on until the effective dose has an error of 1%. The context must have
// only one rank. Throws InputError if the protocol is refused.
ScanDoses simulate_scan(Node protocol, std::optional<std::uint64_t> histories, const RunContext& context,
                        InputFiles& inputs);

}  // namespace kerma::exams
