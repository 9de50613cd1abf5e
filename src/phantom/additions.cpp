#include "phantom/additions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "geometry/fill_fractions.hpp"
#include "io/text.hpp"
#include "phantom/derive/canvas.hpp"
#include "phantom/organs.hpp"
#include "phantom/shape_reader.hpp"
#include "phantom/survey.hpp"
#include "physics/material_reader.hpp"

namespace kerma {
namespace {

// A shield's voxels are sorted into this many classes by how much of them it fills.
constexpr std::size_t kFillClasses = 16;

struct Addition {
  InputLocation where;
  std::string name;
  Material material;
  std::vector<Piece> pieces = {};
  Bounds box = {};
  double volume_mm3 = 0;
  bool is_shield = false;
};

// Sets the shape's box and its volume, and returns the share of that volume which lies within the body.
double survey_addition(Addition& addition, const PhantomData& phantom) {
  constexpr std::uint32_t kCells = 48;
  if (addition.pieces.empty()) addition.where.fail("the cuts leave nothing of this shape");
  addition.box = addition.pieces.front().bounds();
  for (const Piece& piece : addition.pieces) addition.box = addition.box.joined(piece.bounds());
  const GridFrame cells = {
      {kCells, kCells, kCells}, (1.0 / kCells) * addition.box.size(), addition.box.centre()};
  const std::vector<float> fractions = fill_fractions(addition.pieces, cells);
  const Probe probe(phantom);
  double whole = 0, within = 0;
  cells.for_each_voxel(addition.box, [&](std::size_t cell, Vec3d centre) {
    whole += fractions[cell];
    if (fractions[cell] > 0 && probe.body_at(centre)) within += fractions[cell];
  });
  if (!(whole > 0)) addition.where.fail("the cuts leave nothing of this shape");
  addition.volume_mm3 = whole * cells.voxel_volume_mm3();
  return within / whole;
}

std::vector<Addition> read_additions(Node add, const PhantomData& phantom) {
  constexpr std::size_t kMostShapes = 200;
  add.allow({"materials", "shapes"});
  std::map<std::string, Material> materials;
  if (const std::optional<Node> listed = add.find("materials")) read_materials(*listed, materials);
  const std::vector<Node> items = add.at("shapes").one_or_more();
  if (items.size() > kMostShapes) add.at("shapes").fail(fmt::format("more than {} shapes", kMostShapes));
  std::vector<Shape> shapes;
  for (Node item : items) {
    Node plain = item.clone();
    if (item.find("role")) plain.set("role", "", "add");
    shapes.push_back(read_shape(plain));
    const std::string& material = shapes.back().material.text();
    if (std::ranges::none_of(materials, [&](const auto& one) { return same_letters(one.first, material); }))
      materials[material] = read_material(item.at("material"));
  }
  const LabelSet own = labels_of(shapes, materials, air());
  std::vector<Addition> additions;
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    const Label& label = own.labels[i + 1];
    additions.push_back({items[i], label.name, {own.materials[row(label.material)], label.density_g_cm3}});
  }
  for (Piece& piece : pieces_of(shapes)) additions[row(piece.label) - 1].pieces.push_back(std::move(piece));
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    Addition& addition = additions[i];
    const double within = survey_addition(addition, phantom);
    const std::optional<Node> role = items[i].find("role");
    if (!role && within > 0.25 && within < 0.9)
      addition.where.fail(fmt::format(
          "{:.0f}% of this shape lies within the body; give it `role: implant` to replace that tissue, or "
          "`role: shield` to keep only its part outside",
          100 * within));
    addition.is_shield = role ? role->choice({"shield", "implant"}) == 0 : within < 0.5;
    if (!addition.is_shield && find_organ(phantom, addition.name) != nullptr)
      items[i].at("name").fail("the phantom already has an organ of this name");
  }
  return additions;
}

LabelIndex append_label(const Addition& addition, double fill, LabelSet& set) {
  const LabelIndex label =
      set.append((addition.is_shield ? kShieldPrefix : "") + addition.name,
                 {addition.material.composition, fill * addition.material.density_g_cm3});
  if (addition.is_shield || set.labels.back().is_gas()) return label;
  const auto organ = std::ranges::find(set.organs, addition.name, &Organ::name);
  (organ == set.organs.end() ? set.organs.emplace_back(Organ{addition.name, {}}) : *organ)
      .labels.push_back(label);
  return label;
}

// Fails if nothing of a shape was placed, and warns if its volume was not kept.
void check_placed(const Addition& addition, double placed_mm3, InputFiles& inputs) {
  const char* cause = addition.is_shield
                          ? "a shield takes only the free space round the body"
                          : "it is taken for an implant, which fills whole voxels, so it may need finer ones";
  if (placed_mm3 <= 0) addition.where.fail(fmt::format("nothing of this shape could be placed; {}", cause));
  if (const double share = placed_mm3 / addition.volume_mm3; std::abs(share - 1) > 0.1)
    inputs.warn(fmt::format("{} has {:.0f}% of its volume in the phantom; {}", quoted_text(addition.name),
                            100 * share, cause));
}

// Paints an implant where it holds a voxel's centre, and returns the volume that it takes.
double paint_implant(const Addition& implant, Canvas& canvas) {
  const LabelIndex label = append_label(implant, 1, canvas.set);
  double voxels = 0;
  canvas.frame.for_each_voxel(implant.box, [&](std::size_t voxel, Vec3d centre) {
    if (std::ranges::none_of(implant.pieces, [&](const Piece& piece) { return piece.contains(centre); }))
      return;
    canvas.paint(voxel, label);
    ++voxels;
  });
  return voxels * canvas.frame.voxel_volume_mm3();
}

