#!/usr/bin/env python3
"""Measures the whole processes that users wait for. docs/time-to-answer.md describes each job.

    tests/benchmarks/time_to_answer.py KERMA REFERENCE_DATA [JOB...]

The jobs are sweeps, memory, database, ct, distant, shapes and kernel. By default all are run, which is meant for a GPU.
The job kernel also times MC-GPU, if the variables MCGPU and MCGPU_CPU name its programs for a GPU and for a CPU, and
MCGPU_INPUT and MCGPU_CPU_INPUT their input files.
"""

import csv
import gzip
import os
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parents[2]
CT_SHAPE = (500, 512, 512)
CT_VOXEL_MM = (0.6, 0.98, 0.98)


def run(*arguments: str) -> tuple[float, float]:
    """Runs kerma, and returns its wall time in seconds and its peak memory in MB."""
    start = time.perf_counter()
    with open("log", "w") as log:
        process = subprocess.Popen([KERMA, *arguments], stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(Path("log").read_text()[-2000:])
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def table(path: str) -> dict[str, dict[str, str]]:
    with open(path) as file:
        return {next(iter(row.values())): row for row in csv.DictReader(file)}


def read_nifti(path: str, kind: str) -> NDArray[Any]:
    data = gzip.decompress(Path(path).read_bytes())
    return np.frombuffer(data, kind, offset=352).reshape(struct.unpack_from("<3h", data, 42)[::-1])


def sweep(name: str, histories: str, vary: str, *options: str) -> tuple[float, float]:
    Path(f"{name}.yaml").write_text(f"protocol: chest\nset: {{run.histories: {histories}}}\nvary: {vary}\n")
    return run("sweep", "run", f"{name}.yaml", "--out", name, *options)


def pitches(count: int) -> str:
    return f"{{scan.kvp: [80, 100, 120, 140], scan.pitch: {[round(0.8 + 0.6 * i / count, 6) for i in range(count)]}}}"


def sweeps() -> None:
    print(f"1,000 chest scans of one phantom: {sweep('one', '1e7', pitches(250))[0]:.1f} s")
    masses = "{phantom.mass_kg: {from: 60, to: 159.5, step: 0.5}}"
    print(f"200 chest scans of 200 masses: {sweep('masses', '1e7', masses)[0]:.1f} s")


def memory() -> None:
    for cases in (1000, 10000):
        seconds, peak = sweep(f"cases-{cases}", "1e5", pitches(cases // 4))
        print(f"{cases} cases: {peak:.0f} MB, {seconds:.1f} s")


def database() -> None:
    plan = ROOT / "jobs/database.yaml"
    print(f"80 entries of a database: {run('db', 'build', str(plan), '--out', 'shared.h5')[0]:.1f} s")
    # A plan of one beam shares no histories, so its errors are those to compare with.
    keys = {"phantoms": "adult-male", "kvp": "120", "bowtie": "body"}
    others = [line for line in plan.read_text().splitlines() if line.split(":")[0] not in keys]
    Path("alone.yaml").write_text("\n".join([*others, *(f"{key}: {value}" for key, value in keys.items())]))
    run("db", "build", "alone.yaml", "--out", "alone.h5")
    found = []
    for name in ("shared", "alone"):
        run("db", "export", f"{name}.h5", "--out", f"{name}.csv")
        with open(f"{name}.csv") as file:
            rows = [row for row in csv.DictReader(file) if [row["phantom"], row["kvp"], row["bowtie"]] == [*keys.values()]]
        found.append(np.array([[float(row[key] or "nan") for row in rows] for key in ("dose_per_ctdivol", "rel_std_error")]))
    (shared, shared_error), (alone, alone_error) = (values[:, found[0][1] + found[1][1] < 0.1] for values in found)
    spread = np.std((shared - alone) / np.hypot(shared * shared_error, alone * alone_error))
    print(f"One entry over the same entry alone: doses {shared.sum() / alone.sum():.5f}, "
          f"errors {np.exp(np.mean(np.log(shared_error / alone_error))):.3f}, spread {spread:.2f} of the stated")


def write_large_ct() -> NDArray[np.int16]:
    """Writes the chest of TG-195 as a CT with 15 HU of noise, and returns its CT numbers without the noise."""
    run("phantom", "export", str(DATA / "cases/tg195-case5-phantom.yaml"), "--out", "labels.nii.gz")
    labels = read_nifti("labels.nii.gz", "<u2")
    of_label = np.full(1 << 16, -1000, np.int16)
    for number, row in table("labels.csv").items():
        of_label[int(number)] = np.interp(float(row["density_g_cm3"]), [0, 1, 1.92], [-1000, 0, 1524])
    # The chest's voxels are 1 mm. It is continued along z by its end slices, and set in air across the plane.
    padded = of_label[np.pad(labels, ((0, 0), (1, 1), (1, 1)), constant_values=65535)]
    nearest = [
        np.clip((np.arange(count) + 0.5 - count / 2) * size + have / 2, 0, have - 1).astype(int)
        for count, size, have in zip(CT_SHAPE, CT_VOXEL_MM, padded.shape)
    ]
    numbers: NDArray[np.int16] = padded[np.ix_(*nearest)]
    corner = " ".join(str((1 - count) * size / 2) for count, size in zip(CT_SHAPE[::-1], CT_VOXEL_MM[::-1]))
    noise = np.random.default_rng(1)
    with open("ct.mha", "wb") as file:
        file.write(
            f"ObjectType = Image\nNDims = 3\nBinaryData = True\nTransformMatrix = 1 0 0 0 1 0 0 0 1\nOffset = {corner}\n"
            "ElementSpacing = 0.98 0.98 0.6\nDimSize = 512 512 500\nElementType = MET_SHORT\nElementDataFile = LOCAL\n".encode()
        )
        file.writelines(np.rint(image + 15 * noise.standard_normal(image.shape, np.float32)).astype("<i2").tobytes() for image in numbers)
    return numbers


def compare_maps(numbers: NDArray[np.int16]) -> str:
    """Compares the smooth map with the raw one in every fifth slice, with the raw one's own noise taken out."""
    smooth, stated, raw, noise = (
        read_nifti(f"{folder}/{name}.nii.gz", "<f4")[::5].astype(np.float64)
        for folder in ("smooth", "raw")
        for name in ("dose_mGy", "dose_rel_std_error")
    )
    body = numbers[::5] > -900
    chosen = body & (smooth > 0.2 * smooth[body].max())
    rms = np.sqrt(np.mean(((raw - smooth)[chosen] ** 2 - (noise * raw)[chosen] ** 2) / smooth[chosen] ** 2))
    text = f"{100 * rms:.2f}% rms, stated {100 * np.sqrt(np.mean(stated[chosen] ** 2)):.2f}%"
    is_skin = np.zeros_like(body)
    for axis in (1, 2):
        is_skin |= body & ~(np.roll(body, 2, axis) & np.roll(body, -2, axis))
    for name, part in (("bone", numbers[::5] > 200), ("lung", body & (numbers[::5] < -500)), ("skin", is_skin)):
        text += f", {name} {100 * (smooth[part].sum() / raw[part].sum() - 1):+.2f}%"
    return text


def ct() -> None:
    numbers = write_large_ct()
    scan = ["run", "chest", "--phantom", "ct.mha", "--set", "scan.range=[140, -140]", "--force"]
    print(f"The large CT, to organ doses from 1e9 histories: {run(*scan, '--histories', '1e9', '--out', 'organs')[0]:.1f} s")
    for angle in ("average", "0"):
        turned = [*scan, "--set", f"scan.start_angle_deg={angle}"]
        smooth = run(*turned, "--set", "tally.dose_map=smooth", "--histories", "2e9", "--out", "smooth")[0]
        raw = run(*turned, "--set", "tally.dose_map=true", "--histories", "2e10", "--seed", "2", "--out", "raw")[0]
        raw -= float(table("raw/summary.csv")["transport_seconds"]["value"])
        print(f"Start angle {angle}: smooth map from 2e9 histories {smooth:.1f} s, {compare_maps(numbers)}")
        print(f"Start angle {angle}: raw map, all but the transport, {raw:.1f} s")


def distant() -> None:
    organs = ["ovaries", "uterus_cervix", "bladder"]
    efficiencies = []
    for reduction, histories in (("false", "1e10"), ("true", "2e9")):
        settings = [f"run.variance_reduction={reduction}", "run.precision_percent=0.001", "run.batches=256",
                    f"run.precision_organs=[{','.join(organs)}]"]
        run("run", "chest", "--phantom", str(DATA / "cases/icrp110-af-phantom.yaml"), "--histories", histories,
            "--out", reduction, *(word for setting in settings for word in ("--set", setting)))
        seconds = float(table(f"{reduction}/summary.csv")["transport_seconds"]["value"])
        rows = table(f"{reduction}/organs.csv")
        efficiencies.append(np.array([1 / (float(rows[name]["rel_std_error"]) ** 2 * seconds) for name in organs]))
        print(f"Variance reduction {reduction}:", *(f"{name} {rows[name]['dose_mGy']} mGy" for name in organs))
    print("Gain in efficiency:", *(f"{name} {gain:.0f}" for name, gain in zip(organs, efficiencies[1] / efficiencies[0])))


def shapes() -> None:
    places = np.random.default_rng(1).uniform(-200, 200, (30000, 3)).round(1).tolist()
    for count in (3000, 30000):
        lines = (f"- {{name: s{i}, material: Al, ellipsoid: {{centre_mm: {places[i]}, radius_mm: 1}}}}\n" for i in range(count))
        Path("spheres.yaml").write_text("materials: {Al: Al}\norgans: {all: 's*'}\nshapes:\n" + "".join(lines))
        settings = ["--set", "scan.range=[10, -10]", "--set", "scan.centre=array", "--set", "scan.table=false"]
        seconds = run("run", "chest", "--phantom", "spheres.yaml", *settings, "--histories", "1e4", "--force")[0]
        print(f"{count} spheres: {seconds:.1f} s")


def kernel() -> None:
    for processor, variable in (("gpu", "MCGPU"), ("cpu", "MCGPU_CPU")):
        peer = [os.environ[name] for name in (variable, f"{variable}_INPUT") if variable in os.environ]
        script = ROOT / "tests/benchmarks/rate"
        subprocess.run([str(script), processor, str(KERMA), str(DATA / "cases/tg195-case5.yaml"), *peer], check=True)


if __name__ == "__main__":
    JOBS: dict[str, Callable[[], None]] = {
        job.__name__: job for job in (sweeps, memory, database, ct, distant, shapes, kernel)
    }
    if len(sys.argv) < 3 or not set(sys.argv[3:]) <= set(JOBS):
        sys.exit(__doc__)
    KERMA, DATA = (Path(argument).resolve() for argument in sys.argv[1:3])
    for chosen_job in sys.argv[3:] or JOBS:
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            JOBS[chosen_job]()
            sys.stdout.flush()
