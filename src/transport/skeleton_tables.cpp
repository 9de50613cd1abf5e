#include "transport/skeleton_tables.hpp"
#include "physics/physics_tables.hpp"

namespace kerma {
namespace {

// Above this energy, a response that has no values is continued in proportion to the kerma of red marrow.
constexpr double kLastResponseKeV = 1000;

// This is the composition of ICRU Report 44, without its traces.
Composition red_marrow() { return normalised({{1, 0.105}, {6, 0.414}, {7, 0.034}, {8, 0.439}}); }

}  // namespace

SkeletonTables::SkeletonTables(const Contents& contents, const EnergyBins& bins) {
  if (contents.bones.regions.empty()) return;
  const double top_keV = bins.energy_keV(bins.count() - 1, 1);
  std::optional<PhysicsTables> marrow;
  if (top_keV > kLastResponseKeV) marrow.emplace(std::vector{red_marrow()}, top_keV);
  const auto value = [&](const ResponseFunction& function, double energy_keV) {
    const double last_keV = std::max(kLastResponseKeV, function.energies_keV.back());
    if (!marrow || energy_keV <= last_keV) return function(energy_keV);
    const auto kerma_at = [&](double keV) {
      return keV * marrow->mass_energy_absorption(MaterialIndex{0}, keV);
    };
    return function(last_keV) * kerma_at(energy_keV) / kerma_at(last_keV);
  };
  for (const SkeletalResponse& response : contents.bones.responses) {
    for (std::uint32_t bin = 0; bin < bins.count(); ++bin) {
      const double low = bins.energy_keV(bin, 0.25), high = bins.energy_keV(bin, 0.75);
      const auto line = [&](const ResponseFunction& function) {
        return Line::through(low, value(function, low), high, value(function, high));
      };
      responses_.push_back({line(response.marrow), line(response.surface)});
    }
  }
  sites_.resize(contents.volumes_mm3.size());
  for (const Bones::Region& region : contents.bones.regions) {
    const double volume_mm3 = contents.volumes_mm3[row(region.label)];
    sites_[row(region.label)] = {region.response * bins.count(),
                                 static_cast<float>(region.marrow_g / volume_mm3),
                                 static_cast<float>(region.surface_g / volume_mm3)};
  }
}

}  // namespace kerma
