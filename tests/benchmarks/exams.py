#!/usr/bin/env python3
"""Times kerma exams on made-up exams of three events each, with random sizes, on six scanners.

    tests/benchmarks/exams.py KERMA EXAMS [OPTION...]

EXAMS is their number, and any options are passed on to kerma exams. One patient in ten is a child.
"""

import csv
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HEADINGS = ["exam", "Sex", "Age", "Height (cm)", "Weight (kg)", "Model", "Protocol", "Type", "kVp", "Total collimation (mm)",
            "Pitch", "CTDIvol", "DLP", "CTDI phantom"]
COLLIMATIONS_MM = {"SOMATOM Force": 57.6, "SOMATOM Definition Flash": 38.4, "Revolution CT": 80, "Aquilion ONE": 40,
                   "iCT 256": 80, "LightSpeed16": 20}
# Each exam has a localiser and two more events. These are their names, types and lengths in cm for a body 170 cm tall.
EXAMS = [
    [("Head", "Spiral", 17), ("Head with contrast", "Spiral", 17)],
    [("Monitoring", "Stationary", 1), ("CTPA", "Spiral", 32)],
    [("Liver arterial", "Spiral", 22), ("Abdomen and pelvis", "Spiral", 48)],
    [("Chest", "Spiral", 35), ("Abdomen and pelvis", "Spiral", 48)],
    [("Monitoring", "Stationary", 1), ("Chest abdomen pelvis", "Spiral", 68)],
]


def patient(chance: random.Random) -> tuple[str, int, float, float]:
    """Returns a sex, an age, a height in cm and a mass in kg."""
    sex = chance.choice("FM")
    if chance.random() < 0.1:
        age = chance.randint(1, 15)
        height, body_mass_index = (75 + 6.3 * age) * chance.gauss(1, 0.04), 17 * chance.lognormvariate(0, 0.12)
    else:
        age = chance.randint(18, 90)
        height, body_mass_index = chance.gauss(163 if sex == "F" else 177, 7), 27 * chance.lognormvariate(0, 0.18)
    return sex, age, round(height, 1), round(body_mass_index * (height / 100) ** 2, 1)


def write_table(path: Path, count: int) -> None:
    chance = random.Random(1)
    with path.open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(HEADINGS)
        for number in range(count):
            sex, age, height, mass = patient(chance)
            model, collimation = chance.choice(list(COLLIMATIONS_MM.items()))
            events, kvp = chance.choice(EXAMS), chance.choice([80, 100, 120])
            for name, kind, length in [("Topogram", "Constant angle", events[1][2] + 10), *events]:
                is_head = name.startswith("Head")
                ctdivol = (0.1 if name == "Topogram" else 45 if is_head else 9) * chance.uniform(0.6, 1.4)
                length_cm = 1 if length == 1 else length * height / 170 * chance.uniform(0.9, 1.1)
                width = {"Spiral": collimation, "Stationary": 10}.get(kind, "")
                pitch = round(chance.uniform(0.6, 1.4), 2) if kind == "Spiral" else ""
                table.writerow([number, sex, age, height, mass, model, name, kind, kvp, width, pitch, f"{ctdivol:.3f}",
                                f"{ctdivol * length_cm:.2f}", 16 if is_head else 32])


def main(kerma: str, count: int, options: list[str]) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_table(folder / "table.csv", count)
        start = time.perf_counter()
        process = subprocess.Popen([kerma, "exams", folder / "table.csv", "--out", folder / "out", "--key", folder / "key", *options])
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status != 0:
            sys.exit("kerma exams failed")
        with (folder / "out/exams.csv").open() as file:
            exams = list(csv.DictReader(file))
    errors = [float(exam["effective_dose_rel_std_error"]) for exam in exams if exam["status"] == "ok"]
    print(f"{len(errors)} of {count} exams are complete: {seconds:.1f} s, {usage.ru_maxrss / 1024:.0f} MB; "
          f"the largest error of an effective dose is {100 * max(errors):.2f}%")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(sys.argv[1], int(sys.argv[2]), sys.argv[3:])
