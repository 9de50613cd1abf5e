// The work that kerma does around single runs: sweeps, databases, phantoms, scanners, comparisons and
// validation.
//
// Each function does what the command of the same name does, and the members of its request are named after
// that command's options, which the manual describes. Numbers that a user has typed are passed as text, so
// that they are read and refused as they are in a file. A member for which the command has no option is
// ignored. An input that is YAML or a table may be a memory file. Every rank must make the same call.
#pragma once

#include <chrono>
#include <map>
#include <optional>

#include "kerma/runner.hpp"

namespace kerma {

// A table, a picture or a scanner that a workflow has made.
struct MadeFile {
  std::filesystem::path path;
  // The tables of sweeps and of exams may be large, so their contents are only on disk.
  std::optional<std::string> contents = {};
};

// What a workflow has to show.
struct Outcome {
  std::string text;  // This text is for a terminal. It is empty on all MPI ranks but rank 0.
  // This is false if a sweep's case is not done, an exam has no doses, or a check has failed.
  bool is_success = true;
  // Checks, comparisons, sweeps, exams, scanners and look-ups in a database list their files here, on rank 0.
  // The chief table is the first.
  std::vector<MadeFile> files = {};
};

// A file or a folder that is to be written.
struct Destination {
  std::optional<std::string> out;  // Without this, a name is made from that of the input.
  bool force = false;              // Whether to replace earlier files.
  // Whether the files are only to be returned in the outcome. This holds for those that an outcome lists.
  bool in_memory = false;
};

// ---- Single protocols: docs/running.md, docs/performance.md and docs/mcnp-export.md

// Describes and draws the protocol's scan, without simulating it.
Outcome check_protocol(Runner& runner, const Protocol& protocol, const Destination& picture);

struct BenchRequest : Destination {
  std::optional<std::pair<std::uint32_t, std::uint32_t>> labels;  // These are the first and last label ids.
  // The wall time is counted from this moment.
  std::chrono::steady_clock::time_point started = std::chrono::steady_clock::now();
};
Outcome bench(Runner& runner, const Protocol& protocol, const BenchRequest& request,
              const Control& control = {});

// How a deck's SDEF card is written. The plain form makes only the direction and the energy depend on the
// position, as published decks do, and may have fewer views than the full one.
enum class SourceForm : std::uint8_t { kFull, kPlain };

struct DeckRequest : Destination {
  static constexpr int kMinViews = 4, kMaxViews = 999;

