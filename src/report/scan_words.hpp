#pragma once

#include <vector>

#include "report/organ_table.hpp"
#include "study/ct/protocol.hpp"

namespace kerma {

// The resolved protocol, a topic a line, with the organs that are in the beam.
std::vector<Headline> scan_words(const ct::Protocol& protocol);

// The same, and how the doses are found.
std::vector<Headline> protocol_words(const ct::Protocol& protocol);

}  // namespace kerma
