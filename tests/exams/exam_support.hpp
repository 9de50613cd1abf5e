// Reads and runs tables of exams, for the tests of `kerma exams`.
#pragma once

#include <fmt/format.h>

#include "io/text_table.hpp"
#include "support/inputs.hpp"
#include "support/program.hpp"
#include "workflow/exams/inputs.hpp"

namespace kerma::test {

inline std::vector<exams::Exam> read_exams(const std::vector<std::string>& paths,
                                           const std::optional<std::string>& columns = {}) {
  InputFiles inputs = test_inputs();
  return exams::read_inputs(paths, exams::Headings(columns, inputs), inputs).take_exams();
}

inline std::vector<exams::Exam> exams_of_table(const std::string& text) {
  const Scratch folder;
  return read_exams({folder.write("table.csv", text).string()});
}

// Runs the command with a key in the test's own folder.
inline Outcome run_exams(const Scratch& folder, const std::string& arguments, int ranks = 0) {
  return kerma(folder, "exams --key key --backend cpu " + arguments, ranks);
}

inline TextTable exam_table(const Scratch& folder, const std::string& name) {
  return TextTable::parse(folder.read(name), name, {{"status"}});
}

}  // namespace kerma::test
