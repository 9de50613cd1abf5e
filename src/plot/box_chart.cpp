#include "plot/box_chart.hpp"

#include <algorithm>
#include <cmath>

#include "plot/charts.hpp"

namespace kerma {

double quantile_of(const std::vector<double>& sorted, double share) {
  const double place = share * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  return std::lerp(sorted.at(below), sorted.at(std::min(below + 1, sorted.size() - 1)),
                   place - std::floor(place));
}

std::string box_chart(const std::string& title, const std::string& x_title,
                      const std::vector<ValueGroup>& groups) {
  constexpr double kRow = 22, kHalfBox = 7, kWhisker = 0.05;
  std::size_t letters = 0;
  double highest = 1e-9;
  for (const ValueGroup& group : groups) {
    letters = std::max(letters, group.name.size());
    highest = std::max(highest, 1.05 * quantile_of(group.sorted, 1 - kWhisker));
  }
  const double left = svg::text_width(letters) + 12,
               bottom = kChartTop + kRow * static_cast<double>(groups.size());
  std::string drawing = x_axis(left, bottom, 0, highest, x_title);
  double y = kChartTop - kRow / 2;
  for (const ValueGroup& group : groups) {
    const auto x = [&](double share) {
      return left + kChartWidth * quantile_of(group.sorted, share) / highest;
    };
    y += kRow;
    drawing += svg::text_at(left - 8, y + 4, "end", group.name);
    drawing += svg::line(x(kWhisker), y, x(1 - kWhisker), y, "stroke='#0072b2'");
    drawing +=
        svg::rectangle({x(0.25), y - kHalfBox}, {x(0.75), y + kHalfBox}, "fill='#b7dcf3' stroke='#0072b2'");
    drawing += svg::line(x(0.5), y - kHalfBox, x(0.5), y + kHalfBox, "stroke='black' stroke-width='2'");
  }
  return svg::document(left + kChartWidth + 24, bottom + 46, title, drawing);
}

}  // namespace kerma
