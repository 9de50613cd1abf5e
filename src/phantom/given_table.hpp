// Reads a phantom file's key `table`, which gives each label of an array its name and material.
#pragma once

#include "phantom/given.hpp"
#include "phantom/phantom.hpp"

namespace kerma {

struct GivenTable {
  LabelSet set;
  GivenPath path;  // This is a CSV file, or the prefix that ICRP's table files share.
  bool is_icrp = false;
};

// Reads the table that the key names, as the path of a CSV file or in the form {icrp: PREFIX}.
GivenTable read_given_table(Node table, InputFiles& inputs);

// Sets a phantom's organs. ICRP's tables bring ICRP's organs and skeleton, which are read here. With a CSV
// table, the labels of each name make an organ. The table's own labels are not used.
void pool_as_table_says(const GivenTable& table, PhantomData& phantom, InputFiles& inputs);

// Builds a phantom from an array of label ids and their table, and sets its organs.
PhantomData phantom_of_table(GivenTable table, const GridFrame& frame, LabelArray ids,
                             std::vector<std::uint16_t> densities, InputFiles& inputs);

}  // namespace kerma
