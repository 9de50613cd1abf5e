#include "study/criticality/simulate.hpp"

#include <fmt/format.h>

#include "result/estimates.hpp"
#include "study/criticality/bank.hpp"
#include "study/criticality/generations.hpp"

namespace kerma::criticality {
namespace {

// The state of the power iteration. Every rank keeps the same source and results, and the sites of its own
// histories.
struct Iteration {
  std::unique_ptr<FissionBank> bank;
  Generations generations;

  // Returns the sites of all ranks, each of which must call this.
  std::vector<std::uint64_t> all_sites(Communicator& comm) const {
    std::vector<std::uint64_t> sites;
    comm.on_all([&] { sites = bank->sites(); });
    comm.sum_words(sites);
    return sites;
  }

  // Draws the next generation from the sites of all ranks. Returns false if they have no yield. The bank of a
  // single rank never leaves its device.
  bool comb(double offset, Communicator& comm) const {
    const bool is_shared = comm.place().ranks > 1;
    const std::vector<std::uint64_t> sites = is_shared ? all_sites(comm) : std::vector<std::uint64_t>();
    bool is_alive = false;
    comm.on_all([&] {
      if (is_shared) bank->set_sites(sites);
      is_alive = bank->comb(offset);
    });
    return is_alive;
  }

  // Adds the iteration to a run state whose cells hold the sites, for a checkpoint. The generation's source
  // and the results of the earlier generations follow them.
  void append_to(RunState& state) const {
    const std::vector<float> source = bank->source();
    state.histories += generations.count() * source.size();
    for (const float x : source) state.cells.push_back(math::bits_of(x));
    generations.append_words(state.cells);
  }

  // Restores the iteration on every rank from the root rank's checkpoint, if there is one. Afterwards the
  // root rank's `state` describes only the generation that was under way.
  void restore_from(RunState& state, Communicator& comm) {
    const std::uint64_t histories = comm.broadcast(state.histories);
    if (histories == 0) return;
    state.cells.resize(comm.broadcast(state.cells.size()));
    comm.sum_words(state.cells);
    const BankView sizes = bank->view();
    const std::uint64_t finished = (histories - 1) / sizes.histories;
    comm.on_all([&] {
      generations.restore(state.cells, finished);
      if (state.cells.size() != std::size_t{sizes.slots} + sizes.histories)
        throw InputError("the checkpoint does not fit this run");
      std::vector<float> source(sizes.histories);
      for (std::size_t i = 0; i < source.size(); ++i)
        source[i] = math::float_of(static_cast<std::uint32_t>(state.cells[sizes.slots + i]));
      bank->set_source(source);
      state.cells.resize(sizes.slots);
      if (comm.is_root()) bank->set_sites(state.cells);
    });
    state.cells = {};
    state.histories = histories - finished * sizes.histories;
  }
};

}  // namespace

ResultData simulate(const Problem& problem, RunContext context) {
  Communicator& comm = context.comm;
  const Protocol& protocol = problem.protocol();
  const std::uint64_t per_generation = protocol.run.histories;
  Job job = problem.job();
  Iteration iteration = {nullptr, Generations(problem)};
  comm.on_all([&] {
    iteration.bank = context.executors.make_bank(job.model.bank);
    iteration.bank->set_source(first_source(protocol));
  });
  job.model.bank = iteration.bank->view();
  const std::unique_ptr<Executor> executor = context.start(job);
  iteration.restore_from(context.restart.earlier, comm);
  context.restart.other_words = [&] { return iteration.all_sites(comm); };
  if (context.restart.save) {
    context.restart.save = [&iteration, save = context.restart.save](RunState state) {
      iteration.append_to(state);
      save(state);
    };
  }
  const HistoryLayout layout = {1, Model::kBatches};
  Rounds rounds(*executor, comm, layout, job.shape, false, std::move(context.restart));
  comm.on_all([&] { executor->begin({iteration.generations.count()}); });
  for (;;) {
    const std::uint32_t number = iteration.generations.count();
    RunState state = rounds.run_until(per_generation, [&](std::uint64_t done, double seconds) {
      context.report({number * per_generation + done, protocol.generations * per_generation, seconds});
    });
    if (number + 1 == protocol.generations) {
      state.cells = iteration.all_sites(comm);
      iteration.append_to(state);
      iteration.generations.add(state.tally);
      ResultData result = start_result(state);
      result.energy = batch_tally_of(state.tally, layout, per_generation, 1, protocol.generations);
      iteration.generations.add_to(result);
      return result;
    }
    rounds.save_if_due();
    iteration.generations.add(state.tally);
    // The random offset for the systematic resampling of the fission bank comes from a random stream whose
    // number no history uses.
    const float offset = Random(protocol.run.stream, std::uint64_t{number} << 32 | 0xFFFFFFFFU).uniform();
    if (!iteration.comb(offset, comm))
      throw CollectiveError(false,
                            fmt::format("the neutrons died out: none of the {} of generation {} caused a "
                                        "fission. The system is far from "
                                        "critical; more run.histories may keep them alive",
                                        per_generation, number + 1));
    rounds.next({number + 1});
  }
}

}  // namespace kerma::criticality
