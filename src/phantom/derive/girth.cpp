#include "phantom/derive/girth.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/units.hpp"
#include "io/text.hpp"
#include "io/text_table.hpp"
#include "phantom/derive/edits.hpp"
#include "phantom/derive/limb.hpp"
#include "phantom/derive/repairs.hpp"
#include "phantom/extend/body_mask.hpp"
#include "phantom/organs.hpp"
#include "phantom/survey.hpp"

namespace kerma {
namespace {

constexpr double kMostMassRatio = 3;
// The search stops once the mass is this near to its target, and fails unless it comes this near.
constexpr double kMassAim = 0.002, kMassTolerance = 0.01;

std::optional<Bounds> organ_box(const PhantomData& phantom, const LabelBounds& boxes, const char* name) {
  const Organ* organ = find_organ(phantom, name);
  return organ != nullptr ? bounds_of(boxes, organ->labels) : std::nullopt;
}

// If the array cuts the body off, its stature is not known, and the fat is equally thick throughout.
FatPlan plan_fat(const PhantomData& phantom, const Bounds& person, const BodyModel& model) {
  // An adult's bladder and the tops of the lungs lie at these fractions of the stature. A child's lie lower.
  constexpr double kBladderHeight = 0.51, kLungTopHeight = 0.83, kAdultMm = 1700;
  const GridFrame& frame = phantom.geometry->frame();
  const LabelBounds boxes = label_bounds(phantom);
  const std::optional<Bounds> bladder = organ_box(phantom, boxes, "bladder"),
                              lungs = organ_box(phantom, boxes, "lungs");
  const bool is_whole = std::ranges::none_of(phantom.labels, &Label::is_cut),
             has_trunk = bladder && lungs && lungs->low.z > bladder->high.z;
  FatPlan plan = {{},
                  {},
                  {},
                  model.thickness_on_arms,
                  is_whole ? person.size().z : kAdultMm,
                  (bladder ? *bladder : person).centre().x};
  const auto share = [](double z_mm, double from_mm, double to_mm) {
    return std::clamp((z_mm - from_mm) / (to_mm - from_mm), 0.0, 1.0);
  };
  for (std::uint32_t slice = 0; slice < frame.shape.z; ++slice) {
    const double z = frame.voxel_centre_mm({0, 0, slice}).z;
    const double height =
        !has_trunk ? share(z, person.low.z, person.high.z)
                   : kBladderHeight * share(z, person.low.z, bladder->centre().z) +
                         (kLungTopHeight - kBladderHeight) * share(z, bladder->centre().z, lungs->high.z) +
                         (1 - kLungTopHeight) * share(z, lungs->high.z, person.high.z);
    plan.under_skin.push_back(is_whole ? model.thickness_at(height) : 1);
    const double in_abdomen =
        has_trunk ? share(z, bladder->high.z, std::lerp(lungs->low.z, lungs->high.z, 0.2)) : 0;
    plan.visceral.push_back(model.visceral_thickness * 4 * in_abdomen * (1 - in_abdomen));
    plan.legs_apart.push_back(
        bladder ? share(z, bladder->centre().z, bladder->centre().z - 0.05 * plan.stature_mm) : 0);
  }
  return plan;
}

LabelledCanvas labelled_canvas(const ArmedBody& body, const BodyModel& model) {
  LabelledCanvas made = {Canvas(body.phantom, body.phantom.geometry->frame()), {}, {}, {}, {}};
  LabelSet& set = made.canvas.set;
  made.parts = parts_of(made.canvas, body.arms);
  if (!made.canvas.densities.empty()) {
    // A CT also shows a couch, clothes and noisy air, which gain no fat and are pushed aside by it.
    const std::vector<Zone> zones = body_zones(body.phantom);
    for (std::size_t voxel = 0; voxel < zones.size(); ++voxel) {
      if (zones[voxel] == Zone::kOutside) made.parts[voxel] = Part::kOutside;
    }
  }
  const LabelIndex fat = set.append("added_fat", model.fat);
  if (std::ranges::count(set.organs, "adipose_tissue", &Organ::name) == 0)
    set.organs.push_back({"adipose_tissue", {}});
  made.tissues = model.tissues_of(set.labels);
  for (Organ& organ : set.organs) {
    if (organ.name == "adipose_tissue") organ.labels.push_back(fat);
    if (std::ranges::any_of(organ.labels,
                            [&](LabelIndex label) { return is_soft(made.tissues[row(label)]); }))
      organ.reference_mass_g = 0;
  }
  made.is_arm.resize(set.labels.size());
  for (const LabelIndex label : body.arms) made.is_arm[row(label)] = true;
  // The parts of one organ, or of one bone, have names that start alike.
  constexpr std::size_t kAlikeLetters = 5;
  std::map<std::string, std::size_t> groups;
  for (const Label& label : set.labels)
    made.groups.push_back(
        groups.emplace(name_key(label.name).substr(0, kAlikeLetters), groups.size()).first->second);
  return made;
}

class Deformer {
 public:
  Deformer(const ArmedBody& body, const Bounds& person, const BodyModel& model, InputLocation where)
      : before_(body.phantom),
        body_(labelled_canvas(body, model)),
        plan_(plan_fat(before_, person, model)),
        where_(std::move(where)) {
    for (const Part part : {Part::kTrunk, Part::kArm}) {
      for (const double side : {1, -1}) limbs_.emplace_back(body_, plan_, part, side);
    }
  }

