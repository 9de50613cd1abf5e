// Builds a tree of Nodes from YAML text, changes it, and prints it again. yaml-cpp parses and emits the text.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <cctype>
#include <iomanip>
#include <set>
#include <sstream>

#include "core/error.hpp"
#include "io/text.hpp"
#include "io/yaml_data.hpp"

namespace kerma {

namespace {

// Puts the text in quotation marks if it holds a character that separates values in canonical().
std::string quoted_if_needed(const std::string& text) {
  if (text.find_first_of(",:[]{}\"") == std::string::npos) return text;
  std::ostringstream out;
  out << std::quoted(text);
  return out.str();
}

}  // namespace

// Copies yaml-cpp's graph into a tree of Nodes, which expands YAML's aliases. The limits on depth and size
// stop aliases that multiply without bound or refer to themselves.
class Node::Builder {
 public:
  explicit Builder(Data::Source source) : source_(std::make_shared<const Data::Source>(std::move(source))) {}

  Node parse(const std::string& text, const std::string& name) {
    // yaml-cpp builds its whole graph first, at about a kilobyte for each value, so the number of values is
    // estimated and limited before parsing.
    if (std::ranges::count(text, ',') + std::ranges::count(text, '\n') > kMaxNodes)
      empty_node(name, 1).fail(fmt::format("more than {} lines and commas", kMaxNodes));
    std::vector<YAML::Node> documents;
    try {
      documents = YAML::LoadAll(text);
    } catch (const YAML::Exception& error) {
      // yaml-cpp reports "bad file" when a document passes its own limit on depth.
      if (error.msg == YAML::ErrorMsg::BAD_FILE)
        empty_node(name, error.mark.line + 1).fail(fmt::format("nested more than {} deep", kMaxDepth));
      const bool tabs = text.find("\n\t") != std::string::npos;
      empty_node(name, error.mark.line + 1)
          .fail(fmt::format("not valid YAML: {}{}", error.msg, tabs ? "; indent with blanks, not tabs" : ""));
    }
    std::erase_if(documents, [](const YAML::Node& document) { return document.IsNull(); });
    if (documents.size() > 1)
      empty_node(name, documents[1].Mark().line + 1).fail("a second YAML document starts here");
    return documents.empty() ? empty_node(name, 1)
                             : build(documents[0], name, documents[0].Mark().line + 1, 0);
  }

  Node empty_node(const std::string& name, int line) const {
    auto data = std::make_shared<Data>();
    data->source = source_;
    data->line = line;
    data->name = name;
    return Node(data);
  }

 private:
  static constexpr int kMaxDepth = 32;
  static constexpr int kMaxNodes = 500000;

  Node build(const YAML::Node& from, const std::string& name, int line, int depth) {
    Node node = empty_node(name, line);
    Data& data = *node.data_;
    if (depth > kMaxDepth) node.fail(fmt::format("nested more than {} deep", kMaxDepth));
    if (++nodes_ > kMaxNodes) node.fail(fmt::format("more than {} values, with aliases expanded", kMaxNodes));
    if (from.IsScalar()) {
      data.kind = Data::Kind::kValue;
      data.value = from.Scalar();
      bytes_ += data.value.size();
    } else if (from.IsSequence()) {
      data.kind = Data::Kind::kList;
      for (const YAML::Node& item : from) {
        const std::string item_name = fmt::format("{}[{}]", name, data.children.size() + 1);
        data.children.push_back(build(item, item_name, std::max(line, item.Mark().line + 1), depth + 1));
      }
    } else if (from.IsMap()) {
      data.kind = Data::Kind::kMapping;
      add_entries(node, from, depth);
    }
    bytes_ += name.size();
    if (bytes_ > 4 * kMaxTextFileBytes) node.fail("too much text, with aliases expanded");
    return node;
  }

  void add_entries(Node node, const YAML::Node& from, int depth) {
    std::set<std::string> seen;
    for (const auto& entry : from) {
      const int line = entry.first.Mark().line + 1;
      if (!entry.first.IsScalar()) empty_node(node.data_->name, line).fail("a key must be plain text");
      const std::string& key = entry.first.Scalar();
      const Node child = build(entry.second, node.child_name(key), line, depth + 1);
      child.data_->key = key;
      if (!seen.insert(lower_case(key)).second) child.fail("this key appears twice");
      node.data_->children.push_back(child);
    }
  }

