"""An audit of dose reports: the effective dose of each protocol, and how it compares with the DLP.

    python audit.py [REPORTS [HISTORIES]]

REPORTS is a folder of DICOM dose reports, or a table of events. The default is a table of three made-up exams.
"""

import sys

import kerma

reports = sys.argv[1] if len(sys.argv) > 1 else kerma.data_folder() / "jobs/events.csv"
audit = kerma.exams(reports, out="audit", histories=sys.argv[2] if len(sys.argv) > 2 else None)

exams = audit.tables["exams"].query("status == 'ok'")
exams = exams.assign(mSv_per_mGy_cm=exams["effective_dose_mSv"] / exams["dlp_mGy_cm"])
print(exams.groupby("protocol")[["dlp_mGy_cm", "effective_dose_mSv", "lungs_mGy", "mSv_per_mGy_cm"]].median())
