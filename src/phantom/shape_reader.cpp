#include "phantom/shape_reader.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "geometry/volumes.hpp"
#include "geometry/voxelise.hpp"
#include "io/text.hpp"
#include "material/material_reader.hpp"
#include "phantom/grid_keys.hpp"
#include "phantom/organs.hpp"

namespace kerma {
namespace {

constexpr std::uint64_t kMaxCopies = 1000;
constexpr std::size_t kMaxSolids = 200000;  // With every copy and cut counted.
constexpr std::size_t kMaxNamedCuts = 1000;

Node::Names solid_keys() { return {"box", "cylinder", "ellipsoid", "capsule"}; }

Vec3d read_point(const Node& node) { return node.vector(-kMaxLengthMm, kMaxLengthMm); }
double read_length(const Node& node) { return node.number(kMinLengthMm, kMaxLengthMm); }

Vec3d read_rotation(const Node& solid) {
  const std::optional<Node> angles = solid.find("rotate_deg");
  return angles ? angles->vector(-360, 360) : Vec3d{};
}

Solid read_cylinder(const Node& node) {
  node.allow({"centre_mm", "radius_mm", "length_mm", "top_scale", "rotate_deg"});
  const Node radius = node.at("radius_mm");
  const std::vector<Node> radii = radius.is_list() ? radius.items(2) : std::vector{radius, radius};
  const std::optional<Node> top_scale = node.find("top_scale");
  return Solid::cylinder(read_point(node.at("centre_mm")), read_length(radii[0]), read_length(radii[1]),
                         read_length(node.at("length_mm")), top_scale ? top_scale->number(0, 1000) : 1,
                         read_rotation(node));
}

Solid read_solid(const Node& holder) {
  const std::string kind = holder.one_of(solid_keys());
  const Node node = holder.at(kind);
  if (kind == "cylinder") return read_cylinder(node);
  if (kind == "box") {
    node.allow({"centre_mm", "size_mm", "rotate_deg"});
    return Solid::box(read_point(node.at("centre_mm")), read_lengths(node.at("size_mm")),
                      read_rotation(node));
  }
  if (kind == "ellipsoid") {
    node.allow({"centre_mm", "radius_mm", "rotate_deg"});
    return Solid::ellipsoid(read_point(node.at("centre_mm")), read_lengths(node.at("radius_mm")),
                            read_rotation(node));
  }
  node.allow({"from_mm", "to_mm", "radius_mm"});
  return Solid::capsule(read_point(node.at("from_mm")), read_point(node.at("to_mm")),
                        read_length(node.at("radius_mm")));
}

std::vector<Solid> read_cuts(const std::optional<Node>& list) {
  std::vector<Solid> solids;
  if (!list) return solids;
  for (const Node& item : list->one_or_more()) {
    item.allow(solid_keys());
    solids.push_back(read_solid(item));
  }
  return solids;
}

class SolidCount {
 public:
  void add(std::size_t solids, const Node& cause) {
    count_ += solids;
    if (count_ > kMaxSolids)
      cause.fail(fmt::format("more than {} solids, with every copy and cut counted", kMaxSolids));
  }

