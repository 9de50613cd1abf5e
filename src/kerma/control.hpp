// The means by which a caller follows long work, and stops it.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

namespace kerma {

// The library prints nothing. What it has to say goes to the caller as messages, on the root rank (MPI rank
// 0) only.
struct Message {
  enum class Kind : std::uint8_t {
    kWarning,  // The input can be used, but perhaps not as its author meant.
    kStatus,   // A status says what is being done, such as which hardware has been chosen.
  };

  Kind kind = Kind::kStatus;
  std::string text;
  // A status of work that has many steps, such as the cases of a sweep, also counts them. Otherwise both are
  // 0.
  std::size_t steps_done = 0, steps = 0;
};

using Log = std::function<void(const Message&)>;

// How far the transport of one run has come.
struct Progress {
  // `done` and `total` count histories. For a run that stops at a given precision, `total` is an estimate.
  std::uint64_t done = 0, total = 0;
  double seconds = 0;  // This is the wall time spent on transport so far.
};

// A StopToken asks a run to stop once the histories in progress are finished, which takes about a second.
// Copies of a token share one request. Any thread may make the request, and so may a signal handler.
class StopToken {
 public:
  void request_stop() { *requested_ = true; }
  bool stop_requested() const { return *requested_; }

 private:
  std::shared_ptr<std::atomic<bool>> requested_ = std::make_shared<std::atomic<bool>>(false);
};

// A caller passes a Control to each long-running function, in order to follow its progress and to stop it.
struct Control {
  std::function<void(const Progress&)> progress = {};  // The root rank calls it about once a second.
  StopToken stop = {};
  double checkpoint_seconds = 300;  // Work that writes files saves its state this often.
};

}  // namespace kerma
