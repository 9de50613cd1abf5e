// Writes the files that a command was asked for, without replacing an input or, unless allowed, any other
// file.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "io/input_files.hpp"

namespace kerma {

struct OutputFile {
  std::filesystem::path path;
  std::string contents;
  // If this is set, it is called with the file's temporary path, once the contents are there. It may add to
  // the file or replace it.
  std::function<void(const std::filesystem::path&)> extend = {};
};

// Throws the InputError that write_outputs would throw for this path. A long job calls this before it starts
// its work.
void check_output(const std::filesystem::path& path, const std::vector<InputFile>& inputs, bool overwrite);

// Whether the file is an SVG picture that kerma drew, with this title. Users draw such a picture again after
// each edit of their input, so it may be replaced without --force.
bool is_drawing(const std::filesystem::path& path, std::string_view title);

// Writes the files and creates their folders. All the files are written under temporary names before any
// takes its own. Throws InputError, having written no file, if one would replace an input or, unless
// `overwrite` is set, any existing file.
void write_outputs(const std::vector<OutputFile>& files, const std::vector<InputFile>& inputs,
                   bool overwrite);

}  // namespace kerma
