// Reads the parts of a protocol that all studies have in common, and records where a protocol came from.
#pragma once

#include <string>

#include "core/random.hpp"
#include "engine/executor.hpp"
#include "io/yaml.hpp"

namespace kerma {

inline constexpr std::uint64_t kMaxHistories = 1'000'000'000'000'000;

// The keys of a protocol's `run` that every study has.
struct RunKeys {
  std::uint64_t histories = 0;
  std::uint32_t batches = 0;
  StreamKey stream;
  Schedule schedule = Schedule::kAuto;
};

// Returns the value of `run.histories` for a protocol that does not give one. It depends on the study, and on
// whether the protocol asks for a precision.
std::string default_histories(Node protocol);

// Reads the common keys of `run`. The mapping may also hold `own_keys`, which the study reads itself.
// `usual_histories` is the default number of histories. A study that sets `fixed_batches` has no key
// `batches`.
RunKeys read_run_keys(Node run, Node::Names own_keys, const std::string& usual_histories,
                      std::uint32_t fixed_batches = 0);

// Raises the number of histories, with a warning, if there are too few to give every batch one history in
// each part of the run. A part is a rotation or a view, for example, and `part_name` names it in the warning.
void fill_batches(RunKeys& run, std::uint32_t parts, const char* part_name, InputFiles& inputs);

// The record of a protocol by which a run can be repeated, and by which a checkpoint or result is matched to
// it.
struct Origin {
  // This is the protocol with its defaults filled in, as a result records it.
  std::string resolved_yaml;
  // This is a digest of the protocol's values and of the files that it reads. It does not depend on which
  // folders those files are in.
  std::string fingerprint;
  bool can_be_extended = true;

  // Returns the origin of a protocol that has been read. If the run can be extended, the number of histories
  // and the precision are left out of the fingerprint, so that a run of more histories can resume from a run
  // of fewer.
  static Origin of(Node file, const InputFiles& inputs, bool can_be_extended);
};

// Reads a list of three numbers, and returns the unit vector along it.
Vec3d read_direction(Node node);

}  // namespace kerma
