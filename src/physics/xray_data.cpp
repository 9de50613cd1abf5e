#include "physics/xray_data.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>

#include "core/error.hpp"
#include "core/units.hpp"
#include "physics/xcom.hpp"

namespace kerma::xray {

void fail(xrl_error* error) {
  const std::string message = std::string("xraylib: ") + error->message;
  xrl_error_free(error);
  throw RunError(message);
}

std::optional<int> atomic_number(std::string_view symbol) {
  std::string spelt;
  for (const char c : symbol) {
    const auto letter = static_cast<unsigned char>(c);
    spelt += static_cast<char>(spelt.empty() ? std::toupper(letter) : std::tolower(letter));
  }
  const std::optional<double> z = if_known(SymbolToAtomicNumber, spelt.c_str());
  if (!z || *z > kMaxAtomicNumber) return std::nullopt;
  return static_cast<int>(*z);
}

std::string symbol(int z) {
  char* text = checked(AtomicNumberToSymbol, z);
  std::string result = text;
  xrlFree(text);
  return result;
}

double atomic_weight(int z) { return checked(AtomicWeight, z); }

CrossSections cross_sections(int z, double energy_keV) {
  if (energy_keV > kLastXraylibKeV) return xcom_cross_sections(z, energy_keV);
  return {checked(CS_Photo, z, energy_keV), checked(CS_Compt, z, energy_keV),
          checked(CS_Rayl, z, energy_keV)};
}

std::vector<double> absorption_edges_keV(int z) {
  // xraylib's table of cross sections has its own edge energies, which differ from those of EdgeEnergy() by
  // up to tens of eV. So the edges are found in the table itself, by bisection. The cross section times E^2
  // falls between edges, so an interval holds an edge if that product still rises over it after many
  // halvings.
  const auto flattened = [z](double energy) { return checked(CS_Photo, z, energy) * energy * energy; };
  const double last_keV = 1.01 * if_known(EdgeEnergy, z, K_SHELL).value_or(0) + 0.1;
  std::vector<std::pair<double, double>> intervals;
  for (int i = 0; std::pow(1.01, i) < last_keV; ++i)
    intervals.emplace_back(std::pow(1.01, i), std::pow(1.01, i + 1));
  std::vector<double> edges;
  while (!intervals.empty()) {
    const auto [below, above] = intervals.back();
    intervals.pop_back();
    const double middle = (below + above) / 2;
    const double rise = flattened(above) / flattened(below);
    if (rise < 1.005) continue;
    if (above - below < 1e-7 * above) {
      edges.push_back(above);
      continue;
    }
    // A few M edges are tabulated as ramps some eV wide, which bisection would miss. Such a ramp is cut into
    // several bins.
    const double first_rise = flattened(middle) / flattened(below);
    if (rise > 1.05 && first_rise <= 1.05 && rise / first_rise <= 1.05)
      edges.insert(edges.end(), {below, above});
    intervals.insert(intervals.end(), {{below, middle}, {middle, above}});
  }
  return edges;
}

double incoherent_function(int z, double x) {
  constexpr double kLowest = 1e-3;
  if (x < kLowest) return checked(SF_Compt, z, kLowest) * (x / kLowest) * (x / kLowest);
  return std::min<double>(z, checked(SF_Compt, z, x));
}

double form_factor(int z, double x) { return std::max(0.0, checked(FF_Rayl, z, x)); }

}  // namespace kerma::xray
