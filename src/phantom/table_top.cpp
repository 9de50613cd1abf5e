#include "phantom/table_top.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "geometry/density_code.hpp"
#include "geometry/exact_mesh.hpp"
#include "io/text.hpp"
#include "phantom/grid_keys.hpp"
#include "phantom/mesh/assemble_mesh.hpp"
#include "phantom/shapes.hpp"
#include "phantom/survey.hpp"
#include "physics/material_reader.hpp"

namespace kerma {
namespace {

// Rounds the table's box to whole voxels. The result is at least one voxel thick and runs the array's whole
// length.
Bounds snapped(const Bounds& box, const GridFrame& frame, double down, int vertical) {
  const Vec3d corner = frame.bounds().low;
  const Vec3d low = (box.low - corner) / frame.voxel_mm;
  const Vec3d high = (box.high - corner) / frame.voxel_mm;
  const int across = 1 - vertical;
  const double layers = std::max(1.0, std::round(high[vertical] - low[vertical]));
  Vec3d from, to = {0, 0, static_cast<double>(frame.shape.z)};
  from[vertical] = down > 0 ? std::round(low[vertical]) : std::round(high[vertical]) - layers;
  to[vertical] = from[vertical] + layers;
  from[across] = std::round(low[across]);
  to[across] = std::max(std::round(high[across]), from[across] + 1);
  return {corner + from * frame.voxel_mm, corner + to * frame.voxel_mm};
}

// Copies an array to its position within a larger one, and fills the other voxels with `padding`.
template <class Wide, class Narrow>
void copy_into(std::vector<Wide>& to, const GridFrame& large, const std::vector<Narrow>& from,
               const GridFrame& small, std::uint32_t padding) {
  std::ranges::fill(to, static_cast<Wide>(padding));
  const Vec3u shift = large.nearest_voxel(small.voxel_centre_mm({0, 0, 0}));
  for (std::uint32_t z = 0; z < small.shape.z; ++z) {
    for (std::uint32_t y = 0; y < small.shape.y; ++y) {
      const Narrow* line = &from[small.index({0, y, z})];
      std::transform(line, line + small.shape.x, &to[large.index(shift + Vec3u{0, y, z})],
                     [](Narrow value) { return static_cast<Wide>(value); });
    }
  }
}

std::shared_ptr<const VoxelGrid> inset_with_table(const VoxelGrid& inset, const Bounds& box, LabelIndex label,
                                                  std::uint16_t density) {
  std::vector<std::uint16_t> rows, densities = inset.densities();
  std::visit([&](const auto& values) { rows.assign(values.begin(), values.end()); }, inset.labels());
  inset.frame().for_each_voxel(box, [&](std::size_t voxel, Vec3d centre) {
    if (!box.meets({centre, centre})) return;
    rows[voxel] = static_cast<std::uint16_t>(row(label));
    densities[voxel] = density;
  });
  return std::make_shared<const VoxelGrid>(inset.frame(), std::move(rows), std::move(densities));
}

void add_voxels(PhantomData& phantom, const Bounds& box, const Material& matter, const Material& surroundings,
                const InputLocation& where) {
  const GridFrame small = phantom.geometry->frame();
  const Bounds whole = small.bounds().joined(box);
  Vec3d voxels = whole.size() / small.voxel_mm;
  for (int axis = 0; axis < 3; ++axis) voxels[axis] = std::round(voxels[axis]);
  const GridFrame large = {checked_shape(voxels, where), small.voxel_mm, whole.centre()};
  const LabelIndex around = phantom.append("around_table_top", surroundings);
  const LabelIndex top = phantom.append("table_top", matter);

  LabelArray array = make_label_array(large.voxels(), phantom.labels.size());
  std::visit([&](auto& to, const auto& from) { copy_into(to, large, from, small, row(around)); }, array,
             phantom.voxels().labels());
  std::vector<std::uint16_t> densities(phantom.geometry->densities().empty() ? 0 : large.voxels());
  const auto code = [&](LabelIndex index) {
    Label& label = phantom.labels[row(index)];
    const std::uint16_t nearest = density_code(static_cast<float>(label.density_g_cm3));
    if (!densities.empty()) label.density_g_cm3 = label.peak_density_g_cm3 = density_of(nearest);
    return nearest;
  };
  if (!densities.empty()) copy_into(densities, large, phantom.geometry->densities(), small, code(around));
  const std::uint16_t top_code = code(top);
  std::visit(
      [&]<class Value>(std::vector<Value>& values) {
        large.for_each_voxel({box.low + 0.5 * large.voxel_mm, box.high - 0.5 * large.voxel_mm},
                             [&](std::size_t index, Vec3d) {
                               values[index] = static_cast<Value>(top);
                               if (!densities.empty()) densities[index] = top_code;
                             });
      },
      array);
  // The labels that a phantom with an inset already has are measured in both its grids, and are left as they
  // are.
  const VoxelGrid* inset = phantom.geometry->inset();
  const std::vector<std::uint64_t> counts = count_values(array);
  for (std::size_t i = inset != nullptr ? row(around) : 0; i < phantom.labels.size(); ++i) {
    phantom.labels[i].voxels = counts[i];
    phantom.labels[i].volume_mm3 =
        static_cast<double>(counts[i]) * large.voxel_volume_mm3() + phantom.labels[i].absent_mm3;
  }
  phantom.geometry =
      std::make_shared<VoxelGrid>(large, std::move(array), std::move(densities),
                                  inset != nullptr ? inset_with_table(*inset, box, top, top_code) : nullptr);
}

}  // namespace

std::optional<TableTop> read_table_top(Node node) {
  if (!node.is_mapping() && !node.flag()) return std::nullopt;
  Node table = node.is_mapping() ? node : Node::parse("{}", "the default table");
  table.allow({"material", "thickness_mm", "width_mm", "gap_mm"});
  return TableTop{read_material(table.get("material", "{density_g_cm3: 0.2, formula: C}")),
                  table.get("thickness_mm", "35").number(0.1, 300),
                  table.get("width_mm", "400").number(10, 1000), table.get("gap_mm", "10").number(0, 500)};
}

Bounds add_table_top(PhantomData& phantom, const TableTop& table, double down, const Material& surroundings,
                     const InputLocation& where) {
  const int vertical = table.vertical_axis;
  const LabelBounds boxes = label_bounds(phantom);
  std::optional<Bounds> body = bounds_of(boxes, body_labels(phantom));
  if (!body) where.fail("the phantom has no body to lay on it, only gas");
  // The table passes beneath a shield that goes round the body.
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    const std::optional<Bounds>& shield = boxes[i];
    if (!shield || !phantom.labels[i].is_shield() || !shield->meets(body->grown(table.gap_mm))) continue;
    body->low[vertical] = std::min(body->low[vertical], shield->low[vertical] + table.gap_mm);
    body->high[vertical] = std::max(body->high[vertical], shield->high[vertical] - table.gap_mm);
  }
  if (phantom.labels.back().id + 2 > kMaxLabelId)
    where.fail(fmt::format("the table takes two label ids above the phantom's last, and {} is the limit",
                           kMaxLabelId));
  const Bounds array = phantom.geometry->frame().bounds();
  Vec3d middle = {body->centre().x, body->centre().y, array.centre().z};
  middle[vertical] =
      (down > 0 ? body->high : body->low)[vertical] + down * (table.gap_mm + table.thickness_mm / 2);
  Vec3d size = {table.width_mm, table.width_mm, array.size().z};
  size[vertical] = table.thickness_mm;
  const Bounds box = Bounds::around(middle, 0.5 * size);
  if (const ExactMesh* mesh = phantom.geometry->as_mesh()) {
    for (std::size_t i = 0; i < boxes.size(); ++i) {
      if (boxes[i] && boxes[i]->meets(box.grown(-kMinLengthMm)))
        where.fail(
            fmt::format("the table would cut into the mesh's {}; give the air around the body the id 0",
                        quoted_text(phantom.labels[i].name)));
    }
    LabelSurfaces surfaces = mesh->surfaces();
    surfaces.add_box(box, phantom.append("table_top", table.material));
    phantom.geometry = mesh_geometry(std::move(surfaces), phantom);
    return box;
  }
  if (phantom.geometry->is_exact()) {
    std::vector<Piece> pieces = phantom.shapes().pieces();
    pieces.push_back(
        {phantom.append("table_top", table.material), Solid::box(box.centre(), box.size()), {}, {}});
    phantom.geometry = exact_grid(pieces, where, phantom);
    return box;
  }
  // The table's thickness is rounded to whole voxels, so its density is scaled to keep its mass per unit
  // area.
  const Bounds voxels = snapped(box, phantom.geometry->frame(), down, vertical);
  Material matter = table.material;
  matter.density_g_cm3 *= table.thickness_mm / voxels.size()[vertical];
  if (matter.density_g_cm3 > kMaxDensity) where.fail("in whole voxels the table would be too dense");
  add_voxels(phantom, voxels, matter, surroundings, where);
  return voxels;
}

}  // namespace kerma
