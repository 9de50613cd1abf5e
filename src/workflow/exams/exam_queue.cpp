#include "workflow/exams/exam_queue.hpp"

#include <fmt/format.h>
#include <omp.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <span>
#include <utility>

namespace kerma::exams {
namespace {

using Clock = std::chrono::steady_clock;
using JobSpan = std::span<const ExamJob* const>;

// Each worker may hold a body, so this limit also bounds the memory.
constexpr std::size_t kMostWorkers = 32;

// Cuts the jobs into the parcels that the workers take. The exams of a parcel have one body, so that no
// worker waits for another to build it. Parcels are kept small, so that all workers end at about the same
// time.
std::vector<JobSpan> parcels_of(JobSpan jobs, std::size_t workers) {
  const std::size_t most = std::clamp<std::size_t>(jobs.size() / (8 * workers), 1, 16);
  std::vector<JobSpan> parcels;
  for (std::size_t first = 0, end = 1; first < jobs.size(); ++end) {
    if (end < jobs.size() && end - first < most && jobs[end]->first_body == jobs[first]->first_body) continue;
    parcels.push_back(jobs.subspan(first, end - first));
    first = end;
  }
  return parcels;
}

class Workers {
 public:
  Workers(JobSpan jobs, ExamSimulator& simulator, Session& session, StopToken stop)
      : simulator_(simulator), session_(session), stop_(std::move(stop)) {
    const auto threads = static_cast<std::size_t>(session.hardware().threads());
    const std::size_t count = std::min({threads, jobs.size(), kMostWorkers});
    parcels_ = parcels_of(jobs, count);
    for (std::size_t i = 0; i < count; ++i)
      running_.push_back(
          std::async(std::launch::async, [this, own = static_cast<int>(threads / count)] { work(own); }));
  }
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  ~Workers() { is_ending_ = true; }

  // Returns whether all workers have ended by this time.
  bool wait_until(Clock::time_point deadline) const {
    return std::ranges::all_of(running_, [&](const std::future<void>& one) {
      return one.wait_until(deadline) == std::future_status::ready;
    });
  }

  std::size_t finished() const { return finished_; }

  DosesByKey take_unsaved() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(unsaved_, {});
  }

  void throw_any_failure() {
    for (std::future<void>& one : running_) one.get();
  }

 private:
  void work(int threads) try {
    omp_set_num_threads(threads);
    SingleProcess alone;
    const RunContext context = {alone, session_.hardware()};
    for (std::size_t parcel = next_++; parcel < parcels_.size(); parcel = next_++) {
      for (const ExamJob* job : parcels_[parcel]) {
        if (is_ending_ || stop_.stop_requested()) return;
        InputFiles inputs = session_.inputs();
        ExamDoses doses = simulator_.simulate(*job->exam, job->choice, context, inputs);
        const std::scoped_lock lock(mutex_);
        unsaved_.emplace(job->key, std::move(doses));
        ++finished_;
      }
    }
  } catch (...) {
    is_ending_ = true;
    throw;
  }

  ExamSimulator& simulator_;
  Session& session_;
  StopToken stop_;
  std::vector<JobSpan> parcels_;
  std::atomic<std::size_t> next_ = 0, finished_ = 0;
  std::atomic<bool> is_ending_ = false;
  std::mutex mutex_;
  DosesByKey unsaved_;
  // This comes last, so that its destructor waits for the workers while the other members still exist.
  std::vector<std::future<void>> running_;
};

}  // namespace

void simulate_jobs(const std::vector<const ExamJob*>& jobs, ExamSimulator& simulator, Session& session,
                   const Control& control, DoseStore& store, DosesByKey& done) {
  constexpr double kReportSeconds = 10;
  if (jobs.empty()) return;
  const Clock::time_point start = Clock::now();
  const auto seconds = [&] { return std::chrono::duration<double>(Clock::now() - start).count(); };
  const auto step = std::chrono::duration_cast<Clock::duration>(
      std::chrono::duration<double>(std::min(1.0, control.checkpoint_seconds)));
  Workers workers(jobs, simulator, session, control.stop);
  double saved = 0, reported = 0;
  for (bool has_ended = false; !has_ended;) {
    has_ended = workers.wait_until(Clock::now() + step);
    if (has_ended || seconds() - saved >= control.checkpoint_seconds) {
      DosesByKey latest = workers.take_unsaved();
      store.save(latest);
      done.merge(latest);
      saved = seconds();
    }
    if (has_ended || seconds() - reported < kReportSeconds) continue;
    reported = seconds();
    session.log_step(workers.finished(), jobs.size(), fmt::format("exams simulated in {:.0f} s", reported));
  }
  workers.throw_any_failure();
}

}  // namespace kerma::exams
