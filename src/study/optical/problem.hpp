// Turns an optical protocol into the tables that transport reads.
#pragma once

#include "study/optical/protocol.hpp"

namespace kerma::optical {

class Problem {
 public:
  explicit Problem(Protocol protocol);

  const Protocol& protocol() const { return protocol_; }
  // Returns views of the tables for an executor. The problem must outlive the job.
  Job job() const;
  // Returns the bin of the tally for the first direction of the protocol's interfaces.
  std::uint32_t first_interface_bin() const;

 private:
  Protocol protocol_;
  std::vector<Medium> media_;
  std::vector<Deflection> deflections_;
  std::vector<AliasEntry> by_power_;  // This table samples an emitter in proportion to its power.
  std::vector<std::uint32_t> surface_;
  std::vector<InnerFace> inner_faces_;
};

// Returns an executor that shares the job among this many threads of the CPU.
std::unique_ptr<Executor> make_cpu_executor(const Job& job, int threads);

}  // namespace kerma::optical
