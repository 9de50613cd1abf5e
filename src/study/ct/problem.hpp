// Turns a CT protocol into the tables that transport reads: a world, which comes from the cache, and this
// run's source. The protocol must have one source; joint_run.hpp divides one that has several.
#pragma once

#include "scanner/source_tables.hpp"
#include "study/ct/model.hpp"
#include "study/ct/protocol.hpp"
#include "transport/splitting.hpp"
#include "transport/world.hpp"

namespace kerma::ct {

class Problem {
 public:
  Problem(Protocol protocol, Cache& cache);
  Problem(const Problem&) = delete;
  Problem& operator=(const Problem&) = delete;

  const Protocol& protocol() const { return protocol_; }
  const SourceTables& source() const { return source_; }

  // Whether variance reduction favours organs beyond the beam, at the cost of the others.
  bool favours_distant_organs() const { return contents_.focus && contents_.focus->is_distant; }

  HistoryLayout layout() const { return {source_.rotations(), protocol_.run.batches}; }
  TallyShape tally_shape() const;
  // Returns views of the tables for an executor. The problem must outlive the job.
  Job job() const { return job_for(source_); }
  // Returns the job in which another source irradiates the same world. Its photons must have no higher energy
  // than the problem's own, and it must outlive the job too.
  Job job_for(const SourceTables& source) const;

 private:
  Protocol protocol_;
  SourceTables source_;
  Contents contents_;
  std::shared_ptr<const World> world_;
  Splitting splitting_;
};

// Returns an executor that shares the job among this many threads of the CPU.
std::unique_ptr<Executor> make_cpu_executor(const Job& job, int threads);

}  // namespace kerma::ct
