// Defines what a study is given in order to run: the ranks, a source of executors, and the caller's controls.
#pragma once

#include <filesystem>
#include <memory>

#include "engine/rounds.hpp"

namespace kerma {

// A study's Job holds the views of all the tables that its kernel reads.
namespace ct {
struct Job;
}
namespace projection {
struct Job;
}
namespace optical {
struct Job;
}
namespace criticality {
struct Job;
struct BankView;
class FissionBank;
}  // namespace criticality

// Makes executors on the CPU or on a GPU. The tables that a job refers to must outlive its executor.
class ExecutorFactory {
 public:
  virtual ~ExecutorFactory() = default;

  virtual std::unique_ptr<Executor> make(const ct::Job& job) = 0;
  virtual std::unique_ptr<Executor> make(const projection::Job& job) = 0;
  virtual std::unique_ptr<Executor> make(const optical::Job& job) = 0;
  virtual std::unique_ptr<Executor> make(const criticality::Job& job) = 0;
  // Returns a bank of these sizes, where the executors can reach it.
  virtual std::unique_ptr<criticality::FissionBank> make_bank(const criticality::BankView& shape) = 0;
};

// A handle to the ranks and the executors, which the caller owns. As with a span, a const context cannot be
// pointed elsewhere, but the things that it refers to can still be used and changed.
struct RunContext {
  Communicator& comm;
  ExecutorFactory& executors;
  std::function<void(const Progress&)> report = [](const Progress& /*progress*/) {};
  Restart restart = {};
  // A projection keeps its finished images in this file, beside its checkpoint. If the path is empty, it uses
  // a temporary file.
  std::filesystem::path spool = {};
  // This is called with the description of the executor, before any history is run.
  std::function<void(const std::string&)> on_start = [](const std::string& /*hardware*/) {};

  // Makes the executor for a job and announces it through `on_start`. Every rank must call this together.
  template <class Job>
  std::unique_ptr<Executor> start(const Job& job) const {
    std::unique_ptr<Executor> executor;
    comm.on_all([&] { executor = executors.make(job); });
    on_start(executor->description());
    return executor;
  }

  // Returns the context for an extra run whose result the main run needs, such as the simulation of CTDI.
  // Such a run can be stopped, but it is neither reported nor saved.
  RunContext for_auxiliary_run() const {
    RunContext context = {comm, executors};
    context.restart.stop = restart.stop;
    return context;
  }
};

}  // namespace kerma
