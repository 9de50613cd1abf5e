# What `kerma phantom derive` assumes of a body. See docs/derive.md.
# The patterns fit the labels of ICRP's voxels and meshes, of the built-in bodies and of TotalSegmentator.

arms: ["*, arms", "*_arms", "*_arms_*", "* arms", "* arms *", "Humeri*", "Ulnae*", "Wrists*", "*_arm", "*_arm_*", "*forearm*", "*_hand",
       "*_hand_*", "*humer*", "*_elbow"]
upper_arm_bones: ["*humer*"]
cartilage: ["*cartilage*"]

# A label is of the first of these tissues whose pattern it matches. Any other keeps its shape, as bones and organs do.
tissues:
  outer_organs: ["*breast*", "testis*", "testes*"]
  skin: ["*skin*"]
  fat: ["Residual*", "RST*", "fat*", "*_fat", "*adipose*"]
  muscle: ["*muscle*"]
  within_fat: ["Blood vessels*", "Blood_in_large*", "Blood in large*", "*lymph*"]

fat:
  # Adipose tissue of the ICRP Publication 110 adult male.
  material: {density_g_cm3: 0.95, mass_fractions: {H: 0.114, C: 0.588, N: 0.008, O: 0.287, Na: 0.001, S: 0.001, Cl: 0.001}}
  # The rest is our own estimate. The added fat's relative thickness is linear between these fractions of an adult's stature.
  thickness: [[0.04, 0], [0.2, 0.25], [0.28, 0.3], [0.45, 0.65], [0.55, 0.95], [0.62, 1], [0.68, 0.9], [0.75, 0.65],
              [0.82, 0.25], [0.87, 0]]
  # These are relative to the thickest of that fat: the fat on the upper arms, and the way by which visceral fat moves the navel.
  on_arms: 0.3
  visceral: 0.9
  # When the body's mass changes by 1%, that of arms which were taken away changes by this many percent. The value is chosen so
  # that the ICRP Publication 110 adults get the same trunk as they do with raised arms.
  in_absent_arms: 0.7
