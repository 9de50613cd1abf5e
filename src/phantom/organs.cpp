#include "phantom/organs.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "io/text.hpp"
#include "io/text_table.hpp"

namespace kerma {

std::vector<LabelIndex> find_labels(const std::vector<GivenName>& patterns, const std::vector<Label>& labels,
                                    UnmatchedPattern unmatched) {
  std::set<LabelIndex> members;
  for (const GivenName& pattern : patterns) {
    const std::optional<std::uint64_t> id = parse_count(pattern.text());
    bool matched = false;
    for (std::uint32_t i = 0; i < labels.size(); ++i) {
      if (id ? labels[i].id == *id : matches_wildcard(labels[i].name, pattern.text())) {
        members.insert(LabelIndex{i});
        matched = true;
      }
    }
    if (!matched && unmatched == UnmatchedPattern::kRefuse)
      pattern.where().fail(quoted_text(pattern.text()) + " matches no label");
  }
  return {members.begin(), members.end()};
}

const Organ* find_organ(const PhantomData& phantom, std::string_view name) {
  const auto found = std::ranges::find_if(phantom.organs, [&, key = name_key(name)](const Organ& organ) {
    return name_key(organ.name) == key &&
           std::ranges::any_of(organ.labels, [&](LabelIndex label) { return phantom.mass_g(label) > 0; });
  });
  return found == phantom.organs.end() ? nullptr : &*found;
}

std::vector<Organ> organs_by_name(const std::vector<Label>& labels) {
  std::vector<Organ> organs;
  std::map<std::string, std::size_t> place;
  for (std::uint32_t i = 0; i < labels.size(); ++i) {
    if (labels[i].is_gas() || labels[i].is_shield()) continue;
    const auto [found, is_new] = place.emplace(lower_case(labels[i].name), organs.size());
    if (is_new) organs.push_back({labels[i].name, {}});
    organs[found->second].labels.push_back(LabelIndex{i});
  }
  return organs;
}

std::vector<Organ> organs_of(const std::vector<OrganDefinition>& definitions,
                             const std::vector<Label>& labels) {
  std::vector<Organ> organs;
  organs.reserve(definitions.size());
  for (const OrganDefinition& organ : definitions)
    organs.push_back({organ.name, find_labels(organ.labels, labels), organ.reference_mass_g});
  return organs;
}

std::vector<Organ> organs_present(const std::vector<OrganDefinition>& definitions,
                                  const std::vector<Label>& labels) {
  std::vector<Organ> organs;
  for (const OrganDefinition& organ : definitions) {
    std::vector<LabelIndex> members = find_labels(organ.labels, labels, UnmatchedPattern::kIgnore);
    if (std::ranges::any_of(members, [&](LabelIndex i) { return labels[row(i)].volume_mm3 > 0; }))
      organs.push_back({organ.name, std::move(members), organ.reference_mass_g});
  }
  return organs;
}

HollowContents contents_of(const Organ& organ, const std::vector<Label>& labels) {
  constexpr std::array kHollow = {"stomach", "colon",          "largeintestine", "smallintestine",
                                  "bladder", "urinarybladder", "gallbladder",    "heart"};
  const std::string key = name_key(organ.name);
  if (std::ranges::find(kHollow, key) == kHollow.end()) return HollowContents::kNotHollow;
  const auto has = [&](std::size_t label, const std::string& word) {
    return name_key(labels[label].name).find(word) != std::string::npos;
  };
  // Where only some labels are walls, as in a CT that a reference body extends, the others have the contents.
  const auto is_wall = [&](LabelIndex label) { return has(row(label), "wall"); };
  if (std::ranges::any_of(organ.labels, is_wall))
    return std::ranges::all_of(organ.labels, is_wall) ? HollowContents::kLeftOut : HollowContents::kCounted;
  for (std::uint32_t i = 0; i < labels.size(); ++i) {
    if (has(i, key + "content") && labels[i].volume_mm3 > 0 && (key == "gallbladder" || !has(i, "gall")) &&
        std::ranges::find(organ.labels, LabelIndex{i}) == organ.labels.end()) {
      return HollowContents::kLeftOut;
    }
  }
  return HollowContents::kCounted;
}

}  // namespace kerma
