// Provides atomic data from xraylib (Schoonjans et al., Spectrochim. Acta B 66, 776, 2011), and turns that
// library's errors into exceptions.
#pragma once

#include <xraylib.h>

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kerma::xray {

inline constexpr int kMaxAtomicNumber = 98;
// xraylib's cross sections end at this energy, and XCOM's take over.
inline constexpr double kLastXraylibKeV = 800;

// Frees the error and throws RunError with its message.
[[noreturn]] void fail(xrl_error* error);

// Calls an xraylib function, and throws RunError if it fails. The caller leaves out the function's last
// argument, which is the pointer to the error.
template <class Function, class... Arguments>
auto checked(Function function, Arguments... arguments) {
  xrl_error* error = nullptr;
  const auto value = function(arguments..., &error);
  if (error != nullptr) fail(error);
  return value;
}

// Calls an xraylib function for data that some elements lack, and returns nothing if it fails.
template <class Function, class... Arguments>
std::optional<double> if_known(Function function, Arguments... arguments) {
  xrl_error* error = nullptr;
  const double value = function(arguments..., &error);
  if (error == nullptr) return value;
  xrl_error_free(error);
  return std::nullopt;
}

// Returns the atomic number of the element with this symbol, in any letter case, or nothing if there is none.
std::optional<int> atomic_number(std::string_view symbol);
std::string symbol(int z);
double atomic_weight(int z);

// The mass attenuation coefficients of an element, in cm2/g.
struct CrossSections {
  double photoelectric = 0, compton = 0, rayleigh = 0;
  double pair = 0;  // This includes triplet production.
  double total() const { return photoelectric + compton + rayleigh + pair; }
};
CrossSections cross_sections(int z, double energy_keV);

// Returns the energies above 1 keV at which the photoelectric cross section jumps. They are not sorted.
std::vector<double> absorption_edges_keV(int z);

// Returns the incoherent scattering function S at the momentum transfer x = sin(theta / 2) / wavelength, in
// 1/angstrom. xraylib has no values below x = 0.001, so there S is continued in proportion to x^2, as it is
// in that limit for any atom.
double incoherent_function(int z, double x);
// Returns the atomic form factor F at the momentum transfer x. Far in the tail of light elements, xraylib's
// spline dips just below zero, and zero is returned instead.
double form_factor(int z, double x);

struct Shell {
  double electrons = 0;
  // The binding energy is raised to at least 5 eV, because for outer shells xraylib gives a solid's value or
  // none.
  double binding_keV = 0;
  // This is the shell whose Compton profile is used. It is the shell itself if xraylib has a profile for it,
  // and otherwise the nearest inner shell that has one.
  int profile = 0;
};
std::vector<Shell> shells(int z);

// compton_profile() returns the Hartree-Fock profile J(p) of Biggs, Mendelsohn and Mann (At. Data Nucl. Data
// Tables 16, 201, 1975). The momentum p is in atomic units, and the tables end at kMaxProfileMomentum.
inline constexpr double kMaxProfileMomentum = 100;
double compton_profile(int z, const Shell& shell, double momentum);

// photoelectric_shares() returns the fractions of the photoelectric cross section that belong to the K, L1,
// L2 and L3 shells. xraylib's data for single shells end between 60 and 300 keV, so the fractions are held
// constant above the higher of two energies: 50 keV, and 1.5 times the K edge.
inline constexpr int kEmittingShells = L3_SHELL + 1;
std::array<double, kEmittingShells> photoelectric_shares(int z, double energy_keV);

// emission_lines() returns the lines of 1 keV or more that can follow a vacancy in a K or L shell, each with
// its probability for one vacancy. It includes the lines that follow a Coster-Kronig transition, which moves
// the vacancy to another L shell.
struct EmissionLine {
  double energy_keV = 0, probability = 0;
};
std::vector<EmissionLine> emission_lines(int z, int shell);

}  // namespace kerma::xray
