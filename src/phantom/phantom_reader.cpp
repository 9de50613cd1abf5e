#include "phantom/phantom_reader.hpp"

#include <fmt/format.h>

#include "formats/detect.hpp"
#include "io/text.hpp"
#include "phantom/additions.hpp"
#include "phantom/array_reader.hpp"
#include "phantom/built_in.hpp"
#include "phantom/cut_off.hpp"
#include "phantom/extend/extension.hpp"
#include "phantom/held_phantom.hpp"
#include "phantom/import/hull.hpp"
#include "phantom/import/import.hpp"
#include "phantom/mesh/mesh_reader.hpp"
#include "phantom/native_file.hpp"
#include "phantom/organ_reader.hpp"
#include "phantom/reference/reference_body.hpp"
#include "phantom/shape_reader.hpp"

namespace kerma {
namespace {

CutOff read_cut_off(Node key) {
  if (!key.is_mapping()) key.fail("expected {labels: [...], array_mm: [x, y, z]}");
  key.allow({"labels", "array_mm"});
  const Vec3d array_mm = key.at("array_mm").vector(0, 1e10);
  const Node labels = key.at("labels");
  if (labels.is_list() && labels.items().empty()) return {{}, array_mm};
  return {read_given_names(labels), array_mm};
}

void allow_with_extension(Node keys, Node::Names names) {
  std::ranges::copy(extension_keys(), std::back_inserter(names));
  keys.allow(names);
}

// Says whether a patient's CT is to be extended to a whole body, and where to leave it as it was before that.
struct Extent {
  bool is_whole_body = false;
  std::optional<PhantomData>* as_stored = nullptr;
};

PhantomData read_named_phantom(Node value, const Material& surroundings, Extent extent, InputFiles& inputs);

PhantomData read_bare_phantom(Node keys, const Material& surroundings, InputFiles& inputs) {
  if (std::optional<PhantomData> built_in = read_built_in(keys, surroundings, inputs))
    return std::move(*built_in);
  if (is_of_family_folder(keys)) return read_reference_body(keys, inputs);
  if (names_a_mesh(keys)) return read_mesh_phantom(keys, surroundings, inputs);
  if (keys.find("shapes")) return read_shape_phantom(keys, surroundings, inputs);
  allow_with_extension(keys, {"file",         "labels",       "ct",     "densities",        "shape",
                              "type",         "table",        "names",  "hu_table",         "by_density",
                              "orientation",  "resample_mm",  "series", "voxel_mm",         "materials",
                              "shapes",       "built_in",     "organs", "skeleton",         "hu_offset",
                              "match_labels", "medium_codes", "hull",   "cut_off",          "add",
                              "family",       "contrast",     "kvp",    "monoenergetic_keV"});
  std::optional<Node> file = keys.find("file");
  if (file && keys.find("add") && matches_wildcard(file->text(), "*.y*ml")) {
    keys.allow({"file", "add"});
    if (Node::read(file->path(), inputs).find("add"))
      file->fail("this phantom has an `add` of its own; list all the shapes there");
    return read_named_phantom(*file, surroundings, {}, inputs);
  }
  if (file && format_of(file->path()) == Format::kNative) {
    allow_with_extension(keys, {"file", "organs", "skeleton", "add", "voxel_mm"});
    PhantomData phantom = held_kind(file->path()) ? HeldPhantom::read(file->path(), inputs).data
                                                  : read_native_phantom(file->path(), inputs);
    read_pooling(keys, phantom, inputs);
    if (phantom.geometry->as_mesh() != nullptr) return voxelised_if_asked(std::move(phantom), keys);
    keys.forbid({"voxel_mm"}, "to a phantom that has its voxels; kerma phantom derive can resample it");
    return phantom;
  }
  const bool is_raw = keys.find("labels") && keys.find("shape") && !file;
  PhantomData phantom = is_raw ? read_array_phantom(keys, inputs) : read_imported_phantom(keys, inputs);
  if (const std::optional<Node> key = keys.find("cut_off")) apply_cut_off(read_cut_off(*key), phantom);
  return phantom;
}

PhantomData read_phantom_keys(Node keys, const Material& surroundings, Extent extent, InputFiles& inputs) {
  PhantomData phantom = read_bare_phantom(keys, surroundings, inputs);
  const bool is_whole = keys.find("built_in") || is_of_family_folder(keys);
  if (!is_whole) read_patient_keys(keys, phantom);
  if (const std::optional<Node> add = keys.find("add")) phantom = with_additions(phantom, *add, inputs);
  if (!extent.is_whole_body || is_whole) return phantom;
  if (extent.as_stored != nullptr) *extent.as_stored = phantom;
  return whole_body_of(std::move(phantom), keys, inputs);
}

PhantomData read_named_phantom(Node value, const Material& surroundings, Extent extent, InputFiles& inputs) {
  if (std::optional<PhantomData> built_in = read_built_in(value, surroundings, inputs))
    return std::move(*built_in);
  const std::string given = quoted_text(value.text());
  const std::string typed = lower_case(value.text());
  const std::filesystem::path path = value.path();
  std::error_code ignored;
  if (!std::filesystem::exists(path, ignored)) {
    std::vector<std::string> names;
    for (const BuiltInPhantom& known : built_in_phantoms(inputs)) names.push_back(known.name);
    value.fail(fmt::format("{} is neither a file ({}) nor built in ({})", given, path.string(),
                           names.empty() ? "none is found; set KERMA_DATA_DIR"
                           : path.has_extension()
                               ? "see kerma phantom list"
                               : nearest(typed, names) + " is nearest; see kerma phantom list"));
  }
  const bool is_raw = matches_wildcard(typed, "*.raw") || matches_wildcard(typed, "*.raw.gz");
  if (format_of(path) == Format::kOther && !is_raw)
    return read_phantom_keys(Node::read(path, inputs), surroundings, extent, inputs);
  Node keys = Node::parse("{}", path.string());
  keys.set_text("file", path.string(), "phantom");
  return read_phantom_keys(keys, surroundings, extent, inputs);
}

// Returns whether the phantom may be a CT of a patient, or the labels of one. A phantom with a density for
// each voxel is taken for a CT, and a body made from the convex hull of its labels for a patient's
// segmentation. Any other medical image, mesh or HDF5 phantom counts too, unless its skeleton has bone sites,
// which only reference bodies such as ICRP's and the built-in family have.
bool may_be_a_patient(const PhantomData& phantom, const std::vector<InputFile>& files) {
  const auto is_image = [](const InputFile& file) {
    const Format format = format_of(file.path);
    return format == Format::kNative || format == Format::kMesh || is_medical_image(format);
  };
  const bool has_bone_sites =
      std::ranges::any_of(phantom.skeleton, [](const BoneLabel& bone) { return bone.site != 0; });
  return !phantom.geometry->densities().empty() || is_hull(phantom) ||
         (!has_bone_sites && std::ranges::any_of(files, is_image));
}

PhantomData read_to_extent(Node value, const Material& surroundings, Extent extent, InputFiles& inputs) {
  try {
    InputFiles own = inputs.fresh();
    PhantomData phantom = value.is_mapping() ? read_phantom_keys(value, surroundings, extent, own)
                                             : read_named_phantom(value, surroundings, extent, own);
    if (may_be_a_patient(phantom, own.files())) own.mark_personal();
    inputs.add(own);
    for (const std::string& note : phantom.notes) inputs.warn(note);
    return phantom;
  } catch (const std::bad_alloc&) {
    value.fail("there is not enough memory for this phantom");
  }
}

}  // namespace

PhantomData read_phantom(Node value, const Material& surroundings, InputFiles& inputs) {
  return read_to_extent(value, surroundings, {}, inputs);
}

PhantomData read_whole_phantom(Node value, const Material& surroundings, InputFiles& inputs,
                               std::optional<PhantomData>* as_stored) {
  return read_to_extent(value, surroundings, {true, as_stored}, inputs);
}

void spell_out_phantom(Node protocol, const std::string& key) {
  const std::optional<Node> phantom = protocol.find("phantom");
  if (!lower_case(key).starts_with("phantom.") || !phantom || phantom->is_mapping() || phantom->is_list() ||
      phantom->is_empty())
    return;
  std::error_code ignored;
  const bool is_path = phantom->text().find('/') != std::string::npos ||
                       std::filesystem::exists(phantom->clone().path(), ignored);
  protocol.set("phantom", "{}", "phantom");
  protocol.set_node(is_path ? "phantom.file" : "phantom.built_in", *phantom);
}

}  // namespace kerma
