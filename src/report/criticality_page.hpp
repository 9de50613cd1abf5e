// What is shown of a criticality run.
#pragma once

#include "report/organ_table.hpp"
#include "study/criticality/protocol.hpp"

namespace kerma {

std::vector<Headline> protocol_words(const criticality::Protocol& protocol);
std::string report_page(const std::string& title, const criticality::Protocol& protocol,
                        const Result& result);

}  // namespace kerma
