#include "study/criticality/bank.hpp"

#include <algorithm>
#include <numeric>

namespace kerma::criticality {
namespace {

class CpuBank final : public FissionBank {
 public:
  explicit CpuBank(const BankView& shape) : shape_(shape), sites_(shape.slots), source_(shape.histories) {}

  BankView view() override {
    return {sites_.data(), source_.data(), shape_.slots, shape_.histories, shape_.width_cm};
  }
  std::vector<std::uint64_t> sites() const override { return sites_; }
  std::vector<float> source() const override { return source_; }
  void set_sites(const std::vector<std::uint64_t>& sites) override {
    std::ranges::copy(sites, sites_.begin());
  }
  void set_source(const std::vector<float>& source) override { std::ranges::copy(source, source_.begin()); }

  bool comb(double offset) override {
    const Comb teeth = {view(), 1U << 14, offset};
    const std::uint32_t runs = teeth.runs();
    std::vector<std::uint64_t> before(runs + 1);
#pragma omp parallel for if (runs > 8)
    for (std::uint32_t run = 0; run < runs; ++run) before[run + 1] = teeth.yield_of(run);
    std::partial_sum(before.begin(), before.end(), before.begin());
    if (before.back() == 0) return false;
#pragma omp parallel for if (runs > 8)
    for (std::uint32_t run = 0; run < runs; ++run) teeth.draw(run, before[run], before.back());
    return true;
  }

 private:
  BankView shape_;
  std::vector<std::uint64_t> sites_;
  std::vector<float> source_;
};

}  // namespace

std::unique_ptr<FissionBank> make_cpu_bank(const BankView& shape) { return std::make_unique<CpuBank>(shape); }

}  // namespace kerma::criticality
