#include <gmock/gmock.h>

#include "support/chi_square.hpp"
#include "support/simulation.hpp"

namespace kerma::test {
namespace {

// Keeps the copies that a phase makes, and scores nothing.
struct CopyKeeper {
  std::vector<Photon> copies;

  static void add(std::uint32_t /*bin*/, std::uint32_t /*batch*/, std::uint32_t /*quanta*/) {}
  template <class Make>
  void spawn(std::uint32_t count, Make make) {
    for (std::uint32_t i = 0; i < count; ++i) copies.push_back(make(i));
  }
};

TEST(Annihilation, SendsTwoPhotonsBackToBackInAnyDirection) {
  const std::unique_ptr<ct::Problem> problem =
      problem_of(protocol_text("{phantom: {voxel_mm: 5, materials: {lead: Pb}, shapes: [{name: a, material: "
                               "lead, box: {centre_mm: [0, 0, 0], size_mm: [10, 10, 10]}}]}, "
                               "beam: {direction: AP, spectrum: {energy_keV: 10000}}}"));
  const WorldView world = problem->job().tables.world;
  Photon start;
  start.direction = {0, 1, 0};
  start.energy_keV = 10000;
  start.weight = 1;
  start.label = LabelIndex{1};
  start.material = world.media[1].material;
  start.bin = world.physics.cross_sections.bins.find(start.energy_keV);
  std::vector<double> counts(100);
  for (std::uint64_t i = 0; i < 300'000; ++i) {
    Photon photon = start;
    photon.random = Random({}, i);
    CopyKeeper keeper;
    PhotonTransport<VoxelLookup, Estimator::kExpected, true, CopyKeeper, Reduction::kNear, Energies::kAny>(
        world, photon, keeper)
        .advance<PhotonPhase::kCollision>();
    if (keeper.copies.empty()) continue;
    const Photon& other = keeper.copies.front();
    ASSERT_THAT((std::array{photon.energy_keV, other.energy_keV}),
                testing::Each(testing::FloatEq(510.99895F)));
    ASSERT_EQ(photon.direction + other.direction, Vec3f{});
    const double turns = std::atan2(photon.direction.z, photon.direction.x) / (2 * kPi) + 0.5;
    ++counts[10 * static_cast<std::size_t>(4.99999 * (photon.direction.y + 1)) +
             static_cast<std::size_t>(9.99999 * turns)];
  }
  EXPECT_GT(counts[0], 2000);
  EXPECT_TRUE(counts_follow(counts, std::vector<double>(counts.size(), 1)));
}

}  // namespace
}  // namespace kerma::test
