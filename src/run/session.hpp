// The inside of a Runner: its ranks, its hardware, its caches and its log. The workflows use it too.
#pragma once

#include <set>

#include "io/input_files.hpp"
#include "run/hardware.hpp"

namespace kerma {

class Session {
 public:
  explicit Session(RunnerOptions options);

  // Does the work of one call of the public interface. OpenMP uses the runner's number of threads until
  // `work` returns, and any error is thrown as kerma/errors.hpp promises.
  void serve(const std::function<void()>& work);

  Communicator& comm() { return options_.ranks.communicator(); }
  Hardware& hardware() { return hardware_; }
  // Returns an empty list of inputs, through which files are read with this runner's data folder and caches.
  InputFiles inputs() const { return InputFiles(workspace_); }
  const std::filesystem::path& data_folder() const { return workspace_->data_folder; }
  std::map<std::string, CacheCounts> cache_counts() const;

  // Returns the context for a run. Every rank must call this. The first run within each serve() logs the
  // hardware that it runs on.
  RunContext context(const Control& control);
  // Returns the description of the hardware that the last run was started on.
  const std::string& last_hardware() const { return last_hardware_; }

  // log_status() and log_warnings() write to the caller's log, on the root rank. Each warning is given only
  // once within each serve().
  void log_status(const std::string& text);
  // Logs the status "[done/steps] text".
  void log_step(std::size_t done, std::size_t steps, const std::string& text);
  void log_warnings(const InputFiles& inputs, const std::string& prefix = "");

  // Throws unless all ranks have the same build and the same `facts`, since their tallies will be added
  // together.
  void check_ranks_agree(const std::string& facts);

 private:
  void log(const Message& message);
  void announce(const std::string& executor);

  RunnerOptions options_;
  std::shared_ptr<Workspace> workspace_;
  Hardware hardware_;
  std::set<std::string> warned_;
  std::string last_hardware_;
};

}  // namespace kerma
