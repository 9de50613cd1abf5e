#include "phantom/given_table.hpp"

#include "phantom/assemble.hpp"
#include "phantom/icrp_tables.hpp"
#include "phantom/label_table.hpp"
#include "phantom/organ_reader.hpp"

namespace kerma {

GivenTable read_given_table(Node table, InputFiles& inputs) {
  const bool is_icrp = table.is_mapping();
  if (is_icrp) table.allow({"icrp"});
  const GivenPath path = read_given_path(is_icrp ? table.at("icrp") : table);
  return {is_icrp ? read_icrp_tables(path.value, inputs) : read_label_table(path.value, inputs), path,
          is_icrp};
}

PhantomData phantom_of_table(GivenTable table, const GridFrame& frame, LabelArray ids,
                             std::vector<std::uint16_t> densities, InputFiles& inputs) {
  PhantomData phantom =
      phantom_of_ids(std::move(table.set), frame, std::move(ids), std::move(densities), table.path);
  pool_as_table_says(table, phantom, inputs);
  return phantom;
}

void pool_as_table_says(const GivenTable& table, PhantomData& phantom, InputFiles& inputs) {
  phantom.organs = table.is_icrp ? organs_present(read_built_in_organs("icrp", inputs), phantom.labels)
                                 : organs_by_name(phantom.labels);
  if (table.is_icrp && phantom.skeleton.empty())
    phantom.skeleton = read_icrp_child_skeleton(table.path.value, phantom, inputs);
}

}  // namespace kerma
