#include "phantom/mesh/mesh_reader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/detect.hpp"
#include "formats/readers.hpp"
#include "io/text.hpp"
#include "phantom/derive/edits.hpp"
#include "phantom/given_table.hpp"
#include "phantom/import/orientation_checks.hpp"
#include "phantom/import/source_reader.hpp"
#include "phantom/mesh/assemble_mesh.hpp"
#include "phantom/mesh/icrp_mesh.hpp"
#include "phantom/organ_reader.hpp"
#include "phantom/shape_reader.hpp"

namespace kerma {
namespace {

constexpr double kIcrpUnitMm = 10;

// Returns the path of the .material file that the keys name or that lies beside TetGen's files, if the
// materials are in one.
std::optional<GivenPath> find_material_file(Node keys, Node mesh) {
  if (const std::optional<Node> table = keys.find("table")) {
    const bool is_material = !table->is_mapping() && matches_wildcard(table->text(), "*.material");
    return is_material ? std::optional(read_given_path(*table)) : std::nullopt;
  }
  const std::filesystem::path beside = beside_tetgen(mesh.path(), ".material");
  if (std::error_code ignored; !std::filesystem::exists(beside, ignored))
    mesh.fail(fmt::format("a mesh needs the materials of its labels; put {} beside it, or give `table`{}",
                          beside.filename().string(), kWhereKeysGo));
  return GivenPath{beside, mesh};
}

// Makes the first label the space around the mesh.
void add_surroundings(const Material& surroundings, GivenTable& table) {
  std::vector<Label>& labels = table.set.labels;
  if (labels.front().id == 0 && !labels.front().is_gas())
    table.path.where.fail(
        fmt::format("the id 0 is the space around a mesh, so it cannot be {}; give that another id",
                    quoted_text(labels.front().name)));
  if (labels.front().id == 0) return;
  LabelSet set = {table.set.materials, {}, {}, table.set.skeleton};
  set.add(0, "surroundings", surroundings);
  set.labels.insert(set.labels.end(), labels.begin(), labels.end());
  table.set = std::move(set);
}

}  // namespace

bool names_a_mesh(Node keys) {
  std::optional<Node> file = keys.find("file");
  return keys.find("elements") || (file && format_of(file->path()) == Format::kMesh);
}

PhantomData read_mesh_phantom(Node keys, const Material& surroundings, InputFiles& inputs) {
  Node::Names allowed = mesh_keys();
  allowed.insert(allowed.end(),
                 {"table", "orientation", "voxel_mm", "resample_mm", "organs", "skeleton", "add"});
  keys.allow(allowed);
  Node mesh = keys.at(keys.one_of({"file", "elements"}));
  const std::optional<GivenPath> materials = find_material_file(keys, mesh);
  if (!materials && is_tetgen(mesh.path()) && !keys.find("unit_mm"))
    mesh.fail(
        "TetGen's files state no unit; give `unit_mm`, which is 10 for ICRP's centimetres and 1 for "
        "millimetres (--set unit_mm=1 for kerma phantom)");
  GivenTable table = materials ? GivenTable{read_icrp_materials(materials->value, inputs), *materials}
                               : read_given_table(keys.at("table"), inputs);
  add_surroundings(surroundings, table);
  const std::optional<Axes> axes = read_orientation(keys);
  MeshFile file = read_mesh_file(keys, materials ? kIcrpUnitMm : 1, inputs);
  for (Vec3d& node : file.nodes) {
    if (axes) node = node.x * (*axes)[0] + node.y * (*axes)[1] + node.z * (*axes)[2];
    if (!(norm(node) <= kMaxLengthMm))
      mesh.fail(fmt::format("a node lies over {:g} mm from the origin; check `unit_mm`", kMaxLengthMm));
  }
  PhantomData phantom = phantom_of_mesh(std::move(table.set), std::move(file), table.path);
  if (has_icrp_mesh_ids(phantom.labels)) {
    if (const double size_mm = norm(phantom.geometry->frame().bounds().size());
        size_mm < 300 || size_mm > 3000)
      inputs.warn(fmt::format(
          "the mesh has ICRP's organs, but is {:.0f} mm from corner to corner; check `unit_mm`", size_mm));
    pool_icrp_mesh(icrp_phantom_named_by(mesh.path(), inputs), phantom, inputs);
  } else {
    pool_as_table_says(table, phantom, inputs);
    std::erase_if(phantom.organs, [&](const Organ& organ) { return phantom.mass_g(organ.labels) == 0; });
  }
  read_pooling(keys, phantom, inputs);
  check_anatomy(phantom);
  return voxelised_if_asked(std::move(phantom), keys);
}

PhantomData voxelised_if_asked(PhantomData mesh, const Node& keys) {
  if (keys.find("voxel_mm")) keys.forbid({"resample_mm"}, "with voxel_mm");
  const std::optional<VoxelSize> size =
      read_voxel_size_or_exact(keys.find(keys.find("voxel_mm") ? "voxel_mm" : "resample_mm"));
  return size ? resampled(mesh, *size) : std::move(mesh);
}

}  // namespace kerma
