#include "study/projection/simulate.hpp"

#include <bit>

#include "dose/dose_map.hpp"
#include "result/estimates.hpp"
#include "study/ct/doses.hpp"
#include "study/ct/setup.hpp"
#include "study/ct/simulate.hpp"
#include "study/projection/image_names.hpp"
#include "study/projection/ray_tracer.hpp"

namespace kerma::projection {
namespace {

constexpr double kQuantumEv = kEvPerKeV / kQuantaPerKeV;

// Turns the cell tally of one view into images, and writes them to the stack. `words` holds two 64-bit words,
// the sum of the scores and the sum of their squares, for each pixel of each kind of photon. The last image
// is the total of all kinds.
void store_view(const std::vector<std::uint64_t>& words, std::size_t view, double histories,
                ImageStack& stack) {
  constexpr std::size_t kKinds = row(Kind::kCount);
  const std::size_t pixels = words.size() / 2 / kKinds;
  std::vector<float> values(pixels), errors(pixels);
  for (std::size_t image = 0; image < kImageKinds.size(); ++image) {
    for (std::size_t pixel = 0; pixel < pixels; ++pixel) {
      CellSums cell;
      for (std::size_t kind = 0; kind < kKinds; ++kind) {
        if (kind == image || image == kKinds) cell.add(words, kind * pixels + pixel);
      }
      values[pixel] = static_cast<float>(cell.sum * kQuantumEv / histories);
      errors[pixel] = cell.rel_std_error(histories);
    }
    stack.write(kImageKinds.at(image), view, values);
    stack.write(std::string(kImageKinds.at(image)) + kErrorSuffix, view, errors);
  }
}

// Returns the rows that a projection adds to the summary, such as the energy that reaches the detector.
std::vector<Quantity> detector_summary(const Problem& problem, const BatchTally& energy) {
  const std::uint32_t primary = problem.tallies().offset("detector");
  std::vector<Quantity> rows = {{"views", static_cast<double>(problem.protocol().views.size()), "1", {}},
                                {"mean_energy", problem.source().field().mean_energy_keV, "keV", {}}};
  const auto add = [&](const std::string& name, const std::vector<std::uint32_t>& bins) {
    const Estimate estimate = energy.per_history(bins);
    rows.push_back({"detector_" + name, estimate.mean, "eV/photon", estimate.rel_std_error});
    return estimate;
  };
  for (std::uint32_t kind = 0; kind < row(Kind::kCount); ++kind) add(kImageKinds.at(kind), {primary + kind});
  add("total", {primary, primary + 1, primary + 2, primary + 3});
  const Estimate scatter = add("scatter", {primary + 1, primary + 2, primary + 3});
  if (const Estimate direct = energy.per_history({primary}); direct.mean > 0) {
    rows.push_back({"scatter_to_primary", scatter.mean / direct.mean, "1",
                    std::hypot(scatter.rel_std_error.value_or(0), direct.rel_std_error.value_or(0))});
  }
  return rows;
}

// Returns the arrays that record where the source and the detector were in each view.
std::vector<Array> geometry_of(const Protocol& protocol) {
  std::vector<Array> arrays;
  const auto add = [&](const char* name, const std::function<Vec3d(const View&)>& field) {
    std::vector<double> values;
    for (const View& view : protocol.views)
      values.insert(values.end(), {field(view).x, field(view).y, field(view).z});
    arrays.push_back({name, {protocol.views.size(), 3}, std::move(values)});
  };
  add("views/source_mm", &View::source_mm);
  add("views/detector_centre_mm", [](const View& view) { return view.detector.centre_mm; });
  add("views/column_step_mm", [&](const View& view) {
    return view.detector.width_mm / protocol.columns * view.detector.column_axis;
  });
  add("views/row_step_mm",
      [&](const View& view) { return view.detector.height_mm / protocol.rows * view.detector.row_axis; });
  for (const auto& [name, field] : {std::pair("views/angle_deg", &View::angle_deg),
                                    std::pair("views/relative_current", &View::current)}) {
    std::vector<double> values;
    std::ranges::transform(protocol.views, std::back_inserter(values), field);
    arrays.push_back({name, {values.size()}, values});
  }
  return arrays;
}

std::shared_ptr<ImageStack> stack_for(const Protocol& protocol, const std::filesystem::path& spool) {
  const Rectangle& detector = protocol.views.front().detector;
  return std::make_shared<ImageStack>(
      ImageStack::Layout{image_names(protocol.traced_rays > 0), protocol.views.size(), protocol.rows,
                         protocol.columns, detector.height_mm / protocol.rows,
                         detector.width_mm / protocol.columns},
      spool);
}

// Returns the doses and the summary from the sums of a run in which each view had this many histories.
ResultData doses_of_views(const Problem& problem, RunState state, std::uint64_t per_view) {
  const Protocol& protocol = problem.protocol();
  state.histories = protocol.views.size() * per_view;
  const BatchTally energy =
      batch_tally_of(state.tally, {1, protocol.run.batches}, per_view, kQuantumEv, protocol.views.size());
  return ct::doses_of(protocol, energy, state, detector_summary(problem, energy));
}

// Runs the views one after another. A checkpoint counts the histories of all views so far, but holds the
// pixels of only the current view.
class ViewRun {
 public:
  // Without `keeps_images`, the result has only the doses of the organs and labels.
  ViewRun(const Problem& problem, std::uint64_t per_view, RunContext context, bool keeps_images = true)
      : problem_(problem),
        protocol_(problem.protocol()),
        context_(std::move(context)),
        per_view_(per_view),
        keeps_images_(keeps_images) {}

