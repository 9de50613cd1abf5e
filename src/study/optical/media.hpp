#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/yaml.hpp"

namespace kerma::optical {

inline constexpr std::size_t kMaxMedia = 4096;

struct Tissue {
  std::string name;
  double mua_per_mm = 0, mus_per_mm = 0, g = 0, n = 1;
  std::vector<std::string> labels = {};  // Patterns for the numbers or names of those that it fills.
};

struct Media {
  std::vector<Tissue> tissues;
  std::optional<std::string> outside_n = {};  // If a file gives it.

  std::size_t named(const Node& name) const;
  // The last that fits the label's number or its name.
  std::optional<std::size_t> filling(std::int64_t number, const std::string& name = "") const;
};

// A mapping, or a file of TIM-OS, MMC or YMC3D.
Media read_media(const Node& node, InputFiles& inputs);

}  // namespace kerma::optical
