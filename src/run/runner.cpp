#include "kerma/runner.hpp"

#include "run/run_in_folder.hpp"

namespace kerma {

Runner::Runner(RunnerOptions options) : session_(std::make_unique<Session>(std::move(options))) {}
Runner::Runner(Runner&&) noexcept = default;
Runner& Runner::operator=(Runner&&) noexcept = default;
Runner::~Runner() = default;

Phantom Runner::load_phantom(const std::string& name) {
  return load_phantom(Protocol::parse("{phantom: none}").with_text("phantom", name, "Runner::load_phantom"));
}

Phantom Runner::load_phantom(const Protocol& protocol) {
  std::shared_ptr<const LoadedPhantom> loaded;
  session_->serve([&] {
    InputFiles inputs = session_->inputs();
    session_->comm().on_all([&] {
      loaded = kerma::load_phantom(protocol.source().read(inputs), air(), inputs, protocol.source().phantom,
                                   Keep::kAlsoImages);
    });
    session_->log_warnings(inputs);
  });
  return {std::move(loaded), protocol.source().memory_files};
}

void Runner::offer(const MemoryFile& file) { session_->inputs().offer(file.held()); }

Result Runner::run(const Protocol& protocol, const Control& control) {
  std::shared_ptr<ResultData> result;
  session_->serve([&] {
    if (session_->comm().any(control.stop.stop_requested())) throw Stopped("the run was asked to stop");
    Simulation simulation(*session_, protocol.source());
    result = std::make_shared<ResultData>(simulation.run({}, control));
    simulation.add_report(protocol.name(), *result);
    result->restart.state.cells = std::vector<std::uint64_t>();
  });
  return Result(std::move(result));
}

std::optional<Result> Runner::run_into(const Protocol& protocol, const RunFolder& folder,
                                       const Control& control) {
  std::optional<ResultData> result;
  session_->serve([&] { result = run_in_folder(*session_, protocol.source(), folder, control); });
  return result ? std::optional(Result(std::make_shared<ResultData>(std::move(*result)))) : std::nullopt;
}

bool Runner::uses_gpu() {
  bool has_gpu = false;
  session_->serve([&] { has_gpu = session_->hardware().choose().gpu.has_value(); });
  return has_gpu;
}

const std::filesystem::path& Runner::data_folder() const { return session_->data_folder(); }

std::map<std::string, CacheCounts> Runner::cache_counts() const { return session_->cache_counts(); }

}  // namespace kerma
