// What is shown of a run with light.
#pragma once

#include "report/organ_table.hpp"
#include "study/optical/protocol.hpp"

namespace kerma {

std::vector<Headline> protocol_words(const optical::Protocol& protocol);
std::string report_page(const std::string& title, const optical::Protocol& protocol, const Result& result);

}  // namespace kerma