  std::shared_ptr<const Data::Source> source_;
  int nodes_ = 0;
  std::size_t bytes_ = 0;
};

class Node::Printer {
 public:
  static void print(const Data& data, YAML::Emitter& out) {
    if (data.kind == Data::Kind::kValue) {
      out << data.value;
    } else if (data.kind == Data::Kind::kList) {
      out << YAML::Flow << YAML::BeginSeq;
      for (Node item : data.children) print(*item.data_, out);
      out << YAML::EndSeq;
    } else {
      out << YAML::BeginMap;
      for (Node entry : data.children) print(*entry.data_, out << YAML::Key << entry.key() << YAML::Value);
      out << YAML::EndMap;
    }
  }
};

Node Node::read(const std::filesystem::path& path, InputFiles& inputs) {
  return read_part(path, {}, inputs).value();
}

std::optional<Node> Node::read_part(const std::filesystem::path& path, const Names& keys,
                                    InputFiles& inputs) {
  struct Parsed {
    Node tree;
    std::size_t characters;
    std::size_t bytes() const { return 40 * characters; }
  };
  // Parsing takes much longer than copying a tree, and every case of a sweep reads the same files.
  const std::shared_ptr<const DigestedText> read = inputs.read_digested(path);
  const auto parsed = inputs.cache().get<Parsed>("YAML", path.string() + "\n" + read->file.sha256, [&] {
    return Parsed{parse(read->text, path.string(), path.parent_path()), read->text.size()};
  });
  std::optional<Node> part = parsed->tree;
  for (const std::string& key : keys) {
    part = part->find(key);
    if (!part) return std::nullopt;
  }
  return part->clone();
}

Node Node::parse(const std::string& text, const std::string& source, const std::filesystem::path& folder) {
  return Builder({source, folder, true}).parse(text, "");
}

Node Node::of_texts(const std::vector<std::string>& texts, const std::string& source) {
  Node node = Builder({source, ".", false}).empty_node("", 0);
  node.data_->kind = texts.size() == 1 ? Data::Kind::kValue : Data::Kind::kList;
  if (texts.size() == 1) node.data_->value = texts[0];
  for (std::size_t i = 0; node.is_list() && i < texts.size(); ++i)
    node.data_->children.push_back(of_texts({texts[i]}, source));
  return node;
}

Node Node::get(const std::string& key, const std::string& default_yaml) {
  if (std::optional<Node> found = find(key)) return *found;
  Builder builder({data_->source->name, data_->source->folder, false});
  // Nearly every default is one word or number, and starting the parser for each would slow every run.
  const bool is_plain = !default_yaml.empty() && std::ranges::all_of(default_yaml, [](unsigned char c) {
    return std::isalnum(c) != 0;
  });
  Node child =
      is_plain ? builder.empty_node(child_name(key), 1) : builder.parse(default_yaml, child_name(key));
  if (is_plain) {
    child.data_->kind = Data::Kind::kValue;
    child.data_->value = default_yaml;
  }
  child.data_->key = key;
  data_->children.push_back(child);
  return child;
}

void Node::set(const std::string& dotted_key, const std::string& yaml, const std::string& source) {
  const Node value = Builder({source, ".", false}).parse(yaml, dotted_key);
  replace(dotted_key, value.data_->kind == Data::Kind::kNothing ? std::nullopt : std::optional(value),
          source);
}

void Node::set_text(const std::string& dotted_key, const std::string& text, const std::string& source) {
  const Node value = Builder({source, ".", false}).empty_node(dotted_key, 0);
  value.data_->kind = Data::Kind::kValue;
  value.data_->value = text;
  replace(dotted_key, value, source);
}

void Node::set_node(const std::string& dotted_key, Node value) {
  replace(dotted_key, value.data_->kind == Data::Kind::kNothing ? std::nullopt : std::optional(value.clone()),
          value.data_->source->name);
}

void Node::overwrite(const Node& other) {
  const Node copy = other.clone();
  copy.data_->key = data_->key;
  *data_ = *copy.data_;
}

Node Node::clone() const {
  Node copy(std::make_shared<Data>(*data_));
  for (Node& child : copy.data_->children) child = child.clone();
  return copy;
}

std::vector<Node> Node::leaves() const {
  if (data_->kind == Data::Kind::kValue)
    return trimmed(data_->value).empty() ? std::vector<Node>{} : std::vector{*this};
  std::vector<Node> all;
  for (Node child : data_->children) std::ranges::copy(child.leaves(), std::back_inserter(all));
  return all;
}

void Node::assign(std::string text) {
  KERMA_ASSERT(data_->kind == Data::Kind::kValue);
  data_->value = std::move(text);
  data_->is_path = false;
}

Node Node::with_paths_renamed(const Rename& rename) const {
  Node copy = clone();
  for (Node leaf : copy.leaves()) {
    if (!leaf.data_->is_path) continue;
    std::filesystem::path written = leaf.data_->written_path;
    if (written.is_absolute()) {
      const std::filesystem::path within =
          written.lexically_relative(std::filesystem::absolute(leaf.folder() / ".").lexically_normal());
      if (!within.empty() && *within.begin() != "..") written = within;
    }
    leaf.assign(rename(leaf.data_->value, written));
  }
  return copy;
}

std::string Node::canonical() const {
  if (data_->kind == Data::Kind::kValue) {
    if (const std::optional<std::uint64_t> count = parse_count(data_->value)) return std::to_string(*count);
    if (const std::optional<double> number = parse_number(data_->value)) return fmt::format("{}", *number);
    const std::string text =
        data_->is_path ? std::filesystem::path(data_->value).filename().string() : data_->value;
    return quoted_if_needed(text);
  }
  std::vector<std::string> parts;
  parts.reserve(data_->children.size());
  for (Node child : data_->children)
    parts.push_back(is_list() ? child.canonical()
                              : fmt::format("{}: {}", quoted_if_needed(child.key()), child.canonical()));
  if (is_list()) return fmt::format("[{}]", fmt::join(parts, ", "));
  std::ranges::sort(parts);
  return fmt::format("{{{}}}", fmt::join(parts, ", "));
}

void Node::set(const std::string& setting, const std::string& source) {
  const std::size_t equals = setting.find('=');
  if (equals == std::string::npos)
    throw InputError(fmt::format("{} {}: expected KEY=VALUE, such as scan.kvp=100", source, setting));
  set(setting.substr(0, equals), setting.substr(equals + 1), source);
}

void Node::replace(const std::string& dotted_key, const std::optional<Node>& value,
                   const std::string& source) {
  const std::size_t dot = dotted_key.find('.');
  const std::string key = dotted_key.substr(0, dot);
  const Builder builder({source, ".", false});
  if (key.empty()) builder.empty_node("", 0).fail("a key is empty");
  if (is_list() && dot != std::string::npos) {
    const std::uint64_t number = parse_count(key).value_or(0);
    if (number < 1 || number > items().size()) {
      builder.empty_node(data_->name, 0)
          .fail(fmt::format("this is a list; name an item by its number, from 1 to {}", items().size()));
    }
    return data_->children[number - 1].replace(dotted_key.substr(dot + 1), value, source);
  }
  if (data_->kind == Data::Kind::kValue || is_list()) {
    builder.empty_node(data_->name, 0)
        .fail("this has no keys to set, since it is not written out as a mapping");
  }
  std::optional<Node> child = find(key);
  if (dot != std::string::npos && child) return child->replace(dotted_key.substr(dot + 1), value, source);
  if (!value && !child) builder.empty_node(child_name(key), 0).fail("there is no such key to remove");
  std::erase_if(data_->children, [&](Node entry) { return same_letters(entry.key(), key); });
  if (!value) return;
  child = dot == std::string::npos ? *value : builder.empty_node(child_name(key), 0);
  child->data_->key = key;
  data_->children.push_back(*child);
  if (dot == std::string::npos) return;
  child->data_->kind = Data::Kind::kMapping;
  child->replace(dotted_key.substr(dot + 1), value, source);
}

std::string Node::dump() const {
  YAML::Emitter out;
  Printer::print(*data_, out);
  return std::string(out.c_str()) + "\n";
}

}  // namespace kerma
