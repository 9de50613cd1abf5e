#include "phantom/native_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "formats/image.hpp"
#include "geometry/exact_mesh.hpp"
#include "io/hdf5_file.hpp"
#include "io/text.hpp"
#include "phantom/assemble.hpp"
#include "phantom/grid_keys.hpp"
#include "phantom/mesh/assemble_mesh.hpp"
#include "phantom/mesh/stored_mesh.hpp"
#include "phantom/skeleton.hpp"
#include "physics/material_reader.hpp"
#include "physics/xray_data.hpp"

namespace kerma {
namespace {

// Version 2 adds meshes and absent volumes. A phantom that has neither is written as version 1, which every
// release reads.
constexpr std::uint64_t kFormatVersion = 2;
constexpr std::size_t kElements = xray::kMaxAtomicNumber, kMostRows = std::size_t{1} << 20;

bool has_absent_parts(const PhantomData& phantom) {
  return std::ranges::any_of(phantom.labels, [](const Label& label) { return label.absent_mm3 > 0; });
}

void write_voxels(const PhantomData& phantom, Hdf5File& file) {
  const GridFrame& frame = phantom.geometry->frame();
  if (phantom.geometry->is_exact())
    throw InputError("exact shapes have no voxels to store; give --resample-mm");
  if (frame.voxels() > kMaxImageVoxels)
    throw InputError(
        fmt::format("{} voxels is past the limit of {} for a phantom file", frame.voxels(), kMaxImageVoxels));
  file.write<double>("voxel_mm", {frame.voxel_mm.x, frame.voxel_mm.y, frame.voxel_mm.z});
  file.write<double>("centre_mm", {frame.centre_mm.x, frame.centre_mm.y, frame.centre_mm.z});
  const Hdf5File::Shape shape = {frame.shape.z, frame.shape.y, frame.shape.x};
  std::visit([&](const auto& rows) { file.write("voxels/label", rows, shape); }, phantom.voxels().labels());
  if (!phantom.geometry->densities().empty())
    file.write("voxels/density_code", phantom.geometry->densities(), shape);
}

void write_tables(Hdf5File& file, const PhantomData& phantom) {
  file.write_column<std::uint64_t>("labels/id", phantom.labels, &Label::id);
  file.write_column<std::string>("labels/name", phantom.labels, &Label::name);
  file.write_column<std::uint64_t>("labels/material", phantom.labels, &Label::material);
  file.write_column<double>("labels/density_g_cm3", phantom.labels, &Label::density_g_cm3);
  file.write_column<std::uint64_t>("labels/reaches_edge", phantom.labels, &Label::reaches_edge);
  if (std::ranges::any_of(phantom.labels, [](const Label& label) { return label.iodine_mg_per_ml > 0; }))
    file.write_column<double>("labels/iodine_mg_per_ml", phantom.labels, &Label::iodine_mg_per_ml);
  if (has_absent_parts(phantom))
    file.write_column<double>("labels/absent_mm3", phantom.labels, &Label::absent_mm3);
  std::vector<double> fractions(phantom.materials.size() * kElements);
  for (std::size_t i = 0; i < phantom.materials.size(); ++i) {
    for (const auto& [z, fraction] : phantom.materials[i])
      fractions[i * kElements + static_cast<std::size_t>(z) - 1] = fraction;
  }
  file.write("mass_fractions", fractions, {phantom.materials.size(), kElements});

  file.write_column<std::string>("organs/name", phantom.organs, &Organ::name);
  file.write_column<double>("organs/reference_mass_g", phantom.organs, &Organ::reference_mass_g);
  std::vector<std::uint64_t> organs, labels;
  for (std::size_t i = 0; i < phantom.organs.size(); ++i) {
    organs.insert(organs.end(), phantom.organs[i].labels.size(), i);
    for (const LabelIndex label : phantom.organs[i].labels) labels.push_back(row(label));
  }
  file.write("members/organ", organs);
  file.write("members/label", labels);
  file.write_column<std::uint64_t>("skeleton/label", phantom.skeleton, &BoneLabel::label);
  file.write_column<double>("skeleton/red_marrow_fraction", phantom.skeleton,
                            &BoneLabel::red_marrow_fraction);
  file.write_column<std::uint64_t>("skeleton/site", phantom.skeleton, &BoneLabel::site);
  if (!phantom.skeleton.empty() && phantom.skeleton[0].endosteum_fraction) {
    file.write_column<double>("skeleton/endosteum_fraction", phantom.skeleton, [](const BoneLabel& bone) {
      KERMA_ASSERT(bone.endosteum_fraction.has_value());
      return bone.endosteum_fraction.value_or(0);
    });
  }
  file.write_column<double>("current/z_mm", phantom.currents, &SliceCurrent::z_mm);
  file.write_column<double>("current/mA", phantom.currents, &SliceCurrent::milliamperes);
  if (phantom.facts.empty()) return;
  using Fact = std::pair<std::string, std::string>;
  const std::vector<Fact> facts(phantom.facts.begin(), phantom.facts.end());
  file.write_column<std::string>("facts/name", facts, &Fact::first);
  file.write_column<std::string>("facts/value", facts, &Fact::second);
}

// A NativeFileReader checks every value that it reads, since other programs may write this format.
class NativeFileReader {
 public:
  explicit NativeFileReader(const std::filesystem::path& path) : file_(Hdf5File::open(path)) {
    if (!file_.has("voxels") && !file_.has("mesh")) file_.fail("this HDF5 file is not a phantom");
    if (const auto version = file_.attribute<std::uint64_t>("format_version");
        version < 1 || version > kFormatVersion)
      file_.fail(
          fmt::format("its format_version is {}, and this kerma reads up to {}", version, kFormatVersion));
  }

