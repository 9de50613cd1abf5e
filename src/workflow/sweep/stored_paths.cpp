#include "workflow/sweep/stored_paths.hpp"

#include <algorithm>
#include <cctype>

#include "core/error.hpp"
#include "io/sha256.hpp"
#include "io/text.hpp"
#include "phantom/built_in.hpp"

namespace kerma::sweep {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kNameDigits = 16;

std::string name_digest(const fs::path& name) { return '#' + sha256(name.string()).substr(0, kNameDigits); }

bool is_name_digest(const std::string& name) {
  return name.size() == kNameDigits + 1 && name[0] == '#' &&
         name.find_first_not_of("0123456789abcdef", 1) == std::string::npos;
}

}  // namespace

std::vector<fs::path> possible_paths(Node value) {
  std::vector<fs::path> paths;
  for (Node leaf : value.clone().leaves()) {
    try {
      paths.push_back(leaf.path());
    } catch (const InputError&) {
      continue;
    }
  }
  return paths;
}

fs::path hide_names(const fs::path& relative, bool hide_file_name) {
  const fs::path named = relative.has_filename() ? relative : relative.parent_path();
  fs::path hidden;
  const auto hide = [](const fs::path& name) {
    return name == ".." || name == "." ? name.string() : name_digest(name);
  };
  for (const fs::path& name : named.parent_path()) hidden /= hide(name);
  return hidden / (hide_file_name ? hide(named.filename()) : named.filename().string());
}

void PathFinder::learn_names(const std::vector<fs::path>& paths) {
  for (const fs::path& path : paths) {
    for (const fs::path& name : path) names_.emplace(name_digest(name), name.string());
  }
}

std::optional<fs::path> PathFinder::restore(const fs::path& stored, const fs::path& base) {
  fs::path restored;
  for (const fs::path& part : stored) {
    const bool is_hidden = is_name_digest(part.string());
    if (is_hidden && !names_.contains(part.string()) && listed_.insert(base / restored).second) {
      std::error_code ignored;
      for (const fs::directory_entry& entry : fs::directory_iterator(base / restored, ignored))
        names_.emplace(name_digest(entry.path().filename()), entry.path().filename().string());
    }
    if (is_hidden && !names_.contains(part.string())) return std::nullopt;
    restored /= is_hidden ? fs::path(names_.at(part.string())) : part;
  }
  return restored;
}

bool names_a_file(Node value, std::string_view key, const InputFiles& inputs) {
  const fs::path written = value.text();
  const std::string last = lower_case(split(key, '.').back());
  if (held_kind(written)) return false;
  if (last == "file" || last == "ct") return true;
  if (last == "phantom") return !is_built_in_name(value, inputs);
  // An extension must start with a letter, so that a name such as adult-female-87.5kg is not taken for a
  // file.
  const std::string extension = written.extension().string();
  std::error_code ignored;
  return fs::exists(value.folder() / written, ignored) || written.has_parent_path() ||
         (extension.size() > 1 && std::isalpha(static_cast<unsigned char>(extension[1])) != 0);
}

ProtocolPaths read_protocol_paths(Node protocol, const InputFiles& inputs) {
  ProtocolPaths paths = {possible_paths(protocol), {}, {}};
  const std::optional<Node> phantom = protocol.is_mapping() ? protocol.find("phantom") : std::nullopt;
  if (!phantom) return paths;
  for (Node value : phantom->leaves()) {
    if (!names_a_file(value, value.key(), inputs)) continue;
    paths.phantom_files_as_written.push_back(value.text());
    for (const fs::path& path : possible_paths(value)) paths.phantom_files.push_back(path);
  }
  return paths;
}

std::string without_paths(std::string message, const ProtocolPaths& protocol, const fs::path& out,
                          const fs::path& data_folder) {
  // The replacements are sorted in reverse, so that each path is replaced before the folders that hold it.
  std::map<std::string, std::string, std::greater<>> changes;
  std::vector<fs::path> paths = protocol.all;
  paths.insert(paths.end(), {fs::absolute(out / "cases"), fs::absolute(data_folder / "protocols")});
  for (const fs::path& path : paths) {
    for (fs::path folder = path.parent_path(); folder.has_relative_path(); folder = folder.parent_path())
      changes[folder.string() + "/"] = "";
  }
  for (const std::string& name : protocol.phantom_files_as_written) changes[quoted_text(name)] = "the name";
  for (const fs::path& path : protocol.phantom_files)
    changes[path.string()] = path.has_filename() ? "the phantom's file" : "the phantom's folder/";
  for (const auto& [from, to] : changes) message = replaced(std::move(message), from, to);
  return message;
}

}  // namespace kerma::sweep
