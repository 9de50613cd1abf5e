// Splitting and roulette must keep every mean, and the importances must follow the true expected scores.
#include <cmath>

#include "support/program.hpp"
#include "support/simulation.hpp"
#include "transport/discrete_ordinates.hpp"

namespace kerma::test {
namespace {

TEST(DirectionBins, HoldTheirCentresAndEveryDirection) {
  for (std::uint32_t bin = 0; bin < DirectionBins::kCount; ++bin)
    EXPECT_EQ(DirectionBins::of(DirectionBins::centre(bin)), bin);
  for (const float x : {-1.F, -0.F, 0.3F, 1.F}) {
    for (const float y : {-1.F, 0.F, 0.6F, 1.F}) {
      for (const float z : {-1.F, -1e-9F, 1.F}) {
        const Vec3f direction = (1 / std::sqrt(x * x + y * y + z * z)) * Vec3f{x, y, z};
        const std::uint32_t bin = DirectionBins::of(direction);
        ASSERT_LT(bin, DirectionBins::kCount);
        EXPECT_GT(dot(DirectionBins::centre(bin), direction), 0.93) << x << " " << y << " " << z;
      }
    }
  }
}

struct Mean {
  double sum = 0, squares = 0, count = 0;

  void add(double value) { *this = {sum + value, squares + value * value, count + 1}; }
  double value() const { return sum / count; }
  double error() const { return std::sqrt(std::max(0.0, squares / count - value() * value()) / count); }
};

TEST(SplitResult, GivesEachDirectionHalfTheWeightOnAverage) {
  Random random({5}, 0);
  for (const float weight : {0.F, 0.02F, 0.3F, 1.F, 1.5F, 40.F}) {
    for (const auto& [first, second] : {std::pair{1.F, 1.F}, {1.F, 2.7F}, {15.9F, 1.F}, {9.F, 15.9F}}) {
      SCOPED_TRACE(testing::Message() << weight << " " << first << " " << second);
      Mean in_first;
      Mean in_second;
      bool bounded = true;
      for (int i = 0; i < 20000; ++i) {
        const SplitResult result = SplitResult::of(weight, first, second, random);
        bounded = bounded && result.count <= SplitResult::kMostPhotons && result.in_first <= result.count &&
                  std::max(result.first_weight, result.second_weight) <= 1.0001F * std::max(1.5F, weight);
        in_first.add(result.in_first * double{result.first_weight});
        in_second.add((result.count - result.in_first) * double{result.second_weight});
      }
      EXPECT_TRUE(bounded);
      for (const Mean& mean : {in_first, in_second})
        EXPECT_NEAR(mean.value(), weight / 2, 4.5 * mean.error() + 1e-6 * weight);
    }
  }
}

TEST(SplitResult, SendsMorePhotonsTheMoreImportantWay) {
  Random random({6}, 0);
  const SplitResult result = SplitResult::of(1, 10, 2, random);
  EXPECT_EQ(result.count, 6);
  EXPECT_EQ(result.in_first, 5);
  EXPECT_FLOAT_EQ(result.first_weight, 0.1F);
  EXPECT_FLOAT_EQ(result.second_weight, 0.5F);
}

// Returns a cube of this many blocks of 10 mm along each edge, with the same coefficients at every energy.
CoarseMatter uniform_cube(std::uint32_t edge, float removal, float compton) {
  CoarseMatter matter = {{edge, edge, edge}, {10, 10, 10}, EnergyNodes::between(30, 100), {}, {}};
  matter.removal.fill(std::vector(matter.blocks(), removal));
  matter.compton.fill(std::vector(matter.blocks(), compton));
  return matter;
}

TEST(DiscreteOrdinates, ExpectOneMeanFreePathOfTrackDeepInAnAbsorber) {
  const CoarseMatter matter = uniform_cube(21, 0.1F, 0);
  ByNode<float> response;
  response.fill(std::vector(matter.blocks(), 1.F));
  const Adjoint adjoint = adjoint_of(matter, response);
  const auto track_mm = [&](std::size_t block, Vec3f direction) {
    return adjoint.leaving[2][block * DirectionBins::kCount + DirectionBins::of(direction)];
  };
  const std::size_t centre = matter.blocks() / 2, on_low_x_face = centre - 10;
  EXPECT_NEAR(track_mm(centre, {0, 0, 1}), 10, 0.02);
  EXPECT_NEAR(track_mm(on_low_x_face, {1, 0, 0}), 10, 0.02);
  EXPECT_LT(track_mm(on_low_x_face, {-1, 0, 0}), 6);
}

// The score of a source is the same whether its photons are carried forward or the response backward.
TEST(DiscreteOrdinates, GiveOneScoreForwardAndAdjoint) {
  const CoarseMatter matter = uniform_cube(12, 0.02F, 0.017F);
  constexpr std::size_t kSource = 3 + 12 * (5 + 12 * 4), kTarget = 8 + 12 * (6 + 12 * 9);
  const Vec3f direction = {0.6F, 0, 0.8F};
  ByNode<Moments> uncollided;
  uncollided.fill(std::vector<Moments>(matter.blocks()));
  uncollided.back()[kSource] = harmonics_of(direction);
  ByNode<float> response;
  response.fill(std::vector<float>(matter.blocks()));
  for (std::vector<float>& of_node : response) of_node[kTarget] = 1;
  float forward = 0;
  for (const std::vector<Moments>& fluence : scattered_fluence(matter, uncollided))
    forward += fluence[kTarget][0];
  const float adjoint =
      value_along(adjoint_of(matter, response).gathered.back()[kSource], harmonics_of(-1.F * direction));
  EXPECT_NEAR(adjoint / forward, 1, 0.02);
}

}  // namespace
}  // namespace kerma::test
