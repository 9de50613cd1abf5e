#include "phantom/derive/body_model.hpp"

#include <algorithm>
#include <cmath>

#include "io/text.hpp"
#include "phantom/given.hpp"
#include "physics/material_reader.hpp"

namespace kerma {
namespace {

bool matches_any(const Label& label, const std::vector<std::string>& patterns) {
  return std::ranges::any_of(
      patterns, [&](const std::string& pattern) { return matches_wildcard(label.name, pattern); });
}

}  // namespace

BodyModel BodyModel::read(InputFiles& inputs) {
  const Node file = Node::read(inputs.data_folder() / "phantoms/derive/body.yaml", inputs),
             fat = file.at("fat");
  BodyModel model = {read_text_list(file.at("arms")),      read_text_list(file.at("upper_arm_bones")),
                     read_text_list(file.at("cartilage")), {},
                     read_material(fat.at("material")),    {},
                     fat.at("on_arms").number(0, 1),       fat.at("visceral").number(0, 2),
                     fat.at("in_absent_arms").number(0, 2)};
  for (const char* tissue : {"outer_organs", "skin", "fat", "muscle", "within_fat"})
    model.tissues.push_back(read_text_list(file.at("tissues").at(tissue)));
  const Node profile = fat.at("thickness");
  for (Node point : profile.items())
    model.thickness_profile.push_back({point.items(2)[0].number(0, 1), point.items(2)[1].number(0, 1)});
  return model;
}

std::vector<Tissue> BodyModel::tissues_of(const std::vector<Label>& labels) const {
  std::vector<Tissue> found;
  found.reserve(labels.size());
  for (const Label& label : labels) {
    const auto named =
        std::ranges::find_if(tissues, [&](const auto& patterns) { return matches_any(label, patterns); });
    found.push_back(label.is_gas() ? Tissue::kGas : static_cast<Tissue>(named - tissues.begin()));
  }
  return found;
}

double BodyModel::thickness_at(double height) const {
  for (std::size_t i = 1; i < thickness_profile.size(); ++i) {
    const auto [low, low_thickness] = thickness_profile[i - 1];
    const auto [high, high_thickness] = thickness_profile[i];
    if (height >= low && height < high)
      return std::lerp(low_thickness, high_thickness, (height - low) / (high - low));
  }
  return 0;
}

std::vector<LabelIndex> labels_named(const LabelSet& phantom, const std::vector<std::string>& patterns) {
  std::vector<LabelIndex> labels;
  for (std::uint32_t i = 0; i < phantom.labels.size(); ++i) {
    if (matches_any(phantom.labels[i], patterns)) labels.push_back(LabelIndex{i});
  }
  return labels;
}

}  // namespace kerma
