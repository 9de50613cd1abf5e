"""The doses of a patient's own scan, from its DICOM series.

    python patient_ct.py DICOM [HISTORIES]

It prints the highest doses, draws patient_organs.png and patient_sections.png, and saves the result in patient/.
"""

import sys

import matplotlib.pyplot as plt

import kerma

patient = kerma.Phantom(sys.argv[1])
histories = sys.argv[2] if len(sys.argv) > 2 else "1e8"
smooth_map = {"tally.dose_map": "smooth", "tally.dose_map_voxel_mm": 3}
result = kerma.run("as-scanned", phantom=patient, histories=histories, set=smooth_map)
print(result)

# The phantom's arrays are NumPy's, and so is the map.
print(f"The images hold {patient.labels.shape[0]} slices. The map has voxels of {result.dose_map.voxel_mm} mm.")
result.plot_organs()
plt.savefig("patient_organs.png")
result.plot_sections(phantom=patient).savefig("patient_sections.png")
result.save("patient", force=True)
