// Wrappers that run a workflow of kerma/workflows.hpp in the runner's session, on all ranks or on the root
// rank alone.
#pragma once

#include "io/output_files.hpp"
#include "kerma/errors.hpp"
#include "kerma/workflows.hpp"
#include "run/session.hpp"

namespace kerma {

// Runs `work` on every rank. The outcome is a success only if the work succeeds on all of them, and only the
// root rank returns any text.
inline Outcome serve_on_all(Runner& runner, const std::function<Outcome(Session&)>& work) {
  Session& session = runner.session();
  Outcome outcome;
  session.serve([&] {
    outcome = work(session);
    outcome.is_success = !session.comm().any(!outcome.is_success);
  });
  return session.comm().is_root() ? std::move(outcome) : Outcome{"", outcome.is_success};
}

// Writes the files, unless they are only wanted in memory, and returns an outcome that lists them. If they
// are written, the text is followed by the sentence `whereabouts`, which says where.
inline Outcome deliver(std::string text, std::vector<OutputFile> files, const Destination& destination,
                       const std::vector<InputFile>& inputs, const std::string& whereabouts = "") {
  Outcome outcome = {std::move(text)};
  if (!destination.in_memory) {
    write_outputs(files, inputs, destination.force);
    if (!whereabouts.empty()) outcome.text += "\n" + whereabouts + "\n";
  }
  for (OutputFile& file : files) outcome.files.push_back({std::move(file.path), std::move(file.contents)});
  return outcome;
}

// Runs `work` on the root rank alone, and then logs the warnings that the work added to its list of inputs.
inline Outcome serve_on_root(Runner& runner, const std::function<Outcome(InputFiles&)>& work) {
  return serve_on_all(runner, [&](Session& session) {
    Outcome outcome;
    InputFiles inputs = session.inputs();
    session.comm().on_root([&] { outcome = work(inputs); });
    session.log_warnings(inputs);
    return outcome;
  });
}

}  // namespace kerma
