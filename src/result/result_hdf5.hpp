// Writes and reads result.h5, whose layout docs/results.md gives.
#pragma once

#include <filesystem>

#include "io/staged_file.hpp"
#include "result/result_data.hpp"

namespace kerma {

inline constexpr std::uint64_t kResultFormatVersion = 1;

// result_file() builds result.h5 in memory, without the result's images. Once that file has been written to
// disk under a temporary name, add_images() appends the images one view at a time.
Hdf5File result_file(const ResultData& result);
void add_images(StagedFile& file, const ResultData& result);

// Returns the summary as the columns that result.h5 stores.
std::vector<Array> summary_columns(const std::vector<Quantity>& summary);

// Opens a result.h5. Throws InputError for another kind of file, or for a later version of the format.
Hdf5File open_result(const std::filesystem::path& path);

// This chooses how much of a result is read. Each choice includes those before it.
enum class ResultPart : std::uint8_t {
  kOrgans,  // Reads the provenance, the notes, the summary and the table of organs.
  kTables,  // Also reads the other tables that every result has.
  kSums,    // Also reads the sums of the batches.
  kAll,     // Also reads every array, and the state from which a longer run can resume.
};

ResultData read_result_hdf5(const std::filesystem::path& path, ResultPart part = ResultPart::kAll);

}  // namespace kerma
