# A water cylinder with inserts, after Lippuner and Elbakri (Phys. Med. Biol. 56, 7145, 2011). The sizes are theirs; the
# places of the inserts are ours.
voxel_mm: 0.5
materials:
  air: Air, Dry (near sea level)
  water: Water, Liquid
  bone: Bone, Cortical (ICRP)
  fat: Adipose Tissue (ICRP)
  teflon: Polytetrafluoroethylene (Teflon)
  aluminium: Al
shapes:
  - {name: air, material: air, box: {centre_mm: [0, 0, 0], size_mm: [128, 128, 128]}}
  - {name: water, material: water, cylinder: {centre_mm: [0, 0, 0], radius_mm: 60, length_mm: 120}}
  - {name: bone, material: bone, cylinder: {centre_mm: [-35, 0, 0], radius_mm: 15, length_mm: 100}}
  - {name: fat, material: fat, cylinder: {centre_mm: [35, 0, 0], radius_mm: 15, length_mm: 100}}
  - {name: teflon, material: teflon, ellipsoid: {centre_mm: [0, -30, -54], radius_mm: 5}}
  - {name: teflon, material: teflon, ellipsoid: {centre_mm: [0, 30, 54], radius_mm: 5}}
  - {name: aluminium, material: aluminium, cylinder: {centre_mm: [-12, 0, 0], radius_mm: 0.5, length_mm: 80}}
  - {name: aluminium, material: aluminium, cylinder: {centre_mm: [-5, 0, 0], radius_mm: 1, length_mm: 80}}
  - {name: aluminium, material: aluminium, cylinder: {centre_mm: [3, 0, 0], radius_mm: 1.5, length_mm: 80}}
  - {name: aluminium, material: aluminium, cylinder: {centre_mm: [12, 0, 0], radius_mm: 2, length_mm: 80}}
