// The MPI ranks that share the work, or else this process alone.
//
// Every rank must make the same calls to kerma, in the same order. Rank 0, the root, plans the work, receives
// the messages and writes the files.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "kerma/control.hpp"

namespace kerma {

class Communicator;

class Ranks {
 public:
  // This process works alone, and MPI is never started.
  Ranks();
  explicit Ranks(std::shared_ptr<Communicator> communicator) : communicator_(std::move(communicator)) {}

  // Starts MPI if a launcher, such as mpirun or srun, started this process as one of several. MPI ends with
  // the last copy of the returned object. Throws InputError if there are several processes that MPI cannot
  // join.
  static Ranks join(const Log& log = {});

  // Shares the work among the ranks of a communicator of the caller's, who has started MPI and will end it.
  // `handle` is the value of MPI_Comm_c2f(). All its ranks must make this call. Throws InputError if this
  // build has no MPI, or has another MPI library than the caller.
  static Ranks of_mpi_communicator(int handle);

  bool is_root() const;
  int count() const;

  // Returns every rank's text, in the order of the ranks.
  std::vector<std::string> gather(const std::string& text);
  // Runs a step of the caller's own on every rank. If it throws on any, all ranks throw the same error.
  void on_all(const std::function<void()>& step);
  // Ends every rank with this exit status, as is needed after a RankError. It returns if there is only one
  // rank.
  void abort(int exit_status);

  // Only kerma's own code should call communicator().
  Communicator& communicator() { return *communicator_; }

 private:
  std::shared_ptr<Communicator> communicator_;
};

}  // namespace kerma
