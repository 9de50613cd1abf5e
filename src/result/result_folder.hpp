// The folder of a result, in which it appears whole or not at all. result.h5 marks completion.
#pragma once

#include <filesystem>
#include <vector>

#include "result/result.hpp"

namespace kerma {

class ResultFolder {
 public:
  ResultFolder(std::filesystem::path folder, bool overwrite)
      : folder_(std::move(folder)), overwrite_(overwrite) {}

  // Finds out before transport whether a result can go here, and leaves nothing behind. Throws InputError if
  // it would replace one of the inputs or, unless overwriting, any other file; RunError if it cannot be
  // written.
  void check(const std::vector<InputFile>& inputs) const;

  std::filesystem::path checkpoint() const;
  std::filesystem::path result() const;
  // Whether the files that every result has are there.
  bool is_whole() const;

  // It removes those files of an earlier result that this one does not have, and the checkpoint.
  void write(const Result& result, const std::string& report_html) const;

  // Removes the checkpoint, and what killed runs had staged.
  void tidy() const;

 private:
  std::filesystem::path folder_;
  bool overwrite_;
};

}  // namespace kerma
