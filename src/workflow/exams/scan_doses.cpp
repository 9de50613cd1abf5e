#include "workflow/exams/scan_doses.hpp"

#include <algorithm>
#include <list>

#include "core/units.hpp"
#include "result/estimates.hpp"
#include "study/ct/absolute_doses.hpp"
#include "study/ct/ctdi.hpp"
#include "study/ct/problem.hpp"

namespace kerma::exams {
namespace {

constexpr double kWantedRelError = 0.0098;
constexpr std::uint64_t kFirstHistories = 300'000, kMostHistories = 20'000'000,
                        kLeastCtdiHistories = 2'000'000, kMostCtdiHistories = 100'000'000;

// Runs the tubes of one scan at one position, and mixes their tallies by the tubes' shares of the photons.
class TubesRun {
 public:
  // `problem` is that of any tube of the scan, at any position. It gives the world.
  TubesRun(const ct::Problem& problem, const ct::Scan& scan, double second_share, const RunContext& context,
           Cache& cache)
      : layout_(problem.layout()), shares_{1 - second_share, second_share} {
    for (const ct::Scan& alone : ct::single_tube_scans(scan)) {
      TubeRun& tube = tubes_.emplace_back(SourceTables(alone.tube, alone.path, alone.current, cache));
      ct::Job job = problem.job_for(tube.source);
      job.tables.stream.case_id += tubes_.size() - 1;
      tube.executor = context.executors.make(job);
      tube.rounds.emplace(*tube.executor, context.comm, layout_, job.shape);
    }
  }

  // Returns the energies for each photon once at least this many histories have run.
  BatchTally run_until(std::uint64_t histories) {
    const std::uint64_t unit = layout_.least_histories() * tubes_.size();
    histories_ = (histories + unit - 1) / unit * unit;
    std::vector<BatchTally> tallies;
    for (TubeRun& tube : tubes_) {
      RunState state =
          tube.rounds.value().run_until(histories_ / tubes_.size(), [](std::uint64_t, double) {});
      tallies.push_back(
          batch_tally_of(std::move(state.tally), layout_, state.histories, kEvPerKeV / kQuantaPerKeV));
    }
    return tallies.size() == 1 ? tallies.front() : mixed(tallies, shares_);
  }

  std::uint64_t histories() const { return histories_; }

 private:
  struct TubeRun {
    explicit TubeRun(SourceTables tables) : source(std::move(tables)) {}

    SourceTables source;
    std::unique_ptr<Executor> executor;
    std::optional<Rounds> rounds;
  };

