// One ray from the middle of a part of the body outwards, and the way in which its tissues move along it.
//
// Places along a ray are given by the square of their distance from its start, which is proportional to the
// area that a thin wedge has up to there. So a tissue that is shifted along every ray by such a square keeps
// its area.
#pragma once

#include <optional>

#include "phantom/derive/arm_edits.hpp"

namespace kerma {

// The phantom that is being deformed, with what is known of its voxels and labels.
struct LabelledCanvas {
  Canvas canvas;
  std::vector<Part> parts;
  std::vector<Tissue> tissues;
  std::vector<bool> is_arm;
  // Labels that must stay together, such as a hollow organ's wall and its contents, have the same number
  // here.
  std::vector<std::size_t> groups;
};

// How much a ray gains. Each is a difference of squared distances, in mm2.
struct RayGrowth {
  double under_skin = 0;  // This is negative if the ray loses fat and muscle.
  double visceral = 0;
  double cavity_mm = 0;  // The visceral fat is spread over this distance.
};

// Says where the tissue that lies at each place of a ray has come from.
class RayMap {
 public:
  // Returns the place before the change, or nothing if this one is filled with added fat.
  std::optional<double> source_of(double place) const;
  // Whether this place lies beneath the fat that is added under the skin.
  bool is_beneath_added_fat(double place) const { return place < added_fat_from_; }

 private:
  friend class BodyRay;

  // A stretch ends at `end`, and starts where the one before it ends. It is added fat if it comes from
  // nowhere.
  struct Stretch {
    double end, source_start, source_end;
  };

  std::vector<Stretch> stretches_;
  double beyond_ = 0;  // Whatever lies beyond the stretches has moved by this much, up to `stop_`.
  double stop_ = 0, added_fat_from_ = 0;
};

class BodyRay {
 public:
  // Follows the ray through the first stretch of `part` that it meets. Nothing may move past `most_mm`, and
  // an arm may not move into the trunk.
  BodyRay(const LabelledCanvas& body, Part part, Vec3d start_mm, Vec3d direction, double most_mm);

  // Returns the distance at which the ray leaves the part, or 0 if it misses it.
  double end_mm() const { return runs_.empty() ? 0 : runs_.back().end_mm; }
  // Returns the distance at which fat is added: outside all muscle and bone, but inside the breasts and the
  // skin.
  double core_mm() const { return core_runs_ == 0 ? start_mm_ : runs_[core_runs_ - 1].end_mm; }
  double room_mm() const { return std::max(0.0, stop_mm_ - end_mm()); }
  // Whether the ray passes through a part of an arm that lies within the trunk.
  bool meets_shoulder() const { return meets_shoulder_; }
  // Returns the most that the ray can lose, in mm2.
  double spare() const;

  RayMap map(const RayGrowth& growth) const;

 private:
  struct Run {
    double end_mm;
    Tissue tissue;
    std::size_t group;
  };

  double start_of(std::size_t run) const { return run == 0 ? start_mm_ : runs_[run - 1].end_mm; }
  // Returns the amount of a tissue outside all bones and organs.
  double in_rim(Tissue tissue) const;

  std::vector<Run> runs_;
  double start_mm_ = 0, stop_mm_;
  // These count the runs up to the last of muscle or of anything rigid, and up to the last of anything rigid.
  std::size_t core_runs_ = 0, rigid_runs_ = 0;
  bool meets_shoulder_ = false;
};

}  // namespace kerma
