// Implements the communicator with MPI, and decides whether this process needs to start MPI at all.

#include <fmt/format.h>
#include <mpi.h>

#include <algorithm>
#include <numeric>

#include "core/error.hpp"
#include "engine/communicator.hpp"
#include "engine/partition.hpp"
#include "kerma/ranks.hpp"
#include "mpi/launch.hpp"

namespace kerma {
namespace {

std::vector<int> offsets_of(const std::vector<int>& sizes) {
  std::vector<int> offsets(sizes.size() + 1);
  std::partial_sum(sizes.begin(), sizes.end(), offsets.begin() + 1);
  return offsets;
}

// No return code is checked here, because the communicator's error handler ends the job on any failed call.
class MpiCommunicator final : public Communicator {
 public:
  // The messages go over a duplicate of `ranks`, so that they cannot be confused with the caller's.
  MpiCommunicator(MPI_Comm ranks, bool ends_mpi) : ends_mpi_(ends_mpi) {
    MPI_Comm_dup(ranks, &comm_);
    MPI_Comm_set_errhandler(comm_, MPI_ERRORS_ARE_FATAL);
    MPI_Comm_rank(comm_, &place_.rank);
    MPI_Comm_size(comm_, &place_.ranks);
    MPI_Comm node = MPI_COMM_NULL;
    MPI_Comm_split_type(comm_, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &place_.rank_on_node);
    MPI_Comm_size(node, &place_.ranks_on_node);
    MPI_Comm_free(&node);
  }

  MpiCommunicator(const MpiCommunicator&) = delete;
  MpiCommunicator& operator=(const MpiCommunicator&) = delete;

  // The launcher kills every rank once one has failed, so no rank may exit before the root rank has printed
  // the error.
  ~MpiCommunicator() override {
    int has_ended = 0;
    MPI_Finalized(&has_ended);
    if (has_ended != 0) return;
    if (ends_mpi_) MPI_Barrier(comm_);
    MPI_Comm_free(&comm_);
    if (ends_mpi_) MPI_Finalize();
  }

  Place place() const override { return place_; }

  std::vector<std::string> gather(const std::string& text) override {
    const int size = static_cast<int>(text.size());
    std::vector<int> sizes(ranks());
    MPI_Allgather(&size, 1, MPI_INT, sizes.data(), 1, MPI_INT, comm_);
    const std::vector<int> offsets = offsets_of(sizes);
    std::vector<std::string> texts(ranks());
    if (offsets.back() == 0) return texts;
    std::string all(static_cast<std::size_t>(offsets.back()), '\0');
    MPI_Allgatherv(text.data(), size, MPI_CHAR, all.data(), sizes.data(), offsets.data(), MPI_CHAR, comm_);
    for (std::size_t i = 0; i < ranks(); ++i)
      texts[i].assign(all.begin() + offsets[i], all.begin() + offsets[i + 1]);
    return texts;
  }

  std::uint64_t broadcast(std::uint64_t value) override {
    MPI_Bcast(&value, 1, MPI_UINT64_T, 0, comm_);
    return value;
  }

  std::vector<HistoryRange> share(HistoryLayout layout, Round round) override {
    constexpr int kWords = sizeof(HistoryRange) / sizeof(std::uint64_t);
    std::vector<HistoryRange> all;
    std::vector<int> sizes;
    if (is_root()) {
      for (const std::vector<HistoryRange>& part : partition(layout, round, place_.ranks)) {
        all.insert(all.end(), part.begin(), part.end());
        sizes.push_back(kWords * static_cast<int>(part.size()));
      }
    }
    int size = 0;
    MPI_Scatter(sizes.data(), 1, MPI_INT, &size, 1, MPI_INT, 0, comm_);
    std::vector<HistoryRange> mine(static_cast<std::size_t>(size / kWords));
    MPI_Scatterv(all.data(), sizes.data(), offsets_of(sizes).data(), MPI_UINT64_T, mine.data(), size,
                 MPI_UINT64_T, 0, comm_);
    return mine;
  }

  Tally sum(const Tally& tally) override {
    std::vector<std::uint64_t> digits = tally.digits();
    sum_words(digits);
    return Tally::from_digits(tally.shape(), digits);
  }

  // The sum is made in pieces, because the MPI library allocates a buffer as large as each message.
  void sum_words(std::vector<std::uint64_t>& words) override {
    constexpr std::size_t kPiece = std::size_t{1} << 22;
    for (std::size_t first = 0; first < words.size(); first += kPiece) {
      MPI_Allreduce(MPI_IN_PLACE, &words[first], static_cast<int>(std::min(kPiece, words.size() - first)),
                    MPI_UINT64_T, MPI_SUM, comm_);
    }
  }

  void abort(int exit_status) override { MPI_Abort(comm_, exit_status); }

 private:
  std::size_t ranks() const { return static_cast<std::size_t>(place_.ranks); }

  MPI_Comm comm_ = MPI_COMM_NULL;
  bool ends_mpi_;
  Place place_;
};

}  // namespace

Ranks Ranks::join(const Log& log) {
  const Launch launch = find_launch();
  if (launch.processes == 1) return {};
  if (launch.wire_up == WireUp::kNone) refuse_copies(launch);
  // An Open MPI that was built without PMI-2 ends the process inside MPI_Init, with advice that helps only
  // those who build MPI. The hint for the user must therefore be printed first.
  if (launch.wire_up == WireUp::kSlurmPmi2 && launch.is_first && log)
    log({Message::Kind::kStatus,
         "kerma: joining the tasks through PMI-2; if MPI cannot, give srun --mpi=pmix"});
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  auto comm = std::make_shared<MpiCommunicator>(MPI_COMM_WORLD, true);
  // An MPI that does not understand its launcher may start each process as the only rank of its own world.
  if (comm->place().ranks < launch.processes) refuse_copies(launch);
  return Ranks(std::move(comm));
}

Ranks Ranks::of_mpi_communicator(int handle) {
  int has_started = 0;
  MPI_Initialized(&has_started);
  if (has_started == 0)
    throw InputError(
        "the communicator is not of the MPI library that kerma was built with, or MPI has not been started");
  if (MPI_Comm_f2c(handle) == MPI_COMM_NULL)
    throw InputError("this process is not a rank of the communicator");
  return Ranks(std::make_shared<MpiCommunicator>(MPI_Comm_f2c(handle), false));
}

}  // namespace kerma
