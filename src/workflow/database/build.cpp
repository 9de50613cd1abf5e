#include "workflow/database/build.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <deque>
#include <future>

#include "engine/layered_executor.hpp"
#include "io/digest.hpp"
#include "io/sha256.hpp"
#include "io/text.hpp"
#include "scanner/field_layers.hpp"
#include "study/ct/absolute_doses.hpp"
#include "study/ct/doses.hpp"

namespace kerma::database {
namespace {

// Simulates CTDIw in both CTDI phantoms, and fills in the entry's CTDI fields. Returns CTDIw in the 32 cm
// phantom, in pGy per photon.
double calibrate(const ct::Protocol& protocol, const std::optional<Calibration>& other_calibration,
                 const RunContext& context, InputFiles& inputs, Entry& entry) {
  const ct::Scan& scan = *protocol.scan();
  const std::uint64_t histories =
      std::clamp<std::uint64_t>(50 * entry.histories_per_slice, 1'000'000, 100'000'000);
  const auto ctdiw_in = [&](const Tube& tube, int phantom_cm) {
    return ct::simulated_ctdiw(tube, {phantom_cm, histories, protocol.run.stream.seed, protocol.run.physics},
                               context, inputs);
  };
  const Estimate head = ctdiw_in(scan.tube, 16), body = ctdiw_in(scan.tube, 32);
  entry.ctdiw_16_over_32 = head.mean / body.mean;
  entry.ctdiw_rel_std_error = std::max(head.rel_std_error.value_or(0), body.rel_std_error.value_or(0));
  const auto per_mAs = [&](const Calibration& calibration) {
    return ct::photons_per_mAs(scan.tube, calibration, ctdiw_in, inputs.cache()).mean * body.mean *
           kMilliPerPico;
  };
  if (scan.exposure.calibration) entry.ctdiw_32_mGy_per_mAs = per_mAs(*scan.exposure.calibration);
  if (other_calibration) entry.other_ctdiw_32_mGy_per_mAs = per_mAs(*other_calibration);
  return body.mean;
}

// Returns the names of those flags of an organ that are caveats on the phantom itself.
std::vector<std::string> phantom_flags(const DoseFlags& flags) {
  std::vector<std::string> kept;
  for (const DoseFlag flag : {DoseFlag::kTruncated, DoseFlag::kHull, DoseFlag::kExtended,
                              DoseFlag::kEstimated, DoseFlag::kContrast}) {
    if (flags.has(flag)) kept.emplace_back(kerma::name_of(flag));
  }
  return kept;
}

// Gives each organ the flags, or caveats on its dose, that `kerma run` would give it for shortcomings of the
// phantom. The effective dose gets the flags that all organs share.
void add_flags(const ct::Protocol& protocol, const BatchTally& energy, const RunState& run_state,
               Entry& entry) {
  const ResultData result = ct::doses_of(protocol, energy, run_state, {});
  std::map<std::string, std::vector<std::string>> flags;
  std::optional<std::vector<std::string>> shared;
  for (const DoseRow& organ : organ_rows(result)) {
    if (organ.mass_g == 0) continue;
    const std::vector<std::string>& own = flags[organ.name] = phantom_flags(organ.flags);
    if (!shared) shared = own;
    std::erase_if(*shared,
                  [&](const std::string& flag) { return std::ranges::find(own, flag) == own.end(); });
  }
  flags[kEffectiveDose] = shared.value_or(std::vector<std::string>());
  for (const std::string& organ : entry.organs)
    entry.flags.push_back(fmt::format("{}", fmt::join(flags[organ], " ")));
}

using TallyOfSlice = std::function<Tally(std::uint32_t slice)>;

// Appends the doses of every slice for one height of the rotation axis. `scale` turns pGy per photon of the
// whole scan into dose divided by CTDIvol.
void add_axis(const ct::Protocol& protocol, BatchTally energy, const TallyOfSlice& of_slice, double scale,
              Entry& entry) {
  const std::vector<Target>& organs = protocol.targets.organs;
  const EffectiveDose effective(organs, TissueWeights::kIcrp103);
  for (std::uint32_t slice = 0; slice < entry.slices.count; ++slice) {
    energy.quanta = of_slice(slice);
    const bool first = entry.dose.empty();
    const auto add = [&](const std::string& name, Estimate dose) {
      if (first) entry.organs.push_back(name);
      entry.dose.push_back(static_cast<float>(dose.mean * scale));
      entry.std_error.push_back(static_cast<float>(dose.mean * scale * dose.rel_std_error.value_or(0)));
    };
    if (const std::optional<Estimate> dose = effective.per_photon(energy, protocol.targets.tissue_shares))
      add(kEffectiveDose, *dose);
    for (const Target& organ : organs) {
      if (organ.mass_g > 0 && organ.name != kEffectiveDose)
        add(organ.name, energy.weighted_per_history({{organ.bins, kPicograyPerEvPerGram / organ.mass_g}}));
    }
  }
}

class GroupBuilder {
 public:
  GroupBuilder(const Plan& plan, const std::vector<std::size_t>& group,
               const std::vector<std::size_t>& wanted, const RunContext& context, InputFiles& inputs)
      : first_(plan.items()[group.front()].entry), context_(context), inputs_(inputs) {
    context.comm.on_all([&] { read_beams(plan, group); });
    for (std::size_t beam = 0; beam < group.size(); ++beam) {
      if (std::ranges::find(wanted, group[beam]) == wanted.end()) continue;
      const Plan::Item& item = plan.items()[group[beam]];
      const ct::Scan& scan = *protocols_[beam].scan();
      KERMA_ASSERT(scan.path.rotations() == first_.slices.count);
      Entry entry = item.entry;
      const double ctdiw = calibrate(protocols_[beam], item.other_calibration, context, inputs, entry);
      wanted_.push_back({beam, std::move(entry), scan.path.turns * scan.pitch() / ctdiw});
    }
  }

