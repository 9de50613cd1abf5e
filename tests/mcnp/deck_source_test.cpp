// These tests draw photons from the source cards of exported decks, and compare them with kerma's own.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <string>
#include <utility>
#include <vector>

#include "core/units.hpp"
#include "mcnp/deck_sampler.hpp"
#include "scanner/source_tables.hpp"
#include "support/program.hpp"
#include "support/refusal.hpp"
#include "support/simulation.hpp"

namespace kerma::test {
namespace {

using DrawPhoton = std::function<Emission()>;

// Returns the point at which a photon passes closest to the z axis.
Vec3d nearest_to_axis(const Emission& photon) {
  const Vec3d from = photon.position_mm.as<double>(), along = photon.direction.as<double>();
  return from - (from.x * along.x + from.y * along.y) / (along.x * along.x + along.y * along.y) * along;
}

// Accumulates joint histograms and moments of a source's photons, so that two sources can be compared. Most
// are taken where a photon passes closest to the z axis, since the deck's grid of rays is even there.
class Census {
 public:
  static constexpr int kDraws = 100000;

  explicit Census(const DrawPhoton& draw) {
    for (int i = 0; i < kDraws; ++i) add(draw());
  }

  // Returns the largest difference between the sums of two censuses, in standard errors, and where it is.
  // `slack` is a relative allowance for sums that have almost no statistical spread.
  std::pair<double, std::string> largest_difference(const Census& other, double slack) const {
    std::pair<double, std::string> largest;
    for (std::size_t i = 0; i < sums_.size(); ++i) {
      const Sums ours = sums_[i], theirs = other.sums_[i];
      const double variance =
          ours.squares + theirs.squares - (ours.sum * ours.sum + theirs.sum * theirs.sum) / kDraws;
      const double excess = std::abs(ours.sum - theirs.sum) - slack * std::abs(ours.sum) - 1;
      const double errors = excess / std::sqrt(std::max(variance, 1e-9));
      if (errors > largest.first)
        largest = {errors, fmt::format("{} in cell {} {}: {} and {}", kSumNames.at(i / kSide / kSide),
                                       i / kSide % kSide, i % kSide, ours.sum, theirs.sum)};
    }
    return largest;
  }

 private:
  enum Sum : std::uint8_t { kZAndHeading, kOffsetAndEnergy, kSpectrum, kByZ, kByOffset, kByCone, kOverall };
  static constexpr std::array kSumNames = {"z and heading", "offset and energy", "spectrum",
                                           "moments by z",  "moments by offset", "moments by cone",
                                           "moments"};

  // Each kind of sum has a square table of this side, round which its two indices wrap.
  static constexpr std::size_t kSide = 128;

  struct Sums {
    double sum = 0, squares = 0;
  };

  void add(const Emission& photon) {
    const Vec3d from = photon.position_mm.as<double>(), along = photon.direction.as<double>();
    const Vec3d nearest = nearest_to_axis(photon);
    // The offset has the sign of the fan angle, and the rise has that of the cone angle.
    const double offset = nearest.x * along.y - nearest.y * along.x, rise = nearest.z - from.z;
    const double heading = std::atan2(along.y, along.x), tube = std::atan2(from.y, from.x);
    const double hardness = photon.energy_keV - 60;
    const auto cell = [](double value, double width) {
      return static_cast<int>(std::floor(value / width + 0.37));
    };
    const auto score = [&](Sum sum, int first, int second, double value) {
      Sums& sums = sums_[(sum * kSide + static_cast<std::size_t>(first) % kSide) * kSide +
                         static_cast<std::size_t>(second) % kSide];
      sums = {sums.sum + photon.weight * value, sums.squares + std::pow(photon.weight * value, 2)};
    };
    const auto moments = [&](Sum sum, int place, std::initializer_list<double> values) {
      int moment = 0;
      for (const double value : values) score(sum, place, moment++, value);
    };
    score(kZAndHeading, cell(nearest.z, 8), cell(heading, kPi / 3), 1);
    score(kOffsetAndEnergy, cell(offset, 40), cell(photon.energy_keV, 15), 1);
    score(kSpectrum, cell(photon.energy_keV, 2), 0, 1);
    moments(kByZ, cell(nearest.z, 20),
            {1, std::cos(tube), std::sin(tube), std::cos(2 * tube), std::sin(2 * tube)});
    moments(kByOffset, cell(offset, 80), {1, hardness, rise});
    moments(kByCone, static_cast<int>(along.z > 0), {1, hardness, offset});
    moments(kOverall, 0,
            {hardness, offset, rise, hardness * offset, hardness * rise, std::abs(offset), std::abs(rise),
             dot(from, along), nearest.z});
  }

