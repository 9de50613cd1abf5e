// Keeps the doses of the exams that have been simulated, so that no later run needs to simulate them again.
//
// The store is a folder of HDF5 files that never change. Each process adds files of its own, so any number
// may work at once without a lock.
#pragma once

#include <filesystem>
#include <map>
#include <set>

#include "workflow/exams/exam_doses.hpp"

namespace kerma::exams {

// Maps the key of each exam, which covers everything that its doses depend on, to those doses.
using DosesByKey = std::map<std::string, ExamDoses>;

class DoseStore {
 public:
  explicit DoseStore(std::filesystem::path folder) : folder_(std::move(folder)) {}

  // Adds the stored doses of the `wanted` keys to `found`. Files that this object has already read or written
  // are skipped. So is a damaged file, whose exams are then simulated again.
  void load(const std::set<std::string>& wanted, DosesByKey& found);
  void save(const DosesByKey& exams);

 private:
  std::filesystem::path folder_;
  std::set<std::filesystem::path> known_;
};

}  // namespace kerma::exams
