// The parts of report.html that all studies share.
#pragma once

#include "report/organ_table.hpp"

namespace kerma {

// The whole page: the result's warnings, headlines and notes, then `body`, then how to repeat the run.
std::string page_of(const std::string& subject, const std::string& title, const Result& result,
                    const std::string& body);

std::string facts(const std::vector<Headline>& lines);

// A chart and a table, under their heading.
std::string organ_doses(const Result& result);

}  // namespace kerma
