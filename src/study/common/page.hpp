// Writes the parts of report.html that all studies share.
#pragma once

#include "study/common/headlines.hpp"

namespace kerma {

// Returns a whole page under the heading "subject: title". It shows the result's warnings, headlines and
// notes, then `body`, and then how to repeat the run. `subject` and `body` are HTML, and are not escaped.
std::string page_of(const std::string& subject, const std::string& title, const ResultData& result,
                    const std::string& body);

// Returns a page with the style of kerma's reports, and nothing in it but this heading and body.
std::string bare_page(const std::string& subject, const std::string& title, const std::string& body);

// Returns an HTML table with one row for each line.
std::string facts(const std::vector<Headline>& lines);

// Returns the section on organ doses, which has a heading, a chart and a table.
std::string organ_doses(const ResultData& result);

}  // namespace kerma
