#include "io/shell.hpp"

#include <algorithm>
#include <cctype>
#include <cstdio>

namespace kerma {

std::string shell_word(std::string_view text) {
  const auto is_plain = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
           std::string_view("-_./:,+").find(c) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
  std::string word(1, '\'');
  for (const char c : text) word.append(c == '\'' ? std::string_view("'\\''") : std::string_view(&c, 1));
  word.push_back('\'');
  return word;
}

std::string shell_words(const std::vector<std::string>& words) {
  std::string line;
  for (const std::string& word : words) line.append(line.empty() ? 0 : 1, ' ').append(shell_word(word));
  return line;
}

std::optional<std::string> output_of(const std::vector<std::string>& command, bool quiet) {
  // NOLINTNEXTLINE(bugprone-command-processor): shell_words() quotes every word.
  std::FILE* pipe = popen((shell_words(command) + (quiet ? " 2>/dev/null" : "")).c_str(), "r");
  if (pipe == nullptr) return std::nullopt;
  std::string output;
  for (int c = std::fgetc(pipe); c != EOF; c = std::fgetc(pipe)) output.push_back(static_cast<char>(c));
  return pclose(pipe) == 0 ? std::optional(output) : std::nullopt;
}

}  // namespace kerma
