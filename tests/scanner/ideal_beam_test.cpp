#include "scanner/ideal_beam.hpp"

#include <algorithm>

#include "support/chi_square.hpp"
#include "support/refusal.hpp"
#include "support/simulation.hpp"

namespace kerma::test {
namespace {

// In a uniform field, the rays that meet a sphere anywhere in the box are as many as its shadow says, and
// their directions are those of the field.
TEST(IdealBeams, FillTheirBoxWithAUniformField) {
  constexpr int kRays = 4'000'000;
  constexpr float kRadiusMm = 20;
  for (const BeamShape shape : {BeamShape::kRotating, BeamShape::kIsotropic}) {
    const IdealBeam beam = {{5, -7, 11}, {}, {}, {}, {}, shape, {120, 60, 200}};
    const SurroundingField field = {shape, beam.centre_mm.as<float>(), beam.box_mm.as<float>()};
    for (const Vec3f offset : {Vec3f{}, Vec3f{39, -9, 79}}) {
      Random random({}, 3);
      // The last count is of the rays that miss.
      std::vector<double> counts(121), weights(121);
      for (int i = 0; i < kRays; ++i) {
        const auto [position_mm, direction] = field.draw(random);
        const Vec3f aside = cross(field.centre_mm + offset - position_mm, direction);
        const double turns = std::atan2(direction.y, direction.x) / (2 * kPi) + 0.5;
        ++counts[dot(aside, aside) > kRadiusMm * kRadiusMm
                     ? 120
                     : 12 * static_cast<std::size_t>(4.99999 * (direction.z + 1)) +
                           static_cast<std::size_t>(11.9999 * turns)];
      }
      const double met = kPi * kRadiusMm * kRadiusMm / beam.area_mm2();
      if (shape == BeamShape::kRotating) std::fill_n(weights.begin() + 48, 12, met / 12);
      if (shape == BeamShape::kIsotropic) std::fill_n(weights.begin(), 120, met / 120);
      weights.back() = 1 - met;
      EXPECT_TRUE(counts_follow(counts, weights));
    }
  }
}

TEST(IdealBeams, FromAPointAreIsotropic) {
  const SurroundingField point = {BeamShape::kPoint, {1, 2, 3}, {}};
  Random random({}, 4);
  for (const int axis : {0, 1, 2})
    EXPECT_TRUE(samples_follow([&] { return point.draw(random).direction[axis]; }, [](double) { return 1; },
                               edges_between(-1.000001, 1.000001, 50), 200'000));
}

TEST(IdealBeams, HaveIcrpsNames) {
  const auto beam = [](const std::string& keys) {
    return std::get<IdealBeam>(
        read(protocol_text("{phantom: ctdi-16, beam: {spectrum: {energy_keV: 50}, " + keys + "}}")).source);
  };
  EXPECT_EQ(beam("direction: ap").direction, (Vec3d{0, 1, 0}));
  EXPECT_EQ(beam("direction: LLAT").direction, (Vec3d{-1, 0, 0}));
  EXPECT_EQ(beam("direction: ROT").shape, BeamShape::kRotating);
  EXPECT_EQ(beam("direction: isotropic").shape, BeamShape::kIsotropic);
  EXPECT_REFUSED(beam("direction: ISO, position_mm: [0, 0, 0]"), "position_mm");
  EXPECT_REFUSED(beam("direction: sideways"), "LLAT");
}

}  // namespace
}  // namespace kerma::test