 private:
  std::size_t count_ = 0;
};

std::vector<Piece> copies_of(const Shape& shape, LabelIndex label, SolidCount& count) {
  count.add(
      shape.copies * (shape.mirrored ? 2 : 1) * (1 + shape.piece.within.size() + shape.piece.without.size()),
      shape.source);
  std::vector<Piece> pieces;
  for (std::uint64_t copy = 0; copy < shape.copies; ++copy) {
    pieces.push_back(shape.piece.moved(static_cast<double>(copy) * shape.step_mm, {1, 1, 1}));
    pieces.back().label = label;
    if (shape.mirrored) pieces.push_back(pieces.back().moved({}, {-1, 1, 1}));
  }
  return pieces;
}

// Cuts one shape by the solids of those that it names.
void cut_by(const Node& name, bool inside, const std::vector<Shape>& shapes, std::size_t target,
            std::vector<std::vector<Piece>>& copies, SolidCount& count) {
  for (const std::size_t other : find_shapes(name, shapes)) {
    if (other == target) name.fail("a shape cannot be cut by itself");
    if (inside && copies[other].size() > 1)
      name.fail(quoted_text(shapes[other].name) + " has several copies, so a shape cannot be within it");
    count.add(copies[other].size() * copies[target].size(), name);
    for (Piece& piece : copies[target]) {
      for (const Piece& cut : copies[other]) {
        if (inside || cut.solid.bounds().meets(piece.bounds()))
          (inside ? piece.within : piece.without).push_back(cut.solid);
      }
    }
  }
}

GridFrame frame_of(const Bounds& core, const Bounds& whole, const Node& size) {
  const Vec3d voxel_mm = read_lengths(size);
  const auto layers = [&](double length_mm, int axis) {
    return std::ceil(length_mm / voxel_mm[axis] - 1e-6);
  };
  Vec3d voxels;
  Vec3d centre = core.centre();
  for (int axis = 0; axis < 3; ++axis) {
    const double middle = std::max(1.0, layers(core.size()[axis], axis));
    const double half_mm = middle * voxel_mm[axis] / 2;
    const double below = std::max(0.0, layers(centre[axis] - half_mm - whole.low[axis], axis));
    const double above = std::max(0.0, layers(whole.high[axis] - centre[axis] - half_mm, axis));
    voxels[axis] = below + middle + above;
    centre[axis] += (above - below) * voxel_mm[axis] / 2;
  }
  return {checked_shape(voxels, size), voxel_mm, centre};
}

// Voxels stand poorly for a shape that is smaller than they are.
void warn_of_coarse_voxels(const std::vector<Piece>& pieces, const LabelSet& set, Vec3d voxel_mm,
                           InputFiles& inputs) {
  std::vector<double> solid_mm3(set.labels.size());
  for (const Piece& piece : pieces) solid_mm3[row(piece.label)] += piece.solid.volume_mm3();
  std::set<std::string> lost, thin;
  for (const Piece& piece : pieces) {
    const Label& label = set.labels[row(piece.label)];
    const Vec3d voxels = piece.bounds().size() / voxel_mm;
    const bool misses_volume = std::abs(label.volume_mm3 / solid_mm3[row(piece.label)] - 1) > 0.15;
    if (std::min({voxels.x, voxels.y, voxels.z}) < 2 && misses_volume) thin.insert(quoted_text(label.name));
  }
  for (const Organ& organ : organs_by_name(set.labels)) {
    if (std::ranges::all_of(organ.labels,
                            [&](LabelIndex label) { return set.labels[row(label)].voxels == 0; })) {
      lost.insert(quoted_text(organ.name));
      thin.erase(quoted_text(organ.name));
    }
  }
  const auto warn = [&](const std::set<std::string>& names, const char* fault) {
    if (!names.empty())
      inputs.warn(
          fmt::format("{}: {}; make voxel_mm smaller, or set it to exact", fault, fmt::join(names, ", ")));
  };
  warn(lost, "these shapes got no voxel");
  warn(thin, "these shapes are under two voxels thick, so their thickness is not kept");
}

}  // namespace

Shape read_shape(const Node& node) {
  Node::Names keys = solid_keys();
  keys.insert(keys.end(), {"name", "material", "within", "without", "within_shapes", "without_shapes",
                           "repeat", "mirror_x"});
  node.allow(keys);
  Piece piece = {{}, read_solid(node), read_cuts(node.find("within")), read_cuts(node.find("without"))};
  const std::optional<Node> repeat = node.find("repeat");
  if (repeat) repeat->allow({"count", "step_mm"});
  return {node,
          node.at("name").text(),
          node.at("material"),
          std::move(piece),
          repeat ? repeat->at("count").count(1, kMaxCopies) : 1,
          repeat ? read_point(repeat->at("step_mm")) : Vec3d{},
          node.find("mirror_x") && node.at("mirror_x").flag()};
}

std::vector<Shape> read_shapes(const Node& list) {
  std::vector<Shape> shapes;
  for (const Node& node : list.one_or_more()) {
    if (shapes.size() == kMaxLabelId) node.fail(fmt::format("more than {} shapes", kMaxLabelId));
    shapes.push_back(read_shape(node));
  }
  return shapes;
}

void read_materials(const Node& mapping, std::map<std::string, Material>& materials) {
  for (const Node& entry : mapping.entries()) {
    materials[entry.key()] = read_material(entry);
    if (materials.size() >= kMaxMaterials)
      entry.fail(fmt::format("more than {} materials", kMaxMaterials - 1));
  }
  if (materials.empty()) mapping.fail("no material is listed");
}

std::vector<std::size_t> find_shapes(const Node& name, const std::vector<Shape>& shapes) {
  const std::string& pattern = name.text();
  std::vector<std::size_t> found;
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    if (matches_wildcard(shapes[i].name, pattern)) found.push_back(i);
  }
  if (found.empty()) name.fail(quoted_text(pattern) + " matches no shape");
  return found;
}

