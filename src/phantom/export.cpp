#include "phantom/export.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "core/error.hpp"
#include "formats/image.hpp"
#include "geometry/density_code.hpp"
#include "io/nifti_writer.hpp"
#include "io/text.hpp"
#include "io/text_table.hpp"
#include "phantom/cut_off.hpp"
#include "phantom/skeleton.hpp"
#include "physics/xray_data.hpp"

namespace kerma {
namespace {

// Returns the text as a single-quoted YAML string.
std::string yaml_text(const std::string& text) {
  std::string quoted = "'";
  for (const char c : printable(text)) quoted.append(c == '\'' ? 2 : 1, c);
  return quoted + "'";
}

// Returns the phantom's keys `organs` and `skeleton` as YAML.
std::string pooling_of(const PhantomData& phantom, InputFiles& inputs) {
  std::string yaml = phantom.organs.empty() ? "" : "organs:\n";
  for (const Organ& organ : phantom.organs) {
    std::vector<std::uint32_t> ids;
    ids.reserve(organ.labels.size());
    for (const LabelIndex label : organ.labels) ids.push_back(phantom.labels[row(label)].id);
    yaml += fmt::format("  {}: [{}]\n", yaml_text(organ.name), fmt::join(ids, ", "));
  }
  if (!phantom.skeleton.empty()) yaml += "skeleton:\n";
  const std::map<std::uint32_t, BoneSiteFacts> sites = bone_sites(inputs);
  for (const BoneLabel& bone : phantom.skeleton) {
    yaml += fmt::format("  - {{labels: {}, red_marrow_fraction: {}", phantom.labels[row(bone.label)].id,
                        bone.red_marrow_fraction);
    if (bone.endosteum_fraction) yaml += fmt::format(", endosteum_fraction: {}", *bone.endosteum_fraction);
    if (bone.site != 0) yaml += ", site: " + sites.at(bone.site).name;
    yaml += "}\n";
  }
  return yaml;
}

}  // namespace

std::string label_table_csv(const PhantomData& phantom) {
  std::set<int> elements;
  for (const Composition& material : phantom.materials) {
    for (const auto& entry : material) elements.insert(entry.first);
  }
  std::string table = "id,name,density_g_cm3";
  for (const int z : elements) table += fmt::format(",{}", xray::symbol(z));
  for (const Label& label : phantom.labels) {
    table += fmt::format("\n{},{},{}", label.id, csv_text(label.name), csv_number(label.density_g_cm3));
    const Composition& material = phantom.materials[row(label.material)];
    for (const int z : elements)
      table += fmt::format(",{}", material.contains(z) ? csv_number(material.at(z)) : "0");
  }
  return table + "\n";
}

std::vector<std::uint16_t> voxel_ids(const PhantomData& phantom) {
  std::vector<std::uint16_t> ids(phantom.geometry->frame().voxels());
  std::visit(
      [&](const auto& rows) {
        for (std::size_t i = 0; i < ids.size(); ++i)
          ids[i] = static_cast<std::uint16_t>(phantom.labels[rows[i]].id);
      },
      phantom.voxels().labels());
  return ids;
}

std::vector<OutputFile> nifti_export(const PhantomData& phantom, const std::filesystem::path& stem,
                                     InputFiles& inputs) {
  const GridFrame& frame = phantom.geometry->frame();
  if (phantom.geometry->is_exact())
    throw InputError("exact shapes and meshes have no voxels to export; give --resample-mm");
  if (frame.voxels() > kMaxImageVoxels)
    throw InputError(
        fmt::format("{} voxels is past the limit of {} for an export", frame.voxels(), kMaxImageVoxels));
  const NiftiGrid grid = {frame.shape, frame.voxel_mm, frame.voxel_centre_mm({0, 0, 0})};
  std::vector<OutputFile> files;
  std::string yaml;
  for (const std::string& note : phantom.notes) yaml += fmt::format("# Note: {}\n", printable(note));
  const auto add = [&](const char* key, const char* ending, std::string contents) {
    files.push_back({stem.string() + ending, std::move(contents)});
    yaml += fmt::format("{}: {}\n", key, yaml_text(files.back().path.filename().string()));
  };
  add("labels", ".nii.gz", nifti_bytes(grid, voxel_ids(phantom), "kerma label ids"));
  add("table", ".csv", label_table_csv(phantom));
  if (!phantom.geometry->densities().empty()) {
    std::vector<float> densities(frame.voxels());
    std::ranges::transform(phantom.geometry->densities(), densities.begin(), density_of);
    add("densities", "-density.nii.gz", nifti_bytes(grid, densities, "density, g/cm3"));
  }
  files.push_back({stem.string() + ".yaml", yaml + cut_off_yaml(phantom) + pooling_of(phantom, inputs)});
  return files;
}

}  // namespace kerma
