// What a run can go on from: a checkpoint, or the same datasets within a result.
#pragma once

#include <filesystem>
#include <string>

#include "core/transported.hpp"
#include "io/hdf5_file.hpp"

namespace kerma {

struct RunIdentity {
  // Tallies may be added only where these three agree.
  std::string inputs;  // A digest.
  std::string build, backend;

  std::string goal;  // When the run is to end.

  bool operator==(const RunIdentity&) const = default;
};

struct Checkpoint {
  RunIdentity identity;
  Transported state;
};

// The datasets NAME_low and NAME_high.
void write_sums(Hdf5File& file, const std::string& name, const Tally& tally);
Tally read_sums(const Hdf5File& file, const std::string& name);

// Leaves out the first bins, which must be there already as tally/energy.
void write_restart(Hdf5File& file, const RunIdentity& identity, const Transported& state,
                   std::uint32_t first_bin);

// It makes the folder if need be.
void save_checkpoint(const std::filesystem::path& path, const RunIdentity& identity,
                     const Transported& state);

// Of a checkpoint or a result. Throws InputError.
Checkpoint read_checkpoint(const std::filesystem::path& path);

}  // namespace kerma