LabelSet labels_of(const std::vector<Shape>& shapes, const std::map<std::string, Material>& materials,
                   const Material& surroundings) {
  Node::Names names;
  for (const auto& entry : materials) names.push_back(entry.first);
  LabelSet set;
  set.add(0, "surroundings", surroundings);
  for (const Shape& shape : shapes)
    set.add(set.labels.back().id + 1, shape.name, materials.at(names[shape.material.choice(names)]));
  return set;
}

std::vector<Piece> pieces_of(const std::vector<Shape>& shapes) {
  SolidCount count;
  std::vector<std::vector<Piece>> copies;
  copies.reserve(shapes.size());
  for (std::uint32_t i = 0; i < shapes.size(); ++i)
    copies.push_back(copies_of(shapes[i], LabelIndex{i + 1}, count));
  std::size_t named_cuts = 0;
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    for (const bool inside : {true, false}) {
      const std::optional<Node> names = shapes[i].source.find(inside ? "within_shapes" : "without_shapes");
      for (const Node& name : names ? names->one_or_more() : std::vector<Node>{}) {
        if (++named_cuts > kMaxNamedCuts)
          name.fail(fmt::format("more than {} cuts name shapes", kMaxNamedCuts));
        cut_by(name, inside, shapes, i, copies, count);
      }
    }
  }
  std::vector<Piece> pieces;
  for (std::vector<Piece>& some : copies) std::ranges::move(some, std::back_inserter(pieces));
  return pieces;
}

VoxelGrid voxel_grid(const std::vector<Piece>& pieces, const Node& size, const Bounds& core, LabelSet& set,
                     InputFiles& inputs) {
  const GridFrame frame = frame_of(core, symmetric_bounds(pieces), size);
  LabelArray array = voxelise(pieces, frame);
  set.set_voxels(count_values(array), frame);
  if (set.labels[0].voxels == frame.voxels()) size.fail("no shape holds the centre of any voxel");
  warn_of_coarse_voxels(pieces, set, frame.voxel_mm, inputs);
  return {frame, std::move(array)};
}

VoxelGrid exact_grid(const std::vector<Piece>& pieces, const Node& shapes, LabelSet& set) {
  const std::vector<double> volumes = visible_volumes_mm3(pieces);
  for (Label& label : set.labels) label.volume_mm3 = 0;
  double filled = 0;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    set.labels[row(pieces[i].label)].volume_mm3 += volumes[i];
    filled += volumes[i];
  }
  if (filled == 0) shapes.fail("the cuts leave nothing of any shape");
  VoxelGrid grid{ShapeIndex(pieces)};
  const double whole = static_cast<double>(grid.frame().voxels()) * grid.frame().voxel_volume_mm3();
  set.labels[0].volume_mm3 = whole - filled > 1e-6 * whole ? whole - filled : 0;
  return grid;
}

std::optional<Node> unless_exact(const std::optional<Node>& size) {
  if (!size || size->is_list() || parse_number(size->text())) return size;
  if (!same_letters(size->text(), "exact"))
    size->fail(quoted_text(size->text()) +
               " is neither a length in mm, with a point for decimals, nor 'exact'");
  return std::nullopt;
}

Phantom read_shape_phantom(const Node& file, const Material& surroundings, InputFiles& inputs) {
  return read_shape_phantom(file, std::nullopt, surroundings, inputs);
}

Phantom read_shape_phantom(const Node& file, const std::optional<Node>& voxel_mm,
                           const Material& surroundings, InputFiles& inputs) {
  file.forbid({"labels", "shape", "table", "type", "densities"}, "to a phantom of shapes");
  file.allow({"voxel_mm", "materials", "shapes", "organs", "skeleton"});
  std::map<std::string, Material> materials;
  read_materials(file.at("materials"), materials);
  const std::vector<Shape> shapes = read_shapes(file.at("shapes"));
  const std::vector<Piece> pieces = pieces_of(shapes);
  LabelSet set = labels_of(shapes, materials, surroundings);
  const std::optional<Node> size = unless_exact(voxel_mm ? voxel_mm : file.find("voxel_mm"));
  VoxelGrid grid = size ? voxel_grid(pieces, *size, symmetric_bounds(pieces), set, inputs)
                        : exact_grid(pieces, file.at("shapes"), set);
  set.organs = organs_by_name(set.labels);
  read_pooling(file, set, inputs);
  return {std::move(set), std::move(grid)};
}

}  // namespace kerma
