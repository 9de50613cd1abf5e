#include "phantom/landmarks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/ranges.h>
#include "core/error.hpp"
#include "io/text.hpp"
#include "io/text_table.hpp"
#include "phantom/organs.hpp"
#include "phantom/survey.hpp"

namespace kerma {
namespace {

// A Landmark is a height relative to a part of the body, from 0 at the part's lowest point to 1 at its
// highest, so that margins scale with the body. The part is an organ, or some labels, or else the whole body.
struct Landmark {
  std::string organ;
  std::vector<GivenName> labels;
  double height = 0;
};

struct Examination {
  std::string name;
  Landmark top, bottom;
  std::vector<InputFile> files;  // These define the range, and count as inputs of whatever uses it.
};

Landmark read_landmark(Node node) {
  node.allow({"organ", "labels", "height"});
  Landmark landmark = {"", {}, node.at("height").number(-10, 10)};
  if (const std::optional<Node> organ = node.find("organ")) {
    node.forbid({"labels"}, "with organ");
    landmark.organ = organ->text();
  }
  if (const std::optional<Node> labels = node.find("labels")) landmark.labels = read_given_names(*labels);
  return landmark;
}

// Adds a mapping's ranges, each of which replaces an earlier one of its name.
void read_examinations(Node mapping, const std::vector<InputFile>& files, std::vector<Examination>& all) {
  for (Node entry : mapping.entries()) {
    entry.allow({"top", "bottom"});
    std::erase_if(all, [&](const Examination& other) { return same_letters(other.name, entry.key()); });
    all.push_back({entry.key(), read_landmark(entry.at("top")), read_landmark(entry.at("bottom")), files});
  }
}

// Returns the built-in ranges. Nearly every run needs them, so they are kept while their files stay the same.
std::vector<Examination> known_examinations(const InputFiles& inputs) {
  struct Known {
    std::vector<Examination> all;
    std::size_t bytes() const { return all.size() * sizeof(Examination); }
  };
  const std::filesystem::path folder = inputs.data_folder() / "phantoms/landmarks",
                              standard = folder / "standard.yaml";
  std::set<std::filesystem::path> others;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().extension() == ".yaml" && entry.path() != standard) others.insert(entry.path());
  }
  // The standard ranges are as fixed as the code, so their file is not recorded.
  InputFiles unrecorded = inputs.fresh();
  std::string key = unrecorded.read_digested(standard)->file.sha256;
  for (const std::filesystem::path& path : others)
    key += path.string() + unrecorded.read_digested(path)->file.sha256;
  const auto read = [&] {
    Known known;
    read_examinations(Node::read(standard, unrecorded), {}, known.all);
    for (const std::filesystem::path& path : others) {
      InputFiles own = inputs.fresh();
      const Node file = Node::read(path, own);
      read_examinations(file, own.files(), known.all);
    }
    return known;
  };
  return unrecorded.cache().get<Known>("ranges", key, read)->all;
}

// Returns the labels of the landmark's part, and the words by which a message names it.
std::pair<std::vector<LabelIndex>, std::string> part_of(const Landmark& landmark,
                                                        const PhantomData& phantom) {
  if (!landmark.organ.empty()) {
    const Organ* organ = find_organ(phantom, landmark.organ);
    return {organ != nullptr ? organ->labels : std::vector<LabelIndex>{},
            "the organ " + quoted_text(landmark.organ)};
  }
  if (landmark.labels.empty()) return {body_labels(phantom), ""};
  return {find_labels(landmark.labels, phantom.labels, UnmatchedPattern::kIgnore),
          "labels such as " + quoted_text(landmark.labels.front().text())};
}

