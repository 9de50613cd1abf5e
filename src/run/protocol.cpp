#include "kerma/protocol.hpp"

#include <fmt/format.h>
#include <algorithm>

#include "io/definition.hpp"
#include "io/text.hpp"
#include "phantom/find_by_digest.hpp"
#include "phantom/phantom_reader.hpp"
#include "run/protocol_source.hpp"

namespace kerma {
namespace {

ProtocolSource changed(ProtocolSource source, std::function<void(Node&)> change) {
  source.changes.push_back(std::move(change));
  return source;
}

}  // namespace

Node ProtocolSource::read(InputFiles& inputs) const {
  for (const MemoryFile& offered : memory_files) inputs.offer(offered.held());
  Node file = read_base(inputs);
  if (file.entries().empty()) file.fail("the protocol is empty");
  for (const auto& change : changes) change(file);
  find_files_by_digest(file);
  return file;
}

const std::string& Phantom::digest() const { return loaded_->digest; }

void Phantom::require_unchanged_files() const {
  kerma::require_unchanged_files(*loaded_, InputFiles(std::filesystem::path(".")));
}

std::string Phantom::yaml() const {
  // An item of a list is written in YAML's flow style, which may stand anywhere in another document.
  const Node list = Node::parse("[phantom]", "phantom");
  Node(list.items()[0]).overwrite(loaded_->keys);
  const std::string text = list.dump();
  return text.substr(1, text.rfind(']') - 1);
}

Protocol::Protocol(ProtocolSource source) : source_(std::make_shared<ProtocolSource>(std::move(source))) {}

Protocol Protocol::load(const std::string& name) {
  const auto read = [name, folder = std::filesystem::current_path()](InputFiles& inputs) {
    // Messages give the path as it was written, unless the working folder has changed since.
    const std::filesystem::path path =
        std::filesystem::current_path() == folder ? std::filesystem::path(name) : folder / name;
    std::error_code ignored;
    const bool is_ready_protocol = name.find_first_of("./") == std::string::npos && !trimmed(name).empty() &&
                                   !std::filesystem::is_regular_file(path, ignored);
    return is_ready_protocol ? definition_of(Node::of_texts({name}, "protocol"), "protocols", inputs)
                             : Node::read(path, inputs);
  };
  return Protocol({std::filesystem::path(name).stem().string(), read});
}

Protocol Protocol::parse(const std::string& yaml, const std::filesystem::path& folder) {
  return Protocol(
      {"protocol", [=](InputFiles& /*inputs*/) { return Node::parse(yaml, "protocol", folder); }});
}

Protocol Protocol::with(const std::string& key, const std::string& yaml) const {
  return Protocol(changed(*source_, [=](Node& file) {
    spell_out_phantom(file, key);
    file.set(key, yaml, "Protocol::with");
  }));
}

Protocol Protocol::with(const std::string& key, double number) const {
  return with(key, fmt::format("{}", number));
}

Protocol Protocol::with(const Phantom& phantom) const {
  ProtocolSource source =
      changed(*source_, [loaded = phantom.loaded()](Node& file) { file.set_node("phantom", loaded->keys); });
  source.phantom = phantom.loaded();
  std::ranges::copy(phantom.memory_files(), std::back_inserter(source.memory_files));
  return Protocol(std::move(source));
}

Protocol Protocol::with(const MemoryFile& file) const {
  ProtocolSource source = *source_;
  source.memory_files.push_back(file);
  return Protocol(std::move(source));
}

Protocol Protocol::with_text(const std::string& key, const std::string& text,
                             const std::string& origin) const {
  return Protocol(changed(*source_, [=](Node& file) {
    spell_out_phantom(file, key);
    file.set_text(key, text, origin);
  }));
}

Protocol Protocol::with_setting(const std::string& setting, const std::string& origin) const {
  return Protocol(changed(*source_, [=](Node& file) {
    spell_out_phantom(file, setting);
    file.set(setting, origin);
  }));
}

std::string Protocol::name() const { return source_->name; }

}  // namespace kerma
