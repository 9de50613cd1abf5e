#include "workflow/exams/codes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/rand.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>
#include <fstream>
#include <functional>
#include <regex>

#include "core/error.hpp"
#include "io/file_lock.hpp"
#include "io/input_files.hpp"
#include "io/staged_file.hpp"
#include "io/text.hpp"
#include "workflow/exams/regions.hpp"

namespace kerma::exams {
namespace {

constexpr std::size_t kKeyBytes = 32;
constexpr std::string_view kRemoved = "*";

// Returns whether it made the key. Several tasks may start at once, so the first to take the lock makes it.
bool make_key_unless_there(const std::filesystem::path& path) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  if (fs::exists(path, ignored)) return false;
  make_writable_folder(fs::absolute(path).parent_path());
  const FileLock lock(path);
  if (fs::exists(path, ignored)) return false;
  std::array<unsigned char, kKeyBytes> bytes = {};
  if (RAND_bytes(bytes.data(), static_cast<int>(bytes.size())) != 1)
    throw RunError("no random key could be made");
  // The file is closed to others before it holds the key.
  StagedFile file(path, "", lock);
  file.extend([&](const fs::path& staged) {
    fs::permissions(staged, fs::perms::owner_read | fs::perms::owner_write);
    if (!(std::ofstream(staged) << fmt::format("{:02x}\n", fmt::join(bytes, "")) << std::flush))
      throw RunError("cannot write " + path.string());
  });
  file.commit();
  sync_folder(fs::absolute(path).parent_path());
  return true;
}

// Returns the text in lower case, with each byte where it was.
std::string folded(const std::string& text) {
  std::string lower = lower_case(text);
  for (std::size_t i = 1; i < lower.size(); ++i) {
    if (lower[i - 1] == '\xC3') lower[i] = words_of_name(lower.substr(i - 1, 2)).front().back();
  }
  return lower;
}

// Consoles often force a name into ASCII or capitals, as MUELLER for Müller. So each letter beyond ASCII may
// stand for any other letters. A name with hardly any ASCII in it matches every word beyond ASCII that is as
// long.
bool is_respelt(const std::string& word, const std::string& name) {
  const auto is_ascii = [](char c) { return static_cast<unsigned char>(c) < 0x80; };
  if (std::ranges::all_of(name, is_ascii) || word.size() > name.size()) return false;
  if (std::ranges::count_if(name, is_ascii) < 2)
    return word.size() == name.size() && !std::ranges::all_of(word, is_ascii);
  std::string pattern = name;
  std::ranges::replace_if(pattern, std::not_fn(is_ascii), '*');
  return matches_wildcard(word, pattern);
}

}  // namespace

std::filesystem::path Codes::usual_key_file() {
  if (const char* config = std::getenv("XDG_CONFIG_HOME"); config != nullptr && *config == '/')
    return std::filesystem::path(config) / "kerma/exams.key";
  const char* home = std::getenv("HOME");
  if (home == nullptr || *home == '\0')
    throw InputError("HOME is not set, so give the file of the key with --key");
  return std::filesystem::path(home) / ".config/kerma/exams.key";
}

Codes::Codes(const std::filesystem::path& key_file) : has_new_key_(make_key_unless_there(key_file)) {
  key_ = trimmed(read_text_file(key_file));
  if (key_.size() < kKeyBytes)
    throw InputError(
        fmt::format("{}: a key needs at least {} characters; name a new file, and kerma makes one",
                    key_file.string(), kKeyBytes));
}

std::string Codes::digest(const std::string& text) const {
  std::array<unsigned char, kKeyBytes> bytes = {};
  const unsigned char* made =
      HMAC(EVP_sha256(), key_.data(), static_cast<int>(key_.size()),
           reinterpret_cast<const unsigned char*>(text.data()), text.size(), bytes.data(), nullptr);
  KERMA_ASSERT(made != nullptr);
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

std::string without_ids(std::string text, const ExamIds& ids) {
  constexpr std::size_t kLongestText = 128, kShortestId = 2, kShortestInWord = 4;
  static const std::string kMonth =
      R"((?:jan|feb|m(?:a|\xC3\xA4)r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*)";
  static const std::regex kDateOrNumber(R"(\d{1,4}([-/._])\d{1,2}\1\d{2,4}|\d{6,}|\d{1,2}[-._ ]*)" + kMonth +
                                            R"([-._, ]*\d{2,4}|)" + kMonth + R"([-._ ]*\d{1,2}[-._, ]+\d{4})",
                                        std::regex::icase);
  std::vector<std::string> secrets = words_of_name(ids.patient_name);
  for (const std::string& name : words_of_name(ids.patient_name)) {
    for (const std::string& word : words_of_name(text)) {
      if (is_respelt(word, name)) secrets.push_back(word);
    }
  }
  for (const std::string* id : {&ids.patient_id, &ids.other_patient_id, &ids.accession, &ids.study_uid})
    secrets.push_back(folded(*id));
  std::ranges::stable_sort(secrets, std::greater<>(), &std::string::size);
  for (const std::string& secret : secrets) {
    if (secret.size() < kShortestId) continue;
    for (std::size_t at = 0; (at = folded(text).find(secret, at)) != std::string::npos; ++at) {
      // A short name such as Ab is removed only where it stands alone, and not from Abdomen.
      const auto is_letter = [&](std::size_t i) {
        return i < text.size() && std::isalnum(static_cast<unsigned char>(text[i])) != 0;
      };
      if (secret.size() >= kShortestInWord || (!is_letter(at - 1) && !is_letter(at + secret.size())))
        text.replace(at, secret.size(), kRemoved);
    }
  }
  return printable(std::regex_replace(text.substr(0, kLongestText), kDateOrNumber, std::string(kRemoved)));
}

}  // namespace kerma::exams
