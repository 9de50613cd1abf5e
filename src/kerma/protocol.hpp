// What is to be simulated: a protocol, and perhaps a phantom that has already been loaded.
//
// The YAML keys of docs/protocols.md are the only schema. Both classes are immutable, and cheap to copy.
#pragma once

#include <concepts>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "kerma/memory_file.hpp"

namespace kerma {

struct LoadedPhantom;
struct ProtocolSource;

// A Phantom is a phantom in memory, as Runner::load_phantom returns it. It stays as it was loaded, even if
// its files are changed afterwards.
class Phantom {
 public:
  Phantom(std::shared_ptr<const LoadedPhantom> loaded, std::vector<MemoryFile> memory_files)
      : loaded_(std::move(loaded)), memory_files_(std::move(memory_files)) {}

  // Returns a SHA-256 digest of the phantom's YAML keys and of the contents of its files.
  const std::string& digest() const;
  // Throws InputError if one of its files has changed or gone, so that yaml() no longer describes it.
  void require_unchanged_files() const;
  // Returns the value of the key `phantom` that describes it, and the memory files which that value names.
  std::string yaml() const;
  const std::vector<MemoryFile>& memory_files() const { return memory_files_; }

  // Only kerma's own code should call loaded().
  const std::shared_ptr<const LoadedPhantom>& loaded() const { return loaded_; }

 private:
  std::shared_ptr<const LoadedPhantom> loaded_;
  std::vector<MemoryFile> memory_files_;
};

// A Protocol describes one simulation. Its files are read and checked each time that it is run, so errors in
// them are thrown then.
class Protocol {
 public:
  // `name` is the path of a YAML file, or the name of a ready protocol such as "chest".
  static Protocol load(const std::string& name);
  // Takes the YAML itself. The paths within it are relative to `folder`.
  static Protocol parse(const std::string& yaml, const std::filesystem::path& folder = ".");

  // Each of the next two overloads returns a copy in which one key, such as "scan.kvp", has another value. A
  // text is read as YAML, and an empty one removes the key. Paths are relative to the working folder.
  [[nodiscard]] Protocol with(const std::string& key, const std::string& yaml) const;
  [[nodiscard]] Protocol with(const std::string& key, double number) const;
  // Whole numbers keep all their digits, as a seed needs, and a bool becomes true or false.
  template <std::integral Whole>
  [[nodiscard]] Protocol with(const std::string& key, Whole value) const {
    if constexpr (std::same_as<Whole, bool>)
      return with(key, value ? "true" : "false");
    else
      return with(key, std::to_string(value));
  }
  // Returns a copy that scans this phantom. If the protocol asks for other arms or surroundings than the
  // phantom has, that variant is read from the phantom's files, and the run is refused if they have changed.
  [[nodiscard]] Protocol with(const Phantom& phantom) const;
  // Returns a copy whose keys may name this memory file.
  [[nodiscard]] Protocol with(const MemoryFile& file) const;

  // with_text() and with_setting() change a key to a value that a user has typed. Error messages give
  // `origin`, such as "--set", as the place that the value came from. The first takes the text as it stands,
  // and the second takes KEY=YAML.
  [[nodiscard]] Protocol with_text(const std::string& key, const std::string& text,
                                   const std::string& origin) const;
  [[nodiscard]] Protocol with_setting(const std::string& setting, const std::string& origin) const;

  // Returns the name of the protocol's file without its folder or extension. It is the title of the report.
  std::string name() const;

  // Only kerma's own code should use this constructor and source().
  explicit Protocol(ProtocolSource source);
  const ProtocolSource& source() const { return *source_; }

 private:
  std::shared_ptr<const ProtocolSource> source_;
};

}  // namespace kerma
