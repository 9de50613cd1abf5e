#include "study/common/run_keys.hpp"

#include <fmt/format.h>

#include <limits>

#include "io/recorded_names.hpp"
#include "io/text.hpp"

namespace kerma {

std::string default_histories(Node protocol) {
  const std::optional<Node> study = protocol.find("study"), run = protocol.find("run");
  if (study && same_letters(trimmed(study->text()), "optical")) return "1e6";
  if (study && same_letters(trimmed(study->text()), "criticality")) return "1e5";
  return run && run->is_mapping() && run->find("precision_percent") ? "1e10" : "1e7";
}

RunKeys read_run_keys(Node run, Node::Names own_keys, const std::string& usual_histories,
                      std::uint32_t fixed_batches) {
  constexpr std::uint64_t kAny = std::numeric_limits<std::uint64_t>::max();
  own_keys.insert(own_keys.begin(), {"histories", "seed", "case", "schedule"});
  if (fixed_batches == 0) own_keys.emplace_back("batches");
  run.allow(own_keys);
  RunKeys keys;
  keys.histories = run.get("histories", usual_histories).count(1, kMaxHistories);
  keys.stream.seed = run.get("seed", "1").count(0, kAny);
  if (const std::optional<Node> number = run.find("case")) keys.stream.case_id = number->count(0, kAny);
  keys.batches =
      fixed_batches > 0
          ? fixed_batches
          : static_cast<std::uint32_t>(run.get("batches", "64").count(2, HistoryLayout::kMaxBatches));
  keys.schedule = static_cast<Schedule>(run.get("schedule", "auto").choice({"event", "history", "auto"}));
  return keys;
}

void fill_batches(RunKeys& run, std::uint32_t parts, const char* part_name, InputFiles& inputs) {
  const std::uint64_t least = HistoryLayout{parts, run.batches}.least_histories();
  if (run.histories >= least) return;
  run.histories = least;
  inputs.warn(fmt::format("running {} histories, the fewest that give each of {} batches one in every {}",
                          least, run.batches, part_name));
}

Origin Origin::of(Node file, const InputFiles& inputs, bool can_be_extended) {
  const Node fingerprinted = file.clone();
  if (can_be_extended) {
    for (const char* key : {"histories", "precision_percent"})
      fingerprinted.at("run").set_text(key, "any", "");
    // The default of `auto` leaves the means alone, and must not make a stored result seem to be of another
    // protocol.
    const std::optional<Node> reduction = fingerprinted.at("run").find("variance_reduction");
    if (reduction && reduction->text() == "auto")
      fingerprinted.at("run").set_text("variance_reduction", "false", "");
  }
  return {recorded_protocol(file, inputs.files()), inputs.digest(fingerprinted.canonical()), can_be_extended};
}

Vec3d read_direction(Node node) {
  const Vec3d direction = node.vector(-1e6, 1e6);
  if (norm(direction) < 1e-6) node.fail("the direction has no length");
  return normalised(direction);
}

}  // namespace kerma
