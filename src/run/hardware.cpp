#include "run/hardware.hpp"

#include <fmt/format.h>
#include <omp.h>
#include <algorithm>

#include "run/binding.hpp"
#include "run/gpu.hpp"
#include "study/criticality/bank.hpp"
#include "study/criticality/problem.hpp"
#include "study/ct/problem.hpp"
#include "study/optical/problem.hpp"
#include "study/projection/problem.hpp"

namespace kerma {
namespace {

// Returns why some rank has no GPU, or an empty text if every rank has one.
std::string missing_gpu(const gpu::Availability& mine, Communicator& comm) {
  const std::vector<std::string> reasons = comm.gather(mine.why_none);
  for (std::size_t rank = 0; rank < reasons.size(); ++rank) {
    if (!reasons[rank].empty())
      return rank == 0 ? reasons[0] : fmt::format("on rank {}, {}", rank, reasons[rank]);
  }
  return "";
}

}  // namespace

Hardware::Hardware(const RunnerOptions& options, Communicator& comm)
    : wanted_(options.backend),
      threads_(options.threads > 0 ? options.threads : default_threads(comm.place())),
      comm_(comm),
      device_cache_(options.device_cache_bytes) {}

void Hardware::warm_up() {
  if (wanted_ == Backend::kCpu || warming_.valid()) return;
  warming_ = std::async(std::launch::async, [place = comm_.place()] {
    if (const int devices = gpu::probe().devices; devices > 0) gpu::warm_up(gpu_of(place, devices));
  });
}

const Hardware::Choice& Hardware::choose() {
  if (choice_) return *choice_;
  const gpu::Availability gpus =
      wanted_ == Backend::kCpu ? gpu::Availability{0, "not asked for"} : gpu::probe();
  const std::string missing = missing_gpu(gpus, comm_);
  if (wanted_ == Backend::kGpu && !missing.empty())
    throw CollectiveError(true, "--backend gpu: there is no usable GPU: " + missing);
  const Communicator::Place place = comm_.place();
  Choice choice;
  if (missing.empty()) {
    choice.gpu = gpu_of(place, gpus.devices);
    if (place.ranks > 1) choice.warning = sharing_of_gpus(comm_.gather(gpu::uuid_of(*choice.gpu)));
  } else {
    if (wanted_ == Backend::kAuto) choice.note = "no GPU: " + missing;
    if (is_starved_of_cores(place))
      choice.note +=
          std::string(choice.note.empty() ? "" : "; ") + "mpirun --bind-to none would free more cores";
  }
  return choice_.emplace(std::move(choice));
}

template <class Job>
std::unique_ptr<Executor> Hardware::make_on_choice(const Job& job) {
  const std::optional<int> device = choice_.value().gpu;
  // A thread that shares the cores with others has limited its own number of OpenMP threads.
  return device ? gpu::make_executor(job, *device, device_cache_)
                : make_cpu_executor(job, std::min(threads_, omp_get_max_threads()));
}

std::unique_ptr<Executor> Hardware::make(const ct::Job& job) { return make_on_choice(job); }

std::unique_ptr<Executor> Hardware::make(const projection::Job& job) { return make_on_choice(job); }

std::unique_ptr<Executor> Hardware::make(const optical::Job& job) { return make_on_choice(job); }

std::unique_ptr<Executor> Hardware::make(const criticality::Job& job) { return make_on_choice(job); }

std::unique_ptr<criticality::FissionBank> Hardware::make_bank(const criticality::BankView& shape) {
  const std::optional<int> device = choice_.value().gpu;
  return device ? gpu::make_bank(shape, *device) : make_cpu_bank(shape);
}

}  // namespace kerma
