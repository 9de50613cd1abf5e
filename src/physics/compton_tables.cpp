#include "physics/compton_tables.hpp"

#include <cmath>

#include "core/quadrature.hpp"
#include "physics/element_cache.hpp"
#include "physics/xray_data.hpp"

namespace kerma {

ComptonTables::ComptonTables(const std::vector<Composition>& materials, bool doppler) {
  const auto at_edges = for_each_element(materials, [](int z) {
    std::vector<double> values(MomentumGrid::kCells + 1);
    for (std::uint32_t i = 0; i < values.size(); ++i) {
      values[i] = xray::incoherent_function(z, std::sqrt(momentum_edge(i)));
    }
    return values;
  });
  for (const Composition& material : materials) {
    std::vector<double> sum(MomentumGrid::kCells + 1);
    double electrons = 0;
    for (const auto& [z, fraction] : material) {
      const double atoms = fraction / xray::atomic_weight(z);
      electrons += atoms * z;
      add_scaled(sum, atoms, at_edges.at(z));
    }
    // The last cell also serves all momenta beyond the grid, so its line must be level.
    sum.back() = sum[MomentumGrid::kCells - 1] = electrons;
    for (std::uint32_t i = 0; i < MomentumGrid::kCells; ++i) {
      incoherent_.push_back(
          Line::through(momentum_edge(i), sum[i] / electrons, momentum_edge(i + 1), sum[i + 1] / electrons));
    }
  }
  if (doppler) electrons_ = ElectronList::of(materials);
  for (const ElectronList& list : electrons_) {
    momenta_.insert(momenta_.end(), list.momenta().begin(), list.momenta().end());
    ejectable_.insert(ejectable_.end(), list.ejectable().begin(), list.ejectable().end());
  }
}

double ComptonTables::mean_recoil_fraction(MaterialIndex material, double energy_keV) const {
  // The forward peak narrows as the energy rises.
  const int panels = energy_keV > xray::kLastXraylibKeV ? 15 : 5;
  const auto energy = static_cast<float>(energy_keV);
  double total = 0;
  double recoil = 0;
  for (int panel = 0; panel < panels; ++panel) {
    gauss_nodes(1.0 * panel / panels, (panel + 1.0) / panels, [&](double half_sine, double weight) {
      const auto versine = static_cast<float>(2 * half_sine * half_sine);
      const double line = compton_line(energy, versine);
      const double density =
          weight * half_sine * line * line * (line + 1 / line - versine * (2 - versine)) *
          at_momentum(Span(incoherent_), material, momentum_squared_per_versine(energy) * versine);
      total += density;
      recoil +=
          density * (1 - (electrons_.empty() ? line : electrons_[row(material)].mean_kept(energy, versine)));
    });
  }
  return recoil / total;
}

}  // namespace kerma
