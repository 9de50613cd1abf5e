// A projection protocol as tables, ready to transport.
#pragma once

#include "scanner/source_tables.hpp"
#include "study/projection/model.hpp"
#include "study/projection/protocol.hpp"
#include "transport/world.hpp"

namespace kerma::projection {

class Problem {
 public:
  explicit Problem(Protocol protocol);
  Problem(const Problem&) = delete;
  Problem& operator=(const Problem&) = delete;

  const Protocol& protocol() const { return protocol_; }
  const SourceTables& source() const { return source_; }
  Job job() const;

  // The problem must outlive it.
  std::unique_ptr<Executor> cpu_executor(int threads) const;

 private:
  Protocol protocol_;
  SourceTables source_;
  World world_;
  std::vector<Pose> poses_;
};

}  // namespace kerma::projection
