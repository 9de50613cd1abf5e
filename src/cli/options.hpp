// The structs that hold the parsed command line. Most of them extend the request that a function of
// kerma/workflows.hpp takes.
#pragma once

#include "kerma/workflows.hpp"

namespace kerma::cli {

// The options of every command that simulates.
struct SimulationOptions {
  std::string backend = "auto";  // This is auto, gpu or cpu.
  int threads = 0;               // Zero lets the library choose.
  double checkpoint_seconds = Control().checkpoint_seconds;
};

// The options of every command that takes a protocol.
struct ProtocolOptions {
  std::string protocol;
  std::optional<std::string> phantom, histories, seed;
  std::vector<std::string> settings;  // Each of these is KEY=VALUE.
};

// A command that has subcommands (tasks), such as `kerma sweep status`, stores the name of the one that was
// given.
struct TaskOption {
  std::string task;
};

struct RunOptions : ProtocolOptions, SimulationOptions, Destination {
  bool resume = false;
};
struct CheckOptions : ProtocolOptions, Destination {};
struct BenchOptions : ProtocolOptions, SimulationOptions, BenchRequest {};
struct ExportOptions : ProtocolOptions, DeckRequest {};
struct EffectiveOptions : Destination {
  std::string first, second;
};
struct PhantomOptions : TaskOption, PhantomRequest {};
struct ScannerOptions : TaskOption, SimulationOptions, ScannerRequest {};
struct SweepOptions : TaskOption, SimulationOptions, SweepRequest {};
struct DbOptions : TaskOption, SimulationOptions, DatabaseRequest {};
struct ExamsOptions : SimulationOptions, ExamsRequest {};
struct ValidateOptions : SimulationOptions, ValidationRequest {};

struct CommandLine {
  std::string command;  // This is empty if only the help or the version was asked for.
  RunOptions run;
  CheckOptions check;
  EffectiveOptions effective;
  PhantomOptions phantom;
  ScannerOptions scanner;
  SweepOptions sweep;
  DbOptions db;
  ExamsOptions exams;
  BenchOptions bench;
  ValidateOptions validate;
  ComparisonRequest compare;
  ExportOptions deck;
};

}  // namespace kerma::cli
