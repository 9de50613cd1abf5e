#include "study/ct/protocol.hpp"

#include <fmt/format.h>

#include "study/ct/rt_dose_file.hpp"

namespace kerma::ct {
namespace {

// Each tube of each scan gets the same number of histories, and has tallies of its own. This function raises
// the histories so that they fill the longest scan, and refuses tallies that would be too large.
void fit_to_parts(Node file, Protocol& protocol, InputFiles& inputs) {
  constexpr std::uint64_t kMaxMapCells = 1U << 29;
  std::uint32_t parts = 0, longest = 1;
  for (const Scan& scan : protocol.scans()) {
    parts += scan.second ? 2U : 1U;
    longest = std::max(longest, scan.path.rotations());
  }
  const std::uint64_t cells =
      parts * protocol.tally.map.cells.frame_over(protocol.phantom.geometry->finest().frame()).voxels();
  if (protocol.tally.dose_map && cells > kMaxMapCells) {
    file.at("tally")
        .at("dose_map")
        .fail(
            fmt::format("each tube of each scan has a map of its own, which makes {} voxels; the limit is {}",
                        cells, kMaxMapCells));
  }
  fill_batches(protocol.run, std::max(parts, 1U) * longest, "rotation", inputs);
}

// Sets the tissue shares for the protocol's beam, or for the first tube of its one scan. The result of two
// tubes or of a series mixes the shares of its parts.
void set_tissue_shares(Protocol& protocol) {
  Targets& targets = protocol.targets;
  if (!targets.tissue_kerma.has_iodine()) return;
  if (const Scan* scan = protocol.scan()) {
    targets.tissue_shares = targets.tissue_kerma.shares(scan->tube.spectrum_along({}));
  } else if (const auto* beam = std::get_if<IdealBeam>(&protocol.source)) {
    targets.tissue_shares = targets.tissue_kerma.shares(beam->spectrum);
  }
}

}  // namespace

std::span<const Scan> Protocol::scans() const {
  if (const auto* series = std::get_if<Series>(&source)) return series->scans;
  return {scan(), scan() == nullptr ? 0U : 1U};
}

Protocol with_scan(const Protocol& protocol, Scan scan) {
  Protocol single = {static_cast<const Subject&>(protocol), static_cast<const Origin&>(protocol),
                     std::move(scan), protocol.room};
  set_tissue_shares(single);
  return single;
}

Protocol read_protocol(Node file, InputFiles& all_inputs, const std::shared_ptr<const LoadedPhantom>& given) {
  InputFiles inputs = all_inputs.fresh();
  if (file.entries().empty()) file.fail("the protocol is empty");
  file.get("study", "ct").choice({"ct"});
  file.allow({"study", "phantom", "arms", "position", "surroundings", "scanner", "scan", "series", "ranges",
              "beam", "physics", "tally", "dose", "run"});
  const bool wants_rt_dose = read_wants_rt_dose(file);
  SubjectReader reader(file, {"rt_dose"}, inputs, given);
  Protocol protocol;
  if (file.find("series")) {
    file.forbid({"beam"}, "to a series, whose scans come from a scanner");
    protocol.source = read_series(file, reader, inputs);
    if (const std::optional<Node> absolute = file.at("dose").find("absolute"); absolute && !absolute->flag())
      absolute->fail("the doses of a series are added in mGy, so they must be absolute");
  } else if (file.one_of({"scan", "beam"}) == "scan") {
    protocol.source = read_scan(file, reader, inputs);
  } else {
    file.forbid({"scanner", "position"}, "to a beam, which is placed in phantom axes");
    protocol.source = read_ideal_beam(file.at("beam"), reader.phantom().geometry->frame().bounds(), inputs);
  }
  std::uint32_t rotations = 0;
  for (const Scan& scan : protocol.scans()) rotations += scan.path.rotations() * (scan.second ? 2 : 1);
  static_cast<Subject&>(protocol) = reader.finish(std::max(rotations, 1U));
  if (protocol.tally.by_rotation && file.find("beam"))
    file.at("tally").at("by_rotation").fail("a beam has no rotations to tally");
  for (const Scan& scan : protocol.scans()) {
    for (const Scan& alone : single_tube_scans(scan)) protocol.allow_for_energies(alone.tube.spectrum);
  }
  if (const auto* beam = std::get_if<IdealBeam>(&protocol.source))
    protocol.allow_for_energies(beam->spectrum);
  fit_to_parts(file, protocol, inputs);
  if (wants_rt_dose)
    protocol.rt_dose_series = find_rt_dose_series(file.at("tally").at("rt_dose"), protocol.phantom, inputs);
  set_tissue_shares(protocol);
  all_inputs.add(inputs);
  static_cast<Origin&>(protocol) = Origin::of(file, inputs, true);
  return protocol;
}

}  // namespace kerma::ct
