#include "physics/xcom.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "core/units.hpp"

namespace kerma::xray {
namespace {

constexpr std::array<double, 23> kXcomKeV = {800,   1000,  1022,  1250,  1500,  2000,  2044,  3000,
                                             4000,  5000,  6000,  7000,  8000,  9000,  10000, 11000,
                                             12000, 13000, 14000, 15000, 16000, 18000, 20000};
constexpr std::size_t kProcesses = 5;
constexpr std::array<double, kMaxAtomicNumber * kProcesses * kXcomKeV.size()> kXcom = {
#include "physics/xcom.inc"
};

// Interpolates on logarithmic axes. A process with a threshold T rises from it as (1 - T / E)^3, so that
// factor is taken out first, as XCOM does.
double interpolated(std::span<const double> values, double threshold_keV, double energy_keV) {
  if (energy_keV <= threshold_keV) return 0;
  const auto onset = [&](double keV) { return std::pow(1 - threshold_keV / keV, 3); };
  auto low = static_cast<std::size_t>(std::upper_bound(kXcomKeV.begin() + 1, kXcomKeV.end() - 1, energy_keV) -
                                      kXcomKeV.begin() - 1);
  while (values[low] == 0) ++low;
  const double from = kXcomKeV.at(low), to = kXcomKeV.at(low + 1);
  const double first = values[low] / onset(from), second = values[low + 1] / onset(to);
  return onset(energy_keV) * first *
         std::pow(second / first, std::log(energy_keV / from) / std::log(to / from));
}

}  // namespace

CrossSections xcom_cross_sections(int z, double energy_keV) {
  const auto of = [&](std::size_t process, double threshold_keV) {
    const std::size_t first = (static_cast<std::size_t>(z - 1) * kProcesses + process) * kXcomKeV.size();
    return interpolated(std::span(kXcom).subspan(first, kXcomKeV.size()), threshold_keV, energy_keV);
  };
  return {of(0, 0), of(1, 0), of(2, 0), of(3, kPairKeV) + of(4, 2 * kPairKeV)};
}

}  // namespace kerma::xray
