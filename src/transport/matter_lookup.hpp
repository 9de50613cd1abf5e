// Finds the matter at the point where a photon's flight has ended, in each kind of geometry.
//
// Delta tracking needs nothing else from a geometry. Each struct here is a `Lookup` for PhotonTransport. Its
// find() is given a photon that lies in the cell `photon.voxel` of the grid. It sets the photon's label and
// safety distance, and returns the material and density there.
#pragma once

#include "geometry/density_code.hpp"
#include "transport/photon.hpp"
#include "transport/world_view.hpp"

namespace kerma {

// Looks up a voxel phantom. Where it can, it reads the label and the safety distance from one word, which
// costs one access to memory.
struct VoxelLookup {
  KERMA_HD static Medium find(const WorldView& world, Photon& photon) {
    if (world.safety_map.octets.words.size != 0) {
      const Vec3u voxel = GridView::voxel_within(photon.position);
      const Octet octet = world.safety_map.octets.at(voxel);
      photon.label = LabelIndex{world.safety_map.octets.label(octet, voxel)};
      photon.safety = {octet.safety()};
      return world.media[row(photon.label)];
    }
    if (world.safety_map.packed_labels.size != 0) {
      const std::uint32_t word = world.safety_map.packed_labels.read_once(photon.voxel);
      photon.label = LabelIndex{word >> 8};
      photon.safety = {word & 0xFFU};
      return world.media[row(photon.label)];
    }
    if (world.safety_map.packed_densities.size != 0) {
      const std::uint32_t word = world.safety_map.packed_densities.read_once(photon.voxel);
      photon.label = LabelIndex{word >> 8 & 0xFFU};
      photon.safety = {word & 0xFFU};
      return {world.media[row(photon.label)].material, density_of(static_cast<std::uint16_t>(word >> 16))};
    }
    photon.label = world.grid.label(photon.voxel);
    photon.safety = world.safety_map.at(photon.position);
    if (world.grid.densities.size == 0) return world.media[row(photon.label)];
    return {world.media[row(photon.label)].material,
            density_of(static_cast<std::uint16_t>(world.grid.densities.read_once(photon.voxel)))};
  }
};

// Looks up a coarse grid with an inset, such as a whole body round a patient's CT.
struct InsetLookup {
  KERMA_HD static Medium find(const WorldView& world, Photon& photon) {
    photon.safety = world.safety_map.at(photon.position);
    const std::uint32_t fine = world.inset.index_at(photon.position);
    const std::uint32_t word =
        fine != GridView::kOutside
            ? world.inset.voxels.read_once(fine)
            : row(world.grid.label(photon.voxel)) | world.grid.densities.read_once(photon.voxel) << 16;
    photon.label = LabelIndex{word & 0xFFFFU};
    return {world.media[row(photon.label)].material, density_of(static_cast<std::uint16_t>(word >> 16))};
  }
};

struct ShapeLookup {
  KERMA_HD static Medium find(const WorldView& world, Photon& photon) {
    photon.label = world.shapes.label(photon.voxel, photon.position);
    photon.safety = world.safety_map.at(photon.position);
    return world.media[row(photon.label)];
  }
};

struct MeshLookup {
  KERMA_HD static Medium find(const WorldView& world, Photon& photon) {
    photon.safety = world.safety_map.at(photon.position);
    photon.label = world.mesh.label(photon.voxel, photon.position);
    return world.media[row(photon.label)];
  }
};

}  // namespace kerma
