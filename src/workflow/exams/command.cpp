// Implements `kerma exams`, which simulates every exam in a set of dose reports and tables.
#include <fmt/format.h>

#include <algorithm>

#include "io/digest.hpp"
#include "io/staged_file.hpp"
#include "io/text.hpp"
#include "phantom/reference/reference_body.hpp"
#include "workflow/exams/audit_report.hpp"
#include "workflow/exams/exam_queue.hpp"
#include "workflow/exams/exam_tables.hpp"
#include "workflow/exams/exams_folder.hpp"
#include "workflow/exams/inputs.hpp"
#include "workflow/serve.hpp"

namespace kerma::exams {
namespace {

// Returns a digest of the program, of the built-in files and of any family's, on which every stored dose
// depends. Reading the family's phantoms also reports a fault in them before any exam is simulated.
std::string digest_of_model(const std::optional<FamilyFolder>& family, const InputFiles& inputs) {
  std::set<std::filesystem::path> paths;
  std::error_code ignored;
  for (const char* folder : {"protocols/scanners", "phantoms"}) {
    for (const auto& entry :
         std::filesystem::recursive_directory_iterator(inputs.data_folder() / folder, ignored)) {
      if (entry.path().extension() == ".csv" || entry.path().extension() == ".yaml")
        paths.insert(entry.path());
    }
  }
  InputFiles files = inputs.fresh();
  for (const std::filesystem::path& path : paths) files.record(path);
  for (const ReferencePerson& person : family ? family->people() : std::vector<ReferencePerson>())
    read_reference_phantom(person, files);
  return files.digest(version());
}

std::optional<std::uint64_t> read_histories(const ExamsRequest& request) {
  if (!request.histories) return std::nullopt;
  return Node::of_texts({*request.histories}, "--histories").count(1000, 100'000'000'000);
}

// Holds the exams of all the inputs, with the jobs that simulate them. Exams that are alike share a job.
class ExamSet {
 public:
  ExamSet(const ExamsRequest& request, const Codes& codes, InputFiles& inputs)
      : out_(request.out),
        regions_(request.regions, inputs),
        simulator_(regions_, read_histories(request), out_ / kProtocolsFolder, inputs) {
    Collection collection = read_inputs(request.inputs, Headings(request.columns, inputs), inputs);
    exams_ = collection.take_exams();
    counts_ = collection.counts;
    if (std::ranges::all_of(exams_, [](const Exam& exam) { return exam.events.empty(); }))
      throw InputError(
          fmt::format("the inputs hold no CT irradiation event; other objects: {}, damaged files: {}{}",
                      counts_.other_objects, counts_.damaged,
                      inputs.warnings().empty() ? "" : "; " + inputs.warnings().front()));
    std::optional<FamilyFolder> family;
    if (request.family)
      family.emplace(read_given_path(Node::of_texts({*request.family}, "--family")), inputs);
    code_exams(codes, digest_of_model(family, inputs));
    BodyChooser chooser(inputs, family);
    for (const CodedExam& coded : coded_) {
      if (!keys_.insert(coded.key).second) continue;
      ExamJob& job =
          jobs_.emplace_back(ExamJob{coded.key, coded.exam, chooser.choose(coded.exam->patient), ""});
      job.first_body = simulator_.first_body_of(*coded.exam, job.choice);
    }
    std::ranges::stable_sort(jobs_, {}, &ExamJob::first_body);
  }

  ExamSimulator& simulator() { return simulator_; }
  const std::set<std::string>& keys() const { return keys_; }

  std::set<std::string> codes() const {
    std::set<std::string> all;
    for (const CodedExam& coded : coded_) all.insert(coded.code);
    return all;
  }

  // Returns the jobs of one share that are not done. The shares do not depend on what is done, so tasks that
  // start at different times still divide the work among them. Each has short runs of jobs that share bodies.
  std::vector<const ExamJob*> share_of_jobs(std::size_t share, std::size_t shares,
                                            const DosesByKey& done) const {
    const std::size_t run = std::clamp<std::size_t>(jobs_.size() / (8 * shares), 1, 64);
    std::vector<const ExamJob*> jobs;
    for (std::size_t i = 0; i < jobs_.size(); ++i) {
      if (i / run % shares == share && !done.contains(jobs_[i].key)) jobs.push_back(&jobs_[i]);
    }
    return jobs;
  }

  std::string description() const {
    return fmt::format(
        "Read {} exams; dose reports: {}, tables: {}, other objects passed over: {}, damaged files: {}, "
        "repeated events: {}",
        exams_.size(), counts_.reports, counts_.tables, counts_.other_objects, counts_.damaged,
        counts_.repeated_events);
  }

  Outcome write(const DosesByKey& done, const ExamsRequest& request) {
    DoseSum all;
    for (CodedExam& coded : coded_) {
      add_doses(done.at(coded.key), coded);
      all.events += coded.sum.events;
      all.events_with_doses += coded.sum.events_with_doses;
    }
    std::vector<OutputFile> files = exam_tables(coded_, request.keep_ids, out_);
    files.push_back({out_ / kAuditReport, audit_report(coded_, counts_)});
    write_outputs(files, {}, true);
    if (request.protocols) {
      make_writable_folder(out_ / kProtocolsFolder);
      for (const OutputFile& file : protocol_files(coded_, out_ / kProtocolsFolder))
        StagedFile(file.path, file.contents).commit();
    }
    return {fmt::format("{} of {} events have doses. Results are in {}; open report.html\n",
                        all.events_with_doses, all.events, out_.string()),
            all.events_with_doses > 0,
            {{out_ / kEventsCsv}, {out_ / kExamsCsv}, {out_ / kPatientsCsv}}};
  }

 private:
  void code_exams(const Codes& codes, const std::string& model) {
    coded_.resize(exams_.size());
#pragma omp parallel for schedule(dynamic, 64)
    for (std::size_t i = 0; i < exams_.size(); ++i) {
      const Exam& exam = exams_[i];
      CodedExam& coded = coded_[i];
      coded = {&exam, exam.own_name.empty() ? codes.code('E', exam.identity) : exam.own_name,
               codes.code('P', exam.ids.patient_id.empty() ? exam.identity
                                                           : "id " + lower_case(exam.ids.patient_id)),
               codes.digest(model + simulator_.digest_of(exam))};
      for (const ReportedEvent& event : exam.events) {
        coded.protocols.push_back(without_ids(event.protocol, exam.ids));
        coded.models.push_back(without_ids(event.model, exam.ids));
      }
    }
  }

  static void add_doses(const ExamDoses& doses, CodedExam& coded) {
    coded.doses = &doses;
    coded.sum = DoseSum::of(doses);
    coded.sum.lacks_events = coded.exam->lacks_events;
    const auto dlp = [&](std::size_t i) {
      return doses[i].status == kOk ? doses[i].dlp_mGy_cm : coded.exam->events[i].dlp_mGy_cm.value_or(0);
    };
    for (std::size_t i = 0; i < doses.size(); ++i) {
      if (!coded.main_event || dlp(i) > dlp(*coded.main_event)) coded.main_event = i;
    }
  }

  std::filesystem::path out_;
  Regions regions_;
  ExamSimulator simulator_;
  std::vector<Exam> exams_;
  InputCounts counts_;
  std::vector<CodedExam> coded_;
  std::set<std::string> keys_;
  std::vector<ExamJob> jobs_;
};

// Reads the inputs on every rank, and claims the folder.
std::unique_ptr<ExamSet> read_exam_set(const ExamsRequest& request, Session& session) {
  Communicator& comm = session.comm();
  std::unique_ptr<ExamSet> exams;
  std::optional<Codes> codes;
  InputFiles inputs = session.inputs();
  std::filesystem::path key_file;
  comm.on_all([&] {
    if (request.out.empty()) throw InputError("--out: the folder's name is empty");
    if (request.share.value_or(0) >= request.shares.value_or(1))
      throw InputError("--task: tasks are numbered from 0, and must be fewer than --tasks");
    key_file = request.key ? std::filesystem::path(*request.key) : Codes::usual_key_file();
    refuse_key_within(request.out, key_file);
    exams = std::make_unique<ExamSet>(request, codes.emplace(key_file), inputs);
  });
  session.log_warnings(inputs);
  session.check_ranks_agree(Digest::of(exams->keys()));
  if (comm.any(codes.value().has_new_key()))
    session.log_status(
        fmt::format("Made the key {}. Keep it safe and apart from the results, since the codes come from it",
                    key_file.string()));
  session.log_status(exams->description());
  comm.on_root([&] {
    claim_exams_folder(request.out, codes.value());
    if (!request.force) refuse_to_drop_exams(request.out, exams->codes());
  });
  return exams;
}

Outcome simulate_exams(const ExamsRequest& request, const Control& control, Session& session) {
  Communicator& comm = session.comm();
  session.hardware().warm_up();
  const std::unique_ptr<ExamSet> exams = read_exam_set(request, session);
  const Hardware::Choice& hardware = session.hardware().choose();
  DoseStore store(std::filesystem::path(request.out) / kStoreFolder);
  DosesByKey done;
  const auto ranks = static_cast<std::size_t>(comm.place().ranks),
             rank = static_cast<std::size_t>(comm.place().rank);
  comm.on_all([&] { store.load(exams->keys(), done); });
  session.log_status(fmt::format("{} of {} distinct exams are already done; simulating on the {}",
                                 done.size(), exams->keys().size(), hardware.gpu ? "GPU" : "CPU"));
  const auto simulate = [&](std::size_t share, std::size_t shares) {
    simulate_jobs(exams->share_of_jobs(share, shares, done), exams->simulator(), session, control, store,
                  done);
  };
  comm.on_all(
      [&] { simulate(request.share.value_or(0) * ranks + rank, request.shares.value_or(1) * ranks); });
  const bool is_stopping = comm.any(control.stop.stop_requested());
  comm.on_root([&] {
    store.load(exams->keys(), done);
    // The root rank makes up for any results of the other ranks that it cannot see.
    if (!request.share && !is_stopping) simulate(0, 1);
  });
  const std::size_t left = comm.broadcast(exams->keys().size() - done.size());
  if (left > 0 && comm.any(control.stop.stop_requested())) throw Stopped("the exams were asked to stop");
  Outcome outcome = {
      fmt::format("This share is done. The task that ends last writes the tables; exams left: {}\n", left)};
  comm.on_root([&] {
    if (left == 0) outcome = exams->write(done, request);
  });
  return outcome;
}

}  // namespace
}  // namespace kerma::exams

namespace kerma {

Outcome run_exams(Runner& runner, const ExamsRequest& request, const Control& control) {
  return serve_on_all(runner,
                      [&](Session& session) { return exams::simulate_exams(request, control, session); });
}

}  // namespace kerma
