// Everything that a photon can meet, as tables: the geometry, its safety distances and its cross sections.
//
// A world is costly to build, and does not depend on the source. So it is cached, and is reused for every
// scan of its phantom. The little that does depend on the source is worked out by view().
#pragma once

#include <future>
#include <memory>

#include "core/cache.hpp"
#include "geometry/geometry.hpp"
#include "geometry/safety_map.hpp"
#include "physics/physics_tables.hpp"
#include "transport/contents.hpp"
#include "transport/majorants.hpp"
#include "transport/skeleton_tables.hpp"
#include "transport/world_view.hpp"

namespace kerma {

class World {
 public:
  // Returns a world for photons of up to this energy, from the cache if it is there. `geometry_digest` must
  // differ for any two geometries that differ.
  static std::shared_ptr<const World> find_or_build(const std::shared_ptr<const Geometry>& geometry,
                                                    const std::string& geometry_digest,
                                                    const Contents& contents, double max_energy_keV,
                                                    Cache& cache);

  // Returns the view for photons that start within `source`, at up to this energy. It has no splitting.
  WorldView view(const Bounds& source, double max_energy_keV) const;

  // Returns a digest of everything that the world was built from.
  const std::string& digest() const { return digest_; }
  // Returns an estimate of the memory that the world and its geometry take.
  std::size_t bytes() const;

 private:
  World(std::shared_ptr<const Geometry> geometry, const Contents& contents, std::string digest,
        std::future<std::shared_ptr<const PhysicsTables>> physics);

  std::shared_ptr<const Geometry> geometry_;
  std::string digest_;
  std::vector<Medium> media_;
  std::vector<std::uint32_t> inset_voxels_;
  SafetyMap safety_map_;
  std::shared_ptr<const PhysicsTables> physics_;
  Majorants majorants_;
  SkeletonTables skeleton_;
};

}  // namespace kerma
