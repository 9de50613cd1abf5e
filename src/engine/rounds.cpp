#include "engine/rounds.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/error.hpp"

namespace kerma {
namespace {

// A round is the set of consecutive histories that the ranks run between two reports of progress. It is
// planned to take kRoundSeconds, and to be at most kMostGrowth times as large as the round before.
constexpr double kRoundSeconds = 1;
constexpr double kMostGrowth = 16;
// A round may be divided into passes. In a pass, every rank works until a common deadline, and the histories
// that are left are then shared out again.
//
// The constants here are ratios of the fastest rank's speed to the slowest's. Work is shared in proportion to
// speed once the ratio reaches kUnequal, or kUnequalForPasses if rounds are divided into passes. No rank is
// counted as more than kMostUnequal times slower than the fastest.
constexpr double kUnequal = 1.15, kUnequalForPasses = 1.05, kMostUnequal = 1000;

// The deadline of a pass comes after kShareOfPass of the time that the round's remaining histories should
// need. If that time is under kLeastPassSeconds, they are run without a deadline.
constexpr double kShareOfPass = 0.75, kLeastPassSeconds = 0.01;
// A rank works towards the deadline in pieces, each of which is one call of its executor. A piece is planned
// to take kShareOfPiece of the time that is left, or all of it once that is kLastPieceSeconds or less. A rank
// that slows down by a third during a piece is still on time.
constexpr double kShareOfPiece = 2.0 / 3, kLastPieceSeconds = 0.005;
// Each call of the executor must clear and add up a whole tally. So if the tally has more sums than this, a
// round is shared out only once, and is not divided into passes.
constexpr std::size_t kMostSumsForPasses = 1U << 16;
// Where later rounds can be shared out again part of the way through, the first round is shortened by this
// factor. No speeds are known yet, so it is shared equally, and every rank waits for the slowest.
constexpr double kShorterFirstRound = 8;

// A rank runs at most this many histories in a round. Its 63-bit sums then leave 2^30 quanta, the tally's
// units, for each history, which is three times the largest energy that a photon can carry.
constexpr double kMostHistoriesPerRank = 0x1p33;

}  // namespace

Rounds::Rounds(Executor& executor, Communicator& comm, HistoryLayout layout, TallyShape shape,
               bool by_rotation, Restart restart)
    : executor_(executor),
      comm_(comm),
      layout_(layout),
      by_rotation_(by_rotation),
      has_passes_(comm.place().ranks > 1 && !by_rotation && shape.size() <= kMostSumsForPasses &&
                  !comm.any(!executor.suits_short_runs())),
      restart_(std::move(restart)),
      tally_({shape.bins * (by_rotation ? layout.rotations + 1 : 1), shape.batches}),
      done_(comm.broadcast(restart_.earlier.histories)),
      round_size_(static_cast<double>(executor.short_round()) * comm.place().ranks *
                  std::min(1.0, restart_.every_seconds / kRoundSeconds)),
      saved_seconds_(restart_.earlier.seconds) {
  if (has_passes_) shorten_first_round(kShorterFirstRound);
  comm.on_root([&] {
    Tally& earlier = restart_.earlier.tally;
    if (done_ == 0) return;
    if (earlier.shape().bins != tally_.shape().bins || earlier.shape().batches != shape.batches)
      throw InputError("the checkpoint's tally does not fit this run");
    tally_ = std::move(earlier);
  });
}

RunState Rounds::run_until(std::uint64_t histories, const Report& report) {
  while (done_ < histories) {
    if (unsaved_) save_if_due();
    const double started = elapsed();
    const Round round = {
        done_, comm_.broadcast(std::min(histories, done_ + static_cast<std::uint64_t>(round_size_)))};
    effort_ = {};
    if (speeds_.empty()) {
      const std::vector<HistoryRange> ranges = comm_.share(layout_, round);
      comm_.on_all([&] { run(ranges); });
    } else {
      run_by_speed(round);
    }
    compare_speeds(effort_.speed());
    done_ = round.end;
    unsaved_ = true;
    const double rate = static_cast<double>(round.end - round.begin) / (elapsed() - started);
    const double most =
        kMostHistoriesPerRank *
        (speeds_.empty() ? comm_.place().ranks
                         : std::reduce(speeds_.begin(), speeds_.end()) / std::ranges::max(speeds_));
    round_size_ = std::clamp(
        std::min(kMostGrowth * round_size_, std::min(kRoundSeconds, restart_.every_seconds) * rate),
        static_cast<double>(Chunk::kSize), most);
    report(done_, elapsed());
  }
  return total();
}

void Rounds::next(const Stage& stage) {
  comm_.on_all([&] { executor_.begin(stage); });
  std::vector<std::uint64_t>& earlier = restart_.earlier.cells;
  earlier.resize(std::min(earlier.size(), 2 * std::size_t{stage.first_cell}));
  unsaved_ = false;
  done_ = 0;
}

// Shares a round in proportion to the ranks' speeds. If `has_passes_` is set, all ranks stop at a common
// deadline before the end of the round, and what is left is shared out again. Each such stretch of work is a
// pass.
void Rounds::run_by_speed(Round round) {
  for (Backlog left(round); left.count() > 0;) {
    const double seconds = static_cast<double>(left.count()) / std::reduce(speeds_.begin(), speeds_.end());
    Backlog mine = left.part(speeds_, comm_.place().rank);
    if (!has_passes_ || seconds < kLeastPassSeconds) return comm_.on_all([&] { run(mine.ranges(layout_)); });
    comm_.on_all([&] { run_for(kShareOfPass * seconds, mine); });
    const std::vector<std::string> texts = comm_.gather(mine.text());
    left = Backlog::from_text(std::accumulate(texts.begin(), texts.end(), std::string()));
  }
}

// Runs histories from this rank's backlog for about `seconds`. Each call of the executor is shorter than the
// one before, since every rank waits for the rank that overruns the deadline most.
void Rounds::run_for(double seconds, Backlog& mine) {
  const double deadline = elapsed() + seconds;
  while (seconds > 0 && mine.count() > 0) {
    const double speed =
        effort_.histories > 0 ? effort_.speed() : speeds_[static_cast<std::size_t>(comm_.place().rank)];
    const bool is_last = seconds <= kLastPieceSeconds;
    const double count = std::ceil(speed * seconds * (is_last ? 1 : kShareOfPiece));
    run(mine.take(static_cast<std::uint64_t>(count)).ranges(layout_));
    seconds = is_last ? 0 : deadline - elapsed();
  }
}

// Gathers the ranks' speeds, and decides whether to share the work by speed. Once it is shared by speed it
// stays so: rotations differ in cost, so dealing them out equally again would only bring back the same
// difference.
void Rounds::compare_speeds(double mine) {
  std::vector<double> speeds;
  for (const std::string& text : comm_.gather(std::to_string(std::llround(mine))))
    speeds.push_back(std::stod(text));
  const auto [least, most] = std::ranges::minmax(speeds);
  const double unequal = has_passes_ ? kUnequalForPasses : kUnequal;
  if (least == 0 || (speeds_.empty() && most < unequal * least)) return;
  for (double& speed : speeds) speed = std::max(speed, most / kMostUnequal);
  speeds_ = std::move(speeds);
}

void Rounds::save_if_due() {
  const bool stopping = comm_.any(restart_.stop.stop_requested());
  const bool due = comm_.broadcast(elapsed() - saved_seconds_ >= restart_.every_seconds ? 1 : 0) == 1;
  if (restart_.save && (stopping || due)) {
    RunState state = total();
    state.cells = restart_.other_words ? restart_.other_words() : cells();
    comm_.on_root([&] { restart_.save(state); });
    saved_seconds_ = elapsed();
  }
  if (stopping) throw Stopped("the run was asked to stop");
}

RunState Rounds::total() {
  Tally sum = comm_.sum(tally_);
  return {std::move(sum), done_, elapsed()};
}

void Rounds::run(const std::vector<HistoryRange>& ranges) {
  const double begun = elapsed();
  add_to_tally(ranges);
  for (const HistoryRange& range : ranges) effort_.histories += range.count;
  effort_.seconds += elapsed() - begun;
}

// To tally by rotation, each rotation is run as its own work list. Particles then need not carry their
// rotation's number.
void Rounds::add_to_tally(const std::vector<HistoryRange>& ranges) {
  if (!by_rotation_) return tally_.add(executor_.run({WorkList(layout_, ranges)}).front());
  std::vector<WorkList> lists;
  lists.reserve(ranges.size());
  for (const HistoryRange& range : ranges) lists.push_back({layout_, {range}});
  const std::vector<RoundTally> sums = executor_.run(lists);
  for (std::size_t i = 0; i < sums.size(); ++i) {
    tally_.add(sums[i]);
    tally_.add(sums[i], (ranges[i].rotation + 1) * sums[i].size());
  }
}

std::vector<std::uint64_t> Rounds::cells(std::uint32_t first) {
  std::vector<std::uint64_t> words;
  comm_.on_all([&] {
    words = executor_.cells(first);
    if (words.empty()) return;
    const std::vector<std::uint64_t>& earlier = restart_.earlier.cells;
    const std::size_t skipped = 2 * std::size_t{first};
    KERMA_ASSERT(earlier.size() < skipped + words.size());
    for (std::size_t i = 0; skipped + i < earlier.size(); ++i)
      words.back() += __builtin_add_overflow(words[i], earlier[skipped + i], &words[i]) ? 1U : 0U;
    const std::uint64_t most = ~std::uint64_t{0} / static_cast<std::uint64_t>(comm_.place().ranks);
    if (words.back() > 0 || (comm_.place().ranks > 1 && std::ranges::max(words) > most))
      throw RunError("a cell of the map overflowed; run fewer histories, or use smaller voxels");
    words.pop_back();
  });
  comm_.sum_words(words);
  return words;
}

double Rounds::elapsed() const {
  return restart_.earlier.seconds +
         std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

}  // namespace kerma
