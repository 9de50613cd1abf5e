// The left or the right half of the trunk with its leg, or one arm, as rays that run outwards in each slice.
#pragma once

#include "phantom/derive/body_ray.hpp"
#include "phantom/derive/ray_field.hpp"

namespace kerma {

// Where along the body fat goes. Each vector has a value for every slice.
struct FatPlan {
  std::vector<double> under_skin, visceral;  // These are relative thicknesses.
  // This rises from 0 in the trunk, whose halves share one centre, to 1 in the legs, which each have their
  // own.
  std::vector<double> legs_apart;
  double on_arms = 0;
  double stature_mm = 0, midline_mm = 0;
};

// The maps of all of a limb's rays in one slice.
struct SliceMap {
  Vec3d centre_mm;
  std::vector<RayMap> rays;  // This is empty if nothing moves.

  struct Source {
    std::optional<Vec3d> point_mm;  // This is nothing where fat is added.
    bool is_beneath_added_fat = false;
  };
  Source source_of(Vec3d point_mm) const;
};

class Limb {
 public:
  // `side` is 1 for the left and -1 for the right.
  Limb(const LabelledCanvas& body, const FatPlan& plan, Part part, double side);

  // `change` is the thickness in mm of the thickest added fat. If it is negative, it is minus the share that
  // is lost of all that the limb can spare. This returns the volume that the limb gains.
  double gain_mm3(double change) const;
  SliceMap map(std::uint32_t slice, double change) const;

 private:
  void find_centres(const LabelledCanvas& body, const FatPlan& plan, Part part);
  void measure();
  RayGrowth growth(std::size_t slice, std::size_t ray, double change) const;

  double side_, midline_mm_, slice_mm_, stature_mm_;
  std::vector<Vec3d> centres_mm_;
  std::vector<double> under_skin_, visceral_;
  std::vector<std::vector<BodyRay>>
      rays_;  // A slice has none if the limb is not in it, or stays as it is there.
  // These vary smoothly from ray to ray, so that the surface stays smooth.
  RayField end_mm_, room_mm_, spare_;
};

}  // namespace kerma
