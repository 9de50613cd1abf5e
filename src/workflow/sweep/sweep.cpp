#include "workflow/sweep/sweep.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <span>

#include "io/definition.hpp"
#include "io/sha256.hpp"
#include "io/text.hpp"
#include "phantom/built_in.hpp"
#include "phantom/phantom_reader.hpp"
#include "workflow/sweep/goal.hpp"

namespace kerma::sweep {
namespace {

namespace fs = std::filesystem;

Node read_sweep_file(const fs::path& path, const InputFiles& inputs) {
  InputFiles unrecorded = inputs.fresh();
  Node file = Node::read(path, unrecorded);
  if (file.find("scan") || file.find("beam"))
    file.fail("this is a protocol; a sweep file names one under `protocol`, and lists values under `vary`");
  file.allow({"protocol", "set", "vary", "together", "slurm", "keep_names"});
  return file;
}

bool is_of_phantom(std::string_view key) { return same_letters(split(key, '.').front(), "phantom"); }

// Returns whether a key is sure to change neither the phantom nor its table top, surroundings or cross
// sections.
bool leaves_matter_alone(std::string_view key) {
  const auto starts = [&](const char* pattern) { return matches_wildcard(key, pattern); };
  return std::ranges::any_of(std::array{"scan.*", "scanner*", "run.seed", "run.histories"}, starts) &&
         !starts("scan.table*");
}

// Returns a value on one line, in YAML's flow style, as tables and messages show it.
std::string text_of(Node value) {
  if (!value.is_list() && !value.is_mapping()) return value.is_empty() ? "" : value.text();
  std::vector<std::string> parts;
  for (Node part : value.is_list() ? value.items() : value.entries())
    parts.push_back(value.is_list() ? text_of(part) : fmt::format("{}: {}", part.key(), text_of(part)));
  return fmt::format("{}{}{}", value.is_list() ? '[' : '{', fmt::join(parts, ", "),
                     value.is_list() ? ']' : '}');
}

// Returns the paths within a value, relative to `home`, the sweep file's folder. Any text with a slash counts
// as a path. The paths go into the digest that defines a case, because in a copy of the sweep the same text
// may name another file.
std::string relative_paths_in(Node value, const fs::path& home) {
  if (!value.is_list() && !value.is_mapping())
    return text_of(value).find('/') == std::string::npos
               ? ""
               : value.clone().path().lexically_proximate(home).string();
  std::set<std::string> paths;
  for (Node part : value.is_list() ? value.items() : value.entries())
    paths.insert(relative_paths_in(part, home));
  return fmt::format("{}", fmt::join(paths, "\n"));
}

// Reads the values of one key under `vary`, which are a list or a range with `from`, `to` and `step`.
std::vector<Node> values_of(Node entry, const std::string& file, const InputFiles& inputs) {
  if (same_letters(entry.key(), "phantom")) return each_phantom(entry, inputs);
  if (!entry.is_mapping()) return entry.one_or_more();
  if (!entry.find("from") && !entry.find("to"))
    entry.fail(fmt::format("expected a list, or from, to and step; a key within this one is written {}.KEY",
                           entry.key()));
  entry.allow({"from", "to", "step"});
  const double from = entry.at("from").number(-1e12, 1e12), to = entry.at("to").number(-1e12, 1e12);
  const double step = std::copysign(entry.at("step").number(-1e12, 1e12), to - from);
  const double steps = std::floor((to - from) / step + 1e-9);
  if (!(steps < kMaxCases))
    entry.at("step").fail(fmt::format("this makes more than the limit of {} cases", kMaxCases));
  std::vector<Node> values;
  for (int i = 0; i <= steps; ++i) {
    const double value = from + i * step;
    values.push_back(Node::of_texts({fmt::format("{:.12g}", std::abs(value / step) < 1e-9 ? 0 : value)},
                                    fmt::format("{}: {}", file, entry.key())));
  }
  return values;
}

std::string definition_of_case(const std::set<std::string>& signatures) {
  return sha256(fmt::format("{}", fmt::join(signatures, "\n")));
}

// Returns a copy of a protocol in which the keys of the goal, which say when the run ends, are replaced by
// those in `goal`.
Node with_goal(Node protocol, const std::vector<Node>& goal) {
  Node copy = protocol.clone();
  for (const char* key : kGoalKeys) {
    if (copy.find("run") && copy.at("run").find(key)) copy.at("run").set(key, "", "");
  }
  for (Node value : goal) copy.set_node("run." + value.key(), value);
  if (copy.find("run") && copy.at("run").entries().empty()) copy.set("run", "", "");
  return copy;
}

}  // namespace

Sweep::Sweep(const fs::path& path, const InputFiles& inputs)
    : path_(fs::weakly_canonical((fs::current_path() / path).parent_path()) / path.filename()),
      inputs_(inputs.fresh()),
      file_(read_sweep_file(path_, inputs)),
      keeps_names_(file_.get("keep_names", "false").flag()) {
  read_axes();
  // The axes that change the phantom go first and so vary slowest, which keeps the cases of one phantom
  // together.
  std::stable_partition(axes_.begin(), axes_.end(), [](const Axis& axis) {
    return std::ranges::any_of(axis[0], is_of_phantom, &Setting::key);
  });
  std::size_t count = 1;
  for (const Axis& axis : axes_) {
    count *= axis.size();
    if (count > kMaxCases)
      file_.fail(fmt::format("the sweep has more than the limit of {} cases", kMaxCases));
  }
  for (const Axis& axis : axes_) {
    for (const Setting& one : axis[0]) {
      if (one.key != "protocol" || axis.size() > 1) columns_.push_back(one.key);
    }
  }
  for (std::size_t place = 0; place < count; ++place) cases_.push_back(make_case(place));
}

Sweep::Setting Sweep::setting(const std::string& key, Node value) const {
  if (same_letters(key, "run.case")) value.fail("a sweep sets this itself");
  const fs::path home = path_.parent_path();
  Setting made = {key, value, value, text_of(value), relative_paths_in(value, home), value.canonical(), ""};
  if (key == "protocol") {
    InputFiles unrecorded = inputs_.fresh();
    made.value = definition_of(value.clone(), "protocols", unrecorded);
    if (made.value.entries().empty()) made.value.fail("the protocol is empty");
    made.paths += relative_paths_in(made.value, home);
    if (value.is_mapping()) made.text = made.name = "";
  }
  made.signature = sha256(made.paths + made.value.canonical());
  return made;
}

void Sweep::add_axis(Axis axis, Node cause) {
  std::set<std::string> seen;
  for (const Step& step : axis) {
    std::string names, texts;
    for (const Setting& one : step) {
      names.append(one.name).push_back('\n');
      texts.append(texts.empty() ? "" : ", ").append(one.text);
    }
    if (!seen.insert(names).second)
      cause.fail(texts.empty() ? "give each of several protocols as a file"
                               : quoted_text(texts) + " is listed twice");
  }
  for (const Setting& one : axis[0]) {
    const auto has_key = [&](const Step& step) {
      return std::ranges::any_of(step,
                                 [&](const Setting& other) { return same_letters(other.key, one.key); });
    };
    if (has_key(fixed_) || std::ranges::any_of(axes_, [&](const Axis& other) { return has_key(other[0]); }))
      cause.fail(quoted_text(one.key) + " is given in another place too");
  }
  axes_.push_back(std::move(axis));
}

void Sweep::read_axes() {
  const auto add = [&](Node entry, const std::vector<Node>& values) {
    Axis axis;
    for (Node value : values) axis.push_back({setting(entry.key(), value)});
    add_axis(std::move(axis), entry);
  };
  const Node fixed = file_.get("set", "{}"), varied = file_.get("vary", "{}");
  for (Node entry : fixed.entries()) fixed_.push_back(setting(entry.key(), entry));
  add(file_.at("protocol"), file_.at("protocol").one_or_more());
  for (Node entry : varied.entries()) add(entry, values_of(entry, path_.filename().string(), inputs_));
  if (const std::optional<Node> list = file_.find("together")) add_axis(read_together(*list), *list);
}

Sweep::Axis Sweep::read_together(Node list) {
  const std::vector<Node> rows = list.one_or_more();
  Node::Names keys;
  for (Node entry : rows[0].entries()) keys.push_back(entry.key());
  Axis axis;
  for (Node row : rows) {
    row.allow(keys);
    axis.emplace_back();
    for (const std::string& key : keys) axis.back().push_back(setting(key, row.at(key)));
  }
  return axis;
}

std::vector<const Sweep::Setting*> Sweep::settings_of(std::size_t place) const {
  std::vector<const Setting*> settings;
  for (auto axis = axes_.rbegin(); axis != axes_.rend(); place /= axis->size(), ++axis) {
    for (const Setting& one : (*axis)[place % axis->size()]) settings.push_back(&one);
  }
  // Sorting puts a key such as `scan` before the keys within it, such as `scan.kvp`.
  std::ranges::sort(settings, {}, [](const Setting* one) { return lower_case(one->key); });
  return settings;
}

Case Sweep::make_case(std::size_t place) const {
  Case made = {place, "", "", std::vector<std::string>(columns_.size()), "", ""};
  std::set<std::string> signatures;
  for (const Setting& one : fixed_) signatures.insert(lower_case(one.key) + one.signature);
  for (const Setting* one : settings_of(place)) {
    made.id += fmt::format("{}={}\n", lower_case(one->key), one->name);
    signatures.insert(lower_case(one->key) + one->signature);
    if (is_of_phantom(one->key)) made.phantom += one->signature;
    if (!leaves_matter_alone(one->key)) made.matter += one->signature;
    if (const auto column = std::ranges::find(columns_, one->key); column != columns_.end())
      made.values[static_cast<std::size_t>(column - columns_.begin())] = one->text;
  }
  made.id = sha256(made.id).substr(0, 16);
  made.definition = definition_of_case(signatures);
  return made;
}

Node Sweep::protocol(const Case& one) const {
  std::vector<const Setting*> settings = settings_of(one.place);
  for (const Setting& fixed : fixed_) settings.push_back(&fixed);
  std::ranges::sort(settings, {}, [](const Setting* each) {
    return std::pair(each->key != "protocol", lower_case(each->key));
  });
  Node file = settings[0]->value.clone();
  for (const Setting* each : std::span(settings).subspan(1)) {
    spell_out_phantom(file, each->key);
    // An empty value removes its key. The key is set first, so that removing it is no error if it was absent.
    if (each->value.is_empty()) file.set_text(each->key, "none", path_.string());
    file.set_node(each->key, each->value);
  }
  file.set_text("run.case", std::to_string(number_of_digest(one.id)), path_.string());
  return file;
}

std::string Sweep::description(const Case& one, const std::vector<std::string>& values) const {
  std::string text = one.id;
  for (std::size_t i = 0; i < columns_.size(); ++i)
    text += printable(fmt::format(" {}={}", columns_[i], values[i]));
  return text;
}

std::vector<std::string> Sweep::values(const Case& one, const Show& show) const {
  std::vector<std::string> shown(columns_.size());
  for (const Setting* each : settings_of(one.place)) {
    const auto column = std::ranges::find(columns_, each->key);
    if (column == columns_.end() || each->text.empty()) continue;
    const Node copy = each->given.clone();
    for (Node leaf : copy.leaves()) {
      const std::string key = each->key + (copy.is_mapping() ? "." + leaf.key() : "");
      leaf.assign(show(leaf, is_of_phantom(each->key) ? key : ""));
    }
    shown[static_cast<std::size_t>(column - columns_.begin())] = text_of(copy);
  }
  return shown;
}

std::string Sweep::definition_without_goal(const Case& one) const {
  const Node rest = with_goal(protocol(one), {});
  return sha256(relative_paths_in(rest, path_.parent_path()) + rest.canonical());
}

bool Sweep::had_definition(const Case& one, const std::string& definition, Node stored_protocol) const {
  std::vector<Node> goal;
  std::set<std::string> goal_settings, others;
  for (const char* key : kGoalKeys) {
    goal_settings.insert(fmt::format("run.{}", key));
    if (const std::optional<Node> value = stored_protocol.at("run").find(key)) goal.push_back(*value);
  }
  for (const Setting& fixed : fixed_) {
    if (!goal_settings.contains(lower_case(fixed.key)))
      others.insert(lower_case(fixed.key) + fixed.signature);
  }
  const Setting* base = nullptr;
  for (const Setting* each : settings_of(one.place)) {
    if (each->key == "protocol") base = each;
    if (each != base) others.insert(lower_case(each->key) + each->signature);
  }
  KERMA_ASSERT(base != nullptr);
  // The digest depends on where the keys of the stored result's goal were written, so every possibility is
  // tried. Each bit of `in_set` says whether one key of the goal was written under `set`. The other keys were
  // written in the protocol, or were left at their defaults.
  for (unsigned in_set = 0; in_set < 1U << goal.size(); ++in_set) {
    std::set<std::string> signatures = others;
    std::vector<Node> in_protocol;
    for (std::size_t i = 0; i < goal.size(); ++i) {
      const std::string key = "run." + goal[i].key();
      if ((in_set >> i & 1U) == 0) in_protocol.push_back(goal[i]);
      if ((in_set >> i & 1U) == 1) signatures.insert(key + setting(key, goal[i]).signature);
    }
    for (Node earlier : {base->value, with_goal(base->value, in_protocol), with_goal(base->value, {})}) {
      std::set<std::string> all = signatures;
      all.insert(base->key + sha256(base->paths + earlier.canonical()));
      if (definition_of_case(all) == definition) return true;
    }
  }
  return false;
}

}  // namespace kerma::sweep