  PhantomData phantom(InputFiles& inputs) const {
    LabelSet set;
    read_materials(set);
    read_labels(set);
    read_organs(set);
    read_skeleton(set, inputs);
    PhantomData phantom = file_.has("mesh") ? with_mesh(std::move(set)) : with_voxels(std::move(set));
    const std::vector<double> z_mm =
        column<double>("current/z_mm", std::nullopt, -2 * kMaxLengthMm, 2 * kMaxLengthMm);
    const std::vector<double> currents = column<double>("current/mA", z_mm.size(), 0, 1e4);
    require(std::ranges::is_sorted(z_mm), "current/z_mm");
    for (std::size_t i = 0; i < z_mm.size(); ++i) phantom.currents.push_back({z_mm[i], currents[i]});
    phantom.notes = file_.read<std::string>("notes", 1000);
    for (std::string& note : phantom.notes) note = printable(note);
    if (file_.has("facts")) read_facts(phantom);
    return phantom;
  }

 private:
  void require(bool holds, const std::string& name) const {
    if (!holds) file_.fail(name + " has a wrong size or a value out of range");
  }

  template <class T>
  std::vector<T> column(const std::string& name, std::optional<std::size_t> size, T low, T high) const {
    std::vector<T> values = file_.read<T>(name, kMostRows);
    require(values.size() == size.value_or(values.size()) &&
                std::ranges::all_of(values, [&](T value) { return value >= low && value <= high; }),
            name);
    return values;
  }

  PhantomData with_voxels(LabelSet set) const {
    const GridFrame frame = read_frame();
    const std::size_t labels = set.labels.size();
    LabelArray rows = labels <= 256 ? LabelArray(file_.read<std::uint8_t>("voxels/label", frame.voxels()))
                                    : LabelArray(file_.read<std::uint16_t>("voxels/label", frame.voxels()));
    std::vector<std::uint16_t> densities;
    if (file_.has("voxels/density_code")) {
      require(file_.shape("voxels/density_code") == file_.shape("voxels/label"), "voxels/density_code");
      densities = file_.read<std::uint16_t>("voxels/density_code", frame.voxels());
    }
    require(std::visit([&](const auto& values) { return std::ranges::max(values) < labels; }, rows),
            "voxels/label");
    return phantom_of_rows(std::move(set), frame, std::move(rows), std::move(densities));
  }

  PhantomData with_mesh(LabelSet set) const {
    require(set.labels[0].is_gas(), "labels/density_g_cm3");
    LabelSurfaces surfaces = read_surfaces(file_, set.labels.size());
    try {
      std::shared_ptr<const Geometry> geometry = mesh_geometry(std::move(surfaces), set);
      return {std::move(set), std::move(geometry)};
    } catch (const InputError& error) {
      file_.fail(error.what());
    }
  }

  void read_facts(PhantomData& phantom) const {
    const std::vector<std::string> names = file_.read<std::string>("facts/name", 1000),
                                   values = file_.read<std::string>("facts/value", 1000);
    require(values.size() == names.size(), "facts/value");
    for (std::size_t i = 0; i < names.size(); ++i) phantom.facts[printable(names[i])] = printable(values[i]);
  }

  GridFrame read_frame() const {
    const Hdf5File::Shape shape = file_.shape("voxels/label");
    require(shape.size() == 3 && std::ranges::min(shape) > 0, "voxels/label");
    if (std::ranges::max(shape) > kMaxVoxelsPerAxis || shape[0] * shape[1] * shape[2] > kMaxImageVoxels)
      file_.fail(fmt::format("{} x {} x {} voxels is past the limit of {}", shape[2], shape[1], shape[0],
                             kMaxImageVoxels));
    const std::vector<double> voxel = column<double>("voxel_mm", 3, kMinLengthMm / 2, 2 * kMaxLengthMm);
    const std::vector<double> centre = column<double>("centre_mm", 3, -1e10, 1e10);
    return {Vec3<std::size_t>{shape[2], shape[1], shape[0]}.as<std::uint32_t>(),
            {voxel[0], voxel[1], voxel[2]},
            {centre[0], centre[1], centre[2]}};
  }

