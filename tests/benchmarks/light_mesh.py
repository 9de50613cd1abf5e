#!/usr/bin/env python3
"""Times light in a cube of 60 mm that is cut into 1.5 million tetrahedra, with a sphere of another tissue in it.

    tests/benchmarks/light_mesh.py KERMA [OPTION]...

The options, such as --histories and --backend, go to kerma bench. It needs NumPy.
"""

import itertools
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

SIDE = 63
PROTOCOL = """study: optical
media:
  1: {mua_per_mm: 0.005, mus_per_mm: 1, g: 0.01, n: 1.37}
  2: {mua_per_mm: 0.02, mus_per_mm: 5, g: 0.9, n: 1.37}
geometry: {mesh: cube.mesh}
sources: {pencil: {position_mm: [30.1, 30.2, 0], direction: [0, 0, 1]}}
interfaces: 2
"""


def write_mesh(path: Path) -> None:
    numbers = np.arange((SIDE + 1) ** 3).reshape((SIDE + 1,) * 3)
    nodes = np.column_stack(np.unravel_index(numbers.ravel(), numbers.shape)) * 60 / SIDE
    paths = [np.cumsum([0, *steps]) for steps in itertools.permutations([1, SIDE + 1, (SIDE + 1) ** 2])]
    elements = (numbers[:-1, :-1, :-1].reshape(-1, 1, 1) + paths).reshape(-1, 4)
    labels = 1 + (np.linalg.norm(nodes[elements].mean(axis=1) - [30, 30, 20], axis=1) < 15)
    with path.open("w") as file:
        file.write(f"{len(nodes)}\n{len(elements)}\n")
        np.savetxt(file, nodes, "%.6f")
        np.savetxt(file, np.column_stack([elements + 1, labels]), "%d")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        write_mesh(Path(folder, "cube.mesh"))
        Path(folder, "cube.yaml").write_text(PROTOCOL)
        subprocess.run([sys.argv[1], "bench", f"{folder}/cube.yaml", *sys.argv[2:]], check=True)
