// Reads a table of exams, in CSV or XLSX, with a row for each event or for each exam.
#pragma once

#include "workflow/exams/collection.hpp"
#include "workflow/exams/table_columns.hpp"

namespace kerma::exams {

// Adds the table's exams to the collection. Throws InputError if a cell cannot be read.
void read_exam_table(const std::filesystem::path& path, const Headings& headings, InputFiles& inputs,
                     Collection& collection);

}  // namespace kerma::exams
