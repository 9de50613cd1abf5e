#!/usr/bin/env python3
"""Cuts a phantom's voxels into tetrahedra, five to a voxel, and compares the mesh with the voxels in a chest scan.

    tests/benchmarks/mesh_phantom.py PHANTOM TABLES FOLDER [HISTORIES]

PHANTOM is one of ICRP's voxel phantoms, and TABLES the prefix of its tables, such as icrp110/AM. The mesh is left in
FOLDER. It uses the package and the command kerma that are installed.
"""

import resource
import subprocess
import sys
import time
import warnings
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import kerma

# A corner's bits are its steps along x, y and z. Every other voxel is mirrored, so that neighbours share their faces.
TETRAHEDRA = np.array([[0, 3, 5, 6], [1, 0, 3, 5], [2, 0, 3, 6], [4, 0, 5, 6], [7, 3, 5, 6]])


def write_rows(path: Path, header: str, rows: NDArray[np.generic], row_format: str) -> None:
    with path.open("w") as file:
        file.write(f"{len(rows)} {header}\n")
        for first in range(0, len(rows), 100_000):
            part = rows[first : first + 100_000]
            numbered = np.column_stack([np.arange(first, first + len(part)), part])
            file.write((f"%d {row_format}\n" * len(part)) % tuple(numbered.ravel().tolist()))


def cut_into_tetrahedra(labels: kerma.Volume, stem: Path) -> None:
    z, y, x = np.nonzero(labels)
    corners = TETRAHEDRA.ravel() ^ ((x + y + z) % 2)[:, None]
    shape = np.add(labels.shape, 1)
    places = (z[:, None] + (corners >> 2), y[:, None] + (corners >> 1 & 1), x[:, None] + (corners & 1))
    used, elements = np.unique(np.ravel_multi_index(places, tuple(shape)), return_inverse=True)
    nodes = (
        np.column_stack(np.unravel_index(used, tuple(shape))[::-1]) - 0.5
    ) * labels.voxel_mm + labels.first_centre_mm
    ids = np.repeat(np.asarray(labels)[z, y, x], len(TETRAHEDRA))
    write_rows(stem.with_suffix(".node"), "3 0 0", nodes, "%.6f %.6f %.6f")
    write_rows(stem.with_suffix(".ele"), "4 1", np.column_stack([elements.reshape(-1, 4), ids]), "%d %d %d %d %d")
    print(f"{len(ids)} tetrahedra")


def timed(*arguments: str | Path) -> None:
    start = time.perf_counter()
    subprocess.run(["kerma", *arguments], check=True, capture_output=True)
    peak_gb = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1e6
    print(
        f"kerma {arguments[0]} {arguments[1]}: {time.perf_counter() - start:.2f} s; most memory so far {peak_gb:.2f} GB"
    )


def compare(voxels: str, tables: str, folder: Path, histories: str) -> None:
    folder.mkdir(exist_ok=True)
    cut_into_tetrahedra(kerma.Phantom(voxels).labels, folder / "cut")
    (folder / "cut.yaml").write_text(f"file: cut.ele\nunit_mm: 1\ntable: {{icrp: '{Path(tables).resolve()}'}}\n")
    timed("phantom", "import", folder / "cut.yaml", "--out", folder / "cut.h5", "--force")
    start = time.perf_counter()
    mesh = kerma.Phantom(folder / "cut.h5")
    print(f"The stored mesh loads in {time.perf_counter() - start:.2f} s.")
    # The axis lies at the origin for both phantoms. There is no table, which voxels would round.
    scan = {"scan.range": [350, 680], "scan.centre": "array", "scan.table": False, "dose.absolute": False}
    centre = kerma.run("chest", phantom=mesh, histories=1e4, set=scan).summary
    on_origin = {**scan, "scan.offset_mm": [-centre["axis_x"], -centre["axis_y"]]}
    results = [
        kerma.run("chest", phantom=voxels, histories=histories, seed=1, set=scan),
        kerma.run("chest", phantom=mesh, histories=histories, seed=2, set=on_origin),
    ]
    for name, result in zip(["Voxels", "Mesh"], results, strict=True):
        print(f"{name}: {result.summary['histories'] / result.summary['transport_seconds']:.3g} histories a second")
    doses = [result.organs["dose_pGy_per_photon"] for result in results]
    errors = [dose * result.organs["rel_std_error"] for dose, result in zip(doses, results, strict=True)]
    scores = ((doses[1] - doses[0]) / (errors[0] ** 2 + errors[1] ** 2) ** 0.5).dropna()
    print(f"{len(scores)} organs differ by {scores.pow(2).mean() ** 0.5:.2f} standard errors (rms),", end=" ")
    print(f"and {scores.abs().idxmax()} by most, {scores.abs().max():.2f}.")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    compare(sys.argv[1], sys.argv[2], Path(sys.argv[3]), sys.argv[4] if sys.argv[4:] else "1e9")
