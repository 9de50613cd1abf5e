#!/usr/bin/env python3
"""Times 1,000 chest scans in a Python loop against the same scans as a sweep. Each time includes starting the GPU.

    tests/benchmarks/python_loop.py [HISTORIES]

It uses the package and the command kerma that are installed. The default of 1e7 histories is meant for a GPU.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import kerma

VOLTAGES = [80, 100, 120, 140]
PITCHES = [round(0.8 + 0.6 * i / 250, 6) for i in range(250)]


def resident_mb() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def seconds_of_loop(histories: str) -> float:
    start = time.perf_counter()
    doses, memory = [], []
    for kvp in VOLTAGES:
        for pitch in PITCHES:
            result = kerma.run("chest", histories=histories, set={"scan.kvp": kvp, "scan.pitch": pitch})
            doses.append(result.organs.loc["lungs", "dose_mGy"])
            if pitch in (PITCHES[10], PITCHES[-1]):
                memory.append(resident_mb())
    print("Memory after the 11th and the last scan of each voltage:", *(f"{mb:.0f}" for mb in memory), "MB")

    return time.perf_counter() - start


def compare(histories: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        sweep = Path(folder, "sweep.yaml")
        varied = f"{{scan.kvp: {VOLTAGES}, scan.pitch: {PITCHES}}}"
        sweep.write_text(f"protocol: chest\nset: {{run.histories: {histories}}}\nvary: {varied}\n")
        start = time.perf_counter()
        subprocess.run(["kerma", "sweep", "run", sweep, "--out", f"{folder}/out"], check=True, capture_output=True)
        of_sweep = time.perf_counter() - start
    of_loop = seconds_of_loop(histories)
    print(f"Sweep {of_sweep:.1f} s, loop {of_loop:.1f} s, ratio {of_loop / of_sweep:.2f}")


if __name__ == "__main__":
    compare(sys.argv[1] if sys.argv[1:] else "1e7")
