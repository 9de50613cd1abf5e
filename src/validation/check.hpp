// One computed value beside its reference, and the groups of runs that give them.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "io/yaml.hpp"
#include "result/result.hpp"

namespace kerma::validation {

inline constexpr std::array kCodes = {"EGSnrc", "Geant4", "MCNP", "PENELOPE"};

enum class Verdict {
  kPass,
  kUndecided,  // Beyond the tolerance, but by less than this run's own noise.
  kMiss,
  kListed,  // Not judged, for the reason in the note.
};

struct Check {
  std::string setting;  // Such as the spectrum and the angle.
  std::string region;
  std::string unit;
  bool is_statistic = false;   // Of other checks.
  bool against_range = false;  // The difference is from the nearest value within the range of the codes.
  std::optional<double> value;
  double rel_error = 0;
  std::optional<double> reference;
  std::optional<double> reference_rel_error;
  std::array<std::optional<double>, kCodes.size()> codes;
  double difference = 0;            // From the reference, as a fraction.
  std::optional<double> tolerance;  // Likewise.
  double noise = 0;                 // How much of the difference this run's own histories could explain.
  std::string note;

  // Fills in the value and what follows from it. The reference must be there.
  void measure(double measured, double measured_rel_error);
  void measure(const DoseRow& row) { measure(row.energy_eV_per_photon, row.rel_std_error.value_or(1)); }
  Verdict verdict() const;
};

struct Suite {
  std::string name;
  std::vector<Node> protocols;
  // Takes a result for each protocol.
  std::function<std::vector<Check>(const std::vector<Result>&)> judge;
};

// A file of protocols/validation, with KEY=VALUE settings.
Node built_in_protocol(const std::string& name, const std::vector<std::string>& settings, InputFiles& inputs);

// Throws InputError if there is none.
const DoseRow& organ_named(const Result& result, const std::string& name);

}  // namespace kerma::validation
