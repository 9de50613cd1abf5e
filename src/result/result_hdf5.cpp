#include "result/result_hdf5.hpp"

#include <algorithm>
#include <array>

#include "result/columns.hpp"

namespace kerma {
namespace {

constexpr const char* kFormat = "kerma result";

// The file format of result.h5 promises these tables in every result, even if they are empty.
constexpr std::array kTablesOfEveryResult = {"labels", "organs", "rotations"};
// These groups hold the other members of a ResultData, and not its arrays.
constexpr std::array kReservedGroups = {"tally", "restart"};

// Calls visit(dataset, rows, member) for each column of the summary, in both writing and reading.
template <class Rows, class Visit>
void for_each_summary_column(Rows& rows, Visit visit) {
  visit("summary/quantity", rows, &Quantity::name);
  visit("summary/value", rows, &Quantity::value);
  visit("summary/unit", rows, &Quantity::unit);
  visit("summary/rel_std_error", rows, &Quantity::rel_std_error);
}

void write_array(Hdf5File& file, const Array& array) {
  std::visit([&](const auto& values) { file.write(array.name, values, array.shape); }, array.values);
}

Array read_array(const Hdf5File& file, const std::string& name) {
  switch (file.type_of(name)) {
    case Hdf5File::Type::kText:
      return {name, file.shape(name), file.read<std::string>(name)};
    case Hdf5File::Type::kInteger:
      return {name, file.shape(name), file.read<std::uint64_t>(name)};
    case Hdf5File::Type::kFloat:
      return {name, file.shape(name), file.read<float>(name)};
    default:
      return {name, file.shape(name), file.read<double>(name)};
  }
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

// Reads the file's groups of datasets into the result. The groups `summary` and `inputs` fill members of
// their own, and the other groups that `part` asks for become arrays.
void read_groups(const Hdf5File& file, ResultPart part, ResultData& result) {
  ResultData lists;
  std::vector<std::string> names;
  for (const char* group :
       part == ResultPart::kOrgans ? std::vector{"summary", "inputs", "organs"} : std::vector{""})
    std::ranges::copy(file.datasets(group), std::back_inserter(names));
  for (const std::string& name : names) {
    const std::string group = name.substr(0, name.find('/'));
    if (group == "summary" || group == "inputs") {
      lists.arrays.push_back(read_array(file, name));
    } else if (part == ResultPart::kAll ? group != name && std::ranges::count(kReservedGroups, group) == 0
                                        : std::ranges::count(kTablesOfEveryResult, group) > 0) {
      result.arrays.push_back(read_array(file, name));
    }
  }
  try {
    for_each_summary_column(result.summary, [&](const char* name, auto& rows, auto member) {
      read_column(lists, name, rows, member);
    });
    read_column(lists, "inputs/path", result.provenance.inputs, &InputFile::path);
    read_column(lists, "inputs/sha256", result.provenance.inputs, &InputFile::sha256);
  } catch (const InputError& error) {
    file.fail(error.what());
  }
}

}  // namespace

std::vector<Array> summary_columns(const std::vector<Quantity>& summary) {
  std::vector<Array> columns;
  for_each_summary_column(summary, [&](const char* name, const auto& rows, auto member) {
    columns.push_back(column_of(name, rows, member));
  });
  return columns;
}

Hdf5File result_file(const ResultData& result) {
  Hdf5File file = Hdf5File::create(kFormat, kResultFormatVersion);
  file.set_attribute("program_version", result.provenance.program_version);
  file.set_attribute("backend", result.provenance.backend);
  file.set_attribute("hardware", result.provenance.hardware);
  file.write_scalar("protocol", result.provenance.protocol_yaml);
  file.write("warnings", result.provenance.warnings);
  write_array(file, column_of("inputs/path", result.provenance.inputs, &InputFile::path));
  write_array(file, column_of("inputs/sha256", result.provenance.inputs, &InputFile::sha256));
  file.write("notes", result.notes);
  for (const Array& array : result.arrays) write_array(file, array);
  for (const Array& array : summary_columns(result.summary)) write_array(file, array);
  write_tally(file, result.energy);
  write_restart(file, result.restart.identity, result.restart.state, result.energy.quanta.shape().bins);
  return file;
}

void add_images(StagedFile& file, const ResultData& result) {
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

ResultData read_result_hdf5(const std::filesystem::path& path, ResultPart part) {
  const Hdf5File file = open_result(path);
  ResultData result;
  result.provenance.program_version = file.attribute<std::string>("program_version");
  result.provenance.backend = file.attribute<std::string>("backend");
  result.provenance.hardware = file.attribute<std::string>("hardware");
  result.provenance.protocol_yaml = file.scalar<std::string>("protocol");
  result.provenance.warnings = file.read<std::string>("warnings");
  result.notes = file.read<std::string>("notes");
  read_groups(file, part, result);
  if (part >= ResultPart::kSums) result.energy = read_tally(file);
  if (part == ResultPart::kAll) result.restart = read_checkpoint(path);
  return result;
}

}  // namespace kerma
