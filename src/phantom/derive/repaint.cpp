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
    double iodine_mg_per_ml = 0;
    if (const std::optional<LabelIndex> same = index_of_id(base.labels, label.id)) {
      const Label& before = base.labels[row(*same)];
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
    set.add(label.id, label.name, material);
    set.labels.back().iodine_mg_per_ml = iodine_mg_per_ml;
  }
  return set;
}

std::vector<std::uint16_t> carried_densities(const PhantomData& base, const Repainting& change) {
  const GridFrame& own = base.geometry->frame();
  Placement place = {.shape = own.shape, .corner_mm = own.bounds().low, .oriented = true, .flaw = {}};
  place.set_spacing(own.voxel_mm);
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
  if (change.densities.empty() && !base.geometry->densities().empty())
    change.densities = carried_densities(base, change);
  PhantomData phantom = phantom_of_ids(std::move(change.table.set), change.frame, std::move(change.ids),
                                       std::move(change.densities), change.table.path);
  // Unless the array has been cropped, it cuts off the labels that it did before, and no others.
  for (Label& label : phantom.labels) {
    if (const std::optional<LabelIndex> same = index_of_id(base.labels, label.id))
      label.reaches_edge = base.labels[row(*same)].reaches_edge || (is_cropped && label.reaches_edge);
  }
  carry_pooling(base, phantom);
  phantom.currents = base.currents;
  phantom.notes = base.notes;
  phantom.facts = base.facts;
  return phantom;
}

}  // namespace kerma
