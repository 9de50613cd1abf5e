// Inputs that a caller holds in memory, and that stand where the path of a file is expected.
//
// The name of such an input holds a digest of its contents, as in "<table 0123456789abcdef>". So whatever is
// cached or fingerprinted under the name belongs to those contents, and the input can never have changed.
#pragma once

#include <any>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "core/error.hpp"

namespace kerma {

struct HeldFile {
  // `kind` is one word of lower-case letters, which messages show to the user.
  HeldFile(const std::string& kind, std::string digest, std::any value);

  std::string name, sha256;
  std::any contents;

  // Returns the contents, and throws InputError if they are of another type. `wanted` describes that type.
  template <class T>
  const T& as(const std::string& wanted) const {
    if (const T* typed = std::any_cast<T>(&contents)) return *typed;
    throw InputError(name + ": " + wanted + " is expected here");
  }
};

// Returns the kind of the held file that the path names, or nothing if it is the path of a real file.
std::optional<std::string> held_kind(const std::filesystem::path& path);

// HeldFiles lists the held files that a runner can read. It does not keep them alive. Any thread may use it.
class HeldFiles {
 public:
  void offer(const std::shared_ptr<const HeldFile>& file);
  // Throws InputError if the file was never offered, or no longer exists.
  std::shared_ptr<const HeldFile> at(const std::filesystem::path& path) const;

 private:
  mutable std::mutex mutex_;
  std::multimap<std::string, std::weak_ptr<const HeldFile>> files_;
};

}  // namespace kerma
