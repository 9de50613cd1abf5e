#include "run/session.hpp"

#include <fmt/format.h>
#include <omp.h>

#include <array>

namespace kerma {
namespace {

// Sets the number of threads of the calling thread's parallel regions, and puts it back afterwards.
class ThreadCount {
 public:
  explicit ThreadCount(int threads) : earlier_(omp_get_max_threads()) { omp_set_num_threads(threads); }
  ThreadCount(const ThreadCount&) = delete;
  ThreadCount& operator=(const ThreadCount&) = delete;
  ~ThreadCount() { omp_set_num_threads(earlier_); }

 private:
  int earlier_;
};

}  // namespace

Session::Session(RunnerOptions options)
    : options_(std::move(options)),
      workspace_(std::make_shared<Workspace>(
          Workspace{std::filesystem::absolute(options_.data_folder.empty() ? default_data_folder()
                                                                           : options_.data_folder),
                    Cache(options_.host_cache_bytes)})),
      hardware_(options_, comm()) {
  if (options_.threads < 0 || options_.threads > RunnerOptions::kMaxThreads)
    throw InputError(
        fmt::format("threads: {} is not from 0 to {}", options_.threads, RunnerOptions::kMaxThreads));
}

void Session::serve(const std::function<void()>& work) {
  const ThreadCount threads(hardware_.threads());
  warned_.clear();
  last_hardware_.clear();
  try {
    work();
  } catch (const Stopped&) {
    throw;
  } catch (const CollectiveError& error) {
    error.throw_for_caller();
  } catch (const std::exception& error) {
    const CollectiveError own = CollectiveError::from(error);
    if (comm().place().ranks > 1) throw RankError(own.is_bad_input(), own.what());
    own.throw_for_caller();
  }
}

std::map<std::string, CacheCounts> Session::cache_counts() const {
  std::map<std::string, CacheCounts> all;
  for (const Cache* cache :
       std::array<const Cache*, 3>{&workspace_->cache, &workspace_->ctdi_cache, &hardware_.device_cache()}) {
    for (const auto& [kind, counts] : cache->counts()) all[kind] = {counts.built, counts.reused};
  }
  return all;
}

RunContext Session::context(const Control& control) {
  hardware_.choose();
  RunContext context = {comm(), hardware_};
  if (control.progress && comm().is_root()) context.report = control.progress;
  context.restart.stop = control.stop;
  context.on_start = [this](const std::string& executor) { announce(executor); };
  return context;
}

void Session::announce(const std::string& executor) {
  const bool is_first = last_hardware_.empty();
  const int ranks = comm().place().ranks;
  last_hardware_ = ranks > 1 ? fmt::format("{} ranks, each {}", ranks, executor) : executor;
  if (!is_first) return;
  const Hardware::Choice& choice = hardware_.choose();
  if (!choice.warning.empty()) log({Message::Kind::kWarning, choice.warning});
  log_status(
      fmt::format("Running on {}{}", last_hardware_, choice.note.empty() ? "" : " (" + choice.note + ")"));
}

void Session::log(const Message& message) {
  if (options_.log && comm().is_root()) options_.log(message);
}

void Session::log_status(const std::string& text) { log({Message::Kind::kStatus, text}); }

void Session::log_step(std::size_t done, std::size_t steps, const std::string& text) {
  log({Message::Kind::kStatus, fmt::format("[{}/{}] {}", done, steps, text), done, steps});
}

void Session::log_warnings(const InputFiles& inputs, const std::string& prefix) {
  for (const std::string& warning : inputs.warnings()) {
    if (warned_.insert(warning).second) log({Message::Kind::kWarning, prefix + warning});
  }
}

void Session::check_ranks_agree(const std::string& facts) {
  const std::vector<std::string> all = comm().gather(version() + facts);
  for (std::size_t rank = 1; rank < all.size(); ++rank) {
    if (all[rank] != all[0])
      throw CollectiveError(
          true,
          fmt::format("rank {} has another build of kerma, other options or other input files than rank 0",
                      rank));
  }
}

}  // namespace kerma
