// The fission bank in a GPU's memory, where it is also combed.
#include <array>
#include <cmath>

#include "gpu/device_memory.cuh"
#include "run/gpu.hpp"
#include "study/criticality/bank.hpp"

namespace kerma::gpu {
namespace {

using Yield = unsigned long long;

// Each thread combs one run of sites. To find the yield before it, it adds up the whole groups of runs before
// its own, and then the runs before it in that group.
struct DeviceComb {
  criticality::Comb teeth;
  std::uint32_t group_length = 0;
  Yield *of_runs = nullptr, *of_groups = nullptr, *total = nullptr;
};

__global__ void sum_yields(DeviceComb comb) {
  const std::uint32_t run = blockIdx.x * blockDim.x + threadIdx.x;
  if (run >= comb.teeth.runs()) return;
  const Yield yield = comb.of_runs[run] = comb.teeth.yield_of(run);
  atomicAdd(comb.of_groups + run / comb.group_length, yield);
  atomicAdd(comb.total, yield);
}

__global__ void draw_source(DeviceComb comb) {
  const std::uint32_t run = blockIdx.x * blockDim.x + threadIdx.x, group = run / comb.group_length;
  if (run >= comb.teeth.runs() || *comb.total == 0) return;
  Yield before = 0;
  for (std::uint32_t i = 0; i < group; ++i) before += comb.of_groups[i];
  for (std::uint32_t i = group * comb.group_length; i < run; ++i) before += comb.of_runs[i];
  comb.teeth.draw(run, before, *comb.total);
}

class DeviceBank final : public criticality::FissionBank {
 public:
  DeviceBank(criticality::BankView bank, int device) {
    check(cudaSetDevice(device), "start");
    bank.sites = memory_.allocate<std::uint64_t>(bank.slots);
    bank.source = memory_.allocate<float>(bank.histories);
    check(cudaMemset(bank.sites, 0, bank.slots * sizeof(*bank.sites)), "clear the fission bank");
    comb_.teeth = {bank, 16};
    comb_.group_length = static_cast<std::uint32_t>(std::sqrt(comb_.teeth.runs())) + 1;
    comb_.of_runs = memory_.allocate<Yield>(comb_.teeth.runs());
    comb_.total = memory_.allocate<Yield>(1 + comb_.group_length);
    comb_.of_groups = comb_.total + 1;
  }

  criticality::BankView view() override { return comb_.teeth.bank; }
  std::vector<std::uint64_t> sites() const override {
    return fetch(comb_.teeth.bank.sites, comb_.teeth.bank.slots);
  }
  std::vector<float> source() const override {
    return fetch(comb_.teeth.bank.source, comb_.teeth.bank.histories);
  }
  void set_sites(const std::vector<std::uint64_t>& sites) override { send(sites, view().sites); }
  void set_source(const std::vector<float>& source) override { send(source, view().source); }

  bool comb(double offset) override {
    constexpr unsigned kThreads = 128;
    comb_.teeth.offset = offset;
    check(cudaMemset(comb_.total, 0, (1 + comb_.group_length) * sizeof(Yield)), "comb the fission bank");
    std::array<void*, 1> arguments = {&comb_};
    for (const auto kernel : {sum_yields, draw_source}) {
      check(cudaLaunchKernel(reinterpret_cast<const void*>(kernel),
                             (comb_.teeth.runs() + kThreads - 1) / kThreads, kThreads, arguments.data(), 0,
                             nullptr),
            "comb the fission bank");
    }
    return fetch(comb_.total, 1).front() > 0;
  }

 private:
  template <class T>
  static std::vector<T> fetch(const T* from, std::size_t count) {
    std::vector<T> values(count);
    check(cudaMemcpy(values.data(), from, count * sizeof(T), cudaMemcpyDeviceToHost),
          "return the fission bank");
    return values;
  }
  template <class T>
  static void send(const std::vector<T>& values, T* to) {
    check(cudaMemcpy(to, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice),
          "take the fission bank");
  }

  DeviceMemory memory_;
  DeviceComb comb_;
};

}  // namespace

std::unique_ptr<criticality::FissionBank> make_bank(const criticality::BankView& shape, int device) {
  return std::make_unique<DeviceBank>(shape, device);
}

}  // namespace kerma::gpu
