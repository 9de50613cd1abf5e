#include "core/quadrature.hpp"
#include "scanner/source_tables.hpp"
#include "support/chi_square.hpp"

namespace kerma::test {
namespace {

constexpr int kEmissions = 1000000;
constexpr double kRadius = 500;

Material aluminium() { return standard_material("Al").value(); }

// Returns a wide cone beam, so that small angles cannot hide an error in the geometry.
Tube wide_beam() { return {kRadius, radians(60), 300, {{30, 30, 4}, {80, 80, 1}}, {}, {}}; }

Tube filtered_beam() {
  Tube beam = wide_beam();
  beam.flat_filter = {{aluminium(), 3}};
  beam.bowtie = {{aluminium(), SmoothShape{2, 12, radians(12), 2}}};
  return beam;
}

SourceTables tables_of(const Tube& tube, const Trajectory& path) {
  Cache none;
  return {tube, path, {}, none};
}

class Emitter {
 public:
  explicit Emitter(SourceTables tables) : tables_(std::move(tables)), view_(tables_.view()) {}
  Emission operator()(std::uint32_t rotation = 0) {
    return view_.complete(view_.emit(rotation, random_), random_);
  }

 private:
  SourceTables tables_;
  SourceView view_;
  Random random_{{1, 0}, 0};
};

// Returns the photons of one spectral line per unit area of the field. It is worked out from the solid angle,
// and from Beer's law along the ray from the tube at -y to the point (x, 0, z).
double field_density(const Tube& beam, const SpectrumBin& line, double x, double z) {
  const double distance = std::sqrt(kRadius * kRadius + x * x + z * z);
  double path = 0;
  if (beam.varies_by_ray()) {
    const double rise = 1 - std::pow(2, -std::pow(degrees(std::atan(x / kRadius)) / 12, 2));
    path = 3 * distance / kRadius + (2 + 10 * rise) * distance / std::hypot(kRadius, x);
  }
  return line.photons * std::exp(-attenuation_per_mm(aluminium(), line.low_keV) * path) /
         std::pow(distance, 3);
}

void expect_field(const Tube& beam) {
  constexpr std::size_t kCells = 12;
  const double half_x = kRadius * std::tan(beam.fan_angle / 2);
  const double half_z = beam.width_mm / 2;
  const std::vector<double> xs = edges_between(-half_x, half_x, kCells);
  const std::vector<double> zs = edges_between(-half_z, half_z, kCells);
  std::vector<double> weights;
  for (const SpectrumBin& line : beam.spectrum) {
    for (std::size_t cell = 0; cell < kCells * kCells; ++cell) {
      const auto strip = [&](double z) {
        return integrate([&](double x) { return field_density(beam, line, x, z); }, xs[cell % kCells],
                         xs[cell % kCells + 1]);
      };
      weights.push_back(integrate(strip, zs[cell / kCells], zs[cell / kCells + 1]));
    }
  }
  const SourceTables tables = tables_of(beam, {});
  Emitter emit(tables);
  std::vector<double> counts(weights.size());
  double energy = 0;
  for (int i = 0; i < 4 * kEmissions; ++i) {
    const Emission photon = emit();
    const Vec3d hit =
        photon.position_mm.as<double>() + kRadius / photon.direction.y * photon.direction.as<double>();
    ASSERT_TRUE(std::abs(hit.x) < half_x + 1e-3 && std::abs(hit.z) < half_z + 1e-3 && std::abs(hit.y) < 1e-3);
    const auto cell = [](double at, double half) {
      return std::min(kCells - 1, static_cast<std::size_t>(std::max(0.0, (at / half + 1) / 2 * kCells)));
    };
    ++counts[(photon.energy_keV > 50 ? kCells * kCells : 0) + cell(hit.z, half_z) * kCells +
             cell(hit.x, half_x)];
    energy += photon.energy_keV;
  }
  EXPECT_TRUE(counts_follow(counts, weights));
  EXPECT_NEAR(energy / (4 * kEmissions), tables.field().mean_energy_keV, 4 * 25 / std::sqrt(4 * kEmissions));
}

TEST(FanSource, FillsTheFieldUniformlyInSolidAngle) { expect_field(wide_beam()); }

TEST(FanSource, FiltersAttenuateAndHardenAlongEachRay) { expect_field(filtered_beam()); }

TEST(FanSource, EnergyIsEvenWithinEachBin) {
  Tube beam = wide_beam();
  beam.spectrum = {{20, 30, 1}, {30, 31, 2}, {31, 41, 5}};
  Emitter emit(tables_of(beam, {}));
  EXPECT_TRUE(samples_follow([&] { return emit().energy_keV; },
                             [](double e) { return e < 30   ? 0.1
                                                   : e < 31 ? 2
                                                            : 0.5; },
                             edges_between(20, 41, 84), kEmissions));
}

TEST(FanSource, AHelixTiesAngleToZAndWeightsItsLastPartRotation) {
  const Trajectory path = {ScanMode::kHelical, {10, -20, 100}, -30, 2.25, radians(90), false, {}};
  Emitter emit(tables_of(wide_beam(), path));
  double weights = 0;
  for (std::uint32_t rotation = 0; rotation < 3; ++rotation) {
    const double end = std::min(rotation + 1.0, path.turns);
    double worst_mm = 0;
    const auto turns = [&] {
      const Vec3d tube = emit(rotation).position_mm.as<double>();
      const double done = (100 - tube.z) / 30;
      // By IEC 61217, the tube turns from the patient's left (+x) towards the back (+y).
      const Vec3d expected = {10 + kRadius * std::cos(2 * kPi * done),
                              -20 + kRadius * std::sin(2 * kPi * done), tube.z};
      worst_mm = std::max(worst_mm, norm(tube - expected));
      return done;
    };
    EXPECT_TRUE(samples_follow(
        turns, [](double) { return 1; }, edges_between(rotation - 1e-6, end + 1e-6, 30), kEmissions / 4));
    EXPECT_LT(worst_mm, 0.01);
    EXPECT_NEAR(emit(rotation).weight, (end - rotation) * 3 / 2.25, 1e-6);
    weights += emit(rotation).weight;
  }
  EXPECT_NEAR(weights, 3, 1e-6);
}

TEST(FanSource, AnAxialRotationStaysAtItsZ) {
  Emitter emit(tables_of(wide_beam(), {ScanMode::kAxial, {0, 0, 5}, 20, 4, 0, false, {}}));
  const auto angle = [&] {
    const Vec3f tube = emit(3).position_mm;
    return tube.z == 65 ? std::atan2(double{tube.x}, double{tube.y}) : 99;
  };
  EXPECT_TRUE(samples_follow(
      angle, [](double) { return 1; }, edges_between(-kPi, kPi, 36), kEmissions));
}

TEST(FanSource, AnAveragedStartFreesAngleFromZ) {
  Emitter emit(tables_of(wide_beam(), {ScanMode::kHelical, {}, 40, 1, 0, true, {}}));
  std::vector<double> counts(16);
  for (int i = 0; i < kEmissions; ++i) {
    const Vec3f tube = emit().position_mm;
    ++counts[4 * static_cast<std::size_t>(tube.z / 10.00001) + (tube.x > 0 ? 2 : 0) + (tube.y > 0 ? 1 : 0)];
  }
  EXPECT_TRUE(counts_follow(counts, std::vector<double>(16, 1)));
}

TEST(ParallelSource, CoversTheArrayUniformly) {
  const Bounds box = {{-10, -20, 0}, {10, 20, 60}};
  const IdealBeam beam = IdealBeam::covering(box, {0, -2, 0}, {{50, 50, 1}});
  EXPECT_DOUBLE_EQ(beam.area_mm2(), 20 * 60);
  Emitter emit{SourceTables(beam)};
  EXPECT_EQ(emit().direction, (Vec3f{0, -1, 0}));
  EXPECT_EQ(emit().position_mm.y, 20);
  std::vector<double> counts(48);
  for (int i = 0; i < kEmissions; ++i) {
    const Vec3f at = emit().position_mm;
    ++counts.at(12 * static_cast<std::size_t>((at.x + 10) / 5.00001) +
                static_cast<std::size_t>(at.z / 5.00001));
  }
  EXPECT_TRUE(counts_follow(counts, std::vector<double>(48, 1)));
  EXPECT_NEAR(IdealBeam::covering(box, {1, 1, 0}, {}).area_mm2(), 60 * 60 / std::sqrt(2), 1e-9);
}

}  // namespace
}  // namespace kerma::test
