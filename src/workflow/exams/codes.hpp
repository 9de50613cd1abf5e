// Gives exams and patients codes that are the same from run to run, but cannot be turned back into ids.
//
// A code is the start of an HMAC-SHA-256 (RFC 2104) under a random key, which is kept apart from the results.
#pragma once

#include <filesystem>
#include <string>

#include "formats/reported_exam.hpp"

namespace kerma::exams {

class Codes {
 public:
  // Returns the file that holds the user's key unless another is named.
  static std::filesystem::path usual_key_file();

  // Reads the key, or makes one if the file does not exist.
  explicit Codes(const std::filesystem::path& key_file);

  // Returns a code of 16 letters and digits, which starts with `prefix` so that no spreadsheet takes it for a
  // number.
  std::string code(char prefix, const std::string& text) const {
    return prefix + digest(prefix + text).substr(0, 15);
  }
  std::string digest(const std::string& text) const;
  bool has_new_key() const { return has_new_key_; }

 private:
  std::string key_;
  bool has_new_key_ = false;
};

// Returns free text, such as a protocol's name, without the exam's ids, the parts of its patient's name, and
// anything that looks like a date or a long number.
std::string without_ids(std::string text, const ExamIds& ids);

}  // namespace kerma::exams