double z_of(const Landmark& landmark, const PhantomData& phantom, const LabelBounds& boxes,
            const InputLocation& where) {
  const auto [labels, part] = part_of(landmark, phantom);
  const std::optional<Bounds> box = bounds_of(boxes, labels);
  if (!box && part.empty()) where.fail("the phantom has no body, only gas");
  if (!box) {
    where.fail(fmt::format("this range is found from {}, which the phantom lacks; {}give [from_mm, to_mm]",
                           part, landmark.organ.empty() ? "" : "name it under the phantom's organs, or "));
  }
  const Bounds array = phantom.geometry->frame().bounds();
  const double half_voxel_mm = phantom.geometry->frame().voxel_mm.z / 2;
  const bool at_top = box->high.z > array.high.z - half_voxel_mm,
             at_bottom = box->low.z < array.low.z + half_voxel_mm;
  // A landmark near one end of an organ needs only that end. One among bones depends on their whole length.
  const bool at_end =
      landmark.labels.empty() ? (landmark.height > 0.5 ? at_top : at_bottom) : at_top || at_bottom;
  if (!part.empty() && at_end && std::ranges::any_of(labels, [&](LabelIndex label) {
        return phantom.labels[row(label)].reaches_edge;
      })) {
    where.fail(
        fmt::format("this range is found from {}, which the array cuts off; give [from_mm, to_mm]", part));
  }
  return std::round(std::lerp(box->low.z, box->high.z, landmark.height));
}

void check_upright(const PhantomData& phantom, const LabelBounds& boxes, const InputLocation& where) {
  const char* above = nullptr;
  double above_mm = 0;
  for (const char* name : {"brain", "lungs", "kidneys", "bladder"}) {
    const Organ* organ = find_organ(phantom, name);
    if (organ == nullptr) continue;
    const double z_mm = bounds_of(boxes, organ->labels).value_or(Bounds{}).centre().z;
    if (above != nullptr && z_mm > above_mm)
      where.fail(fmt::format("'{}' lies at a higher z than '{}'; +z must be towards the head", name, above));
    above = name;
    above_mm = z_mm;
  }
}

LandmarkRange range_of(const Examination& chosen, const PhantomData& phantom, const LabelBounds& boxes,
                       const InputLocation& where) {
  check_upright(phantom, boxes, where);
  LandmarkRange range = {chosen.name, z_of(chosen.top, phantom, boxes, where),
                         z_of(chosen.bottom, phantom, boxes, where)};
  if (range.top_mm <= range.bottom_mm) {
    where.fail(fmt::format(
        "the organs put its top at z = {:g} mm and its bottom at {:g}; +z must be towards the head",
        range.top_mm, range.bottom_mm));
  }
  return range;
}

}  // namespace

LandmarkRange find_landmark_range(const GivenName& name, const PhantomData& phantom, InputFiles& inputs,
                                  const std::optional<Node>& own) {
  std::vector<Examination> all = known_examinations(inputs);
  if (own) {
    const Node mapping = own->is_mapping() ? *own : Node::read(Node(*own).path(), inputs);
    for (const Examination& known : all) {
      if (const std::optional<Node> same = mapping.find(known.name))
        same->fail("a range of this name is built in; choose another name");
    }
    read_examinations(mapping, {}, all);
  }
  std::vector<std::string> names;
  names.reserve(all.size());
  for (const Examination& examination : all) names.push_back(examination.name);
  if (std::ranges::none_of(
          names, [&](const std::string& known) { return name_key(known) == name_key(name.text()); }))
    name.where().fail(
        fmt::format("{} is not one of the ranges {}", quoted_text(name.text()), fmt::join(names, ", ")));
  const Examination& chosen = all[name.index_in(names)];
  for (const InputFile& file : chosen.files) inputs.add(file);
  return range_of(chosen, phantom, label_bounds(phantom), name.where());
}

std::vector<LandmarkRange> landmark_ranges(const PhantomData& phantom, const InputFiles& inputs) {
  const LabelBounds boxes = label_bounds(phantom);
  std::vector<LandmarkRange> ranges;
  for (const Examination& examination : known_examinations(inputs)) {
    try {
      ranges.push_back(range_of(examination, phantom, boxes, InputLocation::of_option("")));
    } catch (const InputError&) {
      continue;
    }
  }
  return ranges;
}

}  // namespace kerma