  std::vector<Entry> entries() {
    for (std::size_t axis = 0; axis < first_.axis_y_mm.size(); ++axis) simulate_axis(axis);
    std::vector<Entry> entries;
    entries.reserve(wanted_.size());
    for (Wanted& one : wanted_) entries.push_back(std::move(one.entry));
    return entries;
  }

 private:
  struct Wanted {
    std::size_t beam;
    Entry entry;
    double scale;
  };

  void read_beams(const Plan& plan, const std::vector<std::size_t>& group) {
    std::vector<std::shared_ptr<const FieldTables>> fields;
    std::vector<Tube> tubes;
    for (const std::size_t index : group) {
      const Plan::Item& item = plan.items()[index];
      const ct::Protocol& protocol =
          protocols_.emplace_back(ct::read_protocol(item.protocol.clone(), inputs_));
      if (protocol.fingerprint != item.entry.fingerprint)
        throw RunError("an input file has changed since the build started");
      if (protocol.targets.organs.empty()) throw InputError(item.entry.phantom + " has no organs");
      fields.push_back(FieldTables::of(tubes.emplace_back(protocol.scan()->tube), inputs_.cache()));
      if (fields.back()->max_energy_keV > fields[hardest_]->max_energy_keV) hardest_ = fields.size() - 1;
      beams_ += item.entry.beam.description() + " ";
    }
    layers_ =
        inputs_.cache().get<FieldLayers>("layers", Digest::of(tubes), [&] { return layers_of(fields); });
  }

  // Returns the problem whose world serves all the beams at one height of the rotation axis.
  std::unique_ptr<ct::Problem> problem_at(std::size_t axis) const {
    ct::Protocol protocol = protocols_[hardest_];
    auto& scan = std::get<ct::Scan>(protocol.source);
    // Photons are followed through the same volume for every height of the axis, so that the runs differ only
    // in that height.
    protocol.room = scan.path.bounds(scan.tube.source_to_isocentre_mm)
                        .grown(first_.axis_y_mm.back() - first_.axis_y_mm.front());
    scan.path.start_mm.y = first_.axis_y_mm[axis];
    return std::make_unique<ct::Problem>(std::move(protocol), inputs_.cache());
  }

