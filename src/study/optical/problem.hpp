// A protocol for light as tables, ready to transport.
#pragma once

#include "study/optical/protocol.hpp"

namespace kerma::optical {

class Problem {
 public:
  explicit Problem(Protocol protocol);

  const Protocol& protocol() const { return protocol_; }
  // The problem must outlive these two.
  Job job() const;
  std::unique_ptr<Executor> cpu_executor(int threads) const;

 private:
  Protocol protocol_;
  std::vector<Medium> media_;
  std::vector<Deflection> deflections_;
  std::vector<AliasEntry> by_power_;
  std::vector<std::uint32_t> surface_;
};

}  // namespace kerma::optical