  ResultData run() {
    Communicator& comm = context_.comm;
    const Job job = problem_.job();
    const std::unique_ptr<Executor> executor = context_.start(job);
    resume();
    Rounds rounds(*executor, comm, {1, protocol_.run.batches}, job.shape, false, std::move(context_.restart));
    const std::uint32_t first = view_, first_pixel = job.tables.first_pixel;
    comm.on_all([&] { executor->begin({first, first_pixel}); });
    ResultData result;
    for (; view_ < protocol_.views.size(); ++view_) {
      if (view_ > first) rounds.next({view_, first_pixel});
      run_view(rounds, result);
      if (view_ + 1 < protocol_.views.size()) rounds.save_if_due();
      if (keeps_images_) store_images(rounds.cells(first_pixel), rounds.done());
    }
    if (!keeps_images_) return result;
    std::vector<std::uint64_t>& cells = result.restart.state.cells = rounds.cells();
    comm.on_root([&] {
      if (!protocol_.tally.dose_map) return;
      // The map is made from its own cells alone.
      const std::vector<std::uint64_t> pixels(cells.begin() + 2 * std::ptrdiff_t{first_pixel}, cells.end());
      cells.resize(cells.size() - pixels.size());
      add_dose_map(protocol_.phantom, protocol_.tally.map, problem_.source().field().mean_energy_keV, result);
      cells.insert(cells.end(), pixels.begin(), pixels.end());
    });
    ct::state_setup(protocol_, protocol_.scan ? &*protocol_.scan : nullptr, result);
    for (Array& array : geometry_of(protocol_)) result.set(std::move(array));
    result.images = std::move(stack_);
    return result;
  }

 private:
  // Finds the view at which the checkpoint stopped, and makes later checkpoints count the views before
  // theirs.
  void resume() {
    Restart& restart = context_.restart;
    view_ =
        static_cast<std::uint32_t>((std::max<std::uint64_t>(restart.earlier.histories, 1) - 1) / per_view_);
    context_.comm.on_root([&] {
      if (!keeps_images_) return;
      stack_ = stack_for(protocol_, context_.spool);
      if (protocol_.traced_rays > 0) tracer_.emplace(problem_);
      // If the spool has lost the images of earlier views, the checkpoint is useless and the run starts
      // again.
      if (stack_->whole_views() >= view_) return;
      restart.earlier = {};
      view_ = 0;
    });
    restart.earlier.histories -= view_ * per_view_;
    view_ = static_cast<std::uint32_t>(context_.comm.broadcast(view_));
    if (!restart.save) return;
    restart.save = [this, save = restart.save](RunState state) {
      stack_->keep();
      state.histories += view_ * per_view_;
      save(state);
    };
  }

  // Runs one view, and sets the result if it is the last. A single view can stop at its precision as a CT
  // scan does.
  void run_view(Rounds& rounds, ResultData& result) const {
    const std::uint64_t views = protocol_.views.size();
    const auto doses = [&](const RunState& state) {
      return doses_of_views(problem_, state, state.histories);
    };
    if (views == 1) {
      result = ct::run_histories(protocol_.run, protocol_.run.batches, rounds, context_, doses);
      return;
    }
    const RunState state = rounds.run_until(per_view_, [&](std::uint64_t done, double seconds) {
      context_.report({view_ * per_view_ + done, views * per_view_, seconds});
    });
    if (view_ + 1 == views) result = doses(state);
  }

