#include "phantom/derive/limb.hpp"

#include <algorithm>
#include <cmath>

#include "core/units.hpp"

namespace kerma {
namespace {

constexpr double kRayAngle = 2 * kPi / kRaysInSlice;
constexpr double kAnyRoomMm = 1e4;
// Added fat grows thicker by at most this much for each mm along the surface. An arm hangs from a shoulder
// that does not move, so the fat that pushes it aside must grow more slowly.
constexpr double kSteepest = 0.7, kSteepestBelowShoulder = 0.25;
// Those limits hold until the thickest fat is this share of the stature.
constexpr double kSteepensFrom = 0.04;
// The abdominal cavity reaches this share of the way to the skin.
constexpr double kCavityShare = 0.75;

Vec3d direction_of(std::size_t ray) {
  static const std::vector<Vec3d> kDirections = [] {
    std::vector<Vec3d> all(kRaysInSlice);
    for (std::size_t i = 0; i < all.size(); ++i)
      all[i] = {std::cos(kRayAngle * static_cast<double>(i)), std::sin(kRayAngle * static_cast<double>(i)),
                0};
    return all;
  }();
  return kDirections[ray];
}

// The sums from which the centroid of some voxels of a slice is found.
struct SliceMoments {
  Vec3d sum_mm;
  double voxels = 0;

