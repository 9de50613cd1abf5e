// Manages a database's file while a plan's entries are added to it. Several `kerma db build` processes may
// add to one file at once, so each save locks the file, reads it again and merges the new entries into it.
#pragma once

#include <chrono>

#include "io/file_lock.hpp"
#include "workflow/database/plan.hpp"

namespace kerma::database {

class GrowingFile {
 public:
  // Reads the file, if it exists. With `replace`, the plan may replace entries that the file now holds and
  // that were made from other inputs.
  GrowingFile(std::filesystem::path path, const Plan& plan, bool replace);

  // Returns the indices of the plan's items that still had to be simulated when the file was first read.
  // Throws InputError if the plan conflicts with the file.
  std::vector<std::size_t> missing() const { return plan_.missing_from(at_start_, replace_); }
  // Returns the plan, with the names that its phantoms have in the file.
  const Plan& plan() const { return plan_; }
  // Returns the builds of kerma whose entries the file held when it was last read or saved.
  const std::vector<std::string>& builds() const { return builds_; }
  // Returns how many added entries were dropped because another process had saved them with at least as many
  // histories.
  std::size_t outdone() const { return outdone_; }
  // Returns how many of the plan's phantoms the file held without their thickness, which save() adds.
  std::size_t gaining_thickness() const;

  // Adds entries, whose phantoms must be named as in plan(). The file is saved if the last save was more than
  // `save_seconds` ago.
  void add(std::vector<Entry> entries, double save_seconds);
  // Saves the new entries, and returns the number of entries in the file. If another process has meanwhile
  // written entries that conflict with the plan, the new entries go to a separate file beside the database,
  // and RunError is thrown.
  std::size_t save();

 private:
  Database stored() const;
  void refuse_conflicts(const Database& all) const;
  std::filesystem::path unused_name() const;
  std::size_t write(Database all, const std::filesystem::path& path, const FileLock& lock);

  std::filesystem::path path_;
  Plan plan_;
  bool replace_;
  Database at_start_;
  std::vector<std::string> builds_;
  std::size_t outdone_ = 0;
  std::vector<Entry> unsaved_;  // These entries have not been saved yet.
  std::chrono::steady_clock::time_point last_saved_ = std::chrono::steady_clock::now();
};

}  // namespace kerma::database
