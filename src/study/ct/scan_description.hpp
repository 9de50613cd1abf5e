// Describes a CT protocol in plain language, for `kerma check` and for the report.
#pragma once

#include <vector>

#include "study/common/headlines.hpp"
#include "study/ct/protocol.hpp"

namespace kerma {

// Names a tube's voltage and filters, as in "140 kVp; filter tin; bowtie body".
std::string describe_beam(const ct::ScanNames& names);

// Adds the lines that describe a scan's modulation, if it has one, and its tube's output.
void add_exposure(const ct::Scan& scan, std::vector<Headline>& lines);

// Returns one line for each topic of the protocol, including the organs that are in the beam.
std::vector<Headline> describe_scan(const ct::Protocol& protocol);

// Returns the lines of describe_scan(), and one more that says how the doses are found.
std::vector<Headline> describe_protocol(const ct::Protocol& protocol);

}  // namespace kerma
