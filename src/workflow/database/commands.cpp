// Builds, queries and exports dose lookup databases.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <set>
#include <utility>

#include <map>
#include "io/output_files.hpp"
#include "io/sha256.hpp"
#include "io/staged_file.hpp"
#include "io/text.hpp"
#include "scanner/model_names.hpp"
#include "workflow/database/build.hpp"
#include "workflow/database/database_file.hpp"
#include "workflow/database/growing_file.hpp"
#include "workflow/database/tables.hpp"
#include "workflow/serve.hpp"

namespace kerma {
namespace {

using database::Database;
using database::Plan;

void warn_of_mixed_builds(const std::vector<std::string>& builds, InputFiles& inputs) {
  if (builds.size() < 2) return;
  inputs.warn(
      fmt::format("the database mixes entries from different builds of kerma ({}), whose doses may differ; "
                  "for one build's "
                  "doses throughout, build it again under another --out",
                  fmt::join(builds, ", ")));
}

bool has_averaged_skeleton(const std::filesystem::path& file) {
  try {
    return database::Settings::has_averaged_skeleton(database::read_database(file));
  } catch (const InputError&) {
    return false;  // Either there is no database yet, or the build will soon say what is wrong with it.
  }
}

// All entries of a database share one skeletal response. So a plan that names none is given the
// skeleton-averaged response with which the database was begun.
void keep_averaged_skeleton(Node plan, InputFiles& inputs) {
  Node dose = plan.get("dose", "{}");
  if (dose.find("skeletal_response")) return;
  dose.set_text("skeletal_response", "average", "the database");
  inputs.warn(
      "this database was begun with the skeleton-averaged response, which its new entries keep; for the "
      "functions by site, and children's own endosteum in all entries, build it again with another --out");
}

// Tells the user, before anything is simulated, what the phantoms will be called and whether the database
// will mix builds of kerma.
void announce_plan(const database::GrowingFile& growing, InputFiles& announcements, Session& session) {
  for (const auto& [number, file_name] : growing.plan().file_names()) {
    const std::string& name = growing.plan().patients()[number].name;
    if (same_letters(name, file_name)) {
      announcements.warn(fmt::format(
          "phantom {} keeps the name of its file, which the database already holds; if that is a patient's, "
          "build the database again under another --out",
          number + 1));
    } else {
      session.log_status(fmt::format(
          "Phantom {} is called {}, since its file may be named after a patient; `name` gives another",
          number + 1, name));
    }
  }
  std::set<std::string> builds(growing.builds().begin(), growing.builds().end());
  if (!growing.missing().empty()) builds.insert(version());
  warn_of_mixed_builds({builds.begin(), builds.end()}, announcements);
  session.log_warnings(announcements);
}

// Simulates the missing entries on all ranks. Only the root rank has `growing` and `missing`, so it
// broadcasts the index of each item.
void build_entries(const Plan& plan, std::vector<std::size_t> missing, const Control& control,
                   Session& session, database::GrowingFile* growing) {
  Communicator& comm = session.comm();
  missing.resize(comm.broadcast(missing.size()));
  for (std::size_t& item : missing) item = comm.broadcast(item);
  std::size_t done = 0;
  for (const std::vector<std::size_t>& group : plan.groups()) {
    std::vector<std::size_t> wanted;
    std::ranges::set_intersection(group, missing, std::back_inserter(wanted));
    if (wanted.empty()) continue;
    if (done > 0 && comm.any(control.stop.stop_requested())) throw Stopped("the build was asked to stop");
    comm.on_root([&] {
      session.log_status(fmt::format("Simulating the CTDI and the doses of {} beam{} for {}", wanted.size(),
                                     wanted.size() == 1 ? "" : "s",
                                     growing->plan().items()[wanted.front()].entry.phantom));
    });
    std::vector<database::Entry> entries =
        database::build_group(plan, group, wanted, session.context(control), session.inputs());
    const std::string made_by =
        fmt::format("kerma {} on the {}", version(), session.hardware().choose().name());
    comm.on_root([&] {
      for (std::size_t i = 0; i < entries.size(); ++i) {
        entries[i].made_by = made_by;
        entries[i].phantom = growing->plan().items()[wanted[i]].entry.phantom;
        session.log_step(done + i + 1, missing.size(),
                         fmt::format("{}, {}: done", entries[i].phantom, entries[i].beam.description()));
      }
      growing->add(std::move(entries), control.checkpoint_seconds);
    });
    done += wanted.size();
  }
}

// Describes a build that has simulated `simulated` entries, and has left `entries` in the file.
std::string build_summary(const std::filesystem::path& out, const database::GrowingFile& growing,
                          std::size_t entries, std::size_t simulated) {
  const std::size_t outdone = growing.outdone();
  std::string text =
      fmt::format("{} has {} entries, {} of them new\n", out.string(), entries, simulated - outdone);
  if (outdone > 0)
    text +=
        fmt::format("Kept {} that another build saved meanwhile with as many histories or more\n", outdone);
  if (const std::size_t count = growing.gaining_thickness(); count > 0)
    text += fmt::format("Added the thickness of {} phantom{}, for exams whose current is auto\n", count,
                        count == 1 ? "" : "s");
  return text;
}

Outcome add_missing_entries(const DatabaseRequest& request, const Control& control, Session& session) {
  Communicator& comm = session.comm();
  const std::filesystem::path out =
      request.out.value_or(std::filesystem::path(request.file).stem().string() + ".h5");
  session.hardware().warm_up();
  session.hardware().choose();
  InputFiles inputs = session.inputs();
  std::unique_ptr<Plan> plan;
  bool is_averaged = false;
  comm.on_root([&] { is_averaged = has_averaged_skeleton(out); });
  is_averaged = comm.any(is_averaged);
  comm.on_all([&] {
    Node file = Node::read(request.file, inputs);
    if (request.histories) file.set_text("histories_per_slice", *request.histories, "--histories");
    if (is_averaged) keep_averaged_skeleton(file, inputs);
    plan = std::make_unique<Plan>(file, inputs);
  });
  std::string facts;
  for (const Plan::Item& item : plan->items())
    facts += fmt::format("{} {}", item.entry.fingerprint, item.entry.histories_per_slice);
  session.check_ranks_agree(sha256(facts));
  std::unique_ptr<database::GrowingFile> growing;
  std::vector<std::size_t> missing;
  InputFiles announcements = session.inputs();
  comm.on_root([&] {
    check_output(out, inputs.files(), true);
    growing = std::make_unique<database::GrowingFile>(out, *plan, request.force);
    missing = growing->missing();
    make_writable_folder(std::filesystem::absolute(out).parent_path());
    if (!missing.empty()) session.log_warnings(inputs);
    announce_plan(*growing, announcements, session);
  });
  try {
    build_entries(*plan, missing, control, session, growing.get());
  } catch (const Stopped&) {
    comm.on_root([&] { growing->save(); });
    throw;
  } catch (const CollectiveError&) {
    comm.on_root([&] { growing->save(); });
    throw;
  }
  Outcome outcome;
  comm.on_root([&] {
    const std::size_t entries = growing->save();
    // The check for mixed builds of kerma is repeated, because another process may have added entries to the
    // file meanwhile.
    warn_of_mixed_builds(growing->builds(), announcements);
    session.log_warnings(announcements);
    outcome.text = build_summary(out, *growing, entries, missing.size());
  });
  return outcome;
}

Database open_database(const DatabaseRequest& request, InputFiles& inputs) {
  Database stored = database::read_database(request.file);
  warn_of_mixed_builds(stored.builds(), inputs);
  return stored;
}

// Writes the table to the file that was asked for, or else returns it for the terminal after the text.
Outcome deliver_table(const std::string& text, std::string table, const DatabaseRequest& request,
                      InputFiles& inputs) {
  if (!request.out && !request.in_memory) return {text + table};
  inputs.record(request.file, "");
  return deliver(text, {{request.out.value_or("doses.csv"), std::move(table)}}, request, inputs.files());
}

// Where an exam names its scanner in another way than the database does, such as "SOMATOM Force" for `force`,
// this gives it the database's name. A built-in scanner that only stands in for a model does not count.
void use_stored_scanner_names(const Database& stored, std::vector<database::Exam>& exams,
                              InputFiles& inputs) {
  const auto built_in = [&](const std::string& name) {
    const std::optional<ScannerModel> model = find_scanner_model(name, inputs);
    return model && model->is_same ? model->scanner : name;
  };
  std::map<std::string, std::string> stored_name = {{"", ""}};
  std::set<std::string> scanners;
  for (const database::Entry& entry : stored.entries) scanners.insert(entry.beam.scanner);
  for (database::Exam& exam : exams) {
    const auto [known, is_new] = stored_name.try_emplace(exam.scanner, lower_case(exam.scanner));
    if (is_new && !scanners.contains(known->second)) {
      const std::string wanted = built_in(known->second);
      const auto same = std::ranges::find(scanners, wanted, built_in);
      if (same != scanners.end()) known->second = *same;
    }
    if (scanners.contains(known->second) && known->second != lower_case(exam.scanner))
      exam.scanner = known->second;
  }
}

Outcome answer_exams(const DatabaseRequest& request, InputFiles& inputs) {
  if (request.exams.has_value() != request.exam.empty())
    throw InputError("give either a table of exams, or one exam as options; see kerma db query --help");
  const Database stored = open_database(request, inputs);
  const database::Lookup lookup(stored);
  std::vector<database::Exam> exams = request.exams ? database::read_exams(*request.exams, inputs)
                                                    : std::vector{database::exam_of(request.exam, inputs)};
  use_stored_scanner_names(stored, exams, inputs);
  std::string text;
  if (!request.exams) {
    const database::Answer answer = lookup.answer(exams[0]);
    if (!answer.fault.empty()) throw InputError(answer.fault);
    text = answer_text(lookup, answer);
    if (!request.out && !request.in_memory) return {text};
  }
  const database::Answers answers = answer_all(lookup, exams);
  Outcome outcome = deliver_table(text, answers.csv, request, inputs);
  outcome.is_success = answers.faults == 0;
  if (answers.faults > 0)
    inputs.warn(fmt::format("{} of {} exams have no doses, and their status says why; {}", answers.faults,
                            exams.size(), answers.first_fault));
  return outcome;
}

}  // namespace

Outcome build_database(Runner& runner, const DatabaseRequest& request, const Control& control) {
  return serve_on_all(runner,
                      [&](Session& session) { return add_missing_entries(request, control, session); });
}

Outcome query_database(Runner& runner, const DatabaseRequest& request) {
  return serve_on_root(runner, [&](InputFiles& inputs) { return answer_exams(request, inputs); });
}

Outcome export_database(Runner& runner, const DatabaseRequest& request) {
  return serve_on_root(runner, [&](InputFiles& inputs) {
    std::string table = slices_csv(open_database(request, inputs), request.centre_on.value_or("whole-body"));
    return deliver_table("", std::move(table), request, inputs);
  });
}

std::vector<std::pair<std::string, std::string>> exam_column_meanings() {
  std::vector<std::pair<std::string, std::string>> meanings;
  for (const database::ExamColumn& column : database::exam_columns())
    meanings.emplace_back(column.names[0], column.help);
  return meanings;
}

}  // namespace kerma
