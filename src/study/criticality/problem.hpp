// A criticality protocol as tables, ready to transport.
#pragma once

#include <memory>

#include "study/criticality/model.hpp"
#include "study/criticality/protocol.hpp"

namespace kerma::criticality {

class Problem {
 public:
  explicit Problem(Protocol protocol);

  const Protocol& protocol() const { return protocol_; }
  // The problem must outlive these two.
  Job job() const;
  std::unique_ptr<Executor> cpu_executor(int threads) const;

 private:
  Protocol protocol_;
  std::vector<Extent> extents_;
  std::vector<Reactions> reactions_;
};

}  // namespace kerma::criticality
