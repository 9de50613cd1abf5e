#include "study/ct/targets.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "io/data_folder.hpp"
#include "io/table.hpp"
#include "io/text.hpp"
#include "phantom/organs.hpp"
#include "phantom/skeletal_response.hpp"
#include "phantom/skeleton.hpp"
#include "result/result.hpp"

namespace kerma::ct {
namespace {

// 580 g in the reference male (ICRP Publication 133), over the spongiosa and medullary cavities of his
// phantom. It sets the mass that is reported, and no dose.
constexpr double kEndosteumFraction = 580.0 / 5904;

// These run through the whole body, so they lack a part wherever it is cut.
bool lacks_a_part(const Phantom& phantom, const std::string& organ) {
  return std::ranges::any_of(std::array{"skin", "muscle", "lymphatic_nodes", "red_marrow", "bone_surface"},
                             [&](const char* tissue) { return name_key(organ) == name_key(tissue); }) &&
         std::ranges::any_of(phantom.labels, &Label::is_cut);
}

void warn_of_few_voxels(const Phantom& phantom, InputFiles& inputs) {
  constexpr std::size_t kMostListed = 8;
  std::vector<std::string> small;
  for (const Organ& organ : phantom.organs) {
    const std::uint64_t voxels = voxels_in(phantom, organ.labels);
    if (voxels > 0 && voxels < kFewVoxels)
      small.push_back(fmt::format("{} ({})", quoted_text(organ.name), voxels));
  }
  if (small.size() > kMostListed) {
    small[kMostListed] = fmt::format("and {} more", small.size() - kMostListed);
    small.resize(kMostListed + 1);
  }
  if (!small.empty())
    inputs.warn(fmt::format("these organs have under {} voxels, so their shapes are rough: {}", kFewVoxels,
                            fmt::join(small, ", ")));
}

// By the sites' shares if every label has a site that can hold its share, and otherwise by mass.
bool share_endosteum(const Phantom& phantom, const std::vector<BoneLabel>& skeleton, Bones& bones,
                     InputFiles& inputs) {
  const std::map<std::uint32_t, BoneSiteFacts> sites = bone_sites(inputs);
  std::map<std::uint32_t, double> site_g;
  for (const BoneLabel& bone : skeleton) site_g[bone.site] += phantom.mass_g(bone.label);
  double all_g = 0;
  double all_shares = 0;
  for (const auto& [site, mass_g] : site_g) {
    all_g += mass_g;
    all_shares += site == 0 ? 0 : sites.at(site).endosteum_share;
  }
  const auto fraction_at = [&](std::uint32_t site) {
    return kEndosteumFraction * all_g * sites.at(site).endosteum_share / all_shares / site_g.at(site);
  };
  const bool by_site = std::ranges::all_of(
      site_g, [&](const auto& site) { return site.first != 0 && fraction_at(site.first) <= 1; });
  for (std::size_t i = 0; i < skeleton.size(); ++i)
    bones.regions[i].surface_g =
        phantom.mass_g(skeleton[i].label) * (by_site ? fraction_at(skeleton[i].site) : kEndosteumFraction);
  return by_site;
}

// Returns the words for the functions.
std::string give_responses(const Node& choice, const Phantom& phantom, const std::vector<BoneLabel>& skeleton,
                           Bones& bones, InputFiles& inputs) {
  const bool built_in = same_letters(choice.text(), "average");
  const std::filesystem::path path =
      built_in ? data_folder() / "phantoms/skeleton/average-response.csv" : choice.path();
  const std::map<std::uint32_t, SkeletalResponse> responses = read_skeletal_responses(path, inputs);
  for (const auto& entry : responses) bones.responses.push_back(entry.second);
  const bool by_site = !responses.contains(0);
  for (std::size_t i = 0; i < skeleton.size(); ++i) {
    const std::string name = quoted_text(phantom.labels[row(skeleton[i].label)].name);
    if (by_site && skeleton[i].site == 0)
      choice.fail(fmt::format("these functions are by site, but the phantom's skeleton gives {} none", name));
    const auto found = responses.find(by_site ? skeleton[i].site : 0);
    if (found == responses.end())
      choice.fail(fmt::format("there is no function for site {}, which {} is at", skeleton[i].site, name));
    if (found->second.surface.values[0] == 0)
      choice.fail(fmt::format("the function of endosteum is zero for {}", name));
    if (skeleton[i].red_marrow_fraction > 0 && found->second.marrow.values[0] == 0)
      choice.fail(fmt::format("the function of red marrow is zero for {}, which holds some", name));
    bones.regions[i].response = static_cast<std::uint32_t>(std::distance(responses.begin(), found));
  }
  if (built_in) return "the built-in, skeleton-averaged response function";
  return fmt::format("the response function{} in {}", by_site ? "s by site" : "", path.filename().string());
}

void add_skeletal(const Node& dose, const Phantom& phantom, Targets& targets, InputFiles& inputs) {
  std::vector<BoneLabel> skeleton = phantom.skeleton;
  std::erase_if(skeleton, [&](const BoneLabel& bone) { return phantom.mass_g(bone.label) == 0; });
  const Node response = dose.get("skeletal_response", "average");
  const bool as_spongiosa = dose.get("bone_surface", "response").choice({"response", "spongiosa"}) == 1;
  if (skeleton.empty()) {
    if (!same_letters(response.text(), "average"))
      response.fail("the phantom lists no skeleton to apply it to");
    return;
  }
  std::vector<LabelIndex> labels;
  for (const BoneLabel& bone : skeleton) {
    labels.push_back(bone.label);
    targets.bones.regions.push_back({bone.label, bone.red_marrow_fraction * phantom.mass_g(bone.label)});
  }
  const std::string functions = give_responses(response, phantom, skeleton, targets.bones, inputs);
  const bool by_site = share_endosteum(phantom, skeleton, targets.bones, inputs);

  // An organ that the phantom has itself takes the place of either.
  const auto add = [&](const char* name, Ledger bin, double Bones::Region::*mass_g, const std::string& note) {
    if (find_organ(phantom, name) != nullptr) return;
    Target target = {name, {},    {static_cast<std::uint32_t>(phantom.labels.size()) + row(bin)},
                     0,    false, kFlagResponse};
    for (const Bones::Region& region : targets.bones.regions) {
      target.mass_g += region.*mass_g;
      if (region.*mass_g > 0) target.labels.push_back(region.label);
    }
    targets.organs.push_back(std::move(target));
    targets.notes.push_back(note);
  };
  add("red_marrow", Ledger::kRedMarrow, &Bones::Region::marrow_g,
      fmt::format("Red marrow: fluence in spongiosa times {}.", functions));
  if (!as_spongiosa) {
    add("bone_surface", Ledger::kBoneSurface, &Bones::Region::surface_g,
        fmt::format("Bone surface: fluence in spongiosa and medullary cavities times {}, weighted by {}.",
                    functions, by_site ? "each site's share of the endosteum" : "mass"));
  } else if (find_organ(phantom, "bone_surface") == nullptr) {
    const Organ* spongiosa = find_organ(phantom, "spongiosa");
    targets.organs.push_back(
        target_of(phantom, "bone_surface", spongiosa != nullptr ? spongiosa->labels : labels, {}));
    targets.organs.back().method = kFlagSpongiosa;
    targets.notes.emplace_back("Bone surface: the mean dose of the spongiosa.");
  }
}

}  // namespace

Target target_of(const Phantom& phantom, std::string name, const std::vector<LabelIndex>& labels,
                 const std::vector<LabelIndex>& dosimeters) {
  Target target = {std::move(name), labels, {}};
  for (const LabelIndex label : labels) {
    target.bins.push_back(row(label));
    target.mass_g += phantom.mass_g(label);
    target.truncated = target.truncated || phantom.labels[row(label)].is_cut();
    if (std::ranges::binary_search(dosimeters, label)) target.method = kFlagAirKerma;
  }
  return target;
}

Target organ_target(const Phantom& phantom, const Organ& organ, const std::vector<LabelIndex>& dosimeters) {
  Target target = target_of(phantom, organ.name, organ.labels, dosimeters);
  target.truncated = target.truncated || lacks_a_part(phantom, organ.name);
  const HollowContents contents = contents_of(organ, phantom.labels);
  if (contents != HollowContents::kNotHollow)
    target.contents = contents == HollowContents::kCounted ? "with_contents" : "wall";
  return target;
}

std::uint64_t voxels_in(const Phantom& phantom, const std::vector<LabelIndex>& labels) {
  std::uint64_t voxels = 0;
  for (const LabelIndex label : labels) voxels += phantom.labels[row(label)].voxels;
  return voxels;
}

Targets read_targets(const Node& dose, const Phantom& phantom, const std::vector<LabelIndex>& dosimeters,
                     InputFiles& inputs) {
  Targets targets;
  for (const Organ& organ : phantom.organs)
    targets.organs.push_back(organ_target(phantom, organ, dosimeters));
  add_skeletal(dose, phantom, targets, inputs);
  for (Target& target : targets.organs)
    target.truncated = target.truncated || lacks_a_part(phantom, target.name);
  warn_of_few_voxels(phantom, inputs);
  return targets;
}

}  // namespace kerma::ct
