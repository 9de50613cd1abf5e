#include "phantom/import/tissues.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/error.hpp"
#include "io/data_folder.hpp"
#include "io/text.hpp"
#include "material/material_reader.hpp"
#include "phantom/assemble.hpp"
#include "phantom/import/hu_table.hpp"
#include "phantom/organs.hpp"

namespace kerma {
namespace {

Node tissue_file(InputFiles& inputs) {
  return Node::read(data_folder() / "phantoms/ct/tissues.yaml", inputs);
}

std::optional<Node> entry_for(const std::string& name, const Node& list) {
  for (const Node& entry : list.items()) {
    for (const Node& pattern : entry.at("names").items()) {
      if (matches_wildcard(name, pattern.text())) return entry;
    }
  }
  return std::nullopt;
}

std::vector<std::uint32_t> ids_in(const std::vector<std::uint16_t>& values) {
  std::vector<std::uint8_t> occurs(kMaxLabelId + 1);
  for (const std::uint16_t value : values) occurs[value] = 1;
  std::vector<std::uint32_t> ids;
  for (std::uint32_t id = 0; id <= kMaxLabelId; ++id) {
    if (occurs[id] != 0) ids.push_back(id);
  }
  return ids;
}

std::string some_of(std::vector<std::string> names) {
  constexpr std::size_t kMostListed = 6;
  const std::size_t more = names.size() - std::min(names.size(), kMostListed);
  names.resize(names.size() - more);
  return fmt::format("{}{}", fmt::join(names, ", "), more > 0 ? fmt::format(" and {} more", more) : "");
}

// The greatest convex function below these heights. It stays infinite outside the finite ones.
void lower_to_hull(std::vector<double>& heights) {
  std::vector<std::size_t> hull;
  const auto between = [&](std::size_t from, std::size_t to, std::size_t at) {
    return std::lerp(heights[from], heights[to],
                     static_cast<double>(at - from) / static_cast<double>(to - from));
  };
  for (std::size_t i = 0; i < heights.size(); ++i) {
    if (std::isinf(heights[i])) continue;
    while (hull.size() > 1 && heights[hull.back()] >= between(hull[hull.size() - 2], i, hull.back()))
      hull.pop_back();
    hull.push_back(i);
  }
  for (std::size_t k = 1; k < hull.size(); ++k) {
    for (std::size_t i = hull[k - 1] + 1; i < hull[k]; ++i) heights[i] = between(hull[k - 1], hull[k], i);
  }
}

// Gives `id` to the zeros within the convex hull of each slice's labels.
void fill_hulls(std::vector<std::uint16_t>& ids, const GridFrame& frame, std::uint16_t id) {
#pragma omp parallel for
  for (std::uint32_t z = 0; z < frame.shape.z; ++z) {
    std::vector<double> first(frame.shape.y, INFINITY), minus_last(frame.shape.y, INFINITY);
    for (std::uint32_t y = 0; y < frame.shape.y; ++y) {
      for (std::uint32_t x = 0; x < frame.shape.x; ++x) {
        if (ids[frame.index({x, y, z})] == 0) continue;
        first[y] = std::min<double>(first[y], x);
        minus_last[y] = -static_cast<double>(x);
      }
    }
    lower_to_hull(first);
    lower_to_hull(minus_last);
    for (std::uint32_t y = 0; y < frame.shape.y; ++y) {
      for (std::uint32_t x = 0; x < frame.shape.x; ++x) {
        std::uint16_t& value = ids[frame.index({x, y, z})];
        if (value == 0 && x >= first[y] && x <= -minus_last[y]) value = id;
      }
    }
  }
}

// TotalSegmentator's organs, and then an organ for each other label.
std::vector<Organ> segmented_organs(const std::vector<Label>& labels, InputFiles& inputs) {
  std::vector<Organ> organs = built_in_organs("totalsegmentator", labels, inputs);
  std::vector<bool> pooled(labels.size());
  for (const Organ& organ : organs) {
    for (const LabelIndex label : organ.labels) pooled[row(label)] = true;
  }
  const std::vector<Organ> known = organs;
  for (Organ& organ : organs_by_name(labels)) {
    const auto same = [&](const Organ& other) { return same_letters(other.name, organ.name); };
    if (!pooled[row(organ.labels[0])] && std::ranges::none_of(known, same))
      organs.push_back(std::move(organ));
  }
  return organs;
}

}  // namespace

Labelled segmented_phantom(Source& labels, const GridFrame& frame, bool has_ct,
                           std::vector<std::string>& notes, InputFiles& inputs) {
  const Node tissues = tissue_file(inputs);
  Image& image = labels.image;
  LabelSet set;
  set.add(0, "air", air());
  std::vector<bool> by_ct = {true};
  std::vector<std::string> unknown;
  for (const std::uint32_t id : ids_in(image.values)) {
    if (id == 0) continue;
    const std::string name = image.names.contains(id) ? image.names[id] : fmt::format("label_{}", id);
    const std::optional<Node> tissue = entry_for(name, tissues.at("labels"));
    if (!tissue) unknown.push_back(quoted_text(name));
    set.add(id, name, read_material(tissue ? tissue->at("material") : tissues.at("unlabelled")));
    by_ct.push_back(!tissue || tissue->find("by_ct"));
  }
  if (!has_ct && !unknown.empty()) {
    throw InputError(fmt::format("{}: no material is known for {}; give `table`, `names` or `ct`{}",
                                 labels.file.text(), some_of(unknown), kWhereKeysGo));
  }
  if (!has_ct) {
    set.append("unlabelled_tissue", read_material(tissues.at("unlabelled")));
    fill_hulls(image.values, frame, static_cast<std::uint16_t>(set.labels.back().id));
    notes.emplace_back(
        "there is no CT, so the body is taken to be the convex hull of each slice's labels; it lacks its "
        "outer fat and muscle, and doses will be too high");
  }
  Phantom phantom =
      phantom_of_ids(std::move(set), frame, std::move(image.values), std::move(image.densities), labels.file);
  phantom.organs = segmented_organs(phantom.labels, inputs);
  return {std::move(phantom), std::move(by_ct)};
}

Phantom phantom_of_media(Source& labels, const GridFrame& frame, const Node& keys,
                         std::vector<std::string>& notes, InputFiles& inputs) {
  const Node media = tissue_file(inputs).at("egs_media");
  Image& image = labels.image;
  LabelSet set;
  std::vector<std::size_t> open;
  std::vector<std::string> unknown;
  for (const std::uint32_t id : ids_in(image.values)) {
    const std::string name = image.names.contains(id) ? image.names[id] : fmt::format("material_{}", id);
    if (const std::optional<Node> medium = entry_for(name, media); medium && !image.materials.contains(id))
      image.materials[id] = read_material(medium->at("material"));
    if (!image.materials.contains(id)) {
      open.push_back(set.labels.size());
      unknown.push_back(quoted_text(name));
    }
    set.add(id, name, image.materials.contains(id) ? image.materials[id] : air());
    if (set.materials.size() > kMaxMaterials)
      throw InputError(
          fmt::format("{}: more than {} different compositions", labels.file.text(), kMaxMaterials));
  }
  if (!open.empty() && !keys.get("by_density", "false").flag()) {
    throw InputError(
        fmt::format("{}: the file does not hold the composition of {}; give `table`, or `by_density` to take "
                    "the tissue of the same density{}",
                    labels.file.text(), some_of(unknown), kWhereKeysGo));
  }
  Phantom phantom =
      phantom_of_ids(std::move(set), frame, std::move(image.values), std::move(image.densities), labels.file);
  phantom.organs = organs_by_name(phantom.labels);
  if (open.empty()) return phantom;
  const HuTable table(keys.find("hu_table"), inputs);
  for (const std::size_t i : open) {
    const Composition& composition = table.composition_at(phantom.labels[i].density_g_cm3);
    const auto known = std::ranges::find(phantom.materials, composition);
    phantom.labels[i].material = static_cast<MaterialIndex>(known - phantom.materials.begin());
    if (known == phantom.materials.end()) phantom.materials.push_back(composition);
  }
  notes.push_back(fmt::format("the composition of {} is guessed from the mean density, as if it were tissue",
                              some_of(unknown)));
  return phantom;
}

}  // namespace kerma
