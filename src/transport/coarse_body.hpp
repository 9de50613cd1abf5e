// A phantom as the estimate of importances sees it: the mean attenuation in each block of voxels, and the
// labels that each block holds.
#pragma once

#include "geometry/geometry.hpp"
#include "transport/contents.hpp"
#include "transport/discrete_ordinates.hpp"

namespace kerma {

class CoarseBody {
 public:
  CoarseBody(const Geometry& grid, const Contents& contents, const CrossSectionView& sections,
             const Blocks& blocks, const EnergyNodes& nodes);

  const CoarseMatter& matter() const { return matter_; }

  // Follows a photon along its ray without scattering. It calls visit(block, track_mm) for each short step,
  // with the step's length times the chance that the photon gets so far.
  template <class Visit>
  void trace(Vec3f start_mm, Vec3f direction, std::uint32_t node, Visit visit) const {
    const Vec3f start = grid_.from_mm(start_mm);
    const Crossing crossing = grid_.crossing(start, direction);
    const float entry_mm = math::max(0, crossing.entry_mm);
    if (entry_mm >= crossing.exit_mm) return;
    const int steps = 1 + static_cast<int>((crossing.exit_mm - entry_mm) / step_mm_);
    const float step_mm = (crossing.exit_mm - entry_mm) / static_cast<float>(steps);
    float left = 1;
    for (int step = 0; step < steps; ++step) {
      const float middle_mm = entry_mm + (static_cast<float>(step) + 0.5F) * step_mm;
      const std::uint32_t block = blocks_.at(grid_.clamped(grid_.moved(start, direction, middle_mm)));
      const float half = math::exp(-matter_.removal.at(node)[block] * step_mm / 2);
      visit(block, left * half * step_mm);
      left *= half * half;
    }
  }

  // Returns the energy that each label absorbs from this fluence, which is the track length in each block.
  std::vector<double> energy_by_label(const ByNode<Moments>& fluence) const;
  // Returns what each mm of track adds to a sum of the labels' absorbed energies, with these weights.
  ByNode<float> response_of(const std::vector<double>& weights) const;

 private:
  // This is the mass of one label in one block, divided by the volume of the block.
  struct Portion {
    std::uint32_t block, label;
    float density_g_cm3;
  };

  static std::vector<Portion> portions_of(const Geometry& grid, const Contents& contents,
                                          const Blocks& blocks);

  GridView grid_;
  Blocks blocks_;
  float step_mm_;
  std::vector<Portion> portions_;
  CoarseMatter matter_;
  // This is the energy that a photon leaves in each mm of each label at 1 g/cm3, by node and then by label.
  ByNode<float> kerma_keV_;
};

}  // namespace kerma
