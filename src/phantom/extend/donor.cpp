#include "phantom/extend/donor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "phantom/built_in.hpp"
#include "phantom/family/person.hpp"
#include "phantom/reference/reference_body.hpp"

namespace kerma {
namespace {

// People of one age and sex differ in height by about this share. Once the height is known, the length of the
// trunk is still uncertain by the second.
constexpr double kHeightSpread = 0.05, kTrunkSpread = 0.025;

// Returns the keys of a built-in person, with the height and the mass brought within the family's limits.
Node donor_keys(const KnownOfPatient& wanted, bool arms_up, Person& person, const InputFiles& inputs) {
  InputFiles unrecorded = inputs.fresh();
  Node keys = Node::parse(fmt::format("{{built_in: person, sex: {}, age_years: {}, arms: {}}}",
                                      wanted.is_female.value_or(false) ? "female" : "male",
                                      std::min(wanted.age_years.value_or(35), 90.0), arms_up ? "up" : "down"),
                          "the body beyond the images");
  const auto read = [&] { person = read_person(keys.at("built_in"), keys, unrecorded).value(); };
  read();
  if (wanted.height_cm)
    keys.set_text(
        "height_cm",
        fmt::format("{:.1f}", std::clamp(*wanted.height_cm, 0.7 * person.height_cm, 1.3 * person.height_cm)),
        "the fit");
  read();
  if (wanted.mass_kg)
    keys.set_text("mass_kg",
                  fmt::format("{:.4g}", std::clamp(*wanted.mass_kg, person.least_kg, person.most_kg)),
                  "the fit");
  read();
  return keys;
}

struct DonorTrial {
  Person person;
  AxialFit fit;
  bool shows_trunk = false;
  // This says how much wider the patient's skeleton is than the donor's, at the levels where hanging arms
  // would be.
  std::optional<double> excess_width = {};
};

// Returns the mean logarithm of the ratio of the two skeletons' widths, each over its body's depth, from the
// middle of the lungs down to the bladder. Returns nothing if the images show none of that whole.
std::optional<double> excess_skeleton_width(const BodyProfile& patient, const Donor& donor) {
  const auto& ends = donor.profile.organ_ends_mm;
  const auto width = [](const ProfileSection& section) {
    return std::log(0.1 + section.bone_width * section.spread_mm.x / section.spread_mm.y);
  };
  double sum = 0, count = 0;
  for (const ProfileSection& section : patient.sections) {
    const double z_mm = section.z_mm / donor.fit.scale + donor.fit.shift_mm;
    if (section.is_cut || z_mm < ends.at("bladder top") ||
        z_mm > (ends.at("lungs top") + ends.at("lungs bottom")) / 2)
      continue;
    sum += width(section) - width(donor.profile.near(z_mm));
    ++count;
  }
  return count > 0 ? std::optional(sum / count) : std::nullopt;
}

// Fits a body of coarse voxels, which is quick to make.
DonorTrial try_donor(const BodyProfile& patient, const KnownOfPatient& wanted, bool arms_up,
                     const InputFiles& inputs) {
  DonorTrial trial;
  Node keys = donor_keys(wanted, arms_up, trial.person, inputs);
  keys.set_text("voxel_mm", fmt::format("{:.2f}", trial.person.height_cm / 40), "the fit");
  InputFiles unheard = inputs.fresh();
  const Donor donor(read_built_in(keys, air(), unheard).value(), patient,
                    wanted.height_cm ? kTrunkSpread : kHeightSpread);
  trial.fit = donor.fit;
  const double middle_mm =
      patient.sections[patient.sections.size() / 2].z_mm / donor.fit.scale + donor.fit.shift_mm;
  trial.shows_trunk = middle_mm < donor.profile.organ_ends_mm.at("lungs top");
  trial.excess_width = excess_skeleton_width(patient, donor);
  return trial;
}

// A head says little about the arms, which are then taken to be down. In a trunk, the bones of hanging arms
// widen the skeleton.
DonorTrial try_both_arms(const BodyProfile& patient, const KnownOfPatient& wanted, const InputFiles& inputs) {
  if (wanted.arms_up) return try_donor(patient, wanted, *wanted.arms_up, inputs);
  const DonorTrial down = try_donor(patient, wanted, false, inputs);
  if (!down.shows_trunk) return down;
  const DonorTrial up = try_donor(patient, wanted, true, inputs);
  if (up.excess_width && down.excess_width)
    return std::abs(*up.excess_width) < std::abs(*down.excess_width) ? up : down;
  return up.fit.misfit < down.fit.misfit ? up : down;
}

}  // namespace

Donor::Donor(PhantomData phantom, const BodyProfile& patient, double scale_error)
    : body(std::move(phantom)), profile(BodyProfile::of(body, body_zones(body))) {
  if (!profile.sections.empty()) fit = fit_along_z(patient, profile, scale_error);
}

Donor built_in_donor(const BodyProfile& patient, const KnownOfPatient& known, InputFiles& inputs) {
  // A patient of unknown age is an adult, unless the body is much smaller than an adult's and a child fits it
  // better. A child's head is not much smaller, and is told by its poor fit.
  constexpr double kLeastAdultArea = 0.7, kMostChildArea = 0.9;
  KnownOfPatient wanted = known;
  DonorTrial best = try_both_arms(patient, wanted, inputs);
  if (!known.age_years && (best.fit.area_ratio < kLeastAdultArea ||
                           (best.fit.area_ratio < kMostChildArea && best.fit.misfit > 1.5))) {
    for (const double age_years : {10, 5, 1, 0}) {
      wanted.age_years = age_years;
      const DonorTrial child = try_both_arms(patient, wanted, inputs);
      if (child.fit.misfit < best.fit.misfit) best = child;
    }
  }
  wanted.age_years = best.person.age_years;
  // The size of a head says little about the height, and nothing about the fat on the body.
  if (best.shows_trunk) {
    wanted.height_cm = best.person.height_cm * best.fit.scale;
    wanted.mass_kg = best.person.mass_kg * best.fit.scale * best.fit.area_ratio;
  }
  if (known.height_cm) wanted.height_cm = known.height_cm;
  if (known.mass_kg) wanted.mass_kg = known.mass_kg;

  Person person;
  Donor donor(read_built_in(donor_keys(wanted, best.person.arms_up, person, inputs), air(), inputs).value(),
              patient, kTrunkSpread);
  const auto source = [](const std::optional<double>& given, double used) {
    return !given                                   ? "estimated"
           : std::abs(used - *given) <= 0.01 * used ? "given"
                                                    : "the nearest that is built in";
  };
  donor.description = fmt::format(
      "a built-in {} of {} ({}), {:.0f} cm ({}) and {:.3g} kg ({}), with the arms {}",
      person.is_female ? "female" : "male",
      person.age_years < 19 ? fmt::format("{:.2g} years", person.age_years) : "adult age",
      known.age_years ? "given" : "estimated", person.height_cm, source(known.height_cm, person.height_cm),
      person.mass_kg, source(known.mass_kg, person.mass_kg), person.arms_up ? "up" : "down");
  donor.person = person;
  return donor;
}

Donor family_donor(const Node& keys, const BodyProfile& patient, const KnownOfPatient& known,
                   InputFiles& inputs) {
  InputFiles unrecorded = inputs.fresh();
  const Person fitted = built_in_donor(patient, known, unrecorded).person;
  Node(keys).at("family").path();
  Node own = keys.clone();
  own.get("sex", fitted.is_female ? "female" : "male");
  own.get("age_years", fmt::format("{:g}", fitted.age_years));
  own.get("height_cm", fmt::format("{:.1f}", fitted.height_cm));
  own.get("arms", fitted.arms_up ? "up" : "down");
  const Person limits = ReferenceBody::read(own, unrecorded).person;
  if (known.is_female && limits.is_female != *known.is_female)
    keys.fail(fmt::format("this body is {}, and the patient is not", limits.is_female ? "female" : "male"));
  own.get("mass_kg", fmt::format("{:.4g}", std::clamp(fitted.mass_kg, limits.least_kg, limits.most_kg)));
  Donor donor(read_reference_body(own, inputs), patient, kTrunkSpread);
  const auto [reference, person] = ReferenceBody::read(own, unrecorded);
  donor.description =
      fmt::format("ICRP's {}, fitted to {:.0f} cm and {:.3g} kg, with the arms {}", reference.name,
                  person.height_cm, person.mass_kg, person.arms_up ? "up" : "down");
  return donor;
}

}  // namespace kerma
