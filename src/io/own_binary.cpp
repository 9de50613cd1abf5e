#include "io/own_binary.hpp"

#include <dlfcn.h>
#include <link.h>

namespace kerma {
namespace {

constexpr const char* kRunningProgram = "/proc/self/exe";

// Returns the name under which the dynamic linker loaded this code. That name is empty for a program.
std::string loaded_name() {
  static constexpr char kMarker = 0;
  Dl_info symbol = {};
  void* loaded = nullptr;
  return dladdr1(&kMarker, &symbol, &loaded, RTLD_DL_LINKMAP) != 0 ? static_cast<link_map*>(loaded)->l_name
                                                                   : "";
}

}  // namespace

std::filesystem::path own_binary() {
  std::error_code ignored;
  const std::string name = loaded_name();
  return name.empty() ? std::filesystem::read_symlink(kRunningProgram, ignored)
                      : std::filesystem::canonical(name, ignored);
}

std::filesystem::path own_program() {
  if (loaded_name().empty()) return own_binary();
  // In a build's folder the program lies beside the library, and in an installation it lies in bin/.
  const std::filesystem::path folder = own_binary().parent_path();
  std::error_code ignored;
  return std::filesystem::is_regular_file(folder / "kerma", ignored) ? folder / "kerma"
                                                                     : folder.parent_path() / "bin/kerma";
}

}  // namespace kerma
