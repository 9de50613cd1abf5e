// What this build of kerma is, and where its built-in files are.
#include <cstdlib>

#include "build_options.hpp"
#include "io/own_binary.hpp"
#include "kerma/runner.hpp"
#include "version.hpp"

namespace kerma {

std::string version() { return kVersion; }

std::string build_description() { return kBuildOptions; }

std::filesystem::path default_data_folder() {
  namespace fs = std::filesystem;
  if (const char* given = std::getenv("KERMA_DATA_DIR")) return given;
  std::error_code ignored;
  for (fs::path folder = own_binary().parent_path(); folder.has_relative_path();
       folder = folder.parent_path()) {
    for (const fs::path& data : {folder, folder / "share/kerma"}) {
      if (fs::is_directory(data / "protocols/scanners", ignored)) return data;
    }
  }
  return KERMA_SOURCE_DIR;
}

}  // namespace kerma