  void read_materials(LabelSet& set) const {
    const std::vector<double> fractions = column<double>("mass_fractions", std::nullopt, 0, 1);
    require(!fractions.empty() && fractions.size() % kElements == 0 &&
                fractions.size() / kElements <= 2 * kMaxMaterials,
            "mass_fractions");
    set.materials.resize(fractions.size() / kElements);
    for (std::size_t i = 0; i < fractions.size(); ++i) {
      if (fractions[i] > 0) set.materials[i / kElements][static_cast<int>(i % kElements) + 1] = fractions[i];
    }
    require(std::ranges::none_of(set.materials,
                                 [](const Composition& one) { return fault_in_sum(one).has_value(); }),
            "mass_fractions");
  }

  void read_labels(LabelSet& set) const {
    const auto ids = column<std::uint64_t>("labels/id", std::nullopt, 0, kMaxLabelId);
    require(!ids.empty() && std::ranges::adjacent_find(ids, std::greater_equal()) == ids.end(), "labels/id");
    const std::vector<std::string> names = file_.read<std::string>("labels/name", kMostRows);
    require(names.size() == ids.size(), "labels/name");
    const auto materials = column<std::uint64_t>("labels/material", ids.size(), 0, set.materials.size() - 1);
    const auto densities = column<double>("labels/density_g_cm3", ids.size(), 0, 1.001 * kMaxDensity);
    const auto edges = column<std::uint64_t>("labels/reaches_edge", ids.size(), 0, 1);
    for (std::size_t i = 0; i < ids.size(); ++i) {
      set.labels.push_back({static_cast<std::uint32_t>(ids[i]), names[i],
                            static_cast<MaterialIndex>(materials[i]), densities[i], densities[i], 0, 0,
                            edges[i] == 1});
    }
    const auto read_optional = [&](const char* name, double Label::*member, double most) {
      if (!file_.has(name)) return;
      const auto values = column<double>(name, ids.size(), 0, most);
      for (std::size_t i = 0; i < ids.size(); ++i) set.labels[i].*member = values[i];
    };
    read_optional("labels/iodine_mg_per_ml", &Label::iodine_mg_per_ml, 1000);
    read_optional("labels/absent_mm3", &Label::absent_mm3, 1e15);
  }

  void read_organs(LabelSet& set) const {
    const std::vector<std::string> names = file_.read<std::string>("organs/name", kMostRows);
    const auto masses = column<double>("organs/reference_mass_g", names.size(), 0, 1e15);
    for (std::size_t i = 0; i < names.size(); ++i) set.organs.push_back({names[i], {}, masses[i]});
    const auto organs = column<std::uint64_t>("members/organ", std::nullopt, 0, kMostRows);
    const auto labels = column<std::uint64_t>("members/label", organs.size(), 0, set.labels.size() - 1);
    for (std::size_t i = 0; i < organs.size(); ++i) {
      require(organs[i] < names.size(), "members/organ");
      std::vector<LabelIndex>& members = set.organs[organs[i]].labels;
      require(members.empty() || row(members.back()) < labels[i], "members/label");
      members.push_back(static_cast<LabelIndex>(labels[i]));
    }
  }

  void read_skeleton(LabelSet& set, InputFiles& inputs) const {
    auto labels = column<std::uint64_t>("skeleton/label", std::nullopt, 0, set.labels.size() - 1);
    const auto fractions = column<double>("skeleton/red_marrow_fraction", labels.size(), 0, 1);
    const auto sites = column<std::uint64_t>("skeleton/site", labels.size(), 0, kMaxLabelId);
    const std::map<std::uint32_t, BoneSiteFacts> known = bone_sites(inputs);
    for (std::size_t i = 0; i < labels.size(); ++i) {
      const auto site = static_cast<std::uint32_t>(sites[i]);
      require(site == 0 || known.contains(site), "skeleton/site");
      set.skeleton.push_back(
          {static_cast<LabelIndex>(labels[i]), fractions[i], site == 0 ? 0 : known.at(site).id});
    }
    if (file_.has("skeleton/endosteum_fraction")) {
      const auto endosteum = column<double>("skeleton/endosteum_fraction", labels.size(), 0, 1);
      for (std::size_t i = 0; i < labels.size(); ++i) set.skeleton[i].endosteum_fraction = endosteum[i];
    }
    std::ranges::sort(labels);
    require(std::ranges::adjacent_find(labels) == labels.end(), "skeleton/label");
  }

  Hdf5File file_;
};

}  // namespace

std::string native_bytes(const PhantomData& phantom, const std::vector<InputFile>& sources) {
  const ExactMesh* mesh = phantom.geometry->as_mesh();
  Hdf5File file =
      Hdf5File::create("kerma phantom", mesh != nullptr || has_absent_parts(phantom) ? kFormatVersion : 1);
  if (mesh != nullptr) {
    write_surfaces(mesh->surfaces(), file);
  } else {
    write_voxels(phantom, file);
  }
  write_tables(file, phantom);
  file.write("notes", phantom.notes);
  file.write_column<std::string>("source_sha256", sources, &InputFile::sha256);
  return file.image();
}

PhantomData read_native_phantom(const std::filesystem::path& path, InputFiles& inputs) {
  PhantomData phantom;
  inputs.record_while({path}, [&] { phantom = NativeFileReader(path).phantom(inputs); });
  return phantom;
}

}  // namespace kerma
