// Draws the distributions of several groups of values as boxes, one above another.
#pragma once

#include <string>
#include <vector>

namespace kerma {

// Returns a quantile of values that are sorted and not empty, by linear interpolation as a spreadsheet's
// QUARTILE does.
double quantile_of(const std::vector<double>& sorted, double share);

struct ValueGroup {
  std::string name;
  std::vector<double> sorted;
};

// Returns an SVG document. Each box spans the quartiles and marks the median, and its whiskers reach to the
// 5th and the 95th percentile.
std::string box_chart(const std::string& title, const std::string& x_title,
                      const std::vector<ValueGroup>& groups);

}  // namespace kerma
