// The entry point of the program kerma. It owns the signals and MPI, runs the command, and turns any error
// into one message and an exit status.
#include <fmt/format.h>

#include <malloc.h>
#include <csignal>
#include <cstdio>
#include <iostream>

#include "cli/command_line.hpp"
#include "cli/commands.hpp"
#include "kerma/errors.hpp"

namespace kerma::cli {
namespace {

constexpr int kRunFailed = 1;
constexpr int kBadInput = 2;
constexpr int kStopped = 75;  // This is EX_TEMPFAIL of sysexits.h: the command can be repeated.

// Returns the token through which signals ask for a stop. It is static because a signal handler can reach
// nothing else.
StopToken& stop_token() {
  static StopToken token;
  return token;
}

// Makes SIGUSR1, SIGTERM and SIGINT ask for a stop at a checkpoint. A second SIGINT ends the program at once.
void watch_for_signals() {
  // The token is constructed now, because constructing it inside a signal handler would not be safe.
  stop_token();
  for (const int number : {SIGUSR1, SIGTERM, SIGINT}) {
    struct sigaction action = {};
    action.sa_handler = [](int) { stop_token().request_stop(); };
    action.sa_flags = static_cast<int>(SA_RESTART | (number == SIGINT ? SA_RESETHAND : 0));
    sigaction(number, &action, nullptr);
  }
}

// Whether the command writes checkpoints. The arguments are inspected directly, because the signal handlers
// must be in place before MPI starts and the parser runs.
bool can_resume(int argc, char** argv) {
  const std::string_view command = argc > 1 ? argv[1] : "", task = argc > 2 ? argv[2] : "";
  return command == "run" || command == "exams" || (command == "sweep" && task == "run") ||
         (command == "db" && task == "build");
}

int report(const std::exception& error, int status, bool may_print) {
  if (may_print) std::cerr << fmt::format("kerma: error: {}\n", error.what()) << std::flush;
  return status;
}

int parse_and_run(int argc, char** argv, Invocation& invocation) {
  CommandLine line;
  Ranks& ranks = invocation.ranks;
  ranks.on_all([&] { line = parse_command_line(argc, argv, ranks.is_root()); });
  for (const std::string& other : ranks.gather(line.command)) {
    if (other != line.command) throw InputError("the ranks were given different commands");
  }
  const bool has_succeeded = run_command(line, invocation);
  // The command must not report success if its output was lost to a full disk or a closed pipe.
  if (!std::cout.flush() || std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
    throw RunError("cannot write to standard output; any files were written as usual");
  return has_succeeded ? 0 : kRunFailed;
}

// Maps and databases allocate and free many blocks of a few megabytes. By default the C library returns each
// to the system, which must then clear it again for the next.
void keep_freed_memory() {
  constexpr int kLargestBlock = 32 << 20;
  mallopt(M_MMAP_THRESHOLD, kLargestBlock);
  mallopt(M_TRIM_THRESHOLD, 4 * kLargestBlock);
  mallopt(M_TOP_PAD, 2 * kLargestBlock);
}

int run_program(int argc, char** argv) {
  keep_freed_memory();
  Invocation invocation = {{}, stop_token(), std::chrono::steady_clock::now()};
  Ranks& ranks = invocation.ranks;
  // A closed pipe or a limit on file size must give an error message, and must not kill the run silently.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    // The handlers are installed twice. Starting MPI takes long enough for a signal to arrive, and a library
    // that MPI loads may replace the handlers.
    if (can_resume(argc, argv)) watch_for_signals();
    ranks = Ranks::join(print_message);
    if (can_resume(argc, argv)) watch_for_signals();
    return parse_and_run(argc, argv, invocation);
  } catch (const Stopped&) {
    if (ranks.is_root())
      std::cerr << fmt::format(
          "\nkerma: stopped {}; repeat the command{} to go on\n",
          argv[1] == std::string_view("db") ? "with only the finished entries saved" : "at a checkpoint",
          argv[1] == std::string_view("run") ? " with --resume" : "");
    return kStopped;
  } catch (const InputError& error) {
    return report(error, kBadInput, ranks.is_root());
  } catch (const RunError& error) {
    return report(error, kRunFailed, ranks.is_root());
  } catch (const std::exception& error) {
    const auto* rank_error = dynamic_cast<const RankError*>(&error);
    const int status =
        report(error, rank_error != nullptr && rank_error->is_bad_input() ? kBadInput : kRunFailed, true);
    ranks.abort(status);
    return status;
  }
}

}  // namespace
}  // namespace kerma::cli

int main(int argc, char** argv) { return kerma::cli::run_program(argc, argv); }
