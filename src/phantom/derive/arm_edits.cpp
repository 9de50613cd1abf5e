#include "phantom/derive/arm_edits.hpp"

#include <algorithm>
#include <cmath>

#include "geometry/distance_transform.hpp"
#include "io/text.hpp"
#include "phantom/derive/edits.hpp"
#include "phantom/derive/repairs.hpp"
#include "phantom/survey.hpp"

namespace kerma {
namespace {

// These are fractions of the stature. The arm starts this far below the top of the humerus, and its flesh
// reaches at most this far from the bone towards the trunk.
constexpr double kShoulderDepth = 0.035, kArmReach = 0.035;
// Flesh belongs to the arm if it is less than this many times as far from the humerus as from the trunk's
// bones and organs, since the arm's flesh is thicker than the chest wall.
constexpr double kArmOverWall = 1.5;

// Whatever is left of the trunk beside the arm is at least this fraction of the stature thick.
constexpr double kThinnestTrunk = 0.02;

std::vector<bool> flags_of(const std::vector<LabelIndex>& chosen, std::size_t labels) {
  std::vector<bool> flags(labels);
  for (const LabelIndex label : chosen) flags[row(label)] = true;
  return flags;
}

// Whether the body is whole, and its arms end well below the top of its head.
bool has_hanging_arms(const ArmedBody& body) {
  const std::optional<Bounds> person = stature_bounds(body.phantom, body.arms),
                              arms = bounds_of(label_bounds(body.phantom), body.arms);
  return person && arms && std::ranges::none_of(body.phantom.labels, &Label::is_cut) &&
         arms->high.z < person->high.z - 0.1 * person->size().z;
}

// Returns the label that a tissue of the trunk has in the arms. If there is none, it is made, in the same
// organs.
LabelIndex arm_label_for(LabelIndex trunk, LabelSet& set) {
  const Label own = set.labels[row(trunk)];
  const std::string renamed = replaced(own.name, "trunk", "arms"),
                    name = renamed != own.name ? renamed : own.name + "_arm";
  const auto same = std::ranges::find_if(
      set.labels, [&](const Label& label) { return label.name == name && label.material == own.material; });
  if (same != set.labels.end()) return static_cast<LabelIndex>(same - set.labels.begin());
  const LabelIndex added = set.append(name, {set.materials[row(own.material)], own.density_g_cm3});
  for (Organ& organ : set.organs) {
    if (std::ranges::count(organ.labels, trunk) > 0) organ.labels.push_back(added);
  }
  return added;
}

// Returns the squared distance within each slice from every voxel to the nearest one for which `is_target` is
// true.
template <class IsTarget>
std::vector<float> squared_gaps_in_slices(const Canvas& canvas, IsTarget is_target) {
  std::vector<std::uint8_t> targets(canvas.rows.size());
  for (std::size_t voxel = 0; voxel < targets.size(); ++voxel) targets[voxel] = is_target(voxel) ? 1 : 0;
  const std::size_t slice = canvas.frame.index({0, 0, 1});
  std::vector<float> gaps(targets.size());
#pragma omp parallel for schedule(dynamic)
  for (std::uint32_t z = 0; z < canvas.frame.shape.z; ++z) {
    const auto first = targets.begin() + static_cast<std::ptrdiff_t>(z * slice);
    std::ranges::copy(
        squared_gaps_mm2({first, first + static_cast<std::ptrdiff_t>(slice)}, 1,
                         {canvas.frame.shape.x, canvas.frame.shape.y, 1}, canvas.frame.voxel_mm),
        gaps.begin() + static_cast<std::ptrdiff_t>(z * slice));
  }
  return gaps;
}

// Marks the voxels of a slab of the body that are flesh of the upper arms, though their labels do not say so.
std::vector<bool> flesh_of_arms(const Canvas& slab, const ArmedBody& body, const BodyModel& model,
                                double stature_mm) {
  const std::vector<Tissue> tissues = model.tissues_of(slab.set.labels);
  const std::vector<bool> is_bone =
                              flags_of(labels_named(body.phantom, model.upper_arm_bones), tissues.size()),
                          is_cartilage =
                              flags_of(labels_named(body.phantom, model.cartilage), tissues.size()),
                          is_arm = flags_of(body.arms, tissues.size());
  const double reach_mm = kArmReach * stature_mm, fin_mm = kThinnestTrunk * stature_mm / 2;
  const std::vector<float> to_bone =
      squared_gaps_in_slices(slab, [&](std::size_t voxel) { return is_bone[slab.rows[voxel]]; });
  const auto is_trunk = [&](std::size_t voxel) {
    return !is_arm[slab.rows[voxel]] && tissues[slab.rows[voxel]] != Tissue::kGas;
  };
  // Cartilage within a third of the arm's reach from the humerus goes with the flesh around it.
  const auto is_flesh = [&](std::size_t voxel) {
    const std::uint16_t label = slab.rows[voxel];
    return is_trunk(voxel) && (is_soft(tissues[label]) || tissues[label] == Tissue::kWithinFat ||
                               (is_cartilage[label] && to_bone[voxel] < reach_mm * reach_mm / 9));
  };
  const std::vector<float> to_trunk =
      squared_gaps_in_slices(slab, [&](std::size_t voxel) { return is_trunk(voxel) && !is_flesh(voxel); });
  std::vector<bool> marks(slab.rows.size());
  // Flesh that lies further from the trunk than from the bone is the arm's at any distance.
  for (std::size_t voxel = 0; voxel < marks.size(); ++voxel)
    marks[voxel] = is_flesh(voxel) && to_bone[voxel] < kArmOverWall * kArmOverWall * to_trunk[voxel] &&
                   to_bone[voxel] <= std::max<double>(reach_mm * reach_mm, to_trunk[voxel] / 2);
  // The fins and specks that this leaves on the trunk are found by a morphological opening.
  const std::vector<float> depths =
      squared_gaps_in_slices(slab, [&](std::size_t voxel) { return marks[voxel] || !is_trunk(voxel); });
  const std::vector<float> to_core =
      squared_gaps_in_slices(slab, [&](std::size_t voxel) { return depths[voxel] > fin_mm * fin_mm; });
  for (std::size_t voxel = 0; voxel < marks.size(); ++voxel) {
    if (is_flesh(voxel) && to_bone[voxel] < 4 * reach_mm * reach_mm &&
        to_core[voxel] > std::pow(fin_mm + 2 * slab.frame.voxel_mm.x, 2))
      marks[voxel] = true;
  }
  return marks;
}

// Takes the arms off the canvas, and covers the cut with skin. Returns the voxels that were taken, in rising
// order.
std::vector<std::size_t> take_arms_off(Canvas& canvas, const ArmedBody& body, const BodyModel& model,
                                       const InputLocation& where) {
  if (body.phantom.mass_g(body.arms) == 0)
    where.fail("no label is named as part of an arm; list them with --arm-labels");
  std::vector<Part> parts = parts_of(canvas, body.arms);
  std::vector<std::size_t> taken;
  for (std::size_t voxel = 0; voxel < parts.size(); ++voxel) {
    if (parts[voxel] == Part::kArm) taken.push_back(voxel);
  }
  if (taken.empty())
    where.fail("other labels enclose those of the arms; list their skin and flesh too with --arm-labels");
  for (const std::size_t voxel : taken) canvas.paint(voxel, canvas.air);
  cover_with_skin(canvas, model.tissues_of(canvas.set.labels),
                  [&](std::size_t /*voxel*/, std::size_t beside) { return parts[beside] == Part::kArm; });
  return taken;
}

}  // namespace

ArmedBody with_whole_arms(ArmedBody body, const BodyModel& model) {
  if (body.phantom.geometry->is_exact()) return body;
  const std::vector<LabelIndex> bones = labels_named(body.phantom, model.upper_arm_bones);
  const std::optional<Bounds> humeri = bounds_of(label_bounds(body.phantom), bones);
  if (!humeri || !has_hanging_arms(body)) return body;
  const double stature_mm = stature_bounds(body.phantom, body.arms).value_or(Bounds{}).size().z;
  const GridFrame& frame = body.phantom.geometry->frame();
  Bounds box = frame.bounds();
  box.low.z = humeri->low.z;
  box.high.z = humeri->high.z - kShoulderDepth * stature_mm;
  if (box.size().z < frame.voxel_mm.z) return body;

  const Canvas slab(body.phantom, on_grid_of(frame, box, InputLocation::of_option("the arms")));
  const std::vector<bool> is_of_arm = flesh_of_arms(slab, body, model, stature_mm);
  Canvas canvas(body.phantom, frame);
  const std::size_t first = frame.index(frame.nearest_voxel(slab.frame.voxel_centre_mm({0, 0, 0})));
  std::map<std::uint16_t, LabelIndex> in_arms;
  for (std::size_t voxel = 0; voxel < slab.rows.size(); ++voxel) {
    const std::uint16_t label = slab.rows[voxel];
    if (!is_of_arm[voxel]) continue;
    if (!in_arms.contains(label)) in_arms[label] = arm_label_for(LabelIndex{label}, canvas.set);
    canvas.rows[first + voxel] = static_cast<std::uint16_t>(row(in_arms[label]));
  }
  for (const auto& [trunk, arm] : in_arms) {
    if (std::ranges::count(body.arms, arm) == 0) body.arms.push_back(arm);
  }
  return {std::move(canvas).phantom(), std::move(body.arms)};
}

std::vector<Part> parts_of(const Canvas& canvas, const std::vector<LabelIndex>& arms) {
  const std::vector<bool> is_arm = flags_of(arms, canvas.set.labels.size());
  const std::vector<std::uint8_t> reached = canvas.reached_from_outside(
      [&](std::size_t voxel) { return is_arm[canvas.rows[voxel]] || canvas.is_gas(voxel); });
  std::vector<Part> parts(reached.size());
  for (std::size_t voxel = 0; voxel < parts.size(); ++voxel)
    parts[voxel] = reached[voxel] == 0          ? Part::kTrunk
                   : is_arm[canvas.rows[voxel]] ? Part::kArm
                                                : Part::kOutside;
  return parts;
}

PhantomData without_arms(const ArmedBody& body, const BodyModel& model, const InputLocation& where) {
  const Canvas before(body.phantom, voxels_of(body.phantom, where));
  Canvas canvas = before;
  for (const std::size_t voxel : take_arms_off(canvas, body, model, where))
    canvas.set.labels[before.rows[voxel]].absent_mm3 += canvas.frame.voxel_volume_mm3();
  canvas.notes.emplace_back(
      "the arms are removed; they get no dose, but count in the masses of skin, muscle, marrow and bone");
  return std::move(canvas).phantom();
}

PhantomData with_raised_arms(const ArmedBody& body, const BodyModel& model, const InputLocation& where) {
  const Canvas before(body.phantom, voxels_of(body.phantom, where));
  Canvas canvas = before;
  const std::vector<std::size_t> taken = take_arms_off(canvas, body, model, where);
  if (!has_hanging_arms(body)) where.fail("only the hanging arms of a whole body can be raised");
  // Slice z of the arms goes to slice `mirror` - z, as low as it can without meeting the body.
  const std::size_t slice = canvas.frame.index({0, 0, 1});
  std::vector<std::size_t> tops(slice);
  for (std::size_t voxel = 0; voxel < canvas.rows.size(); ++voxel) {
    if (!canvas.is_gas(voxel)) tops[voxel % slice] = voxel / slice + 1;
  }
  std::size_t mirror = 2 * (taken.back() / slice);
  for (const std::size_t voxel : taken) mirror = std::max(mirror, tops[voxel % slice] + voxel / slice);
  Bounds box = canvas.frame.bounds();
  const std::size_t slices = mirror - taken.front() / slice + 2;
  box.high.z = std::max(box.high.z, box.low.z + static_cast<double>(slices) * canvas.frame.voxel_mm.z);
  const GridFrame taller = on_grid_of(canvas.frame, box, where);
  Canvas raised(std::move(canvas).phantom(), taller);
  for (const std::size_t voxel : taken)
    raised.copy_voxel((mirror - voxel / slice) * slice + voxel % slice, before, voxel);
  return std::move(raised).phantom();
}

}  // namespace kerma
