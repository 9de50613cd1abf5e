// Tests the smooth dose map, and maps on a coarser grid.
#include "dose/smooth_map.hpp"

#include <gmock/gmock.h>
#include <omp.h>

#include <random>

#include "dose/dose_map.hpp"
#include "geometry/density_code.hpp"
#include "io/text.hpp"
#include "support/image_files.hpp"
#include "support/program.hpp"
#include "support/refusal.hpp"
#include "support/shared_data.hpp"
#include "support/simulation.hpp"

namespace kerma::test {
namespace {

// A disc of tissue in air, with a rod of bone and a pin of metal, in a beam that covers the middle slices.
// Its true doses are known, and each voxel has 10% of noise.
class NoisyDisc : public testing::Test {
 protected:
  static constexpr GridFrame kFrame = {{96, 80, 24}, {1, 1, 0.6}, {}};

  static RawVoxel truth(Vec3d at) {
    const bool is_bone = std::hypot(at.x - 10, at.y) < 8, is_metal = std::hypot(at.x + 15, at.y) < 2;
    const double fluence = std::exp(at.y / 80) * (std::abs(at.z) < 3.6 ? 1 : 0.2);
    if (is_metal) return {static_cast<float>(fluence), 0.1F, 100, 5, false};
    // The bone's response is given 10% too low.
    return {static_cast<float>(fluence * (is_bone ? 3.3 : 1)), 0.1F, is_bone ? 3.F : 1, 0.02F,
            std::hypot(at.x, at.y) > 36};
  }

  static std::vector<RawVoxel> slice(std::uint32_t z) {
    std::mt19937_64 engine(z);
    std::normal_distribution<float> noise(1, 0.1F);
    std::vector<RawVoxel> voxels;
    const Vec3d middle = {0, 0, kFrame.voxel_centre_mm({0, 0, z}).z};
    kFrame.for_each_voxel(Bounds::around(middle, {100, 100, 0}), [&](std::size_t, Vec3d at) {
      voxels.emplace_back(truth(at)).dose *= noise(engine);
    });
    return voxels;
  }

  // Returns the rms relative error of the voxels that `is_chosen` accepts.
  template <class IsChosen>
  double rms_error(IsChosen is_chosen) const {
    double sum = 0, count = 0;
    kFrame.for_each_voxel(kFrame.bounds(), [&](std::size_t voxel, Vec3d at) {
      if (truth(at).is_gas || truth(at).response > 10 || !is_chosen(at)) return;
      sum += std::pow(doses[voxel] / truth(at).dose - 1, 2);
      ++count;
    });
    return std::sqrt(sum / count);
  }

  void SetUp() override { smooth_map(kFrame, slice, doses, errors); }

