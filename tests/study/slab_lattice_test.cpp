// Compares the protocol slab-lattice with a solution by collision probabilities, which has no random numbers.
#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "study/criticality/bank.hpp"
#include "study/criticality/protocol.hpp"
#include "support/inputs.hpp"
#include "support/simulation.hpp"

namespace kerma::test {
namespace {

using Matrix = std::vector<std::vector<double>>;

double third_exponential_integral(double x) {
  return x <= 0 ? 0.5 : (std::exp(-x) * (1 - x) - x * x * std::expint(-x)) / 2;
}

// Returns the chance that a neutron which starts evenly in cell j collides first in cell i. The edges are
// optical depths.
Matrix first_collisions(const std::vector<double>& edges) {
  const std::size_t cells = edges.size() - 1;
  const auto between = [&](std::size_t a, std::size_t b) {
    return third_exponential_integral(std::abs(edges[a] - edges[b]));
  };
  Matrix chances(cells, std::vector<double>(cells));
  for (std::size_t i = 0; i < cells; ++i) {
    for (std::size_t j = 0; j < cells; ++j)
      chances[i][j] =
          (i == j ? 1 : 0) + (between(i, j + 1) + between(i + 1, j) - between(i, j) - between(i + 1, j + 1)) /
                                 (2 * (edges[j + 1] - edges[j]));
  }
  return chances;
}

// Cuts each slab into so many cells of flat flux, and finds k by power iteration.
double deterministic_k(const std::vector<criticality::Slab>& slabs, int parts) {
  std::vector<double> edges = {0}, scatters, yields;
  for (const criticality::Slab& slab : slabs) {
    for (int i = 0; i < parts; ++i) {
      edges.push_back(edges.back() + slab.thickness_cm * slab.total_per_cm() / parts);
      scatters.push_back(slab.scatter_per_cm / slab.total_per_cm());
      yields.push_back(slab.nu * slab.fission_per_cm / slab.total_per_cm());
    }
  }
  // Gauss-Jordan elimination of the scatterings turns first collisions into all collisions.
  const std::size_t cells = yields.size();
  Matrix all = first_collisions(edges);
  for (std::size_t pivot = 0; pivot < cells; ++pivot) {
    const std::vector<double> onward = all[pivot];
    for (std::vector<double>& row : all) {
      const double factor = row[pivot] * scatters[pivot] / (1 - scatters[pivot] * onward[pivot]);
      for (std::size_t j = 0; j < cells; ++j) row[j] += factor * onward[j];
    }
  }
  std::vector<double> source(cells, 1), next(cells);
  double k = 1;
  for (int generation = 0; generation < 600; ++generation) {
    for (std::size_t i = 0; i < cells; ++i)
      next[i] = yields[i] * std::inner_product(source.begin(), source.end(), all[i].begin(), 0.0);
    k = std::reduce(next.begin(), next.end()) / std::reduce(source.begin(), source.end());
    source = next;
  }
  return k;
}

class SlabLattice : public OnEachBackend {};
RUN_ON_EACH_BACKEND(SlabLattice);

TEST_P(SlabLattice, HasTheDeterministicK) {
  InputFiles inputs = test_inputs();
  Node protocol = Node::read(KERMA_SOURCE_DIR "/protocols/slab-lattice.yaml", inputs);
  const std::vector<criticality::Slab> slabs = criticality::read_protocol(protocol.clone(), inputs).slabs;
  // The error falls nearly as the square of the cells' size, and three sizes give its true rate.
  const double coarse = deterministic_k(slabs, 10), middle = deterministic_k(slabs, 20),
               fine = deterministic_k(slabs, 40);
  const double expected = fine - std::pow(fine - middle, 2) / (fine - 2 * middle + coarse);
  protocol.set(histories(2e4, 1e6), "test");
  const Quantity k = named(run(protocol).summary, "k_effective");
  fmt::print("k is {:.6f} +- {:.6f}, against {:.6f}\n", k.value, k.value * k.rel_std_error.value_or(0),
             expected);
  EXPECT_NEAR(k.value, expected, 4 * k.value * k.rel_std_error.value_or(0) + std::abs(expected - fine) / 10);
}

TEST_P(SlabLattice, BankIsCombedInProportionToTheYields) {
  constexpr std::uint32_t kSlots = 100'002, kHistories = 70'001;
  const RunContext context = context_on(GetParam());
  const std::unique_ptr<criticality::FissionBank> bank = context.executors.make_bank(
                                                      {nullptr, nullptr, kSlots, kHistories, 8}),
                                                  on_cpu = criticality::make_cpu_bank(
                                                      {nullptr, nullptr, kSlots, kHistories, 8});
  EXPECT_FALSE(bank->comb(0.5));
  std::vector<std::uint64_t> sites;
  sites.reserve(kSlots);
  for (std::uint32_t i = 0; i < kSlots; ++i)
    sites.push_back(criticality::Site::word(1000 * (i % 3), static_cast<float>(i % 3) / 4));
  for (criticality::FissionBank* each : {bank.get(), on_cpu.get()}) {
    each->set_sites(sites);
    ASSERT_TRUE(each->comb(0.3));
    EXPECT_EQ(each->sites(), std::vector<std::uint64_t>(kSlots));
  }
  const std::vector<float> source = bank->source();
  EXPECT_EQ(source, on_cpu->source());
  EXPECT_NEAR(static_cast<double>(std::ranges::count(source, 2.F)), kHistories / 3.0, 200);
  EXPECT_EQ(std::ranges::count(source, 2.F) + std::ranges::count(source, 4.F), kHistories);
}

}  // namespace
}  // namespace kerma::test
