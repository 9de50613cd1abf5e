#pragma once

#include <filesystem>

#include "validation/check.hpp"

namespace kerma::validation {

// One quantity of TG-195, as its codes report it.
struct Tg195Entry {
  std::string spectrum, mode, quantity;
  std::optional<double> angle_deg;
  Check check;  // With the setting, the region, the unit and the references.
};

// The entries of one case, in the table's order. Without a row for the mean, that of the codes is taken.
std::vector<Tg195Entry> read_tg195_table(int number, const std::filesystem::path& path, InputFiles& inputs);

// A file that must lie beside the table of results.
std::string beside(const std::filesystem::path& results, const std::string& name);

// Gives the protocol's mapping `owner` the entry's spectrum.
void set_spectrum(const Node& protocol, const std::string& owner, const Tg195Entry& entry,
                  const std::filesystem::path& results);

}  // namespace kerma::validation
