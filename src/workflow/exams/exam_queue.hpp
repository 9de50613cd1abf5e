// Simulates many exams on all the threads of one process.
//
// An event's transport takes a GPU about a millisecond, and building its body takes a core far longer. So
// each thread works through whole exams by itself, and the threads share the GPU.
#pragma once

#include "run/session.hpp"
#include "workflow/exams/dose_store.hpp"
#include "workflow/exams/exam_simulator.hpp"

namespace kerma::exams {

struct ExamJob {
  std::string key;
  const ReportedExam* exam = nullptr;
  BodyChoice choice;
  std::string first_body;
};

// Simulates the jobs, in which those of one body must be neighbours, and adds their doses to `done`. They are
// saved at each checkpoint and at the end, also if the work fails or is stopped. This calls no other rank.
void simulate_jobs(const std::vector<const ExamJob*>& jobs, ExamSimulator& simulator, Session& session,
                   const Control& control, DoseStore& store, DosesByKey& done);

}  // namespace kerma::exams
