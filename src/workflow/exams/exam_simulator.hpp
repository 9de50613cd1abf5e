// Simulates every event of an exam, on the body or bodies that stand for its patient.
#pragma once

#include "study/common/run_context.hpp"
#include "workflow/exams/body_choice.hpp"
#include "workflow/exams/exam_doses.hpp"
#include "workflow/exams/technique.hpp"

namespace kerma::exams {

// Several threads may use one simulator, each with its own context and inputs.
class ExamSimulator {
 public:
  // The regions must outlive this object. `protocols` is the folder in which the events' protocols are taken
  // to lie, and in which any tables of currents that they need are written.
  ExamSimulator(const Regions& regions, std::optional<std::uint64_t> histories,
                std::filesystem::path protocols, const InputFiles& inputs)
      : regions_(regions), histories_(histories), protocols_(std::move(protocols)), techniques_(inputs) {}

  // Returns a digest of everything in the exam that decides its doses.
  std::string digest_of(const ReportedExam& exam) const;
  // Returns the keys of the first body that the exam will need, by which exams are put in order.
  std::string first_body_of(const ReportedExam& exam, const BodyChoice& choice) const;

  ExamDoses simulate(const ReportedExam& exam, const BodyChoice& choice, const RunContext& context,
                     InputFiles& inputs);

 private:
  struct Layout;

  Layout lay_out(const ReportedExam& exam, const std::vector<EventFacts>& facts, const SizedBody& body,
                 InputFiles& inputs) const;
  std::string current_key(const ReportedEvent& event, const EventPlace& place) const;
  EventDoses simulate_event(const ReportedEvent& event, const EventFacts& facts, std::size_t number,
                            const Layout& layout, Assumed assumed, const RunContext& context,
                            InputFiles& inputs);

  const Regions& regions_;
  std::optional<std::uint64_t> histories_;
  std::filesystem::path protocols_;
  TechniqueChooser techniques_;
};

}  // namespace kerma::exams
