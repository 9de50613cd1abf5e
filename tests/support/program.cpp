#include "support/program.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>

#include "io/text.hpp"

namespace kerma::test {

int Outcome::error_lines() const {
  const std::vector<std::string_view> lines = split(err, '\n');
  return static_cast<int>(std::count_if(
      lines.begin(), lines.end(), [](std::string_view line) { return line.starts_with("kerma: error: "); }));
}

std::string program() {
  return fmt::format("'{}'",
                     (std::filesystem::read_symlink("/proc/self/exe").parent_path() / "kerma").string());
}

std::string mpirun(int ranks) {
  return fmt::format(
      "env HWLOC_COMPONENTS=-opencl OMPI_MCA_oob_tcp_if_include=lo mpirun --allow-run-as-root "
      "--oversubscribe --bind-to none --mca "
      "btl self,vader --mca pml ob1 "
      "--mca odls_base_sigkill_timeout 0 -n {}",
      ranks);
}

Outcome shell(const Scratch& folder, const std::string& command) {
#ifdef __SANITIZE_ADDRESS__
  constexpr int kSeconds = 800;
#else
  constexpr int kSeconds = 120;
#endif
  const Scratch logs;
  // NOLINTNEXTLINE(bugprone-command-processor): the tests run commands as users type them.
  const int status = std::system(
      fmt::format("cd '{}' && timeout {} sh '{}' </dev/null >'{}' 2>'{}'", folder.path().string(), kSeconds,
                  logs.write("command", command).string(), (logs / "out").string(), (logs / "err").string())
          .c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, logs.read("out"), logs.read("err")};
}

Outcome kerma(const Scratch& folder, const std::string& arguments, int ranks) {
  return shell(folder, fmt::format("{} {} {}", ranks > 0 ? mpirun(ranks) : "", program(), arguments));
}

double peak_kb(const Scratch& folder, const std::string& arguments) {
  const Outcome outcome =
      shell(folder, fmt::format("env ASAN_OPTIONS=$ASAN_OPTIONS:quarantine_size_mb=0 time --format=%M {} {}",
                                program(), arguments));
  if (outcome.status != 0) throw std::runtime_error(outcome.err);
  return std::stod(std::string(words(outcome.err).back()));
}

}  // namespace kerma::test
