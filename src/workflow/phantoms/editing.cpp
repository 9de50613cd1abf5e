// Implements kerma/phantoms.hpp, through which a program reads, edits and stores a loaded phantom.
#include <algorithm>

#include "formats/detect.hpp"
#include "geometry/density_code.hpp"
#include "io/digest.hpp"
#include "io/text.hpp"
#include "kerma/phantoms.hpp"
#include "phantom/derive/repaint.hpp"
#include "phantom/export.hpp"
#include "phantom/held_phantom.hpp"
#include "phantom/import/source_reader.hpp"
#include "phantom/native_file.hpp"
#include "physics/material_reader.hpp"
#include "physics/xray_data.hpp"
#include "run/protocol_source.hpp"
#include "workflow/serve.hpp"

namespace kerma {
namespace {

// Calls `work` on every rank, if the phantom has voxels.
void with_voxels(Runner& runner, const Phantom& phantom,
                 const std::function<void(const LoadedPhantom&, InputFiles&)>& work) {
  serve_on_all(runner, [&](Session& session) {
    InputFiles inputs = session.inputs();
    for (const MemoryFile& file : phantom.memory_files()) inputs.offer(file.held());
    session.comm().on_all([&] {
      if (phantom.loaded()->data.geometry->is_exact())
        throw InputError("exact shapes and meshes have no voxels; give the phantom a voxel_mm");
      work(*phantom.loaded(), inputs);
    });
    session.log_warnings(inputs);
    return Outcome{};
  });
}

Repainting read_repainting(const PhantomEdit& edit, InputFiles& inputs) {
  Node keys = Node::parse("{}", "the edit");
  const auto give = [&](const char* key, const MemoryFile& file) {
    inputs.offer(file.held());
    keys.set_text(key, file.name(), "the edit");
  };
  give("labels", edit.labels);
  give("table", edit.table);
  if (edit.densities) give("densities", *edit.densities);
  ImportSources sources = read_sources(keys, inputs);
  Image& image = sources.labels.value().image;
  return {sources.frame, std::move(image.values), std::move(image.densities),
          read_given_table(keys.at("table"), inputs)};
}

// Finds the arms that a protocol which asks for this posture gives the phantom.
Arms arms_under(const char* posture, const Node& keys, InputFiles& inputs) {
  Node protocol = Node::parse("{}", "phantom");
  protocol.set_node("phantom", keys);
  protocol.set_text("arms", posture, "phantom");
  return place_arms(protocol, inputs);
}

HeldPhantom with_arms_of(Node keys, PhantomData data, InputFiles& inputs) {
  if (const std::optional<Node> file = keys.is_mapping() ? keys.find("file") : std::nullopt;
      file && held_kind(file->text())) {
    HeldPhantom earlier = HeldPhantom::read(file->text(), inputs);
    earlier.data = std::move(data);
    return earlier;
  }
  const Arms arms = arms_under("down", keys, inputs);
  return {std::move(data), arms, arms_under("up", keys, inputs) != arms};
}

// Returns the phantom's key `extend`, which may stand in the YAML file that the phantom names.
std::optional<Node> extension_of(Node keys, InputFiles& inputs) {
  if (keys.is_mapping()) return keys.find("extend");
  std::error_code ignored;
  const std::filesystem::path path = keys.text();
  const bool is_yaml =
      path.is_absolute() && std::filesystem::exists(path, ignored) && format_of(path) == Format::kOther;
  return is_yaml ? Node::read(path, inputs).find("extend") : std::nullopt;
}

}  // namespace

PhantomVoxels voxels_of(Runner& runner, const Phantom& phantom) {
  PhantomVoxels voxels;
  with_voxels(runner, phantom, [&](const LoadedPhantom& stored, InputFiles& /*inputs*/) {
    const Geometry& geometry = *stored.as_stored().geometry;
    const GridFrame& frame = geometry.frame();
    const Vec3d first = frame.voxel_centre_mm({0, 0, 0});
    voxels = {{frame.shape.x, frame.shape.y, frame.shape.z},
              {frame.voxel_mm.x, frame.voxel_mm.y, frame.voxel_mm.z},
              {first.x, first.y, first.z},
              voxel_ids(stored.as_stored()),
              std::vector<float>(geometry.densities().size()),
              label_table_csv(stored.as_stored())};
    std::ranges::transform(geometry.densities(), voxels.densities_g_cm3.begin(),
                           [](std::uint16_t code) { return density_of(code); });
  });
  return voxels;
}

Phantom edit_phantom(Runner& runner, const Phantom& phantom, const PhantomEdit& edit) {
  ProtocolSource source;
  with_voxels(runner, phantom, [&](const LoadedPhantom& stored, InputFiles& inputs) {
    PhantomData data = repainted(stored.as_stored(), read_repainting(edit, inputs));
    std::string digest = inputs.digest(stored.digest);
    const MemoryFile edited(std::make_shared<HeldFile>(kHeldPhantomKind, std::move(digest),
                                                       with_arms_of(stored.keys, std::move(data), inputs)));
    Node protocol = Node::parse("{phantom: {}}", "phantom");
    protocol.set_text("phantom.file", edited.name(), "phantom");
    if (const std::optional<Node> extend = extension_of(stored.keys, inputs)) {
      protocol.set_node("phantom.extend", *extend);
      if (extend->is_mapping()) source.memory_files = phantom.memory_files();
    }
    source.read_base = [protocol](InputFiles& /*inputs*/) { return protocol.clone(); };
    source.memory_files.push_back(edited);
  });
  return runner.load_phantom(Protocol(std::move(source)));
}

void save_phantom(Runner& runner, const Phantom& phantom, const std::filesystem::path& path, bool force) {
  with_voxels(runner, phantom, [&](const LoadedPhantom& stored, InputFiles& inputs) {
    if (with_arms_of(stored.keys, {}, inputs).arms_follow_protocol)
      inputs.warn(
          "the body is stored with its arms down, and no protocol can raise them in a file; for a scan of "
          "the trunk, make it with `arms: up`");
    if (runner.session().comm().is_root())
      write_outputs({{path, native_bytes(stored.as_stored(), stored.files)}}, stored.files, force);
  });
}

std::map<std::string, double> material_columns(const std::string& yaml) {
  const Material material = read_material(Node::parse("material: " + yaml, "material").at("material"));
  std::map<std::string, double> columns = {{"density_g_cm3", material.density_g_cm3}};
  for (const auto& [z, fraction] : material.composition) columns[xray::symbol(z)] = fraction;
  return columns;
}

}  // namespace kerma
