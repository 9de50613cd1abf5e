#include "study/criticality/problem.hpp"

#include "engine/cpu_executor.hpp"

namespace kerma::criticality {

Problem::Problem(Protocol protocol) : protocol_(std::move(protocol)) {
  const auto narrow = [](double value) { return static_cast<float>(value); };
  std::uint32_t bins = 0;
  for (const Slab& slab : protocol_.slabs) {
    extents_.push_back({narrow(slab.left_cm), narrow(slab.left_cm + slab.thickness_cm),
                        narrow(1 / slab.total_per_cm()), narrow(slab.nu * slab.fission_per_cm)});
    reactions_.push_back({narrow(slab.scatter_per_cm / slab.total_per_cm()), narrow(slab.importance),
                          narrow(slab.bins / slab.thickness_cm), static_cast<std::uint16_t>(bins),
                          static_cast<std::uint16_t>(bins + slab.bins - 1)});
    bins += slab.bins;
  }
}

Job Problem::job() const {
  const std::uint32_t bins = reactions_.back().last_bin + 1U,
                      slots = protocol_.splits() ? Model::kMostBranches : 1;
  // A checkpoint stores the bank with an even number of sites.
  const auto histories = static_cast<std::uint32_t>(protocol_.run.histories);
  const BankView bank = {nullptr, nullptr, (histories * slots + 1) / 2 * 2, histories, extents_.back().right};
  return {{Span(extents_), Span(reactions_), protocol_.reflects_left, protocol_.reflects_right, bins, slots,
           protocol_.run.stream, bank},
          {row(Total::kCount) + 2 * bins, Model::kBatches},
          protocol_.run.schedule};
}

std::vector<float> first_source(const Protocol& protocol) {
  double fissile_cm = 0, passed_cm = 0;
  for (const Slab& slab : protocol.slabs) fissile_cm += slab.is_fissile() ? slab.thickness_cm : 0;
  std::vector<float> source;
  const auto next_cm = [&] {
    return (static_cast<double>(source.size()) + 0.5) * fissile_cm /
               static_cast<double>(protocol.run.histories) -
           passed_cm;
  };
  for (const Slab& slab : protocol.slabs) {
    if (!slab.is_fissile()) continue;
    while (next_cm() < slab.thickness_cm) source.push_back(static_cast<float>(slab.left_cm + next_cm()));
    passed_cm += slab.thickness_cm;
  }
  return source;
}

std::unique_ptr<Executor> make_cpu_executor(const Job& job, int threads) {
  return std::make_unique<CpuExecutor<Model>>(job.model, job.shape, job.schedule, threads);
}

}  // namespace kerma::criticality
