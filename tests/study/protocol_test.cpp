#include <fmt/format.h>

#include "dose/dose_tables.hpp"
#include "support/inputs.hpp"
#include "support/program.hpp"
#include "support/refusal.hpp"
#include "support/simulation.hpp"

namespace kerma::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::string> warnings_of(const std::vector<std::string>& settings) {
  InputFiles inputs = test_inputs();
  ct::read_protocol(protocol_text(kSmallScan, settings), inputs);
  return inputs.warnings();
}

TEST(Protocol, WarnsOfWhatIsProbablyAMistake) {
  EXPECT_THAT(warnings_of({}), ElementsAre());
  EXPECT_THAT(warnings_of({"phantom=adult-male"}),
              ElementsAre(HasSubstr("under 100 voxels, so their shapes are rough: 'eye_lenses' (8)")));
  EXPECT_THAT(warnings_of({"scan.offset_mm=[200, 0]"}),
              ElementsAre(HasSubstr("the body reaches 278 mm from the rotation axis")));
  EXPECT_THAT(warnings_of({"scan.range=[300, 400]"}), ElementsAre(HasSubstr("misses the body")));
  const std::string fixed =
      "scan={mode: fixed, kvp: 120, bowtie: head, collimation_mm: 20, angle_deg: 0, z_mm: 0}";
  EXPECT_THAT(warnings_of({fixed, "scan.offset_mm=[300, 0]"}), ElementsAre());
  EXPECT_THAT(warnings_of({fixed, "scan.offset_mm=[450, 0]"}),
              ElementsAre(HasSubstr("passes beside the body")));
  EXPECT_THAT(warnings_of({"phantom.voxel_mm=16", "phantom.shapes.2.cylinder.radius_mm=15"}),
              ElementsAre(HasSubstr("under two voxels thick, so their thickness is not kept: 'rod'"),
                          HasSubstr("'rod' (12)")));
  EXPECT_THAT(warnings_of({"phantom.voxel_mm=40"}),
              ElementsAre(HasSubstr("got no voxel: 'rod'"), HasSubstr("'body' (48)")));
  EXPECT_THAT(warnings_of({"run.histories=10"}), ElementsAre(HasSubstr("running 256 histories")));
  EXPECT_THAT(
      warnings_of({"scanner={source_to_isocentre_mm: 500, fan_angle_deg: 50, spectrum: {anode_angle_deg: 9}}",
                   "scan.bowtie="}),
      ElementsAre(HasSubstr("no L lines")));
}

TEST(Protocol, RefusesATubeThatMeetsTheBodyAtAnyAngle) {
  EXPECT_REFUSED(warnings_of({"scan.offset_mm=[480, 0]"}), "the tube is inside the body at 26");
  EXPECT_REFUSED(
      warnings_of({"scan.offset_mm=[480, 0]", "scan.start_angle_deg=average", "scan.range=[0, 2]"}),
      "inside the body");
  // The same orbit is harmless over its first tenth of a turn, or beyond the body's end.
  EXPECT_NO_THROW(warnings_of({"scan.offset_mm=[480, 0]", "scan.range=[0, 2]"}));
  EXPECT_NO_THROW(warnings_of({"scan.offset_mm=[480, 0]", "scan.range=[85, 200]"}));
}

TEST(Protocol, RefusesATubeInACavityButNotOneInTheAirOfTheArray) {
  const std::string text = R"(
phantom:
  voxel_mm: 5
  materials: {water: 'Water, Liquid', air: 'Air, Dry (near sea level)'}
  shapes:
    - {name: body, material: water, ellipsoid: {centre_mm: [0, 0, 0], radius_mm: 100}}
    - {name: airway, material: air, ellipsoid: {centre_mm: [0, -50, 0], radius_mm: 20}}
scanner: {source_to_isocentre_mm: 50, fan_angle_deg: 30, spectrum: {energy_keV: 40}}
scan: {mode: fixed, angle_deg: 0, z_mm: 0, collimation_mm: 10}
run: {histories: 1e4})";
  EXPECT_REFUSED(read(protocol_text(text)),
                 "the tube is inside the body at 0 degrees, at (0, -50, 0) mm in 'airway'");
  const ResultData result = simulate(
      protocol_text(text, {"scanner.source_to_isocentre_mm=130", "scan.angle_deg=135"}), Backend::kCpu);
  EXPECT_GT(named(organ_rows(result), "body").energy_eV_per_photon, 20e3);
}

