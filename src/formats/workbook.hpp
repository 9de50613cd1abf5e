// Reads the sheets of an XLSX workbook (ECMA-376), through libarchive and pugixml.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace kerma {

// Whether the file is a zip archive that holds a workbook.
bool is_workbook(const std::filesystem::path& path);

struct Sheet {
  std::string name;
  // This is the sheet as a CSV file, with one line for each row. A formula gives its stored value, and a date
  // the number of its day.
  std::string csv;
};

// Returns the sheets that are not hidden. Throws InputError if the file is damaged or past the limit of size.
std::vector<Sheet> read_workbook(const std::filesystem::path& path);

}  // namespace kerma
