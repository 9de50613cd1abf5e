// Finds the file that holds this code, from which the other files of an installation are found.
#pragma once

#include <filesystem>

namespace kerma {

// Returns the path of kerma's shared library, or of the program if kerma is linked into that statically.
std::filesystem::path own_binary();

// Returns the path of the program `kerma` that belongs to this build.
std::filesystem::path own_program();

}  // namespace kerma