  std::vector<float> doses = std::vector<float>(kFrame.voxels()), errors = doses;
};

TEST_F(NoisyDisc, LosesMostOfItsNoiseAndKeepsItsEdges) {
  EXPECT_LT(rms_error([](Vec3d) { return true; }), 0.015);
  EXPECT_LT(rms_error([](Vec3d at) { return std::abs(std::hypot(at.x - 10, at.y) - 8) < 1; }), 0.02)
      << "at the bone";
  EXPECT_LT(rms_error([](Vec3d at) { return std::abs(std::abs(at.z) - 3.6) < 0.6; }), 0.02)
      << "at the beam's edge";
  EXPECT_LT(rms_error([](Vec3d at) { return std::hypot(at.x + 15, at.y) < 4; }), 0.02) << "beside the metal";
}

TEST_F(NoisyDisc, KeepsTheRawDoseOfMetal) {
  const Vec3u pin = kFrame.nearest_voxel({-15, 0, 0});
  EXPECT_EQ(doses[kFrame.index(pin)], slice(pin.z)[kFrame.index({pin.x, pin.y, 0})].dose);
  EXPECT_EQ(errors[kFrame.index(pin)], 0.1F);
}

TEST_F(NoisyDisc, IsTheSameOnOneThread) {
  std::vector<float> again(doses.size()), their_errors(doses.size());
  const int threads = omp_get_max_threads();
  omp_set_num_threads(1);
  smooth_map(kFrame, slice, again, their_errors);
  omp_set_num_threads(threads);
  EXPECT_EQ(again, doses);
  EXPECT_EQ(their_errors, errors);
}

class ChestMaps : public OnEachBackend {
 protected:
  static ResultData mapped(const std::vector<std::string>& settings) {
    return simulate(
        protocol_text("{phantom: adult-male, scanner: lightspeed16, dose: {absolute: false}, scan: {mode: "
                      "helical, kvp: 120, "
                      "bowtie: body, collimation_mm: 10, pitch: 1.5, range: [490, 460], centre: body}}",
                      settings),
        GetParam());
  }
};
RUN_ON_EACH_BACKEND(ChestMaps);

TEST_P(ChestMaps, WhenSmoothHaveTheErrorThatTheyStateAndTheRawOrganDoses) {
  const ResultData smoothed = mapped({"tally.dose_map=smooth", "run.histories=3e6"}),
                   unsmoothed = mapped({"tally.dose_map=true", "run.histories=3e6"}),
                   longer = mapped({"tally.dose_map=true", "run.seed=2", histories(2e7, 1e9)});
  EXPECT_EQ(smoothed.values<double>("organs/dose_pGy_per_photon"),
            unsmoothed.values<double>("organs/dose_pGy_per_photon"));
  const DoseMap smooth = dose_map(smoothed), raw = dose_map(unsmoothed), reference = dose_map(longer);
  double smooth_sum = 0, reference_sum = 0, smooth_error = 0, raw_error = 0, stated = 0;
  for (std::size_t i = 0; i < smooth.dose_pGy_per_photon.size(); ++i) {
    // The voxels are chosen by the shorter raw run's score, which the reference does not depend on.
    if (!(raw.rel_std_error[i] < 0.25 && reference.rel_std_error[i] < 1)) continue;
    const double truth = reference.dose_pGy_per_photon[i],
                 noise = std::pow(truth * reference.rel_std_error[i], 2);
    smooth_sum += smooth.dose_pGy_per_photon[i];
    reference_sum += truth;
    smooth_error += std::pow(smooth.dose_pGy_per_photon[i] - truth, 2) - noise;
    raw_error += std::pow(raw.dose_pGy_per_photon[i] - truth, 2) - noise;
    stated += std::pow(smooth.dose_pGy_per_photon[i] * smooth.rel_std_error[i], 2);
  }
  EXPECT_NEAR(smooth_sum / reference_sum, 1, 0.02);
  EXPECT_LT(smooth_error, raw_error / 6);
  EXPECT_NEAR(std::sqrt(smooth_error / stated), 1, 0.35);
}

// Two raw maps of other seeds stand for the truth, since their noise drops out of the product of the
// differences from them.
TEST_P(ChestMaps, OfARealCtStateTheirErrorInEachTissueFromFewHistories) {
  const std::string series = "patients/cptac_pda_chest_sensation64.tar.xz";
  SKIP_WITHOUT_SHARED(series);
  const Scratch folder;
  ASSERT_EQ(kerma(folder, "phantom import '" + shared_path(series).string() + "' --resample-mm 3 --out ct.h5")
                .status,
            0);
  const auto scanned = [&](std::vector<std::string> settings) {
    settings.push_back("phantom=" + (folder / "ct.h5").string());
    return simulate(protocol_text(read_text_file(KERMA_SOURCE_DIR "/protocols/as-scanned.yaml"), settings),
                    GetParam());
  };
  const ResultData smoothed = scanned({"tally.dose_map=smooth", "run.histories=2e6"}),
                   once = scanned({"tally.dose_map=true", "run.histories=1e7", "run.seed=2"}),
                   again = scanned({"tally.dose_map=true", "run.histories=1e7", "run.seed=3"});
  const DoseMap smooth = dose_map(smoothed), first = dose_map(once), second = dose_map(again);
  const PhantomData phantom = load_phantom("ct.h5", folder.path());
  const std::vector<std::uint16_t>& densities = phantom.geometry->finest().densities();
  ASSERT_EQ(densities.size(), smooth.dose_pGy_per_photon.size());
  for (const auto& [least, most] : {std::pair(0.1F, 0.5F), {0.9F, 1.1F}, {1.1F, 2.F}}) {
    double error = 0, stated = 0;
    for (std::size_t i = 0; i < densities.size(); ++i) {
      if (density_of(densities[i]) < least || density_of(densities[i]) > most) continue;
      const double dose = smooth.dose_pGy_per_photon[i];
      error += (dose - first.dose_pGy_per_photon[i]) * (dose - second.dose_pGy_per_photon[i]);
      stated += dose > 0 ? std::pow(dose * smooth.rel_std_error[i], 2) : 0;
    }
    EXPECT_NEAR(std::sqrt(error / stated), 1, 0.15) << "from " << least << " g/cm3";
  }
}

TEST_P(ChestMaps, OnACoarserGridHoldTheSameEnergy) {
  const PhantomData phantom = load_phantom("adult-male");
  const GridFrame& frame = phantom.geometry->frame();
  const ResultData of_voxels = mapped({"tally.dose_map=true", "run.histories=3e5"}),
                   of_blocks = mapped(
                       {"tally.dose_map=true", "run.histories=3e5", "tally.dose_map_voxel_mm=[17, 10, 1]"});
  const DoseMap fine = dose_map(of_voxels), coarse = dose_map(of_blocks);
  const Vec3u factors = {5, 3, 1};
  ASSERT_EQ(coarse.voxel_mm, factors.as<double>() * frame.voxel_mm);
  EXPECT_NEAR(norm(coarse.first_centre_mm - (frame.bounds().low + 0.5 * coarse.voxel_mm)), 0, 1e-9);
  std::vector<double> energies(coarse.dose_pGy_per_photon.size()), masses = energies;
  for (Vec3u at; at.z < frame.shape.z; ++at.z) {
    for (at.y = 0; at.y < frame.shape.y; ++at.y) {
      for (at.x = 0; at.x < frame.shape.x; ++at.x) {
        const std::size_t block =
            at.x / factors.x + std::size_t{coarse.shape.x} * (at.y / factors.y + coarse.shape.y * at.z);
        const double density = phantom.labels[row(phantom.geometry->label(at))].density_g_cm3;
        energies[block] += density * fine.dose_pGy_per_photon[frame.index(at)];
        masses[block] += density;
      }
    }
  }
  for (std::size_t block = 0; block < energies.size(); ++block)
    ASSERT_NEAR(coarse.dose_pGy_per_photon[block] * masses[block], energies[block], 1e-5 * energies[block]);
}

TEST(MapKeys, AreRefusedByName) {
  const auto with = [](const std::string& setting) { return read(protocol_text(kSmallScan, {setting})); };
  EXPECT_REFUSED(with("tally.dose_map=smoth"), "smooth");
  EXPECT_REFUSED(with("tally.dose_map_voxel_mm=4"), "without dose_map");
  EXPECT_REFUSED(with("tally={dose_map: smooth, dose_map_voxel_mm: 0}"), "dose_map_voxel_mm");
}

}  // namespace
}  // namespace kerma::test
