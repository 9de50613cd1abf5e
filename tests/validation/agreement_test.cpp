// The two estimators, and the two back ends, on real phantoms.
#include "support/shared_data.hpp"
#include "support/simulation.hpp"

namespace kerma::test {
namespace {

constexpr std::array kCases = {"tg195-case5.yaml", "icrp110-am-chest.yaml", "icrp110-am-ap.yaml"};

class Agreement : public OnEachBackend {};
RUN_ON_EACH_BACKEND(Agreement);

TEST_P(Agreement, OfTheEstimatorsAndVarianceReduction) {
  SKIP_WITHOUT_SHARED("cases");
  SKIP_WITHOUT_SHARED("phantoms/icrp110");
  for (const char* name : kCases) {
    const Result expected = run(shared_case(name, {histories(4e6, 1e9)}));
    const Result collision =
        run(shared_case(name, {histories(4e6, 1e9), "run.seed=2", "tally.estimator=collision"}));
    EXPECT_TRUE(agree(expected.labels, collision.labels)) << name;
    const Result reduced =
        run(shared_case(name, {histories(2e6, 1e9), "run.seed=3", "run.variance_reduction=true"}));
    EXPECT_TRUE(agree(expected.labels, reduced.labels)) << name;
  }
}

TEST(BackEnds, AgreeOnTheGpuAndTheCpu) {
  SKIP_WITHOUT_SHARED("cases");
  SKIP_WITHOUT_SHARED("phantoms/icrp110");
  SKIP_WITHOUT_GPU();
  for (const char* name : kCases) {
    // With one seed the two would follow nearly the same histories, and agree better than their errors.
    EXPECT_TRUE(agree(simulate(shared_case(name), Backend::kCpu).labels,
                      simulate(shared_case(name, {"run.seed=2"}), Backend::kGpu).labels))
        << name;
  }
}

}  // namespace
}  // namespace kerma::test
