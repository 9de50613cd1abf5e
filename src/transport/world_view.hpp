// Everything that a photon can meet, as transport sees it.
#pragma once

#include "geometry/clearance_view.hpp"
#include "physics/physics_view.hpp"
#include "transport/photon.hpp"
#include "transport/skeleton_view.hpp"
#include "transport/splitting_view.hpp"

namespace kerma {

// The bins that follow the labels' own. Only the collision estimator fills the first five. Splitting and
// roulette make and unmake energy, as much of each on average.
enum class Ledger : std::uint32_t {
  kSurroundings,
  kEscaped,
  kEmitted,
  kMade,
  kUnmade,
  kRedMarrow,
  kBoneSurface,
  kCount
};

struct alignas(8) Medium {
  MaterialIndex material;
  float density_g_cm3;
};

struct alignas(16) DensePaths {
  float tooth_mm, titanium_mm, densest_mm;
};

// The mean distance between tentative collisions, 1 / majorant, in each grade of matter.
struct MajorantView {
  Span<TissuePaths> tissue;  // These two by energy bin.
  Span<DensePaths> dense;
  float light_over_soft = 1;  // The path in light matter over that in soft tissue, at every energy.
  std::uint32_t margins = Clearance::kMarginBytes;
  float outside_mm =
      0;  // Over the soft path, it bounds the chance that a photon collides again once it has left.

  template <class Visit>
  void for_each_span(Visit&& visit) {
    visit(tissue);
    visit(dense);
  }
};

struct WorldView {
  GridView grid;
  ClearanceView clearances;
  Vec3f centre, half_size;  // Of the box outside which a photon is lost, in voxels.
  std::uint32_t labels = 0;
  Span<Medium> media;  // By label, and then the surroundings.
  MajorantView majorants;
  SplittingView splitting;
  PhysicsView physics;
  SkeletonView skeleton;

  KERMA_HD LabelIndex outside() const { return LabelIndex{labels}; }
  KERMA_HD std::uint32_t bin_of(Ledger entry) const { return labels + row(entry); }

  template <class Visit>
  void for_each_span(Visit&& visit) {
    grid.for_each_span(visit);
    clearances.for_each_span(visit);
    visit(media);
    majorants.for_each_span(visit);
    visit(splitting.importances);
    physics.for_each_span(visit);
    skeleton.for_each_span(visit);
  }
};

}  // namespace kerma
