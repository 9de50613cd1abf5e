#include "engine/rounds.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/error.hpp"
#include "engine/stop.hpp"

namespace kerma {
namespace {

constexpr double kRoundSeconds = 1;
constexpr double kMostGrowth = 16;
// The fastest rank over the slowest.
constexpr double kUnequal = 1.15, kUnequalForPasses = 1.05, kMostUnequal = 1000;

// Unequal ranks stop after this share of the time that they should need, unless that time is very short.
constexpr double kShareOfPass = 0.75, kLeastPassSeconds = 0.01;
// Of the time left in a pass. A rank that slows down by a third in mid-piece is still on time.
constexpr double kShareOfPiece = 2.0 / 3, kLastPieceSeconds = 0.005;
// Each piece pays for a tally of its own, or for one in each rotation if they are kept apart.
constexpr std::size_t kMostSumsForPasses = 1U << 16;
constexpr double kShorterFirstRound = 8;  // It has no passes, so all wait for the slowest.

// A round's 64-bit sums leave 2^31 quanta for each of this many histories, which is over 80 times the largest
// energy that one can carry.
constexpr double kMostHistoriesPerRank = 0x1p33;

}  // namespace

Rounds::Rounds(Executor& executor, Team& team, HistoryLayout layout, TallyShape shape, bool by_rotation,
               Restart restart)
    : executor_(executor),
      team_(team),
      layout_(layout),
      by_rotation_(by_rotation),
      has_passes_(team.place().ranks > 1 && !by_rotation && shape.size() <= kMostSumsForPasses &&
                  !team.any(!executor.suits_short_runs())),
      restart_(std::move(restart)),
      tally_({shape.bins * (by_rotation ? layout.rotations + 1 : 1), shape.batches}),
      done_(team.broadcast(restart_.earlier.histories)),
      round_size_(static_cast<double>(executor.short_round()) * team.place().ranks *
                  std::min(1.0, restart_.every_seconds / kRoundSeconds)),
      saved_seconds_(restart_.earlier.seconds) {
  if (has_passes_) shorten_first_round(kShorterFirstRound);
  team.on_leader([&] {
    Tally& earlier = restart_.earlier.tally;
    if (done_ == 0) return;
    if (earlier.shape().bins != tally_.shape().bins || earlier.shape().batches != shape.batches)
      throw InputError("the checkpoint's tally does not fit this run");
    tally_ = std::move(earlier);
  });
}

Transported Rounds::run_until(std::uint64_t histories, const Report& report) {
  while (done_ < histories) {
    if (unsaved_) save_if_due();
    const double started = elapsed();
    const Round round = {
        done_, team_.broadcast(std::min(histories, done_ + static_cast<std::uint64_t>(round_size_)))};
    effort_ = {};
    if (speeds_.empty()) {
      const std::vector<HistoryRange> ranges = team_.share(layout_, round);
      team_.together([&] { run(ranges); });
    } else {
      run_by_speed(round);
    }
    compare_speeds(effort_.speed());
    done_ = round.end;
    unsaved_ = true;
    const double rate = static_cast<double>(round.end - round.begin) / (elapsed() - started);
    const double most =
        kMostHistoriesPerRank *
        (speeds_.empty() ? team_.place().ranks
                         : std::reduce(speeds_.begin(), speeds_.end()) / std::ranges::max(speeds_));
    round_size_ = std::clamp(
        std::min(kMostGrowth * round_size_, std::min(kRoundSeconds, restart_.every_seconds) * rate),
        static_cast<double>(Chunk::kSize), most);
    report(done_, elapsed());
  }
  return total();
}

void Rounds::next(const Stage& stage) {
  team_.together([&] { executor_.begin(stage); });
  restart_.earlier.cells.clear();
  unsaved_ = false;
  done_ = 0;
}

// In passes, all stop together before the end of the round, and what is left is shared out again.
void Rounds::run_by_speed(Round round) {
  for (Backlog left(round); left.count() > 0;) {
    const double seconds = static_cast<double>(left.count()) / std::reduce(speeds_.begin(), speeds_.end());
    Backlog mine = left.part(speeds_, team_.place().rank);
    if (!has_passes_ || seconds < kLeastPassSeconds)
      return team_.together([&] { run(mine.ranges(layout_)); });
    team_.together([&] { run_for(kShareOfPass * seconds, mine); });
    const std::vector<std::string> texts = team_.gather(mine.text());
    left = Backlog::from_text(std::accumulate(texts.begin(), texts.end(), std::string()));
  }
}

// The pieces shrink towards the deadline, since all wait for the rank that is most late.
void Rounds::run_for(double seconds, Backlog& mine) {
  const double deadline = elapsed() + seconds;
  while (seconds > 0 && mine.count() > 0) {
    const double speed =
        effort_.histories > 0 ? effort_.speed() : speeds_[static_cast<std::size_t>(team_.place().rank)];
    const bool is_last = seconds <= kLastPieceSeconds;
    const double count = std::ceil(speed * seconds * (is_last ? 1 : kShareOfPiece));
    run(mine.take(static_cast<std::uint64_t>(count)).ranges(layout_));
    seconds = is_last ? 0 : deadline - elapsed();
  }
}

// Shares that have once followed the speeds go on doing so: rotations differ in cost, so dealing them out
// again would only show the same difference.
void Rounds::compare_speeds(double mine) {
  std::vector<double> speeds;
  for (const std::string& text : team_.gather(std::to_string(std::llround(mine))))
    speeds.push_back(std::stod(text));
  const auto [least, most] = std::ranges::minmax(speeds);
  const double unequal = has_passes_ ? kUnequalForPasses : kUnequal;
  if (least == 0 || (speeds_.empty() && most < unequal * least)) return;
  for (double& speed : speeds) speed = std::max(speed, most / kMostUnequal);
  speeds_ = std::move(speeds);
}

void Rounds::save_if_due() {
  const bool stopping = team_.any(stop_wanted());
  const bool due = team_.broadcast(elapsed() - saved_seconds_ >= restart_.every_seconds ? 1 : 0) == 1;
  if (restart_.save && (stopping || due)) {
    Transported state = total();
    state.cells = cells();
    team_.on_leader([&] { restart_.save(state); });
    saved_seconds_ = elapsed();
  }
  if (stopping) throw Stopped("stopped by a signal");
}

Transported Rounds::total() {
  Tally sum = team_.sum(tally_);
  return {std::move(sum), done_, elapsed()};
}

void Rounds::run(const std::vector<HistoryRange>& ranges) {
  const double begun = elapsed();
  add_to_tally(ranges);
  for (const HistoryRange& range : ranges) effort_.histories += range.count;
  effort_.seconds += elapsed() - begun;
}

// A rotation that is run alone needs no number carried by its particles.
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

std::vector<std::uint64_t> Rounds::cells() {
  std::vector<std::uint64_t> words;
  team_.together([&] {
    words = executor_.cells();
    if (words.empty()) return;
    const std::vector<std::uint64_t>& earlier = restart_.earlier.cells;
    KERMA_ASSERT(earlier.empty() || earlier.size() + 1 == words.size());
    for (std::size_t i = 0; i < earlier.size(); ++i)
      words.back() += __builtin_add_overflow(words[i], earlier[i], &words[i]) ? 1U : 0U;
    const std::uint64_t most = ~std::uint64_t{0} / static_cast<std::uint64_t>(team_.place().ranks);
    if (words.back() > 0 || std::ranges::max(words) > most)
      throw RunError("a cell of the map overflowed; run fewer histories, or use smaller voxels");
    words.pop_back();
  });
  team_.sum_words(words);
  return words;
}

double Rounds::elapsed() const {
  return restart_.earlier.seconds +
         std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

}  // namespace kerma
