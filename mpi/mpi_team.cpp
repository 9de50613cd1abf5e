#include "mpi/mpi_team.hpp"

#include <mpi.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <numeric>

#include "mpi/partition.hpp"

namespace kerma {
namespace {

std::vector<int> offsets_of(const std::vector<int>& sizes) {
  std::vector<int> offsets(sizes.size() + 1);
  std::partial_sum(sizes.begin(), sizes.end(), offsets.begin() + 1);
  return offsets;
}

// MPI's default error handler ends the job on any failed call.
class MpiTeam final : public Team {
 public:
  MpiTeam() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &place_.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &place_.ranks);
    MPI_Comm node = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &place_.rank_on_node);
    MPI_Comm_size(node, &place_.ranks_on_node);
    MPI_Comm_free(&node);
  }

  MpiTeam(const MpiTeam&) = delete;
  MpiTeam& operator=(const MpiTeam&) = delete;

  // The launcher kills every rank once one fails, so none may leave before the leader has said why.
  ~MpiTeam() override {
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Finalize();
  }

  Place place() const override { return place_; }

  std::vector<std::string> gather(const std::string& text) override {
    const int size = static_cast<int>(text.size());
    std::vector<int> sizes(ranks());
    MPI_Allgather(&size, 1, MPI_INT, sizes.data(), 1, MPI_INT, MPI_COMM_WORLD);
    const std::vector<int> offsets = offsets_of(sizes);
    std::vector<std::string> texts(ranks());
    if (offsets.back() == 0) return texts;
    std::string all(static_cast<std::size_t>(offsets.back()), '\0');
    MPI_Allgatherv(text.data(), size, MPI_CHAR, all.data(), sizes.data(), offsets.data(), MPI_CHAR,
                   MPI_COMM_WORLD);
    for (std::size_t i = 0; i < ranks(); ++i)
      texts[i].assign(all.begin() + offsets[i], all.begin() + offsets[i + 1]);
    return texts;
  }

  std::uint64_t broadcast(std::uint64_t value) override {
    MPI_Bcast(&value, 1, MPI_UINT64_T, 0, MPI_COMM_WORLD);
    return value;
  }

  std::vector<HistoryRange> share(HistoryLayout layout, Round round) override {
    constexpr int kWords = sizeof(HistoryRange) / sizeof(std::uint64_t);
    std::vector<HistoryRange> all;
    std::vector<int> sizes;
    if (is_leader()) {
      for (const std::vector<HistoryRange>& part : partition(layout, round, place_.ranks)) {
        all.insert(all.end(), part.begin(), part.end());
        sizes.push_back(kWords * static_cast<int>(part.size()));
      }
    }
    int size = 0;
    MPI_Scatter(sizes.data(), 1, MPI_INT, &size, 1, MPI_INT, 0, MPI_COMM_WORLD);
    std::vector<HistoryRange> mine(static_cast<std::size_t>(size / kWords));
    MPI_Scatterv(all.data(), sizes.data(), offsets_of(sizes).data(), MPI_UINT64_T, mine.data(), size,
                 MPI_UINT64_T, 0, MPI_COMM_WORLD);
    return mine;
  }

  Tally sum(const Tally& tally) override {
    std::vector<std::uint64_t> digits = tally.digits();
    sum_words(digits);
    return Tally::from_digits(tally.shape(), digits);
  }

  // In pieces, since the library takes a buffer as large as each.
  void sum_words(std::vector<std::uint64_t>& words) override {
    constexpr std::size_t kPiece = std::size_t{1} << 22;
    for (std::size_t first = 0; first < words.size(); first += kPiece) {
      MPI_Allreduce(MPI_IN_PLACE, &words[first], static_cast<int>(std::min(kPiece, words.size() - first)),
                    MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    }
  }

 private:
  std::size_t ranks() const { return static_cast<std::size_t>(place_.ranks); }

  Place place_;
};

}  // namespace

std::unique_ptr<Team> join_team() {
  // Set by mpirun, and by srun with --mpi=pmix or pmi2.
  constexpr std::array kLauncherMarks = {"OMPI_COMM_WORLD_SIZE", "PMIX_RANK", "PMI_RANK"};
  if (std::any_of(kLauncherMarks.begin(), kLauncherMarks.end(),
                  [](const char* name) { return std::getenv(name) != nullptr; })) {
    return std::make_unique<MpiTeam>();
  }
  return std::make_unique<SoloTeam>();
}

void abort_team(int exit_status) {
  int initialised = 0;
  MPI_Initialized(&initialised);
  if (initialised != 0) MPI_Abort(MPI_COMM_WORLD, exit_status);
}

}  // namespace kerma
