#!/usr/bin/env python3
"""Fits ICRP's adults to body mass indices from 18 to 45, and prints how their masses and doses vary.

    tests/benchmarks/icrp_family.py FOLDER [HISTORIES]

The folder holds the phantoms of Publication 110. It uses the package kerma that is installed.
"""

import sys
import warnings

import numpy as np

import kerma

HEIGHTS_CM = {"male": 176, "female": 163}
INDICES = [18, 21, 24, 27, 30, 33, 36, 39, 42, 45]
SOFT = ["adipose_tissue", "skin", "muscle"]


def weigh_kg(phantom: kerma.Phantom) -> float:
    return float(
        np.sum(phantom.densities, where=phantom.labels > 0, dtype=float) * np.prod(phantom.labels.voxel_mm) / 1e6
    )


def per_ctdivol(result: kerma.Result, organ: str) -> float:
    return float(result.organs["dose_per_ctdivol"][organ])


def measure(folder: str, sex: str, histories: str) -> None:
    person = {"family": folder, "sex": sex, "arms": "up"}
    own = kerma.run("chest", phantom=person, histories=1000).organs["mass_g"].drop(SOFT, errors="ignore")
    print(f"{sex}: BMI, error of the mass, worst organ, diameter (cm), breast and liver dose over CTDIvol")
    diameters, livers = [], []
    for index in INDICES:
        mass_kg = index * (HEIGHTS_CM[sex] / 100) ** 2
        body = {**person, "mass_kg": mass_kg}
        weighed_kg = weigh_kg(kerma.Phantom(body))
        chest = kerma.run("chest", phantom=body, histories=histories)
        abdomen = kerma.run("abdomen", phantom=body, histories=histories)
        off = (chest.organs["mass_g"] / own - 1).abs().dropna()
        diameters.append(abdomen.summary["water_equivalent_diameter"] / 10)
        livers.append(per_ctdivol(abdomen, "liver"))
        print(
            f"  {index} {weighed_kg / mass_kg - 1:+.2%} {off.idxmax()} {off.max():.2%} {diameters[-1]:.1f}",
            f"{per_ctdivol(chest, 'breast'):.3f} {livers[-1]:.3f}",
        )
    print(f"  The logarithm of the liver's dose falls by {-np.polyfit(diameters, np.log(livers), 1)[0]:.4f} a cm.")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for each in HEIGHTS_CM:
        measure(sys.argv[1], each, sys.argv[2] if sys.argv[2:] else "1e6")