  // Returns the change, as Limb takes it, at which the body gains this volume, or else the nearest that there
  // is.
  double change_for(double gain_mm3) const {
    double low = gain_mm3 < 0 ? -1 : 0, high = gain_mm3 < 0 ? 0 : plan_.stature_mm / 4;
    for (int step = 0; step < 14; ++step) {
      const double middle = (low + high) / 2;
      double sum = 0;
      for (const Limb& limb : limbs_) sum += limb.gain_mm3(middle);
      (sum < gain_mm3 ? low : high) = middle;
    }
    return (low + high) / 2;
  }

  PhantomData deformed(double change) const {
    const GridFrame& frame = body_.canvas.frame;
    const Vec3d reach = 2 * std::max(change, 0.0) * Vec3d{1, 1, 0} + Vec3d{2, 2, 0} * frame.voxel_mm;
    Canvas canvas(before_,
                  on_grid_of(frame, {frame.bounds().low - reach, frame.bounds().high + reach}, where_));
    canvas.set = body_.canvas.set;
    std::vector<std::uint8_t> has_moved(canvas.rows.size()), is_outside(canvas.rows.size());
#pragma omp parallel for schedule(dynamic)
    for (std::uint32_t slice = 0; slice < frame.shape.z; ++slice)
      move_slice(slice, change, canvas, has_moved, is_outside);
    cover_with_skin(canvas, body_.tissues, [&](std::size_t voxel, std::size_t beside) {
      return (has_moved[voxel] != 0 || has_moved[beside] != 0) && is_outside[beside] != 0;
    });
    restore_volumes(canvas, before_.labels, body_.tissues, has_moved);
    return std::move(canvas).phantom();
  }

 private:
  // The arms change first, and then move with whatever the trunk and the legs push aside.
  void move_slice(std::uint32_t slice, double change, Canvas& canvas, std::vector<std::uint8_t>& has_moved,
                  std::vector<std::uint8_t>& is_outside) const {
    const GridFrame& frame = body_.canvas.frame;
    const Bounds box = frame.bounds();
    const LabelIndex fat{static_cast<std::uint32_t>(canvas.set.labels.size() - 1)};
    std::vector<SliceMap> maps;
    maps.reserve(limbs_.size());
    for (const Limb& limb : limbs_) maps.push_back(limb.map(slice, change));
    const auto part_at = [&](Vec3d point) {
      return box.contains(point) ? body_.parts[frame.index(frame.nearest_voxel(point))] : Part::kOutside;
    };
    const Bounds whole_slice = {
        canvas.frame.voxel_centre_mm({0, 0, slice}),
        canvas.frame.voxel_centre_mm({canvas.frame.shape.x - 1, canvas.frame.shape.y - 1, slice})};
    canvas.frame.for_each_voxel(whole_slice, [&](std::size_t voxel, Vec3d centre) {
      const std::size_t side = centre.x > plan_.midline_mm ? 0 : 1;
      SliceMap::Source source = maps[side].source_of(centre);
      if (source.point_mm && part_at(*source.point_mm) != Part::kTrunk) {
        const std::optional<Vec3d> in_arm = maps[2 + side].source_of(*source.point_mm).point_mm;
        if (!in_arm || part_at(*in_arm) != Part::kTrunk) source = {in_arm};
      }
      has_moved[voxel] =
          !source.point_mm || dot(*source.point_mm - centre, *source.point_mm - centre) > 1e-6 ? 1 : 0;
      if (!source.point_mm) return canvas.paint(voxel, fat);
      is_outside[voxel] = part_at(*source.point_mm) == Part::kOutside ? 1 : 0;
      if (!box.contains(*source.point_mm)) return canvas.paint(voxel, canvas.air);
      canvas.copy_voxel(voxel, body_.canvas, frame.index(frame.nearest_voxel(*source.point_mm)));
      // Between two rays, a voxel of the breast or of the skin may be left behind.
      const Tissue tissue = body_.tissues[canvas.rows[voxel]];
      if (source.is_beneath_added_fat && (tissue == Tissue::kOuterOrgan || tissue == Tissue::kSkin))
        canvas.paint(voxel, fat);
    });
  }

