#include "study/optical/geometry_reader.hpp"

#include <fmt/format.h>

#include <map>

#include "core/error.hpp"
#include "formats/mesh_files.hpp"
#include "geometry/solid.hpp"
#include "io/text.hpp"
#include "phantom/phantom_reader.hpp"
#include "study/optical/binary_file.hpp"

namespace kerma::optical {
namespace {

constexpr double kThinnestMm = 1e-5, kLargestMm = 1e5;

// Returns the region of the medium that fills a label. A label that no medium fills is the outside if
// `may_be_outside` is set, and otherwise has no region.
std::optional<std::uint16_t> region_of_label(const Media& media, std::int64_t number, bool may_be_outside,
                                             const std::string& name = "") {
  if (const std::optional<std::size_t> found = media.filling(number, name))
    return static_cast<std::uint16_t>(*found + 1);
  if (may_be_outside) return static_cast<std::uint16_t>(kOutside);
  return std::nullopt;
}

std::string unfilled_label_message(std::int64_t number, const std::string& name = "") {
  return fmt::format("no medium fills its label {}{}; name one so, or add it to one's `labels`", number,
                     name.empty() ? "" : ", " + quoted_text(name));
}

std::unique_ptr<Geometry> read_layer_list(Node list, const Media& media) {
  constexpr std::size_t kMostBins = 10000;
  std::vector<double> depths_mm = {0};
  std::vector<std::uint16_t> regions;
  for (Node layer : list.items()) {
    layer.allow({"medium", "thickness_mm", "bins"});
    const std::uint64_t bins = layer.get("bins", "1").count(1, kMostBins);
    const double step_mm =
        layer.at("thickness_mm").number(kThinnestMm, kLargestMm) / static_cast<double>(bins);
    regions.resize(regions.size() + bins, read_region(layer.at("medium"), media));
    if (regions.size() > kMostBins) layer.fail(fmt::format("the layers have more than {} bins", kMostBins));
    while (depths_mm.size() <= regions.size()) depths_mm.push_back(depths_mm.back() + step_mm);
    if (step_mm < 1e-5 * depths_mm.back())
      layer.fail("it is too thin for its depth: each bin must be 1e-5 of that or more");
  }
  if (regions.empty()) list.fail("there is no layer");
  return make_layers(depths_mm, std::move(regions));
}

std::optional<std::string> why_too_large(const GridFrame& frame) {
  if (frame.voxels() <= kMaxCells) return std::nullopt;
  return fmt::format("it has {} voxels; the limit for light is {}", frame.voxels(), kMaxCells);
}

std::unique_ptr<Geometry> read_phantom_voxels(Node node, const Media& media, Sides sides,
                                              InputFiles& inputs) {
  const PhantomData phantom = read_phantom(node, air(), inputs);
  if (phantom.geometry->is_exact()) node.fail("light needs voxels; give the phantom a voxel_mm");
  if (const std::optional<std::string> fault = why_too_large(phantom.geometry->frame())) node.fail(*fault);
  std::vector<std::uint16_t> by_label, regions;
  for (const Label& label : phantom.labels) {
    const std::optional<std::uint16_t> region =
        region_of_label(media, label.id, label.is_gas() || label.voxels == 0, label.name);
    if (!region) node.fail(unfilled_label_message(label.id, label.name));
    by_label.push_back(*region);
  }
  std::visit(
      [&](const auto& labels) {
        std::ranges::transform(labels, std::back_inserter(regions),
                               [&](std::size_t label) { return by_label[label]; });
      },
      phantom.voxels().labels());
  return make_voxels(phantom.geometry->frame(), std::move(regions), sides);
}

std::unique_ptr<Geometry> read_ymc3d_voxels(Node node, const Media& media, Sides sides, InputFiles& inputs) {
  constexpr std::int32_t kAir = 255;
  InputStream file(node.path());
  if (read_native<std::int32_t>(file, "its header") != 3)
    file.fail("this is not a geometry of YMC3D, which starts with the number 3");
  GridFrame frame;
  for (int axis = 0; axis < 3; ++axis) frame.shape[axis] = read_native<std::uint32_t>(file, "its header");
  for (int axis = 0; axis < 3; ++axis) {
    frame.voxel_mm[axis] = read_native<double>(file, "its header");
    if (frame.shape[axis] < 1 || frame.shape[axis] > kMaxVoxelsPerAxis ||
        !(frame.voxel_mm[axis] >= kThinnestMm && frame.voxel_mm[axis] <= kLargestMm))
      file.fail(fmt::format("it has {} voxels of {:g} mm along {}", frame.shape[axis], frame.voxel_mm[axis],
                            "xyz"[axis]));
  }
  frame.centre_mm = 0.5 * (frame.shape.as<double>() * frame.voxel_mm);
  if (const std::optional<std::string> fault = why_too_large(frame)) node.fail(*fault);
  file.require(4 * frame.voxels(), "its labels");
  std::map<std::int32_t, std::uint16_t> known;
  std::vector<std::uint16_t> regions(frame.voxels());
  for (std::uint16_t& region : regions) {
    const auto label = read_native<std::int32_t>(file, "its labels");
    if (!known.contains(label)) {
      const std::optional<std::uint16_t> found = region_of_label(media, label, label == kAir);
      if (!found) node.fail(unfilled_label_message(label));
      known[label] = *found;
    }
    region = known[label];
  }
  if (!file.peek(1).empty()) file.fail("more follows its labels");
  inputs.record(file.path());
  return make_voxels(frame, std::move(regions), sides);
}

Solid read_inclusion(Node node) {
  const std::string kind = node.one_of({"sphere", "box"});
  Node shape = node.at(kind);
  shape.allow({"centre_mm", kind == "box" ? "size_mm" : "radius_mm"});
  const Vec3d centre = shape.at("centre_mm").vector(-kLargestMm, kLargestMm);
  if (kind == "box") return Solid::box(centre, shape.at("size_mm").vector(kThinnestMm, kLargestMm));
  return Solid::ellipsoid(centre, shape.at("radius_mm").number(kThinnestMm, kLargestMm) * Vec3d{1, 1, 1});
}

std::unique_ptr<Geometry> read_block_voxels(Node node, const Media& media, Sides sides) {
  GridFrame frame;
  const Node size = node.at("voxel_mm");
  frame.voxel_mm = size.is_list() ? size.vector(kThinnestMm, kLargestMm)
                                  : size.number(kThinnestMm, kLargestMm) * Vec3d{1, 1, 1};
  for (std::size_t axis = 0; axis < 3; ++axis)
    frame.shape[static_cast<int>(axis)] =
        static_cast<std::uint32_t>(node.at("shape").items(3)[axis].count(1, kMaxVoxelsPerAxis));
  frame.centre_mm = 0.5 * (frame.shape.as<double>() * frame.voxel_mm);
  if (const std::optional<std::string> fault = why_too_large(frame)) node.at("shape").fail(*fault);
  std::vector<std::uint16_t> regions(frame.voxels(), read_region(node.at("medium"), media));
  const Node inclusions = node.get("inclusions", "[]");
  for (Node inclusion : inclusions.items()) {
    inclusion.allow({"medium", "sphere", "box"});
    const Solid solid = read_inclusion(inclusion);
    const std::uint16_t region = read_region(inclusion.at("medium"), media);
    bool empty = true;
    frame.for_each_voxel(solid.bounds(), [&](std::size_t voxel, Vec3d centre) {
      if (!solid.contains(centre)) return;
      regions[voxel] = region;
      empty = false;
    });
    if (empty) inclusion.fail("it holds the centre of no voxel");
  }
  return make_voxels(frame, std::move(regions), sides);
}

std::unique_ptr<Geometry> read_voxels(Node node, const Media& media, InputFiles& inputs) {
  node.allow({"shape", "voxel_mm", "medium", "inclusions", "phantom", "ymc3d", "sides"});
  const std::string kind = node.one_of({"shape", "phantom", "ymc3d"});
  const auto sides = static_cast<Sides>(
      node.get("sides", kind == "ymc3d" ? "mirror" : "escape").choice({"escape", "extend", "mirror"}));
  if (kind == "shape") return read_block_voxels(node, media, sides);
  node.forbid({"voxel_mm", "medium", "inclusions"}, "to voxels from a file or a phantom");
  return kind == "phantom" ? read_phantom_voxels(node.at(kind), media, sides, inputs)
                           : read_ymc3d_voxels(node.at(kind), media, sides, inputs);
}

std::unique_ptr<Geometry> read_mesh(Node node, const Media& media, InputFiles& inputs) {
  if (node.is_mapping()) node.allow(mesh_keys());
  MeshFile file = read_mesh_file(node, 1, inputs);
  std::map<std::int32_t, std::uint16_t> known;
  std::vector<std::uint16_t> regions;
  for (const std::int32_t label : file.labels) {
    if (!known.contains(label)) {
      const std::optional<std::uint16_t> found = region_of_label(media, label, label <= 0);
      if (!found) node.fail(unfilled_label_message(label));
      known[label] = *found;
    }
    regions.push_back(known[label]);
  }
  Tetrahedra mesh = file.take_tetrahedra();
  try {
    return make_mesh(TetMesh(std::move(mesh), std::move(regions)));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", file.path.string(), error.what()));
  }
}

}  // namespace

std::unique_ptr<Geometry> read_geometry(Node node, const Media& media, InputFiles& inputs) {
  node.allow({"layers", "voxels", "mesh"});
  const std::string kind = node.one_of({"layers", "voxels", "mesh"});
  if (kind == "layers") return read_layer_list(node.at(kind), media);
  return kind == "voxels" ? read_voxels(node.at(kind), media, inputs)
                          : read_mesh(node.at(kind), media, inputs);
}

}  // namespace kerma::optical
