#include "transport/world.hpp"

#include <algorithm>

#include "core/error.hpp"

namespace kerma {
namespace {

// How far the surroundings reach beyond the array.
constexpr double kMarginMm = 500;

double way_out_mm(const Bounds& array, const Bounds& world) {
  return norm(0.5 * (array.size() + world.size()) + abs(array.centre() - world.centre()));
}

}  // namespace

// The cross sections are tabulated while the clearances are found.
World::World(const VoxelGrid& grid, const Contents& contents, const Bounds& source, double max_energy_keV)
    : World(grid, contents, source, std::async(std::launch::async, [&] {
              return PhysicsTables(contents.materials, max_energy_keV, contents.physics);
            })) {}

World::World(const VoxelGrid& grid, const Contents& contents, const Bounds& source,
             std::future<PhysicsTables> physics)
    : grid_(grid.view()),
      bounds_(grid.frame().bounds().grown(kMarginMm).joined(source.grown(1))),
      media_(contents.media),
      clearances_(grid, gradings_of(contents, grid)),
      splitting_(grid, contents),
      physics_(physics.get()),
      majorants_(contents, grid, physics_, way_out_mm(grid.frame().bounds(), bounds_)),
      skeleton_(contents, physics_.energy_bins()) {
  KERMA_ASSERT(contents.media.size() == contents.present.size() + 1 && physics_.bins() <= Photon::kMaxBins);
  for (const MaterialIndex material : contents.dosimeters)
    physics_.absorb_like(material, media_.back().material);
}

WorldView World::view() const {
  WorldView view;
  view.grid = grid_;
  view.clearances = clearances_.view();
  if (view.clearances.has_marks()) {  // A GPU need not be sent the voxels twice.
    view.grid.narrow = {};
    view.grid.densities = {};
  }
  view.centre = grid_.from_mm(bounds_.centre().as<float>());
  view.half_size = (0.5 * bounds_.size()).as<float>() * grid_.voxels_per_mm;
  view.labels = static_cast<std::uint32_t>(media_.size() - 1);
  view.media = Span(media_);
  view.majorants = majorants_.view();
  if (!clearances_.has_dense_matter()) view.majorants.margins = Clearance::kOpenMarginBytes;
  view.splitting = splitting_.view();
  view.physics = physics_.view();
  view.skeleton = skeleton_.view();
  return view;
}

}  // namespace kerma
