// Defines a phantom in memory. Each voxel or shape has a label, each label has a material and a density, and
// labels are pooled into the organs whose doses are reported.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "geometry/exact_shapes.hpp"
#include "geometry/voxel_grid.hpp"
#include "physics/material.hpp"

namespace kerma {

inline constexpr std::uint32_t kMaxLabelId = 65535;
inline constexpr std::size_t kMaxMaterials = 4096;
inline constexpr double kGasDensity = 0.01;  // Anything below this density, in g/cm3, counts as a gas.
// A label whose name starts with this is a shield. It attenuates, but is no part of the body.
inline constexpr const char* kShieldPrefix = "shield:";

struct Label {
  std::uint32_t id = 0;  // This is the label's value in the user's array, or its shape's number.
  std::string name;
  MaterialIndex material{};
  double density_g_cm3 = 0;  // This is the mean if each voxel has its own density.
  double peak_density_g_cm3 = 0;
  std::uint64_t voxels = 0;  // This is 0 in a phantom of exact shapes or of tetrahedra.
  double volume_mm3 = 0;
  // This is set if the label touches an edge of its array, beyond which the body may have continued.
  bool reaches_edge = false;
  double iodine_mg_per_ml = 0;  // This much of the label's matter is contrast agent.
  // This much of the volume is of arms that were removed. It receives no dose, but counts in the label's
  // mass.
  double absent_mm3 = 0;

  // A gas is not made into an organ by default, and is no obstacle to the X-ray tube.
  bool is_gas() const { return density_g_cm3 < kGasDensity; }
  bool is_shield() const { return name.starts_with(kShieldPrefix); }
  // Returns whether the array cuts off part of the label. Skin at the array's edge is taken for the body's
  // own surface, and a gas is never cut off.
  bool is_cut() const;
};

struct Organ {
  std::string name;
  std::vector<LabelIndex> labels;
  double reference_mass_g = 0;  // This is the mass that the organ is meant to have, or 0 if none is known.
  // For a CT that was extended to a whole body, this is the share of the organ's mass that lies in the
  // images.
  std::optional<double> imaged_fraction = {};
  bool is_estimated =
      false;  // This is set if the organ was placed from another body, since the CT's labels lack it.
};

// A BoneLabel describes a label that holds red marrow or endosteum.
struct BoneLabel {
  LabelIndex label{};
  double red_marrow_fraction = 0;  // This is a fraction of the label's mass.
  std::uint32_t site = 0;          // This is the bone site's id in ICRP 110, or 0 if it is not known.
  // This is the endosteum's fraction of the label's mass. Either every label of a skeleton has one, or none
  // does. Without these fractions, the endosteum is shared among the sites as in an adult.
  std::optional<double> endosteum_fraction = {};
};

// A LabelSet holds all of a phantom but its geometry: the materials, labels, organs and skeleton.
struct LabelSet {
  std::vector<Composition> materials;
  std::vector<Label> labels;  // These are sorted by rising id.
  std::vector<Organ> organs;
  std::vector<BoneLabel> skeleton;

  // Adds a label, whose id must be above all others. Labels of one composition share a material, whatever
  // their densities.
  void add(std::uint32_t id, std::string name, const Material& material);
  // Adds a label under the next id, and returns its index. Throws InputError if the ids are used up.
  LabelIndex append(std::string name, const Material& material);
  // Sets each label's number of voxels and its volume.
  void set_voxels(const std::vector<std::uint64_t>& counts_by_id, const GridFrame& frame);
};

// A SliceCurrent is the tube current with which one slice of a CT was taken.
struct SliceCurrent {
  double z_mm = 0, milliamperes = 0;
};

struct PhantomData : LabelSet {
  std::shared_ptr<const Geometry> geometry;
  std::vector<SliceCurrent> currents = {};  // These are sorted by rising z.
  std::vector<std::string> notes = {};      // These tell the user what was assumed in making the phantom.
  // These are what a CT's headers say of the patient and the scan, such as `sex` and `kvp`. None identifies
  // the patient.
  std::map<std::string, std::string> facts = {};

  double mass_g(LabelIndex label) const;
  double mass_g(const std::vector<LabelIndex>& pooled) const;
  // Returns an estimate of the memory that the phantom takes.
  std::size_t bytes() const;
  // Returns a phrase for the kind of the geometry and its voxels, such as "exact shapes".
  std::string describe_geometry(int digits) const;
  // Returns whether a voxel holds something denser than a gas.
  bool is_body(Vec3u voxel) const;
  // These two methods return the geometry, which must be of voxels for the first and of exact shapes for the
  // second.
  const VoxelGrid& voxels() const;
  const ExactShapes& shapes() const;
};

}  // namespace kerma
