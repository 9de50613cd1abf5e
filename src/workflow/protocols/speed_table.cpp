#include "workflow/protocols/speed_table.hpp"

#include <fmt/format.h>

#include <cmath>

#include "study/projection/image_names.hpp"

namespace kerma {

namespace {

// Finds 1 / (v t), where v is the geometric mean of the squared relative errors of the tallies that scored.
class Efficiency {
 public:
  void add(double rel_error) {
    ++tallies_;
    if (!(rel_error > 0)) return;
    log_sum_ += 2 * std::log(rel_error);
    ++scored_;
  }

  std::string text(double seconds, const char* noun) const {
    if (tallies_ == 0) return "none, as there are no organs or labels to take it over";
    if (scored_ == 0) return "none, as nothing was scored";
    return fmt::format("{:.4g} a second, over {} of {} {}",
                       1 / (std::exp(log_sum_ / static_cast<double>(scored_)) * seconds), scored_, tallies_,
                       noun);
  }

 private:
  double log_sum_ = 0;
  std::size_t scored_ = 0, tallies_ = 0;
};

// Returns a line for the efficiency of each of a projection's images, over all its views.
std::string image_lines(const ResultData& result, double seconds) {
  std::string lines;
  if (!result.images) return lines;
  for (const char* name : kImageKinds) {
    Efficiency efficiency;
    for (std::size_t view = 0; view < static_cast<std::size_t>(result.quantity("views")); ++view) {
      for (const float error : result.images->read(std::string(name) + kErrorSuffix, view))
        efficiency.add(error);
    }
    lines += fmt::format("  {:<10}{}\n", name, efficiency.text(seconds, "pixels"));
  }
  return lines;
}

}  // namespace

std::string speed_table(const ResultData& result, const std::vector<DoseRow>& rows, double wall_seconds) {
  const double histories = result.quantity("histories");
  const double seconds = result.quantity("transport_seconds");
  Efficiency efficiency;
  for (const DoseRow& row : rows) efficiency.add(row.rel_std_error.value_or(0));
  return fmt::format(
      "hardware    {}\n"
      "histories   {:g}\n"
      "transport   {:.4g} s\n"
      "rate        {:.4g} a second\n"
      "efficiency  {}\n{}"
      "wall        {:.4g} s\n",
      result.provenance.hardware, histories, seconds, histories / seconds,
      efficiency.text(seconds, "tallies"), image_lines(result, seconds), wall_seconds);
}

}  // namespace kerma
