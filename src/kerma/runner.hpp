// The runner, at which every run starts. It owns the device and the caches.
//
// A runner keeps the phantoms, tables, beams and CTDI values that it has built, so a second scan of a phantom
// costs little more than its transport. It prints nothing and shares nothing with other runners. Use each
// runner from one thread at a time.
#pragma once

#include <filesystem>
#include <map>
#include <optional>

#include "kerma/control.hpp"
#include "kerma/protocol.hpp"
#include "kerma/ranks.hpp"
#include "kerma/result.hpp"

namespace kerma {

class Session;

enum class Backend : std::uint8_t {
  kAuto,  // kAuto takes the GPU if every rank has one, and otherwise the CPU.
  kGpu,
  kCpu,
};

struct RunnerOptions {
  static constexpr int kMaxThreads = 1024;

  Backend backend = Backend::kAuto;
  // This is the number of CPU threads on each rank. Zero takes the rank's share of the cores.
  int threads = 0;
  Log log = {};
  // This folder holds the built-in protocols/ and phantoms/. If it is empty, default_data_folder() is taken.
  std::filesystem::path data_folder = {};
  Ranks ranks = {};
  // The caches in host memory and in GPU memory are held within these sizes, except that the newest entry of
  // each kind is always kept. With zero, nothing is kept from one run to the next.
  std::size_t host_cache_bytes = std::size_t{1} << 30;
  std::size_t device_cache_bytes = std::size_t{1} << 30;
};

// Where a run keeps its checkpoints and writes its result.
struct RunFolder {
  std::filesystem::path path;
  bool force = false;   // Whether to replace an earlier result.
  bool resume = false;  // Whether to go on from a checkpoint or a result that is there.
};

// How often one kind of cached thing was built, and how often it was reused instead.
struct CacheCounts {
  std::uint64_t built = 0, reused = 0;
};

class Runner {
 public:
  explicit Runner(RunnerOptions options = {});
  Runner(Runner&&) noexcept;
  Runner& operator=(Runner&&) noexcept;
  ~Runner();

  // `name` is that of a built-in phantom, or the path of any file or folder that the key `phantom` takes.
  Phantom load_phantom(const std::string& name);
  // Loads the value of the protocol's key `phantom`. Its other keys are not read.
  Phantom load_phantom(const Protocol& protocol);
  // Lets the requests of kerma/workflows.hpp name this memory file, for as long as the caller keeps it.
  void offer(const MemoryFile& file);

  // Runs the protocol, and writes nothing.
  Result run(const Protocol& protocol, const Control& control = {});
  // Runs the protocol with checkpoints, and saves the result. It returns nothing if it was asked to resume
  // and the folder already holds the finished result.
  std::optional<Result> run_into(const Protocol& protocol, const RunFolder& folder,
                                 const Control& control = {});

  // Whether the runs are on the GPU. Throws InputError if a GPU was demanded and there is none.
  bool uses_gpu();
  const std::filesystem::path& data_folder() const;
  // Returns the counts for each kind of cached object. A world is the geometry and the cross sections that
  // transport reads of a phantom. The kinds are "phantom", "phantom on a table", "world", "world on the GPU",
  // "spectrum", "beam" and "CTDI".
  std::map<std::string, CacheCounts> cache_counts() const;

  // Only kerma's own code should call session().
  Session& session() { return *session_; }

 private:
  std::unique_ptr<Session> session_;
};

// Returns KERMA_DATA_DIR if that is set. Otherwise it returns the nearest folder above kerma's
// library or program that has the built-in files, or whose share/kerma has them. The last resort is the
// source tree of this build.
std::filesystem::path default_data_folder();

// Returns the release, then "+" and a digest of the sources.
std::string version();
// Returns the compiler, the libraries and the back ends of this build.
std::string build_description();

}  // namespace kerma
