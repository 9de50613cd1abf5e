#include "dose/bone_model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/units.hpp"
#include "io/text.hpp"
#include "phantom/skeletal_response.hpp"
#include "phantom/skeleton.hpp"
#include "physics/physics_tables.hpp"

namespace kerma {
namespace {

using Skeleton = std::vector<BoneLabel>;
// The reference male has 580 g of endosteum (ICRP Publication 133) in the 5904 g of spongiosa and medullary
// cavities of his phantom. This ratio sets the mass that is reported for bone surface, and cancels out of its
// dose.
constexpr double kAdultEndosteumFraction = 580.0 / 5904;

bool has_site(const BoneLabel& bone) { return bone.site != 0; }

// Returns whether the skeleton has red marrow at the elbows or the knees. Every child of ICRP Publication 143
// has some there, and adults have none.
bool has_a_childs_marrow(const Skeleton& skeleton, const std::map<std::uint32_t, BoneSiteFacts>& sites) {
  return std::ranges::any_of(skeleton, [&](const BoneLabel& bone) {
    if (!has_site(bone) || bone.red_marrow_fraction == 0) return false;
    return sites.at(bone.site).name == "lower_humeri" || sites.at(bone.site).name == "lower_femora";
  });
}

// Estimates the endosteum in each bone region, for a phantom that does not give it. The endosteum is shared
// among the skeletal sites (the named bones or parts of bones) as in an adult, if every bone label has a site
// that is heavy enough to hold its share. Otherwise it is shared in proportion to mass. Returns a phrase that
// names the method, for the result's notes.
std::string estimate_endosteum(const PhantomData& phantom, const Skeleton& skeleton, Bones& bones,
                               InputFiles& inputs) {
  const std::map<std::uint32_t, BoneSiteFacts> sites = bone_sites(inputs);
  if (has_a_childs_marrow(skeleton, sites)) {
    inputs.warn(
        "this skeleton has a child's red marrow but no endosteum_fraction, so bone_surface is weighted as in "
        "an adult and may be off twofold; make the phantom's file again from its source, or give the "
        "fractions");
  }
  std::map<std::uint32_t, double> site_g;
  for (const BoneLabel& bone : skeleton) site_g[bone.site] += phantom.mass_g(bone.label);
  double all_g = 0;
  double all_shares = 0;
  for (const auto& [site, mass_g] : site_g) {
    all_g += mass_g;
    all_shares += site == 0 ? 0 : sites.at(site).endosteum_share;
  }
  const auto fraction_at = [&](std::uint32_t site) {
    return kAdultEndosteumFraction * all_g * sites.at(site).endosteum_share / all_shares / site_g.at(site);
  };
  const bool by_site = std::ranges::all_of(
      site_g, [&](const auto& site) { return site.first != 0 && fraction_at(site.first) <= 1; });
  for (std::size_t i = 0; i < skeleton.size(); ++i) {
    bones.regions[i].surface_g = phantom.mass_g(skeleton[i].label) *
                                 (by_site ? fraction_at(skeleton[i].site) : kAdultEndosteumFraction);
  }
  return by_site ? "each site's share of an adult's endosteum" : "mass";
}

// Returns an error message unless the response functions from a user's file suit every bone. The built-in
// functions are never used to fill a gap in such a file.
std::optional<std::string> why_unsuitable(const ResponsesBySite& responses, const PhantomData& phantom,
                                          const Skeleton& skeleton) {
  const bool by_site = !responses.contains(0);
  for (const BoneLabel& bone : skeleton) {
    const std::string name = quoted_text(phantom.labels[row(bone.label)].name);
    if (by_site && !has_site(bone))
      return fmt::format("these functions are by site, but the phantom's skeleton gives {} none", name);
    const auto found = responses.find(by_site ? bone.site : 0);
    if (found == responses.end())
      return fmt::format("there is no function for site {}, which {} is at", bone.site, name);
    if (found->second.surface.values[0] == 0)
      return fmt::format("the function of endosteum is zero for {}", name);
    if (bone.red_marrow_fraction > 0 && found->second.marrow.values[0] == 0)
      return fmt::format("the function of red marrow is zero for {}, which holds some", name);
  }
  return std::nullopt;
}

// The response functions that a protocol has chosen, with a phrase that describes them in the result's notes.
// They are listed by skeletal site, and those under the number 0 are used for every bone whose own site has
// none.
struct ChosenResponses {
  ResponsesBySite by_site;
  std::string description;
  bool is_by_material = false;  // Whether they are listed by the bones' materials instead.
};

// Returns the kerma of each bone's own mixture as both its responses.
ChosenResponses kerma_of_bones(const PhantomData& phantom, const Skeleton& skeleton) {
  constexpr int kSteps = 200;
  ChosenResponses chosen = {{}, "the kerma of each bone's whole spongiosa", true};
  for (const BoneLabel& bone : skeleton) chosen.by_site[row(phantom.labels[row(bone.label)].material)] = {};
  std::vector<Composition> materials;
  materials.reserve(chosen.by_site.size());
  for (const auto& entry : chosen.by_site) materials.push_back(phantom.materials[entry.first]);
  const PhysicsTables tables(materials, kMaxEnergyKeV);
  std::uint32_t material = 0;
  for (auto& [index, response] : chosen.by_site) {
    for (int i = 0; i <= kSteps; ++i) {
      const double keV = std::pow(kMaxEnergyKeV, 1.0 * i / kSteps);
      response.marrow.energies_keV.push_back(keV);
      response.marrow.values.push_back(keV * kMmPerCm * kMmPerCm *
                                       tables.mass_energy_absorption(MaterialIndex{material}, keV));
    }
    response.surface = response.marrow;
    ++material;
  }
  return chosen;
}

ChosenResponses read_responses(Node choice, const PhantomData& phantom, const Skeleton& skeleton,
                               InputFiles& inputs) {
  if (same_letters(choice.text(), "by_site") && std::ranges::any_of(skeleton, has_site)) {
    return {skeletal_responses_by_site(inputs),
            fmt::format(
                "the built-in response functions by site{}",
                std::ranges::all_of(skeleton, has_site) ? "" : " (their average where there is no site)")};
  }
  if (same_letters(choice.text(), "by_site") || same_letters(choice.text(), "average"))
    return {{{0, average_skeletal_response(inputs)}}, "the built-in, skeleton-averaged response function"};
  if (same_letters(choice.text(), "spongiosa")) return kerma_of_bones(phantom, skeleton);
  const std::string given = quoted_text(choice.text());
  const std::filesystem::path path = choice.path();
  std::error_code ignored;
  if (!std::filesystem::exists(path, ignored))
    choice.fail(given + " is not by_site, average, spongiosa, or a file of response functions");
  ResponsesBySite responses = read_skeletal_responses(path, inputs);
  if (const std::optional<std::string> fault = why_unsuitable(responses, phantom, skeleton))
    choice.fail(*fault);
  const bool by_site = !responses.contains(0);
  if (!by_site) responses = {{0, responses.at(0)}};
  return {std::move(responses),
          fmt::format("the response function{} in {}", by_site ? "s by site" : "", path.filename().string())};
}

// Returns the model of a skeleton, which must have at least one bone.
BoneModel make_bone_model(const PhantomData& phantom, const Skeleton& skeleton,
                          const ChosenResponses& responses, InputFiles& inputs) {
  BoneModel model = {{}, responses.description, "the phantom's own masses of endosteum"};
  for (const auto& entry : responses.by_site) model.bones.responses.push_back(entry.second);
  for (const BoneLabel& bone : skeleton) {
    const std::uint32_t key =
        responses.is_by_material ? row(phantom.labels[row(bone.label)].material) : bone.site;
    const auto response = responses.by_site.find(responses.by_site.contains(key) ? key : 0);
    const double mass_g = phantom.mass_g(bone.label);
    model.bones.regions.push_back(
        {bone.label, bone.red_marrow_fraction * mass_g, bone.endosteum_fraction.value_or(0) * mass_g,
         static_cast<std::uint32_t>(std::distance(responses.by_site.begin(), response))});
  }
  if (!skeleton[0].endosteum_fraction)
    model.endosteum_weights = estimate_endosteum(phantom, skeleton, model.bones, inputs);
  return model;
}

}  // namespace

BoneModel read_bone_model(Node dose, const PhantomData& phantom, InputFiles& inputs) {
  Skeleton skeleton = phantom.skeleton;
  std::erase_if(skeleton, [&](const BoneLabel& bone) { return phantom.mass_g(bone.label) == 0; });
  // If no bone is assigned to a skeletal site, `by_site` and `average` mean the same. The default is then
  // `average`, because the protocol digests in existing results and checkpoints were made with that value,
  // and must still match.
  const Node choice =
      dose.get("skeletal_response", std::ranges::any_of(skeleton, has_site) ? "by_site" : "average");
  if (skeleton.empty()) {
    if (!same_letters(choice.text(), "by_site") && !same_letters(choice.text(), "average"))
      choice.fail("the phantom lists no skeleton to apply it to");
    return {};
  }
  return make_bone_model(phantom, skeleton, read_responses(choice, phantom, skeleton, inputs), inputs);
}

}  // namespace kerma
