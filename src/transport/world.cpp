#include "transport/world.hpp"

#include "core/error.hpp"
#include "core/huge_pages.hpp"
#include "geometry/exact_mesh.hpp"
#include "geometry/exact_shapes.hpp"
#include "io/digest.hpp"
#include "transport/photon.hpp"

namespace kerma {
namespace {

// Photons are followed through the surroundings for at least this far beyond the array.
constexpr double kMarginMm = 500;

double way_out_mm(const Bounds& array, const Bounds& world) {
  return norm(0.5 * (array.size() + world.size()) + abs(array.centre() - world.centre()));
}

// Bodies of different sizes have the same materials, so they share these tables.
std::shared_ptr<const PhysicsTables> physics_of(const Contents& contents, double top_keV, Cache& cache) {
  const MaterialIndex outside = contents.media.back().material;
  const std::string key =
      Digest::of(contents.materials, top_keV, contents.physics, contents.dosimeters, outside);
  return cache.get<PhysicsTables>("physics", key, [&] {
    PhysicsTables tables(contents.materials, top_keV, contents.physics);
    for (const MaterialIndex material : contents.dosimeters) tables.absorb_like(material, outside);
    return tables;
  });
}

// Returns the words of InsetView::voxels, or none if the geometry has no inset.
std::vector<std::uint32_t> packed_inset(const Geometry& geometry) {
  const VoxelGrid* inset = geometry.inset();
  if (inset == nullptr) return {};
  const GridView grid = inset->view();
  std::vector<std::uint32_t> words = huge_page_vector<std::uint32_t>(inset->frame().voxels());
#pragma omp parallel for
  for (std::uint32_t voxel = 0; voxel < words.size(); ++voxel)
    words[voxel] = row(grid.label(voxel)) | std::uint32_t{grid.densities[voxel]} << 16;
  return words;
}

}  // namespace

std::shared_ptr<const World> World::find_or_build(const std::shared_ptr<const Geometry>& geometry,
                                                  const std::string& geometry_digest,
                                                  const Contents& contents, double max_energy_keV,
                                                  Cache& cache) {
  KERMA_ASSERT(!geometry_digest.empty());
  // One world serves every voltage of an x-ray tube. A bin's values do not depend on the bins above it, so
  // this changes no result.
  const double top_keV = std::max(max_energy_keV, kLastTubeKeV);
  const std::string digest = Digest::of(geometry_digest, contents, top_keV);
  return cache.get<World>("world", digest, [&] {
    // Another thread tabulates the cross sections while this one finds the safety distances.
    const auto tabulate = [&] { return physics_of(contents, top_keV, cache); };
    return World(geometry, contents, digest, std::async(std::launch::async, tabulate));
  });
}

World::World(std::shared_ptr<const Geometry> geometry, const Contents& contents, std::string digest,
             std::future<std::shared_ptr<const PhysicsTables>> physics)
    : geometry_(std::move(geometry)),
      digest_(std::move(digest)),
      media_(contents.media),
      inset_voxels_(packed_inset(*geometry_)),
      safety_map_(*geometry_, gradings_of(contents, *geometry_)),
      physics_(physics.get()),
      majorants_(contents, *geometry_, *physics_),
      skeleton_(contents, physics_->energy_bins()) {
  KERMA_ASSERT(contents.media.size() == contents.present.size() + 1 && physics_->bins() <= Photon::kMaxBins);
}

WorldView World::view(const Bounds& source, double max_energy_keV) const {
  const Bounds array = geometry_->frame().bounds();
  const Bounds bounds = array.grown(kMarginMm).joined(source.grown(1));
  WorldView view;
  view.grid = geometry_->view();
  if (const ExactShapes* shapes = geometry_->as_shapes()) view.shapes = shapes->shape_view();
  if (const ExactMesh* mesh = geometry_->as_mesh()) view.mesh = mesh->facet_view();
  if (const VoxelGrid* inset = geometry_->inset()) {
    const GridFrame& fine = inset->frame();
    view.inset = {inset->Geometry::view(), (geometry_->frame().voxel_mm / fine.voxel_mm).as<float>(),
                  ((array.low - fine.bounds().low) / fine.voxel_mm).as<float>(), Span(inset_voxels_)};
  }
  view.safety_map = safety_map_.view();
  // Packed voxels hold the labels and densities along with the safety distances. So the grid's own arrays are
  // left out of the view, and a GPU is not sent the voxels twice.
  if (view.safety_map.has_packed_voxels()) {
    view.grid.narrow = {};
    view.grid.densities = {};
  }
  view.centre = view.grid.from_mm(bounds.centre().as<float>());
  view.half_size = (0.5 * bounds.size()).as<float>() * view.grid.voxels_per_mm;
  view.labels = static_cast<std::uint32_t>(media_.size() - 1);
  view.media = Span(media_);
  view.majorants =
      majorants_.view(physics_->energy_bins().count_up_to(max_energy_keV), way_out_mm(array, bounds));
  if (!safety_map_.has_dense_matter()) view.majorants.margins = SafetyDistance::kOpenMarginBytes;
  view.physics = physics_->view();
  view.skeleton = skeleton_.view();
  view.bins = PhotonBins(photon_tallies(view.labels));
  return view;
}

std::size_t World::bytes() const {
  WorldView all = view(geometry_->frame().bounds(), kLastTubeKeV);
  all.grid = geometry_->view();
  // The geometry keeps the inset's labels and densities, besides the packed copy.
  std::size_t sum = inset_voxels_.size() * sizeof(std::uint32_t);
  all.for_each_shared_span([&](const auto& span) { sum += span.size * sizeof(*span.data); });
  return sum;
}

}  // namespace kerma