  std::optional<int> views;
  std::optional<SourceForm> source;
};
// Writes one deck, or one for each tube of each scan if there are several.
Outcome export_mcnp(Runner& runner, const Protocol& protocol, const DeckRequest& request);

// ---- Sweeps: docs/sweeps.md

struct SweepRequest {
  std::string file;
  std::optional<std::string> out;
  // `cases` names a file that lists the ids of the cases to run. The cases are divided into `shares`
  // consecutive groups, and only the group with the number `share`, counted from 0, is run.
  std::optional<std::string> cases;
  std::optional<std::size_t> share, shares;
  bool html = false;
  bool all = false;  // Whether the status lists every case, as CSV.
  // The remaining fields are for submit_sweep(). The keys in `slurm` override those in the sweep file.
  std::map<std::string, std::string> slurm;
  std::optional<std::string> task_backend;
  bool dry_run = false, force = false;
};
Outcome run_sweep(Runner& runner, const SweepRequest& request, const Control& control = {});
Outcome submit_sweep(Runner& runner, const SweepRequest& request, const Control& control = {});
Outcome sweep_status(Runner& runner, const SweepRequest& request);
Outcome collect_sweep(Runner& runner, const SweepRequest& request);

// ---- Dose lookup databases: docs/database.md

struct DatabaseRequest : Destination {
  std::string file;  // This is the plan for a build, and otherwise the database.
  std::optional<std::string> histories, centre_on;
  // A query takes either the path of a table of exams, or the cells of one exam by their columns.
  std::optional<std::string> exams;
  std::map<std::string, std::string> exam;
};
Outcome build_database(Runner& runner, const DatabaseRequest& request, const Control& control = {});
Outcome query_database(Runner& runner, const DatabaseRequest& request);
Outcome export_database(Runner& runner, const DatabaseRequest& request);

// Returns the name and the meaning of each column that an exam may have.
std::vector<std::pair<std::string, std::string>> exam_column_meanings();

// ---- Exams from dose reports and tables: docs/exams.md

struct ExamsRequest {
  std::vector<std::string> inputs;  // These are files, folders and archives.
  std::string out;
  std::optional<std::string> histories, regions, columns, key, family;
  bool keep_ids = false, protocols = false, force = false;
  // The exams are divided into `shares` groups, and only that with the number `share`, counted from 0, is
  // run.
  std::optional<std::size_t> share, shares;
};
// The outcome is a success if any event has doses.
Outcome run_exams(Runner& runner, const ExamsRequest& request, const Control& control = {});

// ---- Phantoms: docs/import.md and docs/derive.md

struct PhantomRequest : Destination {
  std::string phantom;  // For list_phantoms(), this names a set of phantoms or is empty.
  // These are keys of a phantom's file, with texts taken as they stand.
  std::map<std::string, std::string> keys;
  std::vector<std::string> settings;  // These are further keys, as KEY=YAML.
  std::vector<std::string> resample_mm;
  std::optional<std::string> csv;
  std::vector<std::string> masses_kg, heights_cm, arm_labels, crop;
  bool no_arms = false, arms_up = false;
};
Outcome list_phantoms(Runner& runner, const PhantomRequest& request);
Outcome examine_phantom(Runner& runner, const PhantomRequest& request);
Outcome import_phantom(Runner& runner, const PhantomRequest& request);
Outcome derive_phantoms(Runner& runner, const PhantomRequest& request);
Outcome export_phantom(Runner& runner, const PhantomRequest& request);

// ---- Scanners: docs/commissioning.md

// Chooses a scanner's voltage, bowtie and collimation. A field that is left empty stands for every value that
// the scanner lists.
struct SettingChoice {
  std::optional<std::string> kvp, bowtie, collimation_mm;
  std::optional<std::string> filter;  // This is a switchable filter. If it is empty, none is in the beam.
};

struct ScannerRequest : Destination, SettingChoice {
  std::string input;  // This is the scanner, or for a fit the measurements.
  std::optional<std::string> histories, seed, phantom_cm, length_mm;
};
Outcome scanner_spectrum(Runner& runner, const ScannerRequest& request);
Outcome scanner_ctdi(Runner& runner, const ScannerRequest& request, const Control& control = {});
Outcome scanner_fit(Runner& runner, const ScannerRequest& request, const Control& control = {});

// ---- Stored results: docs/compare.md and docs/doses.md

// Where the particles of a reference's source start.
enum class SourceParticle : std::uint8_t { kAfterBowtie, kBeforeBowtie };
// What an MCNP tally was divided by: the mass of all its voxels, the mass of one, or nothing.
enum class Divisor : std::uint8_t { kMass, kVoxel, kOne };

struct ComparisonRequest : Destination {
  std::string result, reference;
  std::optional<std::string> relative_to;
  std::optional<double> tolerance_percent, max_error_percent;
  bool labels = false;
  // These choose the images or maps that are compared, in place of the organs.
  std::optional<std::string> image, reference_image;
  std::optional<std::size_t> view;
  // These say how the reference is normalised.
  std::optional<SourceParticle> source_particle;
  std::optional<double> transmission, multiplier;
  // If the protocol was exported as several MCNP decks, these are the outputs of the others.
  std::vector<std::string> other_decks;
  // The next four fields apply if the reference is the output of MCNP.
  std::vector<std::string> tallies;
  std::optional<std::string> map;
  std::optional<std::int64_t> cell_offset;
  std::optional<Divisor> divided_by;
  // The remaining fields apply if the reference is a table. Each item of `where` is COLUMN=VALUE.
  std::vector<std::string> where;
  std::optional<std::string> column, unit, match;
};
Outcome compare_result(Runner& runner, const ComparisonRequest& request);

// Averages the effective doses of a male and a female result, which are given by their folders.
Outcome average_effective_dose(Runner& runner, const std::string& first, const std::string& second,
                               const Destination& table);

// ---- Validation: docs/validation.md

struct ValidationRequest : Destination {
  std::optional<std::string> data, histories;
  std::vector<std::string> suites;
  std::uint32_t seed = 1;
};
Outcome validate(Runner& runner, const ValidationRequest& request, const Control& control = {});

std::vector<std::string> validation_suite_names();

}  // namespace kerma
