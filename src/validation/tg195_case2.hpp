#pragma once

#include <filesystem>

#include "validation/check.hpp"

namespace kerma::validation {

// Radiography and tomosynthesis. The spectrum lies beside the table of results.
Suite tg195_case2_suite(const std::filesystem::path& results, InputFiles& inputs);

}  // namespace kerma::validation
