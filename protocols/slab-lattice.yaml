# Ten slabs of fuel between slabs of moderator: the problem of Liu, Du, Ji, Xu and Brown. See docs/criticality.md.
study: criticality
materials:
  fuel: {nu: 2.5, fission_per_cm: 0.034, capture_per_cm: 0.046, scatter_per_cm: 0.02}
  moderator: {capture_per_cm: 0.0001, scatter_per_cm: 0.0999}
slabs:
  - {material: moderator, thickness_cm: 30}
  - {material: fuel, thickness_cm: 3.8}
  - {material: moderator, thickness_cm: 30}
  - {material: fuel, thickness_cm: 3.8}
  - {material: moderator, thickness_cm: 30}
  - {material: fuel, thickness_cm: 3.8}
  - {material: moderator, thickness_cm: 30}
  - {material: fuel, thickness_cm: 3.8}
  - {material: moderator, thickness_cm: 30}
  - {material: fuel, thickness_cm: 3.8}
  - {material: moderator, thickness_cm: 30}
  - {material: fuel, thickness_cm: 3.8}
  - {material: moderator, thickness_cm: 30}
  - {material: fuel, thickness_cm: 3.8}
  - {material: moderator, thickness_cm: 30}
  - {material: fuel, thickness_cm: 3.8}
  - {material: moderator, thickness_cm: 30}
  - {material: fuel, thickness_cm: 3.8}
  - {material: moderator, thickness_cm: 30}
  - {material: fuel, thickness_cm: 3.8}
  - {material: moderator, thickness_cm: 30}
run: {histories: 1e6, generations: 1000, inactive: 200, seed: 1}
