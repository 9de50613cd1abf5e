// Runs protocols within the test process, on either back end.
#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "gpu/gpu.hpp"
#include "mpi/binding.hpp"
#include "result/result.hpp"
#include "study/ct/ctdi.hpp"
#include "study/ct/problem.hpp"

namespace kerma::test {

enum class Backend { kCpu, kGpu };

// A file of ../shared/cases, with KEY=VALUE settings.
Node shared_case(const std::string& name, const std::vector<std::string>& settings = {});
Node protocol_text(const std::string& yaml, const std::vector<std::string>& settings = {});

ct::Protocol read(const Node& protocol);

template <class Problem>
std::unique_ptr<Executor> executor_for(const Problem& problem, Backend backend) {
  if (backend == Backend::kCpu) return problem.cpu_executor(default_threads({}));
  return gpu::make_executor(problem.job(), 0);
}

Result simulate(const Node& protocol, Backend backend);
ct::Simulator simulator_on(Backend backend);
// With doses in mGy.
Result simulate_calibrated(const Node& protocol, Backend backend);

const DoseRow& named(const std::vector<DoseRow>& rows, const std::string& name);
const Quantity& named(const std::vector<Quantity>& rows, const std::string& name);

// Within four standard errors, and a further relative allowance for a formula that is approximate.
testing::AssertionResult energy_is(const DoseRow& row, double expected_eV, double allowance = 0);

// Row by row within 4.5 combined standard errors, and with no excess scatter over all. Rows with errors
// above 10% are left out, since their errors are not normal.
testing::AssertionResult agree(const std::vector<DoseRow>& a, const std::vector<DoseRow>& b);

// A test that runs once on each back end. The GPU, being faster, gets more histories.
class OnEachBackend : public testing::TestWithParam<Backend> {
 protected:
  void SetUp() override;
  static std::string histories(double on_cpu, double on_gpu);
  static Result run(const Node& protocol) { return simulate(protocol, GetParam()); }
};

}  // namespace kerma::test

#define SKIP_WITHOUT_GPU() \
  if (::kerma::gpu::probe().devices == 0) GTEST_SKIP() << "needs a GPU: " << ::kerma::gpu::probe().why_none

#define RUN_ON_EACH_BACKEND(suite)                                                                      \
  INSTANTIATE_TEST_SUITE_P(, suite,                                                                     \
                           testing::Values(::kerma::test::Backend::kCpu, ::kerma::test::Backend::kGpu), \
                           [](const auto& test) { return test.index == 0 ? "Cpu" : "Gpu"; })