  void add(Vec3d point_mm) { *this = {sum_mm + point_mm, voxels + 1}; }
  Vec3d mean_mm() const { return (1 / voxels) * sum_mm; }
};

}  // namespace

SliceMap::Source SliceMap::source_of(Vec3d point_mm) const {
  if (rays.empty()) return {point_mm};
  const Vec3d offset = {point_mm.x - centre_mm.x, point_mm.y - centre_mm.y, 0};
  const double place = dot(offset, offset);
  const double turned = std::atan2(static_cast<float>(offset.y), static_cast<float>(offset.x)) / kRayAngle;
  const auto ray = static_cast<std::size_t>(std::floor(turned + kRaysInSlice + 0.5));
  const RayMap& map = rays[ray % kRaysInSlice];
  const std::optional<double> source = map.source_of(place);
  if (!source) return {};
  return {place > 0 ? point_mm + (std::sqrt(*source / place) - 1) * offset : point_mm,
          map.is_beneath_added_fat(place)};
}

Limb::Limb(const LabelledCanvas& body, const FatPlan& plan, Part part, double side)
    : side_(side),
      midline_mm_(plan.midline_mm),
      slice_mm_(body.canvas.frame.voxel_mm.z),
      stature_mm_(plan.stature_mm),
      under_skin_(plan.under_skin),
      visceral_(part == Part::kTrunk ? plan.visceral : std::vector<double>(plan.visceral.size())),
      rays_(under_skin_.size()),
      end_mm_(rays_.size(), NAN),
      room_mm_(rays_.size(), kAnyRoomMm),
      spare_(rays_.size()) {
  find_centres(body, plan, part);
#pragma omp parallel for schedule(dynamic)
  for (std::size_t slice = 0; slice < rays_.size(); ++slice) {
    const Vec3d centre = centres_mm_[slice];
    for (std::size_t ray = 0; ray < kRaysInSlice && under_skin_[slice] > 0 && !std::isnan(centre.x); ++ray) {
      // A leg or an arm stays on its own side of the body.
      const bool is_inwards =
          side * direction_of(ray).x < 0 && (part == Part::kArm || plan.legs_apart[slice] > 0);
      rays_[slice].emplace_back(
          body, part, centre, direction_of(ray),
          is_inwards ? std::max(0.0, (midline_mm_ - centre.x) / direction_of(ray).x) : kAnyRoomMm);
    }
  }
  measure();
}

void Limb::find_centres(const LabelledCanvas& body, const FatPlan& plan, Part part) {
  const GridFrame& frame = body.canvas.frame;
  std::vector<SliceMoments> whole(frame.shape.z), half(frame.shape.z);
  frame.for_each_voxel(frame.bounds(), [&](std::size_t voxel, Vec3d centre) {
    if (body.parts[voxel] != part) return;
    const std::size_t slice = voxel / frame.index({0, 0, 1});
    whole[slice].add(centre);
    if (side_ * (centre.x - midline_mm_) > 0) half[slice].add(centre);
  });
  const double largest = std::ranges::max(half, {}, &SliceMoments::voxels).voxels;
  std::vector<double> xs, ys;
  for (std::size_t slice = 0; slice < half.size(); ++slice) {
    const double apart = part == Part::kArm ? 1 : plan.legs_apart[slice];
    xs.push_back(half[slice].mean_mm().x);
    ys.push_back(apart > 0 ? std::lerp(whole[slice].mean_mm().y, half[slice].mean_mm().y, apart)
                           : whole[slice].mean_mm().y);
    // An arm's fat goes where the arm is thick, and none goes to the hand.
    if (part == Part::kArm)
      under_skin_[slice] =
          largest > 0 ? plan.on_arms * std::clamp(2 * half[slice].voxels / largest - 0.7, 0.0, 1.0) : 0;
  }
  const auto reach =
      static_cast<std::size_t>((part == Part::kArm ? 0.01 : 0.03) * plan.stature_mm / slice_mm_);
  smooth_along(xs, reach);
  smooth_along(ys, reach);
  if (part == Part::kArm) smooth_along(under_skin_, 3 * reach);
  for (std::uint32_t slice = 0; slice < half.size(); ++slice) {
    const double apart = part == Part::kArm ? 1 : plan.legs_apart[slice];
    centres_mm_.push_back({half[slice].voxels > 0 ? std::lerp(midline_mm_, xs[slice], apart) : NAN, ys[slice],
                           frame.voxel_centre_mm({0, 0, slice}).z});
  }
}

void Limb::measure() {
  RayField below_shoulder(rays_.size(), kAnyRoomMm);
  double sum_mm = 0, count = 0;
  for (std::size_t slice = 0; slice < rays_.size(); ++slice) {
    for (std::size_t i = 0; i < kRaysInSlice; ++i) {
      if (rays_[slice].empty() || rays_[slice][i].end_mm() == 0) {
        room_mm_.at(slice, i) =
            rays_[slice].empty() && under_skin_[slice] == 0 && !std::isnan(centres_mm_[slice].x) ? kAnyRoomMm
                                                                                                 : 0;
        continue;
      }
      const BodyRay& ray = rays_[slice][i];
      end_mm_.at(slice, i) = ray.end_mm();
      room_mm_.at(slice, i) = ray.room_mm();
      spare_.at(slice, i) = ray.spare();
      if (ray.meets_shoulder()) below_shoulder.at(slice, i) = 0;
      sum_mm += ray.end_mm();
      ++count;
    }
  }
  const double between_rays_mm = count > 0 ? kRayAngle * sum_mm / count : 0;
  below_shoulder.limit_slopes(kSteepestBelowShoulder * slice_mm_, kSteepest * between_rays_mm);
  for (std::size_t slice = 0; slice < rays_.size(); ++slice) {
    for (std::size_t i = 0; i < kRaysInSlice; ++i)
      room_mm_.at(slice, i) = std::min(room_mm_.at(slice, i), below_shoulder.at(slice, i));
  }
  room_mm_.limit_slopes(kSteepest * slice_mm_, kSteepest * between_rays_mm);
  const auto slices = static_cast<std::size_t>(0.02 * stature_mm_ / slice_mm_);
  end_mm_.smooth(slices, kRaysInSlice / 24);
  spare_.smooth(slices, kRaysInSlice / 24);
}

RayGrowth Limb::growth(std::size_t slice, std::size_t ray, double change) const {
  // Very thick fat may rise more steeply, or the heaviest bodies would have no room for it.
  const double steepening = std::max(1.0, change / (kSteepensFrom * stature_mm_));
  const double end = end_mm_.at(slice, ray),
               room = std::min(steepening * room_mm_.at(slice, ray), rays_[slice][ray].room_mm());
  if (rays_[slice][ray].end_mm() == 0) return {};
  if (change < 0) {
    // All of the body but its ends loses alike. A ray that ends against another part cannot draw back from
    // it.
    constexpr double kFullLossFrom = 0.2, kLossOverRoom = 3;
    const double loss = -change * std::min(1.0, under_skin_[slice] / kFullLossFrom) * spare_.at(slice, ray);
    return {-std::min({loss, 2 * end * kLossOverRoom * room, rays_[slice][ray].spare()})};
  }
  // Fat lies a little thinner on the back. Visceral fat pushes forwards, where no bone is in its way.
  const double forwards = (1 - direction_of(ray).y) / 2, cavity = kCavityShare * end;
  const double wanted = change * under_skin_[slice] * (0.7 + 0.3 * std::min(1.0, 2 * forwards));
  // The thickness nears the room smoothly.
  const double thickness = room > 0 ? wanted / std::sqrt(1 + std::pow(wanted / room, 2)) : 0;
  const double pushed = std::min(change * visceral_[slice] * forwards * forwards, room - thickness);
  const auto area = [](double from_mm, double by_mm) { return by_mm * (2 * from_mm + by_mm); };
  return {area(end, thickness), area(cavity, pushed), cavity};
}

double Limb::gain_mm3(double change) const {
  double sum = 0;
  for (std::size_t slice = 0; slice < rays_.size(); ++slice) {
    for (std::size_t i = 0; i < rays_[slice].size(); ++i) {
      if (side_ * (centres_mm_[slice].x + rays_[slice][i].core_mm() * direction_of(i).x - midline_mm_) <= 0)
        continue;
      const RayGrowth own = growth(slice, i, change);
      sum += own.under_skin + own.visceral;
    }
  }
  return sum * kRayAngle / 2 * slice_mm_;
}

SliceMap Limb::map(std::uint32_t slice, double change) const {
  SliceMap map = {centres_mm_[slice], {}};
  for (std::size_t i = 0; i < rays_[slice].size(); ++i)
    map.rays.push_back(rays_[slice][i].map(growth(slice, i, change)));
  return map;
}

}  // namespace kerma
