#include <fmt/format.h>

#include "core/units.hpp"
#include "scanner/beam_quality.hpp"
#include "scanner/scan_reader.hpp"
#include "scanner/scanner_reader.hpp"
#include "scanner/spectrum_file.hpp"
#include "support/inputs.hpp"
#include "support/refusal.hpp"
#include "support/scratch.hpp"

namespace kerma::test {
namespace {

Trajectory path_of(const std::string& scan) {
  const Node keys = Node::parse("{collimation_mm: 10, " + scan + "}", "scan");
  allow_scan_keys(keys);
  return read_trajectory(keys, Node::parse("HFS", "position"));
}

Tube beam_of(const std::string& scanner, const std::string& scan, const std::filesystem::path& folder = ".") {
  InputFiles inputs = test_inputs();
  return read_tube(Node::parse(scanner, "scanner", folder), Node::parse("{" + scan + "}", "scan"), inputs);
}

std::string scanner_with(const std::string& spectrum) {
  return "{source_to_isocentre_mm: 600, fan_angle_deg: 50, spectrum: " + spectrum + "}";
}

Spectrum spectrum_of(const std::string& text) {
  const Scratch folder;
  InputFiles inputs = test_inputs();
  return read_spectrum_file(folder.write("s.csv", text), inputs);
}

TEST(Scan, AHelixCoversItsRangeInEitherDirection) {
  const Trajectory path = path_of("mode: helical, pitch: 1.5, range: [100, 0]");
  EXPECT_DOUBLE_EQ(path.turns, 100 / 15.0);
  EXPECT_EQ(path.rotations(), 7);
  EXPECT_EQ(path.start_mm.z, 100);
  EXPECT_NEAR(path.end_z_mm(), 0, 1e-12);
  EXPECT_EQ(path_of("mode: helical, pitch: 0.7, range: [0.1, 21.1]").rotations(), 3);
  EXPECT_DOUBLE_EQ(path_of("mode: helical, pitch: 2, start_mm: 5, rotations: 2.5").end_z_mm(), 55);
}

TEST(Scan, AxialRotationsAreCentredOnTheRange) {
  const Trajectory path = path_of("mode: axial, range: [0, 35]");
  EXPECT_EQ(path.turns, 4);
  EXPECT_EQ(path.start_mm.z, 2.5);
  EXPECT_EQ(path.end_z_mm(), 32.5);
  EXPECT_EQ(path_of("mode: axial, pitch: 2, range: [40, 0]").start_mm.z, 30);
}

TEST(Scan, RefusesKeysThatContradictOrAreLeftOut) {
  EXPECT_REFUSED(path_of("mode: helical, range: [0, 9]"), "the key 'pitch' is missing");
  EXPECT_REFUSED(path_of("mode: axial, range: [0, 9], start_mm: 0"), "only one of range and start_mm");
  EXPECT_REFUSED(path_of("mode: axial, range: [0, 9], rotations: 3"), "rotations: does not apply");
  EXPECT_REFUSED(path_of("mode: axial, start_mm: 0, rotations: 1.5"), "not a whole number");
  EXPECT_REFUSED(path_of("mode: axial, range: [9, 9]"), "no length");
  EXPECT_REFUSED(path_of("mode: fixed, angle_deg: 0, z_mm: 0, pitch: 1"), "pitch: does not apply");
  EXPECT_REFUSED(path_of("mode: helical, pitch: 0.01, range: [0, 90000]"), "the limit is 100000");
}

// The figures are those of XCIST's generic filters at 120 kVp, on which the file is modelled.
TEST(Scanner, Lightspeed16HasThePublishedBeamQuality) {
  for (const auto& [bowtie, hvl_mm] : {std::pair("head", 7.92), std::pair("body", 8.28)}) {
    const Tube beam =
        beam_of("lightspeed16", fmt::format("kvp: 120, collimation_mm: 20, bowtie: {}", bowtie));
    const Spectrum central = filtered(beam.spectrum, beam.layers_along({}));
    EXPECT_NEAR(half_value_layer_mm_al(central) / hvl_mm, 1, 0.05) << bowtie;
    EXPECT_GT(mean_energy_keV(filtered(beam.spectrum, beam.layers_along({radians(20)}))),
              mean_energy_keV(central) + 8);
  }
}

TEST(Scanner, OffersOnlyItsOwnSettings) {
  for (const int kvp : {80, 100, 120, 140}) {
    EXPECT_EQ(
        max_energy_keV(
            beam_of("lightspeed16", fmt::format("kvp: {}, collimation_mm: 5, bowtie: head", kvp)).spectrum),
        kvp);
  }
  EXPECT_REFUSED(beam_of("lightspeed16", "kvp: 110, collimation_mm: 5, bowtie: head"),
                 "offers 80, 100, 120, 140, not 110");
  EXPECT_REFUSED(beam_of("lightspeed16", "kvp: 80, collimation_mm: 40, bowtie: head"),
                 "offers 5, 10, 20, not 40");
  EXPECT_REFUSED(beam_of("lightspeed16", "kvp: 80, collimation_mm: 5"),
                 "'bowtie' is missing; it is one of head, body, none");
}

TEST(Scanner, NeverUsesAnotherVoltagesSpectrum) {
  const Scratch folder;
  folder.write("a.csv", "energy_keV,fluence\n40,1\n");
  folder.write("b.csv", "energy_keV,fluence\n60,1\n");
  const std::string scanner = scanner_with("{files: {120: b.csv, 80: a.csv}}");
  EXPECT_EQ(mean_energy_keV(beam_of(scanner, "kvp: 80.0, collimation_mm: 5", folder.path()).spectrum), 40);
  EXPECT_REFUSED(beam_of(scanner, "kvp: 100, collimation_mm: 5", folder.path()),
                 "no spectrum file for 100 kVp");
  EXPECT_REFUSED(beam_of(scanner_with("{file: a.csv}"), "kvp: 100, collimation_mm: 5", folder.path()),
                 "kvp: does not apply");
  EXPECT_REFUSED(beam_of(scanner_with("{files: {50: b.csv}}"), "kvp: 50, collimation_mm: 5", folder.path()),
                 "the spectrum for 50 kVp ends at 60 keV");
  EXPECT_REFUSED(
      beam_of(scanner_with("{files: {80: a.csv, 80.0: b.csv}}"), "kvp: 80, collimation_mm: 5", folder.path()),
      "a second file for 80 kVp");
}

TEST(Scanner, TakesASpectrumWhoseFirstCentreIsTheLowestEnergy) {
  EXPECT_EQ(spectrum_of("energy_keV,fluence\n1,1\n2,1\n3,1\n").front().low_keV, 1);
}

TEST(Scanner, DoesNotTakeAPolymerForAnActinide) {
  const auto filter = [](const std::string& name) {
    return beam_of(scanner_with("{energy_keV: 60, filtration: {thickness_mm: 0.1, material: " + name + "}}"),
                   "collimation_mm: 5");
  };
  EXPECT_REFUSED(filter("PU"), "neither an element's symbol");
  EXPECT_NO_THROW(filter("AL"));
}

TEST(Scanner, RefusesEnergiesOutsideTransport) {
  EXPECT_REFUSED(beam_of(scanner_with("{energy_keV: 20001}"), "collimation_mm: 5"),
                 "20001 is outside the allowed 1 to 20000");
  EXPECT_REFUSED(beam_of(scanner_with("{anode_angle_deg: 10}"), "kvp: 160, collimation_mm: 5"),
                 "allowed 40 to 150");
  EXPECT_REFUSED(beam_of(scanner_with("{energy_keV: 20, filtration: {material: Pb, thickness_mm: 50}}"),
                         "collimation_mm: 5"),
                 "no photon gets through");
  EXPECT_REFUSED(spectrum_of("e_low_keV,e_high_keV,fluence\n700,21000,1\n"),
                 "s.csv:2: photons of 700 to 21000 keV are outside");
}

TEST(SpectrumFile, CentresAndEdgesGiveTheSameBins) {
  for (const char* text :
       {"energy_keV,photons\n0,0\n2,0\n4,1\n6,3\n", "E_low_keV;E_high_keV;Fluence\n5;7;0,75\n3;5;0,25\n"}) {
    const Spectrum spectrum = spectrum_of(text);
    ASSERT_EQ(spectrum.size(), 2);
    EXPECT_EQ(spectrum[0].low_keV, 3);
    EXPECT_EQ(spectrum[1].high_keV, 7);
    EXPECT_EQ(mean_energy_keV(spectrum), 5.5);
  }
}

TEST(SpectrumFile, RefusesWhatCouldMeanTwoThings) {
  EXPECT_REFUSED(spectrum_of("energy_keV,fluence\n30,1\n80,1\n"), "evenly spaced");
  EXPECT_REFUSED(spectrum_of("energy_keV,fluence\n30,1\n31,1\n33,1\n"), "evenly spaced");
  EXPECT_REFUSED(spectrum_of("energy,fluence\n30,1\n"), "no column energy_keV");
  EXPECT_REFUSED(spectrum_of("e_low_keV,e_high_keV,fluence\n30,40,1\n30,40,1\n"), "overlaps");
  EXPECT_REFUSED(spectrum_of("energy_keV,fluence\n30,0\n"), "sum to 0");
  EXPECT_REFUSED(spectrum_of("energy_keV,fluence\n30,-1\n"), "cannot be negative");
}

TEST(SpectrumFile, OfOtherProgramsGivesTheSameBins) {
  const Scratch folder;
  const auto bins = [&](const std::string& name, const std::string& text) {
    InputFiles inputs = test_inputs();
    std::string found;
    for (const SpectrumBin& bin : read_spectrum_file(folder.write(name, text), inputs))
      found += fmt::format("{:g}-{:g}:{:g} ", bin.low_keV, bin.high_keV, bin.photons);
    return found;
  };
  const char* expected = "40-41:0.25 41-42:0.75 ";
  EXPECT_EQ(bins("a.spk",
                 "# Header Begin\n# Fluence: 4\n# Header End: 3 "
                 "lines\n4.05e+01;1.0e+00;0.0e+00\n4.15e+01;3.0e+00;2.0e+00\n"),
            expected);
  EXPECT_EQ(bins("a.spk", "# Header End: 1 lines\n40.5,1,0\n41.5,3,2\n"), expected);
  EXPECT_EQ(bins("a.spec",
                 "kVp [kV] hvMIN [keV] Dhv [keV]\r\n42  40  1\r\nEnergy[keV]  N[keV cm^2 mAs]^-1 @ 1 "
                 "meter\r\n40,5  0,5\r\n41,5  1,5\r\n"),
            expected);
  EXPECT_EQ(bins("a.SPC", "# Energy [eV]\n\n39e3 0\n40.0e3  1 # low\n41000\t3\n42000 -1\n"), expected);
  EXPECT_EQ(bins("a.spc", "40000 1\n41000 3\n42000 -1\n"), expected);
  EXPECT_REFUSED(bins("a.spc", "#\n40000 1\n41000 3\n"), "may be cut short");
  EXPECT_REFUSED(bins("a.spc", "40,000 1\n41,000 3\n42,000 -1\n"), "thousands separator");
  EXPECT_REFUSED(bins("a.spc", "#\n40000 1\n\n30000 3\n50000 -1\n"), "a.spc:4: the energies must rise");
  EXPECT_REFUSED(bins("a.spc", "#\n#\n40 1\n41 3\n42 -1\n"), "a.spc:3: photons of 0.04 to 0.041 keV");
}

}  // namespace
}  // namespace kerma::test
