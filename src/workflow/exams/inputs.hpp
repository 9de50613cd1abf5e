// Finds the dose reports and the tables among the files, folders and archives that the user names.
#pragma once

#include "workflow/exams/collection.hpp"
#include "workflow/exams/table_columns.hpp"

namespace kerma::exams {

// Reads all the inputs. A damaged report or archive gives a warning, and costs only what it held. A table is
// read only if it is named itself, since a folder of reports may hold tables of anything.
Collection read_inputs(const std::vector<std::string>& paths, const Headings& headings, InputFiles& inputs);

}  // namespace kerma::exams
