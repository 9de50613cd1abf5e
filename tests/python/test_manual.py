"""The manual's examples and the code on its page about Python run."""

import re
import runpy
import shutil
import sys
from pathlib import Path

import matplotlib.pyplot as plt
import pytest
from conftest import IMAGES, ROOT

import kerma


def example(name, *arguments):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "argv", [name, *map(str, arguments)])
        variables = runpy.run_path(str(ROOT / "docs/examples" / name))
    plt.close("all")
    return variables


def test_the_paediatric_study():
    breast = example("paediatric_study.py", "2e5")["doses"]["breast"].unstack()
    # A raised child's breasts lie further from the axis, behind more of the bowtie.
    assert (breast.loc[40] < breast.loc[-40]).all() and Path("paediatric_study.png").stat().st_size > 10_000


def test_the_patients_ct(shared):
    result = example("patient_ct.py", shared / "patients/cptac_pda_chest_sensation64.tar.xz", "3e5")["result"]
    assert result.organs.loc["lungs", "dose_mGy"] > 20 * result.organs.loc["brain", "dose_mGy"] > 0
    assert kerma.load("patient").organs.equals(result.organs) and Path("patient_sections.png").exists()


def test_the_audit():
    exams = example("audit.py", ROOT / "jobs/events.csv", "1e4")["exams"].set_index("protocol")
    assert exams.loc["CTPA", "mSv_per_mGy_cm"] > 3 * exams.loc["Head", "mSv_per_mGy_cm"] > 0


def test_the_pages_code():
    for name in ("ct.nii.gz", "labels.nii.gz", "names.csv"):
        shutil.copy(IMAGES / name, name)
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    variables = {}
    for block in blocks:
        if "mpi4py" not in block:
            exec(re.sub(r"\b1e[78]\b", "1e5", block), variables)  # noqa: S102
    plt.close("all")
    breast = [variables[name].organs.loc["breast", "dose_mGy"] for name in ("shielded", "bare")]
    assert len(blocks) > 4 and breast[0] < 0.9 * breast[1]
