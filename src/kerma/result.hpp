// The result of a run, as named quantities, tables and arrays. docs/results.md gives their names and
// meanings.
//
// A result is immutable, and cheap to copy. When several ranks share a run, only the result on the root rank
// (MPI rank 0) is complete.
#pragma once

#include <filesystem>
#include <memory>

#include "kerma/data.hpp"

namespace kerma {

struct ResultData;

class Result {
 public:
  explicit Result(std::shared_ptr<const ResultData> data) : data_(std::move(data)) {}

  // Reads a folder that save() or `kerma run` has written, or the HDF5 file of one case of a sweep.
  static Result load(const std::filesystem::path& folder);
  // Writes the folder whole or not at all. An earlier result there is replaced only if `force` is set.
  void save(const std::filesystem::path& folder, bool force = false) const;

  // quantity(), table() and array() throw InputError if the result has nothing of that name.
  Quantity quantity(const std::string& name) const;
  // The tables are "organs", "labels", "rotations", and for other studies "regions" and "generations".
  Table table(const std::string& name) const;
  // An array is named by its path in result.h5, such as "images/total". "dose_map" is the dose of each voxel
  // by z, y and x, in mGy if the tube's output is known and otherwise in pGy per photon.
  Array array(const std::string& name) const { return *shared_array(name); }
  // Returns the same array without copying it. Only "dose_map" and the images are made anew at each call.
  std::shared_ptr<const Array> shared_array(const std::string& name) const;
  // Returns the contents of one of the files, such as "report.html", that save() writes beside result.h5,
  // summary.csv and the images.
  std::string file(const std::string& name) const;
  std::vector<std::string> file_names() const;

  const std::vector<Quantity>& quantities() const;
  std::vector<std::string> array_names() const;
  // The notes are sentences that say how the values were found, and what was assumed.
  const std::vector<std::string>& notes() const;
  const std::vector<std::string>& warnings() const;
  // Returns the protocol that was run, with all its defaults filled in.
  const std::string& protocol_yaml() const;
  // Returns the files that the run read, in the columns "path" and "sha256".
  Table inputs() const;

  // Returns the highest doses, the chief quantities and the notes, as `kerma run` prints them.
  std::string overview() const;

  // Only kerma's own code should call data().
  const ResultData& data() const { return *data_; }

 private:
  std::shared_ptr<const ResultData> data_;
};

}  // namespace kerma
