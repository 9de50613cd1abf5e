// Ranks of unequal and changing speed must still run every history once.
#include "engine/rounds.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <barrier>
#include <future>
#include <numeric>
#include <thread>

#include "engine/backlog.hpp"
#include "engine/partition.hpp"

namespace kerma {
namespace {

TEST(Backlog, IsCutByTheSpeedsOfUnequalRanks) {
  const Backlog all =
      Backlog::from_text(Backlog({50, 4050}).text() + Backlog({1ULL << 40, (1ULL << 40) + 6000}).text());
  const std::vector<double> speeds = {6, 1, 3};
  EXPECT_EQ(all.part(speeds, 0).text(), "50 4050 1099511627776 1099511629776 ");
  EXPECT_EQ(all.part(speeds, 1).text(), "1099511629776 1099511630776 ");
  EXPECT_EQ(all.part(speeds, 2).text(), "1099511630776 1099511633776 ");
  EXPECT_EQ(Backlog({7, 8}).part(speeds, 0).count(), 0);
  EXPECT_THAT(Backlog({7, 8}).part(speeds, 2).ranges({5, 64}), testing::ElementsAre(HistoryRange{2, 1, 1}));
}

struct Meeting {
  static constexpr int kRanks = 3;

  std::barrier<> barrier{kRanks};
  std::vector<std::string> texts = std::vector<std::string>(kRanks);
};

class ThreadCommunicator : public SingleProcess {
 public:
  ThreadCommunicator(Meeting& meeting, int rank) : meeting_(meeting), rank_(rank) {}

  Place place() const override { return {rank_, Meeting::kRanks}; }
  std::vector<std::string> gather(const std::string& text) override {
    meeting_.texts.at(static_cast<std::size_t>(rank_)) = text;
    meeting_.barrier.arrive_and_wait();
    std::vector<std::string> texts = meeting_.texts;
    meeting_.barrier.arrive_and_wait();
    return texts;
  }
  std::uint64_t broadcast(std::uint64_t value) override {
    return std::stoull(gather(std::to_string(value)).front());
  }
  std::vector<HistoryRange> share(HistoryLayout layout, Round round) override {
    return partition(layout, round, Meeting::kRanks).at(static_cast<std::size_t>(rank_));
  }

 private:
  Meeting& meeting_;
  int rank_;
};

// This executor records its histories, and sleeps for each. It sleeps for one duration in its first run, and
// for another from then on.
struct Sleeper : Executor {
  std::array<int, 2> microseconds = {};
  bool suits = true;
  int runs = 0;
  std::size_t first_run = 0;  // This is the number of histories in the first run.
  std::vector<std::uint64_t> numbers;

  std::string description() const override { return ""; }
  std::uint64_t short_round() const override { return 1000; }
  bool suits_short_runs() const override { return suits; }
  std::vector<RoundTally> run(const std::vector<WorkList>& lists) override {
    const std::size_t before = numbers.size();
    const WorkView view = lists.at(0).view();
    for (std::uint64_t index = 0; index < view.chunks; ++index) {
      for (std::uint32_t offset = 0; offset < view.chunk(index).count; ++offset)
        numbers.push_back(view.history(view.chunk(index), offset).number);
    }
    if (runs == 0) first_run = numbers.size();
    std::this_thread::sleep_for(std::chrono::microseconds(microseconds.at(runs++ == 0 ? 0 : 1)) *
                                (numbers.size() - before));
    return {RoundTally(2)};
  }
  std::vector<std::uint64_t> cells(std::uint32_t /*first*/) const override { return {}; }
  void begin(const Stage& /*stage*/) override {}
};

using Sleepers = std::array<Sleeper, Meeting::kRanks>;

// Returns executors of which the last rank's is by far the fastest in the first round, and by far the slowest
// from then on.
Sleepers with_one_that_slows_down() {
  Sleepers sleepers;
  sleepers[0].microseconds = sleepers[1].microseconds = {400, 1};
  sleepers[2].microseconds = {50, 500};
  return sleepers;
}

// The run has so few histories that its second round is its last.
void expect_each_history_once(Sleepers& sleepers) {
  constexpr std::uint64_t kHistories = 3600;
  Meeting meeting;
  std::vector<std::future<void>> ranks;
  ranks.reserve(sleepers.size());
  for (std::size_t rank = 0; rank < sleepers.size(); ++rank) {
    ranks.push_back(std::async(std::launch::async, [&, rank] {
      ThreadCommunicator comm(meeting, static_cast<int>(rank));
      Rounds(sleepers.at(rank), comm, {3, 2}, {1, 2}).run_until(kHistories, [](std::uint64_t, double) {});
    }));
  }
  for (std::future<void>& rank : ranks) rank.get();
  std::vector<std::uint64_t> numbers;
  for (const Sleeper& sleeper : sleepers)
    numbers.insert(numbers.end(), sleeper.numbers.begin(), sleeper.numbers.end());
  std::ranges::sort(numbers);
  std::vector<std::uint64_t> all(kHistories);
  std::iota(all.begin(), all.end(), 0);
  EXPECT_EQ(numbers, all);
}

TEST(Rounds, HandOnWhatARankThatSlowsDownHasLeft) {
  Sleepers sleepers = with_one_that_slows_down();
  expect_each_history_once(sleepers);
  // Histories are dealt in the order of the ranks.
  EXPECT_GT(std::ranges::max(sleepers[0].numbers), sleepers[2].numbers.at(sleepers[2].first_run));
}

// Ranks may have different numbers of threads. A rank that ran in passes while the others did not would wait
// for ever.
TEST(Rounds, TakeNoPassesUnlessTheySuitEveryRank) {
  Sleepers sleepers = with_one_that_slows_down();
  sleepers[1].suits = false;
  expect_each_history_once(sleepers);
  EXPECT_THAT(sleepers, testing::Each(testing::Field(&Sleeper::runs, 2)));
}

}  // namespace
}  // namespace kerma
