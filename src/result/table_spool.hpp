// Keeps growing tables in files, so that they need no memory until they are copied to their final files.
#pragma once

#include <filesystem>
#include <fstream>
#include <list>

#include "io/hdf5_file.hpp"
#include "kerma/data.hpp"

namespace kerma {

// A file to which bytes are appended. Failures throw RunError.
class SpoolFile {
 public:
  explicit SpoolFile(std::filesystem::path path);

  void append(std::string_view bytes);
  // Closes the file, and returns its path.
  const std::filesystem::path& finish();
  // Closes the file, and gives it another name in the same file system.
  void move_to(const std::filesystem::path& path);

 private:
  void check() const;

  std::filesystem::path path_;
  std::ofstream stream_;
};

// Holds the columns of an HDF5 file's tables.
class ColumnSpool {
 public:
  // The folder is for this object's files alone, and the caller removes it.
  explicit ColumnSpool(std::filesystem::path folder) : folder_(std::move(folder)) {}

  // Appends the values to the column of the array's name. The array must have one dimension.
  void append(const Array& rows);
  // Writes every column as a dataset of a file that was opened by Hdf5File::extend.
  void write_to(Hdf5File& file);

 private:
  struct Column {
    Array empty;  // This has the column's name and type, and no values.
    SpoolFile file;
    std::size_t rows = 0, longest_text = 0;
  };

  std::filesystem::path folder_;
  std::list<Column> columns_;
};

}  // namespace kerma
