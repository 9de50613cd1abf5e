# A pencil of light on a 60 mm cube of tissue: the benchmark cube60b of MCX. See docs/optical.md.
study: optical
media:
  tissue: {mua_per_mm: 0.005, mus_per_mm: 1, g: 0.01, n: 1.37}
geometry:
  voxels: {shape: [60, 60, 60], voxel_mm: 1, medium: tissue}
sources:
  - {pencil: {position_mm: [29, 29, 0], direction: [0, 0, 1]}}
boundary: {specular: false}
physics: {time_limit_ns: 5}
run: {histories: 1e6, seed: 1}
