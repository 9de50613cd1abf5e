// What is shown of a projection.
#pragma once

#include "report/organ_table.hpp"
#include "study/projection/protocol.hpp"

namespace kerma {

std::vector<Headline> protocol_words(const projection::Protocol& protocol);

// An SVG of the first view's source and detector, and of the phantom's box, along each axis.
std::string projection_picture(const projection::Protocol& protocol);

std::string report_page(const std::string& title, const projection::Protocol& protocol, const Result& result);

}  // namespace kerma
