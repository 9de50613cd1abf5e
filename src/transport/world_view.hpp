// The view of a World that kernels read: plain pointers to its geometry, majorants and cross sections.
#pragma once

#include "geometry/facet_view.hpp"
#include "geometry/safety_view.hpp"
#include "geometry/shape_view.hpp"
#include "physics/physics_view.hpp"
#include "transport/photon.hpp"
#include "transport/photon_tallies.hpp"
#include "transport/skeleton_view.hpp"
#include "transport/splitting_view.hpp"

namespace kerma {

// A medium is a material at a given density.
struct alignas(8) Medium {
  MaterialIndex material;
  float density_g_cm3;
};

// Holds the mean distances between tentative collisions in the three grades that are denser than bone.
struct alignas(16) DensePaths {
  float tooth_mm, titanium_mm, densest_mm;
};

// Gives the mean distance between tentative collisions, 1 / majorant, in each grade of matter.
struct MajorantView {
  Span<TissuePaths> tissue;  // Both `tissue` and `dense` are indexed by energy bin.
  Span<DensePaths> dense;
  // At every energy, the mean distance between tentative collisions in light matter, such as air, is this
  // many times that in soft tissue.
  float light_over_soft = 1;
  std::uint32_t margins = SafetyDistance::kMarginBytes;
  // Divided by the mean distance between tentative collisions in soft tissue, this length bounds the chance
  // that a photon collides again after it has left the array.
  float outside_mm = 0;

  template <class Visit>
  void for_each_span(Visit&& visit) {
    visit(tissue);
    visit(dense);
  }
};

// Holds the grid of finer voxels that overrides a part of the world's grid. It is empty if there is none.
struct InsetView {
  GridView grid;        // This has no arrays.
  Vec3f scale, offset;  // These turn a position in the world's grid into one in this grid.
  // Each voxel's word has its label in the low half and its density code in the high half, so that a flight
  // costs one read from a random address.
  Span<std::uint32_t> voxels;

  KERMA_HD Vec3f position_of(Vec3f in_world) const { return in_world * scale + offset; }
  KERMA_HD std::uint32_t index_at(Vec3f in_world) const { return grid.index_at(position_of(in_world)); }
};

struct WorldView {
  GridView grid;
  ShapeView shapes;  // This is empty for a voxel phantom.
  SafetyView safety_map;
  Vec3f centre, half_size;  // A photon is lost once it leaves this box, which is given in voxels.
  std::uint32_t labels = 0;
  Span<Medium> media;  // There is a medium for each label, and then one for the surroundings.
  MajorantView majorants;
  SplittingView splitting;
  PhysicsView physics;
  SkeletonView skeleton;
  PhotonBins bins;
  InsetView inset;
  FacetView mesh;

  bool has_inset() const { return inset.voxels.size != 0; }
  bool has_mesh() const { return mesh.cells.size != 0; }
  bool has_shapes() const { return shapes.first_tests.size != 0; }
  KERMA_HD LabelIndex outside() const { return LabelIndex{labels}; }

  template <class Visit>
  void for_each_span(Visit&& visit) {
    for_each_shared_span(visit);
    visit(splitting.importances);
    visit(splitting.of_source);
  }

  // Visits the tables that the World owns. They are the same for every source, so a GPU may keep them.
  template <class Visit>
  void for_each_shared_span(Visit&& visit) {
    grid.for_each_span(visit);
    shapes.for_each_span(visit);
    safety_map.for_each_span(visit);
    visit(media);
    majorants.for_each_span(visit);
    physics.for_each_span(visit);
    skeleton.for_each_span(visit);
    visit(inset.voxels);
    mesh.for_each_span(visit);
  }
};

}  // namespace kerma
