#include "io/definition.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>

#include "io/text.hpp"

namespace kerma {

namespace fs = std::filesystem;

Node definition_of(Node value, const std::string& subfolder, InputFiles& inputs) {
  if (value.is_mapping()) return value;
  const std::string given = quoted_text(value.text());
  const fs::path folder = inputs.data_folder() / subfolder;
  std::vector<std::string> names;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    if (entry.path().extension() != ".yaml") continue;
    names.push_back(entry.path().stem().string());
    if (same_letters(names.back(), value.text())) return Node::read(entry.path(), inputs);
  }
  const fs::path path = value.path();
  if (held_kind(path) || fs::exists(path, error)) return Node::read(path, inputs);
  std::sort(names.begin(), names.end());
  value.fail(fmt::format("{} is neither a file ({}) nor built in ({})", given, path.string(),
                         names.empty() ? "nothing is in " + folder.string() + "; set KERMA_DATA_DIR"
                                       : fmt::format("{}", fmt::join(names, ", "))));
}

}  // namespace kerma