  void store_images(const std::vector<std::uint64_t>& pixels, std::uint64_t histories) {
    context_.comm.on_root([&] {
      store_view(pixels, view_, static_cast<double>(histories), *stack_);
      if (!tracer_) return;
      std::vector<float> traced = tracer_->image(protocol_.views[view_]);
      for (float& pixel : traced) pixel *= static_cast<float>(protocol_.views[view_].current);
      stack_->write(kRayTraced, view_, traced);
    });
  }

  const Problem& problem_;
  const Protocol& protocol_;
  RunContext context_;
  std::uint64_t per_view_;
  bool keeps_images_;
  std::uint32_t view_ = 0;
  std::shared_ptr<ImageStack> stack_;
  std::optional<RayTracer> tracer_;
};

// Runs several views to a precision. Every view must get the same number of histories, so that number is
// found before the first view, from short trial runs. If the run still misses its precision, it is repeated
// with more histories. A checkpoint stores the histories for each view as one more 64-bit word after its cell
// sums, so a resumed run needs no trials.
class PreciseViews {
 public:
  PreciseViews(const Problem& problem, const ct::Precision& precision, RunContext context)
      : problem_(problem),
        precision_(precision),
        context_(std::move(context)),
        cap_(problem.protocol().histories_per_view()) {}

  ResultData run() {
    std::uint64_t per_view = take_resumed_count();
    if (per_view == 0) per_view = count_from_trials();
    for (;;) {
      ResultData result = run_views(per_view);
      const double growth = growth_after(result);
      if (growth <= 1 || per_view == cap_) {
        ct::state_precision(precision_, problem_.protocol().run.histories, result);
        return result;
      }
      per_view = within_limits(static_cast<double>(per_view) * kMargin * growth);
    }
  }

 private:
  static constexpr double kFirstTrial = 1e6, kMargin = 1.5, kMostGrowth = 30;

  std::uint64_t within_limits(double per_view) const {
    return std::clamp<std::uint64_t>(
        static_cast<std::uint64_t>(std::min(per_view, static_cast<double>(cap_))),
        problem_.protocol().run.batches, cap_);
  }

  // Returns the factor by which the histories must grow. The root decides, since ranks may round differently.
  double growth_after(const ResultData& result) const {
    const double growth = std::pow(ct::excess_error(precision_, result), 2);
    return std::bit_cast<double>(context_.comm.broadcast(std::bit_cast<std::uint64_t>(growth)));
  }

  // Removes the histories for each view from the checkpoint's cells and returns them, or returns 0 if there
  // is no checkpoint.
  std::uint64_t take_resumed_count() {
    std::vector<std::uint64_t>& cells = context_.restart.earlier.cells;
    std::uint64_t per_view = 0;
    if (!cells.empty()) {
      per_view = within_limits(static_cast<double>(cells.back()));
      cells.pop_back();
    }
    return context_.comm.broadcast(per_view);
  }

  std::uint64_t count_from_trials() const {
    std::uint64_t per_view =
        within_limits(kFirstTrial / static_cast<double>(problem_.protocol().views.size()));
    for (bool is_known = false; !is_known && per_view < cap_;) {
      const double growth =
          kMargin * growth_after(ViewRun(problem_, per_view, context_.for_auxiliary_run(), false).run());
      is_known = growth <= kMostGrowth;
      per_view = within_limits(static_cast<double>(per_view) *
                               (is_known ? std::max(1.0, growth) : std::min(growth / 5, kMostGrowth)));
    }
    return per_view;
  }

  // Only the first call goes on from the checkpoint.
  ResultData run_views(std::uint64_t per_view) {
    RunState earlier = std::exchange(context_.restart.earlier, {});
    RunContext context = context_;
    context.restart.earlier = std::move(earlier);
    if (context.restart.save) {
      context.restart.save = [this, per_view](RunState state) {
        state.cells.push_back(per_view);
        context_.restart.save(state);
      };
    }
    ResultData result = ViewRun(problem_, per_view, std::move(context)).run();
    result.restart.state.cells.push_back(per_view);
    return result;
  }

  const Problem& problem_;
  const ct::Precision& precision_;
  RunContext context_;
  std::uint64_t cap_;
};

}  // namespace

ResultData simulate(const Problem& problem, RunContext context) {
  const Protocol& protocol = problem.protocol();
  if (protocol.run.precision && protocol.views.size() > 1)
    return PreciseViews(problem, *protocol.run.precision, std::move(context)).run();
  return ViewRun(problem, protocol.histories_per_view(), std::move(context)).run();
}

}  // namespace kerma::projection