  HistoryLayout layout_;
  std::vector<double> shares_;
  std::list<TubeRun> tubes_;
  std::uint64_t histories_ = 0;
};

// Returns the scan as it would be further along z. An automatic current follows the body there, and a table
// of currents moves with the scan.
ct::Scan shifted(ct::Scan scan, double shift_mm, const std::function<const Thickness&()>& thickness) {
  scan.path.start_mm.z += shift_mm;
  if (!scan.current.varies()) return scan;
  if (!scan.modulation) {
    scan.current.shift(shift_mm);
    scan.second_current.shift(shift_mm);
    return scan;
  }
  const CurrentGrid grid =
      automatic_current(thickness(), *scan.modulation, scan.path, scan.tube.collimation_mm).value();
  scan.current = TubeCurrent(grid, scan.path);
  if (scan.second) scan.second_current = TubeCurrent(grid, scan.second->path_beside(scan.path));
  return scan;
}

// Returns the effective dose and then each organ's dose, for each photon.
std::vector<Estimate> doses_per_photon(const std::vector<Target>& organs, const EffectiveDose& effective,
                                       const BatchTally& energy) {
  std::vector<Estimate> doses = {effective.per_photon(energy).value()};
  for (const Target& organ : organs)
    doses.push_back(organ.mass_g > 0
                        ? energy.per_history(organ.bins).times(kPicograyPerEvPerGram / organ.mass_g)
                        : Estimate{});
  return doses;
}

// Returns the doses for each photon once the effective dose has this error, or the limit of histories is
// reached.
std::vector<Estimate> run_to_error(TubesRun& run, double rel_error,
                                   const std::function<std::vector<Estimate>(const BatchTally&)>& doses_of) {
  constexpr double kMargin = 1.15;
  for (std::uint64_t histories = kFirstHistories;;) {
    std::vector<Estimate> doses = doses_of(run.run_until(histories));
    const double excess = doses.front().rel_std_error.value_or(0) / rel_error;
    if (excess <= 1 || run.histories() >= kMostHistories) return doses;
    histories = std::min(kMostHistories, static_cast<std::uint64_t>(kMargin * excess * excess *
                                                                    static_cast<double>(run.histories())));
  }
}

}  // namespace

ScanDoses simulate_scan(Node protocol, std::optional<std::uint64_t> histories, const RunContext& context,
                        InputFiles& inputs) {
  const ct::Protocol read = ct::read_protocol(protocol, inputs);
  ct::Scan scan = *read.scan();
  // With one tube and a CTDIvol, the calibration would only cost further simulations of CTDI.
  if (scan.exposure.ctdivol_mGy && !scan.second) scan.exposure.calibration.reset();
  const std::uint64_t ctdi_histories =
      std::clamp(histories.value_or(0), kLeastCtdiHistories, kMostCtdiHistories);
  const auto ctdiw = [&](const Tube& tube, int phantom_cm) {
    return ct::simulated_ctdiw(tube, {phantom_cm, ctdi_histories}, context, inputs);
  };
  const ct::BeamOutput beam = ct::beam_output(scan, ctdiw, inputs.cache());
  const ct::ScanOutput output = ct::photons_and_ctdivol(scan, beam);
  ScanDoses found = {{},
                     output.ctdivol_mGy,
                     output.ctdivol_mGy * scan.path.length_mm() / kMmPerCm,
                     output.photons.rel_std_error.value_or(0)};

  // The world must reach to the highest voltage, and the second tube is often the harder.
  const ct::Problem problem(ct::with_scan(read, std::ranges::max(ct::single_tube_scans(scan), {},
                                                                 [](const ct::Scan& alone) {
                                                                   return max_energy_keV(alone.tube.spectrum);
                                                                 })),
                            inputs.cache());
  const std::vector<Target>& organs = read.targets.organs;
  const EffectiveDose effective(organs, read.dose.weights);
  const auto doses_of = [&](const BatchTally& energy) { return doses_per_photon(organs, effective, energy); };
  TubesRun run(problem, scan, beam.second_share, context, inputs.cache());
  const double left =
      std::max(kWantedRelError * kWantedRelError - found.ctdi_rel_error * found.ctdi_rel_error,
               kWantedRelError * kWantedRelError / 4);
  const std::vector<Estimate> placed =
      histories ? doses_of(run.run_until(*histories)) : run_to_error(run, std::sqrt(left), doses_of);
  found.histories = run.histories();

  std::shared_ptr<const Thickness> thickness;
  const auto moved_by = [&](double shift_mm) {
    const ct::Scan moved = shifted(scan, shift_mm, [&]() -> const Thickness& {
      if (!thickness) thickness = ct::SubjectReader(protocol, {}, inputs, nullptr).thickness();
      return *thickness;
    });
    return doses_of(
        TubesRun(problem, moved, beam.second_share, context, inputs.cache()).run_until(found.histories / 2));
  };
  const std::vector<Estimate> higher = moved_by(kShiftMm), lower = moved_by(-kShiftMm);
  const double scale = output.photons.mean * kMilliPerPico;
  for (std::size_t i = 0; i < placed.size(); ++i) {
    if (i > 0 && organs[i - 1].mass_g == 0) continue;
    const double dose = scale * placed[i].mean;
    found.organs.push_back({i == 0 ? kEffective : organs[i - 1].name, dose,
                            dose * placed[i].rel_std_error.value_or(0), scale * higher[i].mean,
                            scale * lower[i].mean});
  }
  return found;
}

}  // namespace kerma::exams
