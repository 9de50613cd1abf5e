// What deriving assumes of a body: which labels are its arms and its soft tissues, and where added fat goes.
#pragma once

#include <array>

#include "io/input_files.hpp"
#include "phantom/phantom.hpp"

namespace kerma {

// Tissue says how a label behaves when the body gains or loses mass. The first five are in the order of the
// model's file.
enum class Tissue : std::uint8_t {
  kOuterOrgan,  // The breasts and the testes keep their mass, and stay outside all added fat.
  kSkin,
  kFat,
  kMuscle,
  kWithinFat,  // Vessels and lymph nodes keep their mass, and move with the fat around them.
  kRigid,      // Bones and organs keep their mass and their shape.
  kGas,
};

// Whether the tissue's mass may change.
inline bool is_soft(Tissue tissue) {
  return tissue == Tissue::kSkin || tissue == Tissue::kFat || tissue == Tissue::kMuscle;
}

struct BodyModel {
  // In these patterns of labels' names, * stands for any text.
  std::vector<std::string> arms, upper_arm_bones, cartilage;
  std::vector<std::vector<std::string>> tissues;
  Material fat;
  // Each point holds a height as a fraction of an adult's stature, and the added fat's relative thickness
  // there.
  std::vector<std::array<double, 2>> thickness_profile;
  double thickness_on_arms = 0, visceral_thickness = 0;
  double gain_in_absent_arms = 0;

  static BodyModel read(InputFiles& inputs);

  std::vector<Tissue> tissues_of(const std::vector<Label>& labels) const;
  // The thickness is linear between the points of the profile, and zero beyond them.
  double thickness_at(double height) const;
};

// Returns the labels whose names match any of the patterns.
std::vector<LabelIndex> labels_named(const LabelSet& phantom, const std::vector<std::string>& patterns);

}  // namespace kerma