  // Returns the layers that the wanted beams need. Each has at least its share of the `ordinals` histories of
  // a slice, and the same number in every batch.
  std::vector<LayeredExecutor::Layer> start_layers(const ct::Problem& problem, std::size_t axis,
                                                   std::uint64_t ordinals,
                                                   std::deque<SourceTables>& sources) const {
    const ct::Scan& scan = *problem.protocol().scan();
    const std::uint32_t batches = problem.layout().batches;
    std::vector<LayeredExecutor::Layer> started;
    for (std::size_t number = 0; number < layers_->layers.size(); ++number) {
      const FieldLayer& layer = layers_->layers[number];
      std::vector<std::size_t> served;
      for (std::size_t i = 0; i < wanted_.size(); ++i) {
        if (std::ranges::find(layer.fields, wanted_[i].beam) != layer.fields.end()) served.push_back(i);
      }
      if (served.empty()) continue;
      const double due = layer.share * static_cast<double>(ordinals);
      const std::uint64_t own = static_cast<std::uint64_t>(std::ceil(due / batches)) * batches;
      ct::Job job = problem.job_for(sources.emplace_back(scan.tube, scan.path, scan.current, layer.tables));
      job.tables.source.fan.weight *= static_cast<float>(due / static_cast<double>(own));
      job.tables.stream.case_id =
          number_of_digest(sha256(fmt::format("{} {}{} {}", first_.phantom, beams_, axis, number)));
      started.push_back({context_.start(job), own, std::move(served)});
    }
    return started;
  }

  void simulate_axis(std::size_t axis) {
    std::unique_ptr<ct::Problem> problem;
    context_.comm.on_all([&] { problem = problem_at(axis); });
    const HistoryLayout layout = problem->layout();
    const TallyShape shape = problem->tally_shape();
    const std::uint64_t axes = first_.axis_y_mm.size(), step = axes * layout.batches;
    const std::uint64_t ordinals = (first_.histories_per_slice + step - 1) / step * layout.batches;
    const std::uint64_t histories = ordinals * layout.rotations;
    std::deque<SourceTables> sources;
    LayeredExecutor executor(start_layers(*problem, axis, ordinals, sources), ordinals, layout, shape,
                             wanted_.size());
    const auto all_bins = static_cast<std::uint32_t>(wanted_.size()) * shape.bins;
    const RunState state =
        Rounds(executor, context_.comm, layout, {all_bins, shape.batches}, true, context_.restart)
            .run_until(histories, [&](std::uint64_t done, double taken) {
              context_.report({axis * histories + done, axes * histories, seconds_ + taken});
            });
    seconds_ += state.seconds;
    std::vector<std::future<void>> adding;
    adding.reserve(wanted_.size());
    for (std::uint32_t i = 0; i < wanted_.size(); ++i) {
      adding.push_back(std::async(std::launch::async, [&, i] {
        const ct::Protocol& protocol = protocols_[wanted_[i].beam];
        const RunState whole = {state.tally.part(i * shape.bins, shape.bins), state.histories, state.seconds};
        const BatchTally energy = ct::energy_of(*problem, whole);
        const auto of_slice = [&](std::uint32_t slice) {
          return state.tally.part((slice + 1) * all_bins + i * shape.bins, shape.bins);
        };
        add_axis(protocol, energy, of_slice, wanted_[i].scale, wanted_[i].entry);
        if (axis == 0) add_flags(protocol, energy, whole, wanted_[i].entry);
      }));
    }
    for (std::future<void>& added : adding) added.get();
  }

  const Entry& first_;  // All entries of the group have the phantom, slices, axes and histories of this one.
  const RunContext& context_;
  InputFiles& inputs_;
  std::vector<ct::Protocol> protocols_;
  std::size_t hardest_ = 0;  // This beam has the highest energy.
  std::string beams_;
  std::shared_ptr<const FieldLayers> layers_;
  std::vector<Wanted> wanted_;
  double seconds_ = 0;
};

}  // namespace

std::vector<Entry> build_group(const Plan& plan, const std::vector<std::size_t>& group,
                               const std::vector<std::size_t>& wanted, const RunContext& context,
                               InputFiles inputs) {
  return GroupBuilder(plan, group, wanted, context, inputs).entries();
}

}  // namespace kerma::database
