#include "phantom/derive/body_ray.hpp"

#include <algorithm>
#include <cmath>

namespace kerma {
namespace {

// A ray loses at most this share of its fat. Where it loses the share f, it also loses kMuscleLoss f^2 of its
// muscle, so that the fat goes first.
constexpr double kMostFatLoss = 0.95, kMuscleLoss = 0.7;
// Visceral fat is spread from this share of the cavity's radius outwards, so that the spine and the aorta
// stay.
constexpr double kVisceralStart = 0.1;

}  // namespace

std::optional<double> RayMap::source_of(double place) const {
  double start = 0;
  for (const Stretch& stretch : stretches_) {
    if (place < stretch.end) {
      if (stretch.source_end == stretch.source_start) return std::nullopt;
      return std::lerp(stretch.source_start, stretch.source_end, (place - start) / (stretch.end - start));
    }
    start = stretch.end;
  }
  if (place >= stop_) return place;
  // Where a ray has shrunk, the air beyond it must not draw in what lies past the stop.
  return std::min(place - beyond_, stop_);
}

BodyRay::BodyRay(const LabelledCanvas& body, Part part, Vec3d start_mm, Vec3d direction, double most_mm)
    : stop_mm_(most_mm) {
  const GridFrame& frame = body.canvas.frame;
  const double step_mm = 0.5 * std::min(frame.voxel_mm.x, frame.voxel_mm.y);
  const Vec3d start = (start_mm - frame.bounds().low) / frame.voxel_mm,
              step = step_mm * direction / frame.voxel_mm;
  bool has_left = false;
  for (int i = 0; i * step_mm < stop_mm_; ++i) {
    const Vec3d at = start + (i + 0.5) * step;
    if (at.x < 0 || at.y < 0 || at.x >= frame.shape.x || at.y >= frame.shape.y) break;
    const std::size_t voxel = frame.index(at.as<std::uint32_t>());
    if (part == Part::kArm && body.parts[voxel] == Part::kTrunk) stop_mm_ = std::max(0.0, (i - 2) * step_mm);
    has_left = has_left || (!runs_.empty() && body.parts[voxel] != part);
    if (has_left && part == Part::kTrunk) break;
    if (has_left || body.parts[voxel] != part) continue;
    const std::uint16_t label = body.canvas.rows[voxel];
    if (runs_.empty()) start_mm_ = i * step_mm;
    if (runs_.empty() || runs_.back().group != body.groups[label] ||
        runs_.back().tissue != body.tissues[label])
      runs_.push_back({0, body.tissues[label], body.groups[label]});
    runs_.back().end_mm = (i + 1) * step_mm;
    const Tissue tissue = body.tissues[label];
    if (tissue == Tissue::kRigid || tissue == Tissue::kGas) rigid_runs_ = runs_.size();
    if (rigid_runs_ == runs_.size() || tissue == Tissue::kMuscle) core_runs_ = runs_.size();
    meets_shoulder_ = meets_shoulder_ || (part == Part::kTrunk && body.is_arm[label]);
  }
  // The rays are further apart than the voxels. A little of the old fat stays on the core, so that no
  // splinter of the core between two rays is carried out with the skin.
  if (core_runs_ < runs_.size() && runs_[core_runs_].tissue == Tissue::kFat) {
    Run lining = runs_[core_runs_];
    lining.end_mm = std::min(lining.end_mm, core_mm() + 4 * step_mm);
    runs_.insert(runs_.begin() + static_cast<std::ptrdiff_t>(core_runs_++), lining);
  }
}

double BodyRay::in_rim(Tissue tissue) const {
  double sum = 0;
  for (std::size_t i = rigid_runs_; i < runs_.size(); ++i)
    sum += runs_[i].tissue == tissue ? std::pow(runs_[i].end_mm, 2) - std::pow(start_of(i), 2) : 0;
  return sum;
}

double BodyRay::spare() const {
  return kMostFatLoss * (in_rim(Tissue::kFat) + kMostFatLoss * kMuscleLoss * in_rim(Tissue::kMuscle));
}

RayMap BodyRay::map(const RayGrowth& growth) const {
  RayMap map;
  if (runs_.empty() || (growth.under_skin == 0 && growth.visceral == 0)) return map;
  const double loss = std::clamp(-growth.under_skin, 0.0, spare()), fat = in_rim(Tissue::kFat);
  const double fat_loss =
      loss > 0 ? 2 * loss / (fat + std::sqrt(fat * fat + 4 * kMuscleLoss * in_rim(Tissue::kMuscle) * loss))
               : 0;
  double source = start_mm_ * start_mm_, shift = 0, visceral = 0;
  map.stretches_.push_back({source, 0, source});
  const auto add_fat = [&](double amount) {
    shift += amount;
    if (amount > 0) map.stretches_.push_back({source + shift, source, source});
  };
  for (std::size_t i = 0; i <= runs_.size(); ++i) {
    if (i == core_runs_) {
      add_fat(growth.visceral - visceral);
      if (growth.under_skin > 0) map.added_fat_from_ = source + shift;
      add_fat(std::max(0.0, growth.under_skin));
    }
    if (i == runs_.size()) break;
    // Each run moves whole, by the amount that is due at its middle, and fat fills the gap before it.
    if (i < core_runs_ && growth.visceral > 0) {
      const double middle = (start_of(i) + runs_[i].end_mm) / 2 / growth.cavity_mm;
      const double due = growth.visceral *
                         std::pow(std::clamp((middle - kVisceralStart) / (1 - kVisceralStart), 0.0, 1.0), 2);
      add_fat(due - visceral);
      visceral = due;
    }
    const double end = runs_[i].end_mm * runs_[i].end_mm;
    const double lost = i < rigid_runs_                      ? 0
                        : runs_[i].tissue == Tissue::kFat    ? fat_loss
                        : runs_[i].tissue == Tissue::kMuscle ? kMuscleLoss * fat_loss * fat_loss
                                                             : 0;
    shift -= lost * (end - source);
    map.stretches_.push_back({end + shift, source, end});
    source = end;
  }
  map.beyond_ = shift;
  map.stop_ = stop_mm_ * stop_mm_;
  return map;
}

}  // namespace kerma