  std::vector<Sums> sums_ = std::vector<Sums>(kSumNames.size() * kSide * kSide);
};

// Two censuses of one source differ by more than this many standard errors in fewer than one of a thousand
// comparisons.
constexpr double kMostErrors = 5;
// The plain form starts its photons 0.1 mm along their rays, which is 2e-4 of their distance to the axis.
constexpr double kUsualSlack = 3e-4;

Census census_of(const SourceTables& tables) {
  const SourceView source = tables.view();
  Random random({1, 0}, 0);
  std::uint32_t drawn = 0;
  return Census([&] { return source.complete(source.emit(drawn++ % tables.rotations(), random), random); });
}

// Returns a census of kerma's own photons for each tube of each scan.
std::vector<Census> censuses_of(const ct::Protocol& protocol) {
  Cache none;
  std::vector<Census> parts;
  for (const ct::Scan& scan : protocol.scans()) {
    parts.push_back(census_of(SourceTables(scan.tube, scan.path, scan.current, none)));
    if (scan.second)
      parts.push_back(census_of(
          SourceTables(scan.second->tube, scan.second->path_beside(scan.path), scan.second_current, none)));
  }
  if (parts.empty()) parts.push_back(census_of(SourceTables(std::get<IdealBeam>(protocol.source))));
  return parts;
}

ct::Protocol lopsided(std::vector<std::string> settings) {
  settings.insert(settings.begin(), kLopsidedScanner);
  return read(protocol_text(kLopsided, settings));
}

void expect_same_source(const ct::Protocol& protocol, double slack = kUsualSlack) {
  const std::vector<Census> ours = censuses_of(protocol);
  for (const SourceForm form : {SourceForm::kFull, SourceForm::kPlain}) {
    const std::vector<mcnp::ExportedDeck> decks = mcnp::decks_of(protocol, {mcnp::kDefaultViews, form});
    ASSERT_EQ(decks.size(), ours.size());
    for (std::size_t part = 0; part < decks.size(); ++part) {
      DeckSampler sampler{Deck(decks[part].text)};
      const bool is_plain = form == SourceForm::kPlain;
      if (is_plain) {
        EXPECT_THAT(sampler.dependences(), testing::IsSubsetOf({"erg=fpos", "vec=fpos"}));
      }
      const auto [errors, where] = ours[part].largest_difference(Census(std::ref(sampler)), slack);
      testing::Test::RecordProperty(fmt::format("errors_{}_{}", is_plain ? "plain" : "full", part + 1),
                                    fmt::format("{:.1f}", errors));
      EXPECT_LT(errors, kMostErrors) << (is_plain ? "plain" : "full") << " deck " << part + 1 << ", "
                                     << where;
    }
  }
}

// Writes a table of currents whose strongest angle moves round the body along z, and which is zero in places.
std::string twisted_current(const Scratch& folder) {
  std::string table = "z_mm,angle_deg,mA\n";
  for (int z = -60; z <= 60; z += 20) {
    for (int angle = 0; angle < 360; angle += 30)
      table +=
          fmt::format("{},{},{}\n", z, angle, std::max(0.0, 100 + z + 90 * std::sin(radians(angle + 3 * z))));
  }
  folder.write("current.csv", table);
  return fmt::format("scan.current={}", (folder / "current.csv").string());
}

TEST(DeckSource, FollowsAHelixThatEndsInMidRotation) {
  expect_same_source(read(protocol_text(kLopsided, {"position=FFS", "scan.start_angle_deg=70",
                                                    "scan.range=[40, -20]", "scan.offset_mm=[15, -25]"})));
}
TEST(DeckSource, FollowsAHelixWithAnAveragedStart) {
  expect_same_source(lopsided({"scan.start_angle_deg=average"}));
}
TEST(DeckSource, FollowsAnAxialScanOfPartRotationsThroughTin) {
  expect_same_source(lopsided({"scan.mode=axial", "scan.pitch=1.5", "scan.arc_deg=220",
                               "scan.start_angle_deg=40", "scan.filter=tin", "position=HFP"}));
}
TEST(DeckSource, FollowsAStationaryHalfFanThatEndsInMidArc) {
  expect_same_source(lopsided({"position=FFP",
                               "scan={mode: stationary, kvp: 120, bowtie: head, collimation_mm: 20, z_mm: 9, "
                               "rotations: 2.4, arc_deg: 200, fan_offset_mm: 150}"}));
}
TEST(DeckSource, FollowsALocaliser) {
  expect_same_source(lopsided({"position=FFS",
                               "scan={mode: localiser, kvp: 120, bowtie: head, collimation_mm: 5, angle_deg: "
                               "90, range: [60, -30]}"}));
}

constexpr const char* kWideFixedBeam =
    "scan={mode: fixed, kvp: 120, bowtie: head, collimation_mm: 80, angle_deg: 50, z_mm: 12, fan_offset_mm: "
    "60}";

class DeckSourceInPosition : public testing::TestWithParam<const char*> {};
TEST_P(DeckSourceInPosition, HasTheHeelAndTheBowtieOnTheRightSides) {
  expect_same_source(lopsided({kWideFixedBeam, fmt::format("position={}", GetParam())}));
}
INSTANTIATE_TEST_SUITE_P(, DeckSourceInPosition, testing::Values("HFS", "HFP", "FFS", "FFP"),
                         [](const auto& test) { return test.param; });

TEST(DeckSource, FollowsATableOfCurrentsAlongAHelix) {
  const Scratch folder;
  expect_same_source(lopsided({twisted_current(folder), "scan.rotation_time_s=1", "position=FFS",
                               "scan.range=[40, -30]", "scan.start_angle_deg=200"}));
}
TEST(DeckSource, FollowsATableOfCurrentsWithAnAveragedStart) {
  const Scratch folder;
  expect_same_source(
      lopsided({twisted_current(folder), "scan.rotation_time_s=1", "scan.start_angle_deg=average"}));
}
TEST(DeckSource, FollowsATableOfCurrentsInAnAxialScan) {
  const Scratch folder;
  expect_same_source(
      lopsided({twisted_current(folder), "scan.rotation_time_s=1", "scan.mode=axial", "scan.arc_deg=250"}));
}
TEST(DeckSource, FollowsTwoTubesWithAnAutomaticCurrent) {
  expect_same_source(
      lopsided({"scan.current=auto", "scan.modulation={strength: 1, organ_based: {range: [0, 30]}}",
                "scan.second_tube={filter: tin}"}));
}
TEST(DeckSource, FollowsEachScanOfASeries) {
  expect_same_source(lopsided(
      {"scan.dap_mGy_cm2=100", "series=[{mode: localiser, angle_deg: 0}, {range: [-20, 50], filter: tin}]"}));
}
// The deck's photons start a quarter of a voxel upstream, which is under 2% of their distance to the origin.
TEST(DeckSource, FollowsAParallelBeam) {
  expect_same_source(
      read(protocol_text(kLopsided,
                         {"scan=", "scanner=", "beam={direction: [1, 2, 0.5], spectrum: {energy_keV: 50}}"})),
      0.02);
}

// A deck's scattered photons start at the focal spot, so they are compared with kerma's only where they pass
// the axis. Those that pass it more than 20 mm outside the beam are all scattered ones.
TEST(DeckSource, SendsTheScatterFromTheFiltersToTheSamePlaces) {
  const ct::Protocol protocol = lopsided({kWideFixedBeam, "scan.filter_scatter=true", "position=FFS"});
  // This returns the shares of the photons on the two sides of the beam, and their mean energy and offset.
  const auto outside = [](const DrawPhoton& draw) {
    std::array<double, 4> sums = {};
    constexpr int kDraws = 600000;
    for (int i = 0; i < kDraws; ++i) {
      const Emission photon = draw();
      const Vec3d nearest = nearest_to_axis(photon);
      if (std::abs(nearest.z - 12) < 70) continue;
      sums.at(nearest.z > 12 ? 1 : 0) += 1;
      sums[2] += photon.energy_keV;
      sums[3] += nearest.x;
    }
    const double count = sums[0] + sums[1];
    return std::array{sums[0] / kDraws, sums[1] / kDraws, sums[2] / count, sums[3] / count};
  };
  Cache none;
  const ct::Scan scan = protocol.scans()[0];
  const SourceTables tables(scan.tube, scan.path, scan.current, none);
  const SourceView source = tables.view();
  Random random({1, 0}, 0);
  const auto ours = outside([&] { return source.complete(source.emit(0, random), random); });
  ASSERT_GT(ours[0], 0.002);
  for (const SourceForm form : {SourceForm::kFull, SourceForm::kPlain}) {
    DeckSampler sampler{Deck(only_deck(protocol, mcnp::kDefaultViews, form))};
    const auto theirs = outside(std::ref(sampler));
    EXPECT_NEAR(theirs[0] / ours[0], 1, 0.15);
    EXPECT_NEAR(theirs[1] / ours[1], 1, 0.15);
    EXPECT_NEAR(theirs[2], ours[2], 2);
    EXPECT_NEAR(theirs[3], ours[3], 12);
  }
}

// This test shows that the census would notice a wrong sign, or a feature that the deck left out.
TEST(DeckSource, DiffersFromTheSourceOfASlightlyDifferentScan) {
  const std::vector<std::string> base = {"scan.collimation_mm=100", "scan.current=auto",
                                         "scan.modulation={organ_based: {reduction: 0.3}}"};
  const Census ours = censuses_of(lopsided(base)).at(0);
  for (const char* change : {"scanner.anode_side=gantry", "scanner.anode_side=", "scan.fan_offset_mm=30",
                             "scan.modulation.organ_based="}) {
    std::vector<std::string> settings = base;
    settings.emplace_back(change);
    DeckSampler sampler{Deck(only_deck(lopsided(settings), mcnp::kDefaultViews))};
    EXPECT_GT(ours.largest_difference(Census(std::ref(sampler)), kUsualSlack).first, 2 * kMostErrors)
        << change;
  }
}

TEST(DeckSource, NamesWhatDoesNotFitWithinTheLimitsOfMcnp) {
  const Scratch folder;
  const ct::Protocol modulated = lopsided({twisted_current(folder), "scan.rotation_time_s=1"});
  EXPECT_REFUSED(only_deck(modulated, 999), "scan.current needs a source distribution for each view");
  EXPECT_REFUSED(only_deck(lopsided({"scan.pitch=0.0441"}), 360, SourceForm::kPlain), "--source full");
  EXPECT_REFUSED(only_deck(lopsided({twisted_current(folder), "scan.rotation_time_s=1", "scan.pitch=0.01",
                                     "scan.collimation_mm=1"}),
                           360),
                 "--views 166 or fewer");

  const auto warning = [](const char* pitch) {
    return mcnp::decks_of(lopsided({pitch}), {360, SourceForm::kPlain}).at(0).warning.value_or("none");
  };
  EXPECT_THAT(warning("scan.pitch=0.31"), testing::HasSubstr("10 rotations, and each has about 99 views"));
  EXPECT_EQ(warning("scan.pitch=0.03"), "none");
}

}  // namespace
}  // namespace kerma::test
