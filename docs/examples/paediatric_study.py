"""How the voltage and the table's height change the doses of a child's chest scan, at one CTDIvol.

    python paediatric_study.py [HISTORIES]

It prints a table, and draws it in paediatric_study.png.
"""

import sys

import matplotlib.pyplot as plt
import pandas as pd

import kerma

histories = sys.argv[1] if len(sys.argv) > 1 else "1e7"
child = kerma.Phantom("person", sex="female", age_years=5, arms="up")

rows = []
for kvp in (80, 100, 120):
    for raised_mm in (-40, -20, 0, 20, 40):
        # y points to the back, so raising the child moves the scanner's axis towards greater y.
        scan = {
            "scan.kvp": kvp,
            "scan.offset_mm": [0, raised_mm],
            "scan.mas_per_rotation": None,
            "scan.ctdivol_mGy": 2,
            "scan.ctdi_phantom_cm": 32,
        }
        organs = kerma.run("chest", phantom=child, histories=histories, set=scan).organs
        rows.append({"kvp": kvp, "raised_mm": raised_mm, **organs["dose_mGy"][["breast", "lungs", "thyroid"]]})
doses = pd.DataFrame(rows).set_index(["raised_mm", "kvp"])
print(doses.unstack().round(2))

figure, panels = plt.subplots(1, 3, sharey=True, figsize=(10, 3.5), layout="constrained")
for organ, panel in zip(doses.columns, panels, strict=True):
    doses[organ].unstack().plot(ax=panel, marker="o", title=organ, xlabel="Raised by (mm)", ylabel="Dose (mGy)")
figure.savefig("paediatric_study.png")
