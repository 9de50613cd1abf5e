// The methods that read a Node's keys, items and values, and check their kinds and ranges.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/error.hpp"
#include "io/text.hpp"
#include "io/yaml_data.hpp"

namespace kerma {

void Node::fail(const std::string& message) const {
  const std::string line = data_->source->has_lines ? fmt::format(":{}", data_->line) : "";
  const std::string name = data_->name.empty() ? "" : data_->name.substr(0, 200) + ": ";
  throw InputError(fmt::format("{}{}: {}{}", data_->source->name, line, name, message));
}

std::string Node::child_name(const std::string& key) const {
  return data_->name.empty() ? key : data_->name + "." + key;
}

bool Node::is_empty() const { return data_->kind == Data::Kind::kNothing; }
bool Node::is_mapping() const { return data_->kind == Data::Kind::kMapping; }
bool Node::is_list() const { return data_->kind == Data::Kind::kList; }
const std::filesystem::path& Node::folder() const { return data_->source->folder; }
const std::string& Node::key() const { return data_->key; }

const std::vector<Node>& Node::entries() const {
  if (data_->kind == Data::Kind::kValue) fail("expected keys with values, not " + quoted_text(data_->value));
  if (is_list()) fail("expected keys with values, not a list");
  return data_->children;
}

void Node::allow(const Names& keys) {
  for (Node entry : entries()) {
    const auto known = std::find_if(keys.begin(), keys.end(),
                                    [&](const std::string& key) { return same_letters(key, entry.key()); });
    if (known != keys.end()) {
      entry.data_->key = *known;
    } else if (entry.data_->kind == Data::Kind::kNothing && parse_number(entry.key())) {
      entry.fail("a stray number; write decimals with a point, not a comma");
    } else {
      entry.fail(fmt::format("unknown key; did you mean '{}'? Known here: {}", nearest(entry.key(), keys),
                             fmt::join(keys, ", ")));
    }
  }
}

void Node::forbid(const Names& keys, const std::string& reason) const {
  for (const std::string& key : keys) {
    if (const std::optional<Node> entry = find(key)) entry->fail("does not apply " + reason);
  }
}

std::optional<Node> Node::find(const std::string& key) const {
  for (Node entry : entries()) {
    if (same_letters(entry.key(), key)) return entry;
  }
  return std::nullopt;
}

Node Node::at(const std::string& key) const {
  const std::optional<Node> found = find(key);
  if (!found) fail(fmt::format("the key '{}' is missing", key));
  return *found;
}

std::string Node::one_of(const Names& keys) const {
  Names present;
  std::copy_if(keys.begin(), keys.end(), std::back_inserter(present),
               [&](const std::string& key) { return find(key).has_value(); });
  if (present.empty()) fail(fmt::format("one of these keys is needed: {}", fmt::join(keys, ", ")));
  if (present.size() > 1) fail(fmt::format("give only one of {}", fmt::join(present, " and ")));
  return present[0];
}

const std::vector<Node>& Node::items() const {
  if (!is_list()) fail("expected a list, such as [a, b]");
  return data_->children;
}

std::vector<Node> Node::one_or_more() const {
  if (!is_list()) return {*this};
  if (items().empty()) fail("the list is empty");
  return items();
}

const std::vector<Node>& Node::items(std::size_t count) const {
  if (!is_list()) fail(fmt::format("expected a list of {} numbers in square brackets", count));
  if (items().size() != count) {
    fail(fmt::format("expected {} numbers, not {}{}", count, items().size(),
                     items().size() > count ? "; write decimals with a point, not a comma" : ""));
  }
  return items();
}

Vec3d Node::vector(double low, double high) const {
  const std::vector<Node>& parts = items(3);
  return {parts[0].number(low, high), parts[1].number(low, high), parts[2].number(low, high)};
}

const std::string& Node::text() const {
  if (is_list() || is_mapping())
    fail(fmt::format("expected a single value, not {}", is_list() ? "a list" : "keys"));
  if (trimmed(data_->value).empty()) fail("the value is missing");
  return data_->value;
}

double Node::number(double low, double high) const {
  const std::optional<double> value = parse_number(text());
  if (!value) {
    const bool comma = text().find(',') != std::string::npos;
    fail(quoted_text(text()) + " is not a number" +
         (comma ? "; write decimals with a point, not a comma" : ""));
  }
  if (*value < low || *value > high)
    fail(fmt::format("{} is outside the allowed {:g} to {:g}", text(), low, high));
  return *value;
}

std::uint64_t Node::count(std::uint64_t low, std::uint64_t high) const {
  const std::optional<std::uint64_t> value = parse_count(text());
  if (!value || *value < low || *value > high) {
    fail(fmt::format("{} is not a whole number from {} to {}", quoted_text(text()), low, high));
  }
  return *value;
}

bool Node::flag() const { return choice({"true", "false", "yes", "no", "on", "off"}) % 2 == 0; }

std::size_t Node::choice(const Names& choices) const {
  for (std::size_t i = 0; i < choices.size(); ++i) {
    if (same_letters(choices[i], trimmed(text()))) return i;
  }
  constexpr std::size_t kMostListed = 12;
  fail(choices.size() > kMostListed
           ? fmt::format("{} is not known; did you mean '{}'?", quoted_text(text()), nearest(text(), choices))
           : fmt::format("{} is not one of {}", quoted_text(text()), fmt::join(choices, ", ")));
}

std::filesystem::path Node::path() {
  if (held_kind(text())) return text();
  // Symbolic links are not resolved, so that kerma notices if one is later pointed at another file. The
  // exception is a link before "..", since only the file system knows which folder that leads to.
  std::error_code error;
  const std::filesystem::path given = std::filesystem::absolute(data_->source->folder / text());
  std::filesystem::path resolved;
  for (const std::filesystem::path& part : given) {
    if (part != ".") resolved /= part;
    if (part == "..") resolved = std::filesystem::weakly_canonical(resolved, error);
    if (error) fail(fmt::format("{}: {}", given.string(), error.message()));
  }
  if (!data_->is_path) data_->written_path = data_->value;
  data_->value = resolved.string();
  data_->is_path = true;
  return resolved;
}

}  // namespace kerma