TEST(Protocol, TakesAScanOrABeam) {
  const std::string beam = "beam={direction: [0, 1, 0], spectrum: {energy_keV: 50}}";
  EXPECT_REFUSED(warnings_of({beam}), "only one of scan and beam");
  EXPECT_REFUSED(warnings_of({beam, "scan="}), "scanner: does not apply to a beam");
  EXPECT_REFUSED(warnings_of({beam, "scan=", "scanner=", "beam.direction=[0, 0, 0]"}), "no length");
  EXPECT_REFUSED(read(protocol_text("# nothing\n")), "the protocol is empty");
}

TEST(Protocol, ResolvedFormRepeatsTheRun) {
  const std::string resolved = read(protocol_text(kSmallScan, {"scan.kvp=80"})).resolved_yaml;
  EXPECT_THAT(resolved, HasSubstr("estimator: expected"));
  EXPECT_EQ(label_rows(simulate(protocol_text(resolved), Backend::kCpu)),
            label_rows(simulate(protocol_text(kSmallScan, {"scan.kvp=80"}), Backend::kCpu)));
}

ResultData to_precision(std::vector<std::string> settings) {
  settings.insert(settings.begin(), "run.histories=");
  return simulate(protocol_text(kSmallScan, settings), Backend::kCpu);
}

TEST(Precision, StopsSoonAfterTheChosenOrgansReachIt) {
  const ResultData all = to_precision({"run.precision_percent=0.25"});
  EXPECT_LE(named(organ_rows(all), "rod").rel_std_error.value(), 0.0025);
  EXPECT_GT(named(organ_rows(all), "rod").rel_std_error.value(), 0.0017);
  EXPECT_EQ(named(all.summary, "precision_reached").value,
            named(organ_rows(all), "rod").rel_std_error.value());
  EXPECT_THAT(all.provenance.warnings, ElementsAre());

  const double histories = named(all.summary, "histories").value;
  EXPECT_EQ(label_rows(simulate(protocol_text(kSmallScan, {fmt::format("run.histories={:.0f}", histories)}),
                                Backend::kCpu)),
            label_rows(all));
  EXPECT_LT(
      named(to_precision({"run.precision_percent=0.25", "run.precision_organs=Body"}).summary, "histories")
          .value,
      histories);
}

TEST(Precision, StopsAtTheCapAndSaysSo) {
  const ResultData result = to_precision({"run.precision_percent=0.01", "run.histories=1e5"});
  EXPECT_EQ(named(result.summary, "histories").value, 1e5);
  EXPECT_THAT(result.provenance.warnings, ElementsAre(HasSubstr("where 'rod' has an error of")));
}

TEST(Precision, RefusesOrgansThatCannotReachIt) {
  EXPECT_REFUSED(to_precision({"run.precision_percent=1", "run.precision_organs=[rood]"}), "rod");
  EXPECT_REFUSED(to_precision({"run.precision_percent=1", "run.precision_organs=rod", "phantom.voxel_mm=40"}),
                 "absent");
  EXPECT_REFUSED(to_precision({"run.precision_organs=rod"}), "without precision_percent");
  EXPECT_REFUSED(to_precision({"run.precision_percent=0"}), "outside the allowed");
}

TEST(Precision, FlagsAnOrganThatFewHistoriesReach) {
  const ResultData result = to_precision({"run.histories=512", "phantom.shapes.2.cylinder.length_mm=8"});
  EXPECT_EQ(named(organ_rows(result), "rod").flags.text(), "weak");
  EXPECT_EQ(named(organ_rows(result), "body").flags.text(), "");
}

}  // namespace
}  // namespace kerma::test
