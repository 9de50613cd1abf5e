#pragma once

#include "compare/options.hpp"
#include "engine/team.hpp"

namespace kerma::cli {

struct CompareOptions : compare::Options {
  std::string result, reference;
  std::optional<std::string> out;
  bool force = false;
  std::optional<std::string> image, reference_image;
  std::optional<std::size_t> view;
};

// kerma compare. The leader does the work. Every rank learns whether all organs are within the tolerance; an
// error is thrown on all of them, as a TeamError.
bool compare_command(const CompareOptions& options, Team& team);

}  // namespace kerma::cli