// Spreads a shield over the voxels of gas that it meets, and returns the volume that it keeps. Each voxel's
// density is lowered by the share that the shield fills, so a thin sheet keeps its mass for each unit of
// area.
double paint_shield(const Addition& shield, Canvas& canvas) {
  const GridFrame& frame = canvas.frame;
  const Vec3u first = frame.nearest_voxel(shield.box.low), last = frame.nearest_voxel(shield.box.high);
  const GridFrame part = {last - first + Vec3u{1, 1, 1}, frame.voxel_mm,
                          0.5 * (frame.voxel_centre_mm(first) + frame.voxel_centre_mm(last))};
  const std::vector<float> fractions = fill_fractions(shield.pieces, part);
  const double most = std::ranges::max(fractions);
  struct FillClass {
    std::vector<std::size_t> voxels;
    double fill = 0;
  };
  std::vector<FillClass> classes(kFillClasses);
  part.for_each_voxel(part.bounds(), [&](std::size_t index, Vec3d centre) {
    const std::size_t voxel = frame.index(frame.nearest_voxel(centre));
    if (fractions[index] <= 0 || !canvas.is_gas(voxel)) return;
    FillClass& chosen =
        classes[static_cast<std::size_t>(std::lround((kFillClasses - 1) * (fractions[index] / most)))];
    chosen.voxels.push_back(voxel);
    chosen.fill += fractions[index];
  });
  double filled = 0;
  for (const FillClass& one : classes) {
    if (one.voxels.empty()) continue;
    const LabelIndex label =
        append_label(shield, one.fill / static_cast<double>(one.voxels.size()), canvas.set);
    for (const std::size_t voxel : one.voxels) canvas.paint(voxel, label);
    filled += one.fill;
  }
  return filled * frame.voxel_volume_mm3();
}

PhantomData added_in_voxels(const PhantomData& phantom, const std::vector<Addition>& additions, Node add,
                            InputFiles& inputs) {
  const GridFrame& frame = phantom.geometry->frame();
  Bounds box = frame.bounds();
  for (const Addition& addition : additions) {
    box = box.joined(
        Bounds::around(addition.box.centre(), 0.5 * (addition.box.size() + 0.999 * frame.voxel_mm)));
  }
  // Where the array cuts the body off, it must still end there.
  if (is_cut_at(phantom, 0)) box.low.z = frame.bounds().low.z;
  if (is_cut_at(phantom, frame.shape.z - 1)) box.high.z = frame.bounds().high.z;
  Canvas canvas(phantom, on_grid_of(frame, box, add));
  for (const Addition& addition : additions)
    check_placed(addition,
                 addition.is_shield ? paint_shield(addition, canvas) : paint_implant(addition, canvas),
                 inputs);
  PhantomData made = std::move(canvas).phantom();
  made.currents = phantom.currents;
  made.facts = phantom.facts;
  return made;
}

// Shields come before the phantom's own shapes, which therefore override them, and implants come after.
PhantomData added_exactly(const PhantomData& phantom, const std::vector<Addition>& additions, Node add,
                          InputFiles& inputs) {
  PhantomData made = phantom;
  std::vector<Piece> pieces = phantom.shapes().pieces();
  for (const Addition& addition : additions) {
    std::vector<Piece> own = addition.pieces;
    const LabelIndex label = append_label(addition, 1, made);
    for (Piece& piece : own) piece.label = label;
    pieces.insert(addition.is_shield ? pieces.begin() : pieces.end(), own.begin(), own.end());
  }
  made.geometry = exact_grid(pieces, add, made);
  for (std::size_t i = 0; i < additions.size(); ++i)
    check_placed(additions[i], made.labels[phantom.labels.size() + i].volume_mm3, inputs);
  return made;
}

}  // namespace

std::vector<std::string> describe_shields(const PhantomData& phantom) {
  std::map<std::string, std::vector<LabelIndex>> shields;
  for (std::uint32_t i = 0; i < phantom.labels.size(); ++i) {
    if (phantom.labels[i].is_shield()) shields[phantom.labels[i].name].push_back(LabelIndex{i});
  }
  if (shields.empty()) return {};
  const LabelBounds boxes = label_bounds(phantom);
  std::vector<std::string> phrases;
  for (const auto& [name, labels] : shields) {
    if (const std::optional<Bounds> box = bounds_of(boxes, labels)) {
      phrases.push_back(fmt::format("{} of {:.4g} g, from y = {:.0f} to {:.0f} and z = {:.0f} to {:.0f} mm",
                                    printable(name), phantom.mass_g(labels), box->low.y, box->high.y,
                                    box->low.z, box->high.z));
    }
  }
  return phrases;
}

void refuse_shields(const PhantomData& phantom, const InputLocation& where) {
  if (std::ranges::any_of(phantom.labels, &Label::is_shield))
    where.fail(
        "this would distort the phantom's shield; change the phantom without it first, and then `add` the "
        "shield");
}

PhantomData with_additions(const PhantomData& phantom, Node add, InputFiles& inputs) {
  if (phantom.geometry->as_mesh() != nullptr)
    add.fail("shapes cannot be added to a mesh; give the phantom a voxel_mm");
  const std::vector<Addition> additions = read_additions(add, phantom);
  return phantom.geometry->is_exact() ? added_exactly(phantom, additions, add, inputs)
                                      : added_in_voxels(phantom, additions, add, inputs);
}

}  // namespace kerma
