#include "io/held_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace kerma {
namespace {

constexpr std::size_t kHeldNameDigits = 16;

}  // namespace

HeldFile::HeldFile(const std::string& kind, std::string digest, std::any value)
    : name(fmt::format("<{} {}>", kind, digest.substr(0, kHeldNameDigits))),
      sha256(std::move(digest)),
      contents(std::move(value)) {
  if (!held_kind(name)) throw InputError("the kind '" + kind + "' is not a word of lower-case letters");
}

std::optional<std::string> held_kind(const std::filesystem::path& path) {
  if (!path.native().ends_with('>')) return std::nullopt;
  const std::string name = path.filename().string();
  const std::size_t blank = name.find_first_not_of("abcdefghijklmnopqrstuvwxyz", 1);
  const bool is_held = name.starts_with('<') && blank > 1 && blank + kHeldNameDigits + 2 == name.size() &&
                       name[blank] == ' ' &&
                       name.find_first_not_of("0123456789abcdef", blank + 1) == name.size() - 1;
  return is_held ? std::optional(name.substr(1, blank - 1)) : std::nullopt;
}

void HeldFiles::offer(const std::shared_ptr<const HeldFile>& file) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(files_, [&](const auto& entry) {
    const std::shared_ptr<const HeldFile> known = entry.second.lock();
    return !known || known == file;
  });
  files_.emplace(file->name, file);
}

std::shared_ptr<const HeldFile> HeldFiles::at(const std::filesystem::path& path) const {
  const std::scoped_lock lock(mutex_);
  const std::string name = path.filename().string();
  for (auto [entry, end] = files_.equal_range(name); entry != end; ++entry) {
    if (std::shared_ptr<const HeldFile> file = entry->second.lock()) return file;
  }
  throw InputError(
      name + ": this stood for data in a program's memory; give the data again, or a file in its place");
}

}  // namespace kerma
