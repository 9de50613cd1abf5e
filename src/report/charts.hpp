// Charts, as SVG.
#pragma once

#include <string>
#include <vector>

#include "report/svg.hpp"
#include "result/result.hpp"
#include "scanner/spectrum.hpp"

namespace kerma {

// A bar for each of the organs with the highest doses, with two standard errors.
std::string organ_chart(const Result& result);

struct Curve {
  std::string name;
  std::vector<svg::Point> points;
};

// The axes span the points and, with `from_zero`, the origin.
std::string line_chart(const std::string& title, const std::string& x_title, const std::string& y_title,
                       const std::vector<Curve>& curves, bool from_zero = true);

struct NamedSpectrum {
  std::string name;
  Spectrum spectrum;
};

// Each is scaled to one photon.
std::string spectrum_chart(const std::vector<NamedSpectrum>& spectra);

}  // namespace kerma
