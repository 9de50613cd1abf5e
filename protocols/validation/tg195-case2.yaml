# AAPM TG-195 case 2: a block of soft tissue with nine cubes. Each region of interest is a pixel.
study: projection
phantom:
  materials:
    tissue:
      density_g_cm3: 1.03
      mass_fractions: {H: 0.105, C: 0.256, N: 0.027, O: 0.602, Na: 0.001, P: 0.002, S: 0.003, Cl: 0.002, K: 0.002}
  shapes:
    - {name: body, material: tissue, box: {centre_mm: [0, 0, 1650], size_mm: [390, 390, 200]}}
    - {name: VOI 1, material: tissue, box: {centre_mm: [0, -150, 1650], size_mm: [30, 30, 30]}}
    - {name: VOI 2, material: tissue, box: {centre_mm: [-150, 0, 1650], size_mm: [30, 30, 30]}}
    - {name: VOI 3, material: tissue, box: {centre_mm: [0, 0, 1650], size_mm: [30, 30, 30]}}
    - {name: VOI 4, material: tissue, box: {centre_mm: [150, 0, 1650], size_mm: [30, 30, 30]}}
    - {name: VOI 5, material: tissue, box: {centre_mm: [0, 150, 1650], size_mm: [30, 30, 30]}}
    - {name: VOI 6, material: tissue, box: {centre_mm: [0, 0, 1590], size_mm: [30, 30, 30]}}
    - {name: VOI 7, material: tissue, box: {centre_mm: [0, 0, 1620], size_mm: [30, 30, 30]}}
    - {name: VOI 8, material: tissue, box: {centre_mm: [0, 0, 1680], size_mm: [30, 30, 30]}}
    - {name: VOI 9, material: tissue, box: {centre_mm: [0, 0, 1710], size_mm: [30, 30, 30]}}
  organs:
    whole body: [body, VOI*]
    VOI 1: VOI 1
    VOI 2: VOI 2
    VOI 3: VOI 3
    VOI 4: VOI 4
    VOI 5: VOI 5
    VOI 6: VOI 6
    VOI 7: VOI 7
    VOI 8: VOI 8
    VOI 9: VOI 9
source: {position_mm: [0, 0, 0], spectrum: {energy_keV: 56.4}}
detector: {centre_mm: [0, 0, 1800], column_axis: [1, 0, 0], row_axis: [0, 1, 0], size_mm: [390, 390], pixels: [13, 13]}
