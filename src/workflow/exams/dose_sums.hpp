// Adds the doses of events into those of an exam, and those of exams into a patient's.
#pragma once

#include <map>
#include <span>

#include "workflow/exams/collection.hpp"
#include "workflow/exams/exam_doses.hpp"

namespace kerma::exams {

struct SummedDose {
  double dose = 0, variance = 0;
  double ctdi_error = 0;     // The errors of CTDI are shared by events with one beam, so they add linearly.
  double low = 0, high = 0;  // These bound the dose if the scans lay a little higher or lower.
};

struct DoseSum {
  // All the events of an exam are moved together to find its range of doses.
  static DoseSum of(std::span<const EventDoses> events);
  // Adds an exam that the patient has had this many times. Like exams have the same random numbers.
  void add(const DoseSum& exam, double times);

  std::map<std::string, SummedDose> organs;
  double dlp_16cm = 0, dlp_32cm = 0;
  std::size_t events = 0, events_with_doses = 0;
  bool lacks_events = false;

  const char* status() const { return lacks_events || events_with_doses < events ? "incomplete" : kOk; }
  // Returns NaN if no event has doses.
  double effective_mSv() const { return organs.contains(kEffective) ? organs.at(kEffective).dose : NAN; }
};

// Holds an exam with its codes and its doses. The texts that results show have been cleared of ids.
struct CodedExam {
  const Exam* exam = nullptr;
  std::string code, patient_code, key;
  const ExamDoses* doses = nullptr;
  std::vector<std::string> protocols = {}, models = {};  // There is one of each for each event.
  DoseSum sum = {};
  // This is the event with the highest DLP, which stands for the exam. It is missing if there is no event.
  std::optional<std::size_t> main_event = {};
};

}  // namespace kerma::exams
