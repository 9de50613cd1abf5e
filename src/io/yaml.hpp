// The one reader for YAML. Every error names the file, the line and the key. Keys and choices ignore letter
// case.
//
// A Node is a handle to one place in a document's tree. Copies of a Node share that tree, and only clone()
// makes a new one. Pass a Node by value, as one passes a span. The methods that change the tree are not
// const, but any copy of a handle can call them, so give a clone() to code that must not change a document.
//
// Reading a document also resolves it: allow() corrects the letter case of keys, get() fills in defaults, and
// path() makes paths absolute. The resolved document is what a result stores, after recorded_protocol() has
// taken the absolute paths out again.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/vec3.hpp"
#include "io/input_files.hpp"

namespace kerma {

class Node {
 public:
  using Names = std::vector<std::string>;

  static Node read(const std::filesystem::path& path, InputFiles& inputs);
  // Returns what a file has under these nested keys, if anything. For a small part of a file that has been
  // read before, this is much quicker than read.
  static std::optional<Node> read_part(const std::filesystem::path& path, const Names& keys,
                                       InputFiles& inputs);
  // Parses YAML text. `source` names the text in messages, and the paths within the text are relative to
  // `folder`.
  static Node parse(const std::string& text, const std::string& source,
                    const std::filesystem::path& folder = ".");

  // Makes a node of texts that are not parsed as YAML. One text gives a single value, and several give a
  // list.
  static Node of_texts(const std::vector<std::string>& texts, const std::string& source);

  // Replaces the value at a dotted key, such as scan.kvp, with the parsed `yaml`, or removes the key if
  // `yaml` is empty. An item of a list is named by its number from 1, as in shapes.2.material. `source` names
  // the origin of the new value in messages.
  void set(const std::string& dotted_key, const std::string& yaml, const std::string& source);
  // Replaces the value at a dotted key, from a setting of the form KEY=VALUE.
  void set(const std::string& setting, const std::string& source);
  // Replaces the value at a dotted key with a text that is not parsed as YAML.
  void set_text(const std::string& dotted_key, const std::string& text, const std::string& source);
  // Replaces the value at a dotted key with a copy of a node from another file. The paths in the copy stay
  // relative to that file.
  void set_node(const std::string& dotted_key, Node value);
  // Makes this node a copy of another. It keeps its key, and its place in its mapping.
  void overwrite(const Node& other);
  // Returns a deep copy, which shares nothing that can change with this node.
  Node clone() const;
  // Returns this node as YAML text.
  std::string dump() const;
  // with_paths_renamed returns a copy in which each path that path() has resolved is replaced by the result
  // of `rename`. That function is given the absolute path, and the path as it was written, relative to
  // folder() if possible.
  using Rename = std::function<std::string(const std::filesystem::path&, const std::filesystem::path&)>;
  Node with_paths_renamed(const Rename& rename) const;
  // Returns every single value within this node, at any depth, except the empty ones.
  std::vector<Node> leaves() const;
  // Changes this node, which must be a single value, to the given text.
  void assign(std::string text);
  // Returns a text that is the same for any two documents that mean the same. Keys are sorted, numbers have
  // one spelling, and a path that has been resolved is cut to its last part.
  std::string canonical() const;

  // The methods of this group are for mappings, which hold keys with values.
  bool is_mapping() const;
  // Throws InputError if the mapping has a key that is not among these, and suggests the nearest spelling.
  // The keys that are present take the letter case given here.
  void allow(const Names& keys);
  // Throws InputError if the mapping has one of these keys. The message is "does not apply " followed by
  // `reason`.
  void forbid(const Names& keys, const std::string& reason) const;
  std::optional<Node> find(const std::string& key) const;
  // Returns the value of a key, and throws InputError if the key is missing.
  Node at(const std::string& key) const;
  // Returns the value of a key. If the key is missing, it is first added to the document with this default.
  Node get(const std::string& key, const std::string& default_yaml);
  // Returns whichever of these keys is present. Throws InputError unless exactly one is.
  std::string one_of(const Names& keys) const;
  const std::vector<Node>& entries() const;
  // Returns the key under which this node stands in its mapping.
  const std::string& key() const;

  // The methods of this group are for lists.
  bool is_list() const;
  const std::vector<Node>& items() const;
  // Returns the items of a list that must not be empty. Anything else is returned as a list of one item.
  std::vector<Node> one_or_more() const;
  // Returns the items of a list of numbers, and throws InputError unless there are exactly `count`.
  const std::vector<Node>& items(std::size_t count) const;
  // Returns a list of three numbers, each of which must lie from `low` to `high`.
  Vec3d vector(double low, double high) const;

  // The methods of this group are for single values. Those that return a value throw InputError if it is
  // missing, of the wrong kind or out of range.
  //
  // Whether nothing is written after this node's key.
  bool is_empty() const;
  const std::string& text() const;
  double number(double low, double high) const;
  std::uint64_t count(std::uint64_t low, std::uint64_t high) const;
  bool flag() const;
  // Returns the index of this node's value among the choices.
  std::size_t choice(const Names& choices) const;
  // Returns the value as an absolute path, and stores that path in the document in place of what was written.
  std::filesystem::path path();
  // Returns the folder to which the paths in this node are relative, which is normally that of its file.
  const std::filesystem::path& folder() const;

  // Throws an InputError that names this node's file, line and key.
  [[noreturn]] void fail(const std::string& message) const;

 private:
  struct Data;
  class Builder;
  class Printer;

  explicit Node(std::shared_ptr<Data> data) : data_(std::move(data)) {}
  std::string child_name(const std::string& key) const;
  void replace(const std::string& dotted_key, const std::optional<Node>& value, const std::string& source);

  std::shared_ptr<Data> data_;
};

}  // namespace kerma
