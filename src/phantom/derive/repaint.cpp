#include "phantom/derive/repaint.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "formats/placement.hpp"
#include "geometry/density_code.hpp"
#include "io/text.hpp"
#include "phantom/assemble.hpp"
#include "phantom/export.hpp"
#include "phantom/organs.hpp"
#include "phantom/survey.hpp"
#include "physics/material_reader.hpp"

namespace kerma {
namespace {

// A table holds ten digits of each number, so a smaller relative difference than this is not an edit.
constexpr double kTableRounding = 1e-8;
// Two grids count as one if their faces agree to this fraction of a voxel.
constexpr double kGridRounding = 1e-3;

bool is_unedited(double given, double own) { return std::abs(given - own) <= kTableRounding * own; }

std::optional<LabelIndex> index_of_id(const std::vector<Label>& labels, std::uint32_t id) {
  const auto found = std::ranges::lower_bound(labels, id, {}, &Label::id);
  if (found == labels.end() || found->id != id) return std::nullopt;
  return static_cast<LabelIndex>(found - labels.begin());
}

// Returns the table's labels. Those that were not edited get back their exact values.
LabelSet with_exact_values(const LabelSet& table, const PhantomData& base) {
  LabelSet set;
  for (const Label& label : table.labels) {
    Material material = {table.materials[row(label.material)], label.density_g_cm3};
    double iodine_mg_per_ml = 0, absent_mm3 = 0;
    if (const std::optional<LabelIndex> same = index_of_id(base.labels, label.id)) {
      const Label& before = base.labels[row(*same)];
      absent_mm3 = before.absent_mm3;
      const Composition& own = base.materials[row(before.material)];
      if (is_unedited(label.density_g_cm3, before.density_g_cm3))
        material.density_g_cm3 = before.density_g_cm3;
      if (std::ranges::equal(material.composition, own, [](const auto& a, const auto& b) {
            return a.first == b.first && is_unedited(a.second, b.second);
          })) {
        material.composition = own;
        iodine_mg_per_ml = before.iodine_mg_per_ml * (material.density_g_cm3 / before.density_g_cm3);
      }
    }
    const std::string_view shield = kShieldPrefix;
    const bool is_shield = lower_case(label.name).starts_with(shield);
    set.add(label.id, is_shield ? std::string(shield) + label.name.substr(shield.size()) : label.name,
            material);
    set.labels.back().iodine_mg_per_ml = iodine_mg_per_ml;
    set.labels.back().absent_mm3 = absent_mm3;
  }
  return set;
}

// A shield is no part of the body, so the tissue that it replaced would be lost from its organ unnoticed.
void refuse_shields_in_tissue(const PhantomData& base, const Repainting& change) {
  std::vector<bool> is_shield(kMaxLabelId + 1);
  for (const Label& label : change.table.set.labels) is_shield[label.id] = label.is_shield();
  const Probe probe(base);
  change.frame.for_each_voxel(change.frame.bounds(), [&](std::size_t voxel, Vec3d centre) {
    if (!is_shield[change.ids[voxel]] || !probe.body_at(centre)) return;
    throw InputError(
        fmt::format("a shield replaces only gas, but this one lies in the body at ({:.0f}, {:.0f}, {:.0f}) "
                    "mm; leave the body's voxels out of it, or name it without '{}' to make an implant",
                    centre.x, centre.y, centre.z, kShieldPrefix));
  });
}

std::vector<std::uint16_t> carried_densities(const PhantomData& base, const Repainting& change) {
  const Placement place = placement_of(base.geometry->frame());
  // A voxel beyond the base's array gets the code 0, which is below the density of any gas.
  std::vector<std::uint16_t> codes = sampled(base.geometry->densities(), place, change.frame, 0);
  const std::vector<std::uint16_t> earlier_ids = sampled(voxel_ids(base), place, change.frame, kMaxLabelId);
  std::vector<double> of_label(kMaxLabelId + 1), factors(kMaxLabelId + 1, 1);
  for (const Label& label : change.table.set.labels) of_label[label.id] = label.density_g_cm3;
  for (const Label& label : base.labels) factors[label.id] = of_label[label.id] / label.density_g_cm3;
  for (std::size_t i = 0; i < codes.size(); ++i) {
    const std::uint16_t id = change.ids[i];
    const bool is_kept = id == earlier_ids[i] && (codes[i] > 0 || id != kMaxLabelId);
    if (is_kept && factors[id] == 1) continue;
    const double density = is_kept ? factors[id] * density_of(codes[i]) : of_label[id];
    if (density > kMaxDensity)
      change.table.path.where.fail(fmt::format(
          "label {} would have a voxel of {:g} g/cm3, and the limit is {:g}", id, density, kMaxDensity));
    codes[i] = density_code(static_cast<float>(density));
  }
  return codes;
}

void carry_pooling(const PhantomData& base, PhantomData& phantom) {
  const auto now = [&](LabelIndex label) { return index_of_id(phantom.labels, base.labels[row(label)].id); };
  for (Organ organ : base.organs) {
    for (const LabelIndex label : std::exchange(organ.labels, {})) {
      if (now(label)) organ.labels.push_back(*now(label));
    }
    phantom.organs.push_back(std::move(organ));
  }
  for (BoneLabel bone : base.skeleton) {
    if (!now(bone.label)) continue;
    bone.label = *now(bone.label);
    phantom.skeleton.push_back(bone);
  }
  for (Organ named : organs_by_name(phantom.labels)) {
    std::erase_if(named.labels, [&](LabelIndex label) {
      return index_of_id(base.labels, phantom.labels[row(label)].id).has_value();
    });
    if (named.labels.empty()) continue;
    const auto same = std::ranges::find_if(
        phantom.organs, [&](const Organ& organ) { return same_letters(organ.name, named.name); });
    if (same == phantom.organs.end()) {
      phantom.organs.push_back(std::move(named));
    } else {
      phantom.notes.push_back(
          fmt::format("a new label of {:.3g} g joins the organ {}, and counts in its dose",
                      phantom.mass_g(named.labels), quoted_text(same->name)));
      same->labels.insert(same->labels.end(), named.labels.begin(), named.labels.end());
      std::ranges::sort(same->labels);
    }
  }
}

// Returns whether the first grid's box holds all of the second's.
bool encloses(const GridFrame& outer, const GridFrame& inner) {
  const Vec3d below = (inner.bounds().low - outer.bounds().low) / inner.voxel_mm,
              above = (outer.bounds().high - inner.bounds().high) / inner.voxel_mm;
  return std::min({below.x, below.y, below.z, above.x, above.y, above.z}) > -kGridRounding;
}

}  // namespace

PhantomData repainted(const PhantomData& base, Repainting change) {
  const GridFrame& own = base.geometry->frame();
  const bool is_cropped = !encloses(change.frame, own);
  if (!is_cropped && encloses(own, change.frame) && change.frame.shape == own.shape) change.frame = own;
  change.table.set = with_exact_values(change.table.set, base);
  refuse_shields_in_tissue(base, change);
  if (change.densities.empty() && !base.geometry->densities().empty())
    change.densities = carried_densities(base, change);
  PhantomData phantom = phantom_of_ids(std::move(change.table.set), change.frame, std::move(change.ids),
                                       std::move(change.densities), change.table.path);
  // Unless the array has been cropped, it cuts off the labels that it did before, and no others.
  for (Label& label : phantom.labels) {
    if (const std::optional<LabelIndex> same = index_of_id(base.labels, label.id))
      label.reaches_edge = base.labels[row(*same)].reaches_edge || (is_cropped && label.reaches_edge);
  }
  phantom.notes = base.notes;
  carry_pooling(base, phantom);
  phantom.currents = base.currents;
  phantom.facts = base.facts;
  return phantom;
}

}  // namespace kerma
