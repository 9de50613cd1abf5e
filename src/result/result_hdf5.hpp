// result.h5. docs/results.md gives the layout.
#pragma once

#include <filesystem>
#include <string>

#include "io/staged_file.hpp"
#include "result/result.hpp"

namespace kerma {

inline constexpr std::uint64_t kResultFormatVersion = 1;

// Without the images, which add_images puts into the staged file.
Hdf5File result_file(const Result& result);
void add_images(StagedFile& file, const Result& result);
// Only those columns whose names start with one of these.
void write_tables(Hdf5File& file, const Result& result, const std::vector<std::string>& groups);

// Refuses another kind of file, and a later version.
Hdf5File open_result(const std::filesystem::path& path);

enum class ResultPart { kAll, kTables };
// All but what a run would go on from, which read_checkpoint reads.
Result read_result_hdf5(const std::filesystem::path& path, ResultPart part = ResultPart::kAll);

}  // namespace kerma
