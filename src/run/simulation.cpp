#include "run/simulation.hpp"

#include <fmt/format.h>

#include "io/recorded_names.hpp"
#include "io/sha256.hpp"
#include "result/result_files.hpp"
#include "run/studies.hpp"

namespace kerma {

ReadProtocol ReadProtocol::of(const ProtocolSource& protocol, InputFiles inputs) {
  std::shared_ptr<Study> study = read_study(protocol.read(inputs), inputs, protocol.phantom);
  return {std::move(inputs), std::move(study)};
}

Simulation::Simulation(Session& session, const ProtocolSource& protocol)
    : Simulation(session, [&] { return ReadProtocol::of(protocol, session.inputs()); }) {}

Simulation::Simulation(Session& session, const std::function<ReadProtocol()>& read)
    : session_(session), inputs_(session.inputs()) {
  session.hardware().warm_up();
  session.comm().on_all([&] {
    ReadProtocol found = read();
    inputs_ = std::move(found.inputs);
    study_ = std::move(found.study);
  });
  const Study::Goal goal = study_->goal();
  identity_ = {study_->origin().fingerprint, version(), session.hardware().choose().name(),
               fmt::format("{} histories{}", goal.histories,
                           goal.rel_error ? fmt::format(", or an error of {}", *goal.rel_error) : "")};
  session.check_ranks_agree(identity_.inputs + identity_.goal);
}

std::string Simulation::why_incompatible(const Checkpoint& checkpoint) const {
  const RunIdentity& other = checkpoint.identity;
  if (other.inputs != identity_.inputs) {
    return std::string("it is of another protocol, seed or input file") +
           (study_->origin().can_be_extended
                ? ""
                : ", or of other histories or another precision, which this kind of run cannot add to");
  }
  if (other.build != identity_.build)
    return fmt::format("it is from kerma {}, and this is {}", other.build, identity_.build);
  if (other.backend != identity_.backend)
    return fmt::format("it is from the back end {}, and this run has {}", other.backend, identity_.backend);
  if (checkpoint.state.cells.empty() == study_->has_cells())
    return "it lacks the sums of its dose map or images, which only a run with --resume keeps";
  return "";
}

ResultData Simulation::run(const std::filesystem::path& checkpoint, const Control& control) {
  session_.log_warnings(inputs_);
  if (earlier_.histories > 0)
    session_.log_status(fmt::format("Going on after {} histories", earlier_.histories));
  RunContext context = session_.context(control);
  const RunContext auxiliary = context.for_auxiliary_run();
  context.restart.earlier = std::move(earlier_);
  if (!checkpoint.empty()) {
    context.restart.save = [&](const RunState& state) { save_checkpoint(checkpoint, identity_, state); };
    context.restart.every_seconds = control.checkpoint_seconds;
    // The spool is the file in which a projection keeps its finished images. It is named .*.part like other
    // unfinished output. The name holds a digest of the inputs, the build and the back end, so that a
    // different run cannot pick up these images.
    context.spool = checkpoint.parent_path() /
                    fmt::format(".{}.{:.16}.part", checkpoint.filename().string(),
                                sha256(identity_.inputs + identity_.build + identity_.backend));
  }
  ResultData result = study_->simulate(std::move(context), inputs_);
  try {
    study_->finish(auxiliary, result, inputs_);
  } catch (const Stopped&) {
    if (!checkpoint.empty()) session_.comm().on_root([&] { save_finished(checkpoint, result); });
    throw;
  }
  record_provenance(session_.last_hardware(), result);
  return result;
}

void Simulation::record_provenance(const std::string& hardware, ResultData& result) {
  for (const std::string& warning : result.provenance.warnings) inputs_.warn(warning);
  session_.log_warnings(inputs_);
  result.provenance = {version(),
                       identity_.backend,
                       hardware,
                       study_->origin().resolved_yaml,
                       recorded_inputs(inputs_.files()),
                       inputs_.warnings()};
  result.notes.emplace_back(
      "The errors are statistical alone, and leave out those of the model and of its input.");
  for (std::vector<std::string>* texts : {&result.provenance.warnings, &result.notes}) {
    for (std::string& text : *texts) text = recorded_text(text, inputs_.files());
  }
  result.restart.identity = identity_;
}

void Simulation::add_report(const std::string& title, ResultData& result) const {
  result.files.push_back({result_files::kReport, [study = study_, title](const ResultData& done) {
                            return study->page(title, done);
                          }});
}

void Simulation::save_finished(const std::filesystem::path& checkpoint, const ResultData& result) const {
  if (result.images) result.images->keep();
  save_checkpoint(checkpoint, identity_, result.restart.state);
}

}  // namespace kerma
