#include "result/result_hdf5.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "io/hdf5_file.hpp"

namespace kerma {
namespace {

constexpr const char* kFormat = "kerma result";

// How a member is stored: a missing number as NaN, and any whole number in 64 bits.
template <class T>
T stored(const T& value) {
  return value;
}
double stored(const std::optional<double>& value) {
  return value.value_or(std::numeric_limits<double>::quiet_NaN());
}
std::uint64_t stored(const std::uint32_t& value) { return value; }

template <class T>
void restore(T& member, const T& value) {
  member = value;
}
void restore(std::optional<double>& member, double value) {
  member = std::isnan(value) ? std::nullopt : std::optional(value);
}
void restore(std::uint32_t& member, std::uint64_t value) { member = static_cast<std::uint32_t>(value); }

// Calls visit(dataset, rows, member) for every column of every table, in both writing and reading.
template <class AnyResult, class Visit>
void for_each_column(AnyResult& result, Visit visit) {
  visit("labels/id", result.labels, &DoseRow::id);
  visit("labels/name", result.labels, &DoseRow::name);
  visit("organs/organ", result.organs, &DoseRow::name);
  for (auto* rows : {&result.labels, &result.organs}) {
    const std::string group = rows == &result.labels ? "labels/" : "organs/";
    visit(group + "mass_g", *rows, &DoseRow::mass_g);
    visit(group + "energy_eV_per_photon", *rows, &DoseRow::energy_eV_per_photon);
    visit(group + "dose_pGy_per_photon", *rows, &DoseRow::dose_pGy_per_photon);
    visit(group + "rel_std_error", *rows, &DoseRow::rel_std_error);
    visit(group + "flags", *rows, &DoseRow::flags);
    visit(group + "dose_mGy", *rows, &DoseRow::dose_mGy);
    visit(group + "dose_mGy_per_100mAs", *rows, &DoseRow::dose_mGy_per_100mAs);
    visit(group + "dose_per_ctdivol", *rows, &DoseRow::dose_per_ctdivol);
  }
  visit("rotations/rotation", result.rotations, &RotationRow::rotation);
  visit("rotations/z_mm", result.rotations, &RotationRow::z_mm);
  visit("rotations/organ", result.rotations, &RotationRow::organ);
  visit("rotations/dose_pGy_per_photon", result.rotations, &RotationRow::dose_pGy_per_photon);
  visit("rotations/rel_std_error", result.rotations, &RotationRow::rel_std_error);
  visit("rotations/dose_mGy", result.rotations, &RotationRow::dose_mGy);
  visit("summary/quantity", result.summary, &Quantity::name);
  visit("summary/value", result.summary, &Quantity::value);
  visit("summary/unit", result.summary, &Quantity::unit);
  visit("summary/rel_std_error", result.summary, &Quantity::rel_std_error);
  visit("inputs/path", result.provenance.inputs, &InputFile::path);
  visit("inputs/sha256", result.provenance.inputs, &InputFile::sha256);
}

void write_tally(Hdf5File& file, const BatchTally& tally) {
  write_sums(file, "tally/energy", tally.quanta);
  file.write_scalar("tally/quantum_eV", tally.quantum);
  file.write("tally/histories", tally.histories);
}

BatchTally read_tally(const Hdf5File& file) {
  BatchTally tally = {read_sums(file, "tally/energy"), file.read<std::uint64_t>("tally/histories"),
                      file.scalar<double>("tally/quantum_eV")};
  if (tally.quanta.shape().batches != tally.histories.size())
    file.fail("the datasets of tally/ differ in shape");
  return tally;
}

void write_map(Hdf5File& file, const DoseMap& map) {
  const Hdf5File::Shape shape = {map.shape.z, map.shape.y, map.shape.x};
  file.write("map/dose_pGy_per_photon", map.dose_pGy_per_photon, shape);
  file.write("map/rel_std_error", map.rel_std_error, shape);
  file.write("map/voxel_mm", std::vector{map.voxel_mm.x, map.voxel_mm.y, map.voxel_mm.z});
  file.write("map/first_centre_mm",
             std::vector{map.first_centre_mm.x, map.first_centre_mm.y, map.first_centre_mm.z});
}

DoseMap read_map(const Hdf5File& file) {
  const auto read_vector = [&](const std::string& name) {
    const std::vector<double> values = file.read<double>(name);
    if (values.size() != 3) file.fail(name + " does not have three values");
    return Vec3d{values[0], values[1], values[2]};
  };
  const Hdf5File::Shape shape = file.shape("map/dose_pGy_per_photon");
  if (shape.size() != 3 || shape != file.shape("map/rel_std_error"))
    file.fail("the datasets of map/ differ in shape");
  return {Vec3<std::size_t>{shape[2], shape[1], shape[0]}.as<std::uint32_t>(), read_vector("map/voxel_mm"),
          read_vector("map/first_centre_mm"), file.read<float>("map/dose_pGy_per_photon"),
          file.read<float>("map/rel_std_error")};
}

}  // namespace

void write_tables(Hdf5File& file, const Result& result, const std::vector<std::string>& groups) {
  for_each_column(result, [&](const std::string& name, const auto& rows, auto member) {
    if (std::ranges::none_of(groups, [&](const std::string& group) { return name.starts_with(group); }))
      return;
    file.write_column<decltype(stored(rows.front().*member))>(
        name, rows, [&](const auto& row) { return stored(row.*member); });
  });
}

Hdf5File result_file(const Result& result) {
  Hdf5File file = Hdf5File::create(kFormat, kResultFormatVersion);
  file.set_attribute("program_version", result.provenance.program_version);
  file.set_attribute("backend", result.provenance.backend);
  file.set_attribute("hardware", result.provenance.hardware);
  file.write_scalar("protocol", result.provenance.protocol_yaml);
  file.write("warnings", result.provenance.warnings);
  write_tables(file, result, {""});
  file.write("notes", result.notes);
  write_tally(file, result.energy);
  if (result.map) write_map(file, *result.map);
  for (const Dataset& set : result.datasets)
    std::visit([&](const auto& values) { file.write(set.name, values, set.shape); }, set.values);
  write_restart(file, result.restart.identity, result.restart.state, result.energy.quanta.shape().bins);
  return file;
}

void add_images(StagedFile& file, const Result& result) {
  if (!result.images) return;
  const ImageStack::Layout& layout = result.images->layout();
  file.extend([&](const std::filesystem::path& path) {
    Hdf5File staged = Hdf5File::extend(path);
    for (const std::string& name : layout.names) {
      staged.write_slices("images/" + name, {layout.views, layout.rows, layout.columns},
                          [&](std::size_t view) { return result.images->read(name, view); });
    }
  });
}

Hdf5File open_result(const std::filesystem::path& path) {
  return Hdf5File::open(path, kFormat, kResultFormatVersion);
}

Result read_result_hdf5(const std::filesystem::path& path, ResultPart part) {
  const Hdf5File file = open_result(path);
  Result result;
  result.provenance.program_version = file.attribute<std::string>("program_version");
  result.provenance.backend = file.attribute<std::string>("backend");
  result.provenance.hardware = file.attribute<std::string>("hardware");
  result.provenance.protocol_yaml = file.scalar<std::string>("protocol");
  result.provenance.warnings = file.read<std::string>("warnings");
  for_each_column(result, [&](const std::string& name, auto& rows, auto member) {
    const auto values = file.read<decltype(stored(rows.front().*member))>(name);
    if (rows.empty()) rows.resize(values.size());
    if (rows.size() != values.size()) file.fail(name + " differs in length from the rest of its table");
    for (std::size_t i = 0; i < rows.size(); ++i) restore(rows[i].*member, values[i]);
  });
  result.notes = file.read<std::string>("notes");
  if (part == ResultPart::kTables) return result;
  result.energy = read_tally(file);
  if (file.has("map")) result.map = read_map(file);
  return result;
}

}  // namespace kerma
