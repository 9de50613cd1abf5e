#pragma once

#include <filesystem>

#include "validation/check.hpp"

namespace kerma::validation {

inline constexpr std::array kSuiteNames = {"analytic", "tg195-1", "tg195-2", "tg195-4", "tg195-5", "icrp110"};

// The suites with these names; with none, all that the data allow, with a warning for each that is left out.
// Without a folder of reference data, TG-195 is cut down to the figures that ship with kerma.
std::vector<Suite> plan_suites(const std::optional<std::filesystem::path>& data,
                               const std::vector<std::string>& names, InputFiles& inputs);

// Gives each protocol these histories and a seed of its own, so that no two runs are correlated.
void set_runs(const Suite& suite, const std::string& histories, std::uint64_t seed);

}  // namespace kerma::validation
