// Gathers reports and rows into exams, so that an event counts once however often it is reported.
#pragma once

#include <map>

#include "formats/reported_exam.hpp"

namespace kerma::exams {

struct Exam : ReportedExam {
  std::string identity;  // This tells the exam from all others, and may hold ids.
};

// Says what became of the files and the events that were read.
struct InputCounts {
  std::size_t reports = 0, tables = 0, other_objects = 0, damaged = 0, repeated_events = 0;
};

inline std::string identity_of_study(const std::string& uid) { return "study " + uid; }

class Collection {
 public:
  // Adds a dose report. `digest` is that of its file, and stands in for the study's UID if it lacks that.
  void add_report(ReportedExam report, const std::string& digest);
  // Adds the events of one row of a table. Each has a key, which stands in for its UID if it has none.
  // Throws InputError if the row's patient or date contradicts that of an earlier row of the exam.
  void add_rows(const std::string& identity, ReportedExam row, const std::vector<std::string>& keys);

  // Returns the exams in the order in which they first appeared, and empties the collection. Throws
  // InputError if two tables differ about an exam.
  std::vector<Exam> take_exams();

  InputCounts counts;

 private:
  struct Part {
    ReportedExam exam;
    std::vector<std::string> keys;
    bool is_report;
    std::string file;  // This tells the file from the other inputs.
  };
  struct Parts {
    std::string identity;
    std::vector<Part> parts;
  };

  std::vector<Part>& parts_of(const std::string& identity);
  static void refuse_differing_tables(const std::vector<Part>& parts);
  Exam merged(Parts whole);

  std::vector<Parts> exams_;
  std::map<std::string, std::size_t> places_;
};

}  // namespace kerma::exams
