#include "phantom/extend/extension.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/text.hpp"
#include "phantom/extend/graft.hpp"
#include "phantom/organs.hpp"
#include "phantom/phantom_reader.hpp"
#include "phantom/reference/reference_body.hpp"
#include "phantom/survey.hpp"

namespace kerma {
namespace {

// A CT of a person fits a built-in body with a misfit of about 1. This is the most that is still taken for
// one.
constexpr double kMostMisfit = 2.5;

bool is_from_ct_numbers(const PhantomData& phantom) {
  return !phantom.geometry->densities().empty() &&
         std::ranges::any_of(phantom.labels,
                             [](const Label& label) {
                               return is_tissue_class(label, {"adipose", "soft_tissue"});
                             }) &&
         std::ranges::none_of(phantom.skeleton, [](const BoneLabel& bone) { return bone.site != 0; });
}

// Returns whether the body has the fat and the bone that every part of a person has, and changes along z as
// no test object does.
bool has_human_tissues(const BodyProfile& profile) {
  double area = 0, fat = 0, bone = 0, least_bone = INFINITY, most_bone = 0;
  for (const ProfileSection& section : profile.sections) {
    area += section.area_mm2;
    fat += section.fat_mm2;
    bone += section.bone_mm2;
    least_bone = std::min(least_bone, section.bone_mm2);
    most_bone = std::max(most_bone, section.bone_mm2);
  }
  return profile.sections.size() > 1 && fat > 0.02 * area && bone > 0.002 * area &&
         least_bone < 0.99 * most_bone;
}

// Returns whether the organs are a woman's or a man's, or nothing if they do not tell.
std::optional<bool> has_female_organs(const PhantomData& phantom) {
  const auto has = [&](const char* first, const char* second) {
    return find_organ(phantom, first) != nullptr || find_organ(phantom, second) != nullptr;
  };
  const bool is_female = has("uterus_cervix", "ovaries");
  return is_female != has("prostate", "testes") ? std::optional(is_female) : std::nullopt;
}

KnownOfPatient known_of(const PhantomData& ct) {
  const auto number = [&](const char* key) {
    return ct.facts.contains(key) ? parse_number(ct.facts.at(key)) : std::nullopt;
  };
  KnownOfPatient known = {has_female_organs(ct), number("age_years"), number("height_cm"), number("mass_kg")};
  if (ct.facts.contains("sex")) known.is_female = ct.facts.at("sex") == "female";
  if (ct.facts.contains("arms")) known.arms_up = ct.facts.at("arms") == "up";
  return known;
}

// Adds a note for each thing that was said of the patient and that the images contradict.
void note_contradictions(const PhantomData& ct, const KnownOfPatient& known, PhantomData& whole) {
  if (const std::optional<bool> labelled = has_female_organs(ct); labelled && labelled != known.is_female)
    whole.notes.push_back(
        fmt::format("the labels have the pelvic organs of a {}, but the patient's sex is {}",
                    *labelled ? "woman" : "man", *labelled ? "male" : "female"));
  const double mass_kg = whole.mass_g(body_labels(whole)) / 1000;
  if (known.mass_kg && std::abs(std::log(mass_kg / *known.mass_kg)) > 0.25)
    whole.notes.push_back(
        fmt::format("the patient is said to weigh {:.3g} kg, but the body that fits the images weighs {:.3g}",
                    *known.mass_kg, mass_kg));
  if (std::ranges::any_of(ct.labels, [](const Label& label) { return label.name.starts_with("label_"); }))
    whole.notes.emplace_back(
        "some labels have no names, so they count as no organ, and the organs that they stand for are "
        "estimated beside them; give `names`");
}

Donor given_donor(Node value, const BodyProfile& patient, const KnownOfPatient& known, InputFiles& inputs) {
  if (is_of_family_folder(value)) return family_donor(value, patient, known, inputs);
  PhantomData body = read_phantom(value, air(), inputs);
  if (const std::optional<bool> is_female = has_female_organs(body);
      is_female && known.is_female && is_female != known.is_female)
    value.fail(fmt::format("this body is {}, and the patient is not", *is_female ? "female" : "male"));
  if (body.geometry->is_exact())
    value.fail("the body beyond the images must be in voxels; give it a voxel_mm");
  if (std::ranges::any_of(body.labels, &Label::is_cut) && !body.geometry->densities().empty())
    value.fail("the body beyond the images must be a whole one, but its array cuts this one off");
  Donor donor(std::move(body), patient, 0.05);
  if (donor.profile.sections.size() < 2) value.fail("this phantom has no body");
  return donor;
}

}  // namespace

Node::Names extension_keys() { return {"extend", "sex", "age_years", "height_cm", "mass_kg", "arms"}; }

void read_patient_keys(Node keys, PhantomData& phantom) {
  if (phantom.geometry->densities().empty())
    return keys.forbid(extension_keys(), "to a phantom that is not a CT");
  if (const std::optional<Node> sex = keys.find("sex"))
    phantom.facts["sex"] = sex->choice({"male", "female", "m", "f"}) % 2 == 0 ? "male" : "female";
  if (const std::optional<Node> arms = keys.find("arms"))
    phantom.facts["arms"] = arms->choice({"down", "up"}) == 1 ? "up" : "down";
  for (const auto& [key, least, most] :
       {std::tuple{"age_years", 0.0, 150.0}, {"height_cm", 20.0, 280.0}, {"mass_kg", 0.2, 500.0}}) {
    if (const std::optional<Node> value = keys.find(key))
      phantom.facts[key] = fmt::format("{}", value->number(least, most));
  }
}

PhantomData whole_body_of(PhantomData ct, Node keys, InputFiles& inputs) {
  const std::optional<Node> choice = keys.find("extend");
  const auto says = [&](const char* word) {
    return choice && !choice->is_mapping() && same_letters(choice->text(), word);
  };
  const bool is_off = says("false") || says("no"),
             is_given = choice && !is_off && !says("auto") && !says("true");
  if (!is_from_ct_numbers(ct)) {
    if (is_given) choice->fail("only a CT can be extended");
    return ct;
  }
  std::vector<Zone> zones = body_zones(ct);
  const BodyProfile patient = BodyProfile::of(ct, zones);
  if (!has_human_tissues(patient)) {
    if (is_given)
      choice->fail("the CT lacks the fat or the bone of a person, so no body can be matched to it");
    return ct;
  }
  if (is_off) return ImagedPart(ct, std::move(zones)).alone(ct);

  const KnownOfPatient known = known_of(ct);
  InputFiles of_donor = inputs.fresh();
  const Donor donor =
      is_given ? given_donor(*choice, patient, known, of_donor) : built_in_donor(patient, known, of_donor);
  if (!is_given && donor.fit.misfit > kMostMisfit) {
    ct.notes.push_back(
        fmt::format("the CT is unlike any part of a person (its misfit is {:.1f}), so no body is added "
                    "beyond it; check that any labels are its own, or name a body as `extend`",
                    donor.fit.misfit));
    return ct;
  }
  inputs.add(of_donor);
  const bool knows_sex =
      (is_given && (!is_of_family_folder(*choice) || choice->find("sex"))) || known.is_female.has_value();
  PhantomData whole = graft(ct, ImagedPart(ct, std::move(zones)), patient, donor, knows_sex);
  whole.notes.push_back(fmt::format(
      "the body beyond the images, and the organs that the labels lack, are from {}; its misfit is {:.1f}",
      donor.description, donor.fit.misfit));
  note_contradictions(ct, known, whole);
  if (!knows_sex)
    whole.notes.emplace_back(
        "the patient's sex is not known, so the gonads, the breasts and the effective dose are withheld; "
        "give the phantom a `sex`");
  return whole;
}

}  // namespace kerma
