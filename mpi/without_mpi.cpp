// Takes the place of the MPI communicator in a build without MPI.
#include "kerma/errors.hpp"
#include "kerma/ranks.hpp"
#include "mpi/launch.hpp"

namespace kerma {

Ranks Ranks::join(const Log& /*log*/) {
  if (find_launch().processes == 1) return {};
  throw InputError(
      "several tasks were started, but this build of kerma has no MPI, so each would repeat the same work "
      "into the "
      "same files; start one task, or build kerma with -DKERMA_MPI=ON");
}

Ranks Ranks::of_mpi_communicator(int /*handle*/) {
  throw InputError(
      "this build of kerma has no MPI, so it takes no communicator; build kerma from its source where MPI is "
      "installed");
}

}  // namespace kerma
