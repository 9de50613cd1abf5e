// Turns a criticality protocol into the tables that transport reads.
#pragma once

#include <memory>

#include "study/criticality/model.hpp"
#include "study/criticality/protocol.hpp"

namespace kerma::criticality {

class Problem {
 public:
  explicit Problem(Protocol protocol);

  const Protocol& protocol() const { return protocol_; }
  // Returns views of the tables for an executor. The problem must outlive the job. The model's bank has its
  // sizes, and the caller must give it storage.
  Job job() const;

 private:
  Protocol protocol_;
  std::vector<Extent> extents_;
  std::vector<Reactions> reactions_;
};

// Returns the starting positions of the first generation in cm, spaced evenly over the fissile slabs.
std::vector<float> first_source(const Protocol& protocol);

// Returns an executor that shares the job among this many threads of the CPU.
std::unique_ptr<Executor> make_cpu_executor(const Job& job, int threads);

}  // namespace kerma::criticality