  const PhantomData& before_;
  LabelledCanvas body_;
  FatPlan plan_;
  InputLocation where_;
  std::vector<Limb>
      limbs_;  // These are the left and the right half of the body, and then the left and the right arm.
};

// Crops the array in x and y to the body and a margin of gas.
PhantomData without_spare_air(const PhantomData& phantom, const InputLocation& where) {
  const GridFrame& frame = phantom.geometry->frame();
  const Bounds body = bounds_of(label_bounds(phantom), body_labels(phantom)).value_or(frame.bounds());
  Bounds box = {body.low - 2.0 * frame.voxel_mm, body.high + 2.0 * frame.voxel_mm};
  box.low.z = frame.bounds().low.z;
  box.high.z = frame.bounds().high.z;
  return Canvas(phantom, on_grid_of(frame, box, where)).phantom();
}

// Lets arms that were taken away have their part of a change in the body's mass, so that the trunk is as it
// would be with them.
ArmedBody with_absent_fat(ArmedBody body, double relative_gain, const BodyModel& model) {
  std::vector<Label>& labels = body.phantom.labels;
  const std::vector<Tissue> tissues = model.tissues_of(labels);
  double absent_g = 0, fat_g = 0;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    const double mass_g = labels[i].absent_mm3 * labels[i].density_g_cm3 / kMm3PerCm3;
    absent_g += mass_g;
    if (tissues[i] == Tissue::kFat) fat_g += mass_g;
  }
  if (fat_g == 0) return body;
  const double change = std::max(-1.0, model.gain_in_absent_arms * relative_gain * absent_g / fat_g);
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (tissues[i] != Tissue::kFat) continue;
    labels[i].volume_mm3 += change * labels[i].absent_mm3;
    labels[i].absent_mm3 *= 1 + change;
  }
  return body;
}

}  // namespace

PhantomData with_mass(const ArmedBody& body, const Given<double>& mass_kg, const BodyModel& model) {
  voxels_of(body.phantom, mass_kg.where);
  const auto grams_of = [](const PhantomData& phantom) { return phantom.mass_g(person_labels(phantom)); };
  const double own_g = grams_of(body.phantom), wanted_g = 1000 * mass_kg.value;
  const std::optional<Bounds> person = stature_bounds(body.phantom, body.arms);
  if (!person || wanted_g > kMostMassRatio * own_g)
    mass_kg.where.fail(fmt::format(
        "the phantom weighs {:.4g} kg, and can be brought to at most three times that", own_g / 1000));
  if (std::abs(own_g / wanted_g - 1) < kMassAim) return body.phantom;

  const ArmedBody start = with_absent_fat(body, wanted_g / own_g - 1, model);
  const Deformer deformer(start, *person, model, mass_kg.where);
  const double mm3_per_g = kMm3PerCm3 / model.fat.density_g_cm3;
  // The new skin and the lost muscle are not of the density of fat. Each attempt measures that error for the
  // next.
  PhantomData result;
  double gain_g = wanted_g - grams_of(start.phantom), error_g = 0;
  for (int attempt = 0; attempt < 4 && (attempt == 0 || std::abs(error_g) > kMassAim * wanted_g); ++attempt) {
    gain_g -= error_g;
    result = deformer.deformed(deformer.change_for(gain_g * mm3_per_g));
    error_g = grams_of(result) - wanted_g;
  }
  if (std::abs(error_g) > kMassTolerance * wanted_g)
    mass_kg.where.fail(fmt::format("the phantom weighs {:.4g} kg, and can be brought no {} than {:.3g} kg",
                                   own_g / 1000, error_g > 0 ? "lower" : "higher", grams_of(result) / 1000));
  return without_spare_air(result, mass_kg.where);
}

}  // namespace kerma
