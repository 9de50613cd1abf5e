"""Checks, sweeps, exams, comparisons, databases and scanners give the commands' tables."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import ROOT, command

import kerma


def assert_is_file(table, path):
    """Compares a table with the command's file, cell by cell."""
    stored = pd.read_csv(path, dtype=str, keep_default_na=False)
    assert list(table) == list(stored) and len(table) > 0
    for name, column in table.items():
        cells = stored[name]
        if pd.api.types.is_numeric_dtype(column):
            np.testing.assert_allclose(column, [float(cell or "nan") for cell in cells], rtol=1e-12, err_msg=name)
        else:
            assert list(column) == list(cells), name


def test_a_check_writes_nothing_unless_it_is_asked_to():
    outcome = kerma.check("chest", set={"scan.kvp": 80})
    assert not list(Path().iterdir())
    printed = command("check chest --set scan.kvp=80").stdout
    assert printed == outcome.text + "\nThe picture is in chest.svg\n"
    assert outcome.pictures["chest"] == Path("chest.svg").read_text() and "<img" in outcome._repr_html_()
    assert kerma.check("chest", set={"scan.kvp": 80}, out="chest.svg").text == printed


def test_a_sweep_of_a_mapping_is_that_of_its_file():
    Path("s.yaml").write_text("protocol: head\nset: {run.histories: 1e4}\nvary: {scan.kvp: [80, 100]}\n")
    command("sweep run s.yaml --out command")
    sweep = {"protocol": "head", "set": {"run.histories": 1e4}, "vary": {"scan.kvp": range(80, 101, 20)}}
    outcome = kerma.sweep(sweep, out="mapping")
    assert_is_file(outcome.table, "command/sweep.csv")
    assert outcome.is_success and kerma.sweep("s.yaml").table.equals(outcome.table)
    case = outcome.table["case"][0]
    doses = outcome.table.query("case == @case").set_index("organ")["dose_mGy"]
    np.testing.assert_allclose(kerma.load(f"mapping/cases/{case}.h5").organs["dose_mGy"], doses, rtol=1e-9)

    # A longer sweep goes on in the folder, and an unrelated one may not take its tables.
    stored = Path(f"mapping/cases/{case}.h5").stat().st_mtime_ns
    with pytest.warns(kerma.KermaWarning, match="2 of 3 cases done"):
        assert not kerma.sweep({**sweep, "vary": {"scan.kvp": [80, 100, 999]}}, out="mapping").is_success
    assert Path(f"mapping/cases/{case}.h5").stat().st_mtime_ns == stored
    with pytest.raises(kerma.InputError, match="tables of another sweep"):
        kerma.sweep({**sweep, "vary": {"scan.pitch": [1]}}, out="mapping")


def test_a_sweep_takes_phantoms_in_memory():
    body = kerma.Phantom("adult-male", voxel_mm=12, arms="down")
    table = body.table
    table["density_g_cm3"] *= 2
    sweep = {"protocol": "head", "set": {"run.histories": 1e4}, "vary": {"phantom": [body, body.replace(table=table)]}}
    outcome = kerma.sweep(sweep)
    light, heavy = outcome.table.query("organ == 'brain'")["mass_g"]
    assert outcome.is_success and heavy == pytest.approx(2 * light)


def test_exams_of_a_table_in_memory_are_the_commands():
    events = pd.read_csv(ROOT / "jobs/events.csv", comment="#").tail(2)
    events["Patient ID"], events["exam"], events["Protocol"] = ["007", "1e5"], ["0012", "12"], ["=abdomen", "Head"]
    events.to_csv("events.csv", index=False)
    command("exams events.csv --out command --histories 5e3 --keep-ids")
    outcome = kerma.exams(events, out="python", histories=5e3, keep_ids=True)
    assert_is_file(outcome.tables["patients"], "command/patients.csv")
    assert Path("python/events.csv").read_bytes() == Path("command/events.csv").read_bytes()
    exams = outcome.tables["exams"].set_index("exam")
    assert list(exams.loc["0012", ["patient_id", "protocol"]]) == ["007", "=abdomen"]
    assert exams.loc["12", "patient_id"] == "1e5"


def test_results_are_compared_in_memory():
    female, male = (kerma.run("head", phantom=name, histories=3e4, out=name) for name in ("adult-female", "adult-male"))
    command("compare adult-female adult-male --out compared --tolerance 1", status=1)
    outcome = kerma.compare(female, male, tolerance=1)
    assert_is_file(outcome.table, "compared/comparison.csv")
    assert not outcome.is_success and outcome.text.startswith("Reference: reference, a result")
    reference = pd.DataFrame(
        {
            "organ": "brain",
            "kvp": [80, 120],
            "dose": female.organs.loc["brain", "dose_pGy_per_photon"] * np.array([1, 2]),
        }
    )
    doubled = kerma.compare(female, reference, where={"kvp": 120}, column="dose", unit="pGy/photon", tolerance=51)
    assert doubled.is_success and doubled.table["difference_percent"][0] == pytest.approx(-50)
    command("effective adult-female adult-male --out effective.csv")
    assert_is_file(kerma.effective(female, "adult-male").table, "effective.csv")
    with pytest.raises(kerma.InputError, match="'whole' is not one of mass, voxel, one"):
        kerma.compare(female, male, divided_by="whole")


def test_a_database_is_built_and_queried():
    plan = {
        "phantoms": [kerma.Phantom("adult-male", voxel_mm=12)],
        "scanner": "lightspeed16",
        "kvp": 120,
    }
    plan |= {"bowtie": "body", "collimation_mm": 20, "slice_mm": 50}
    assert "1 of them new" in kerma.build_database(plan, out="db.h5", histories=2e3).text
    exam = {
        "exam": "1",
        "sex": "male",
        "age_years": 40,
        "kvp": 120,
        "bowtie": "body",
        "range": "chest",
        "mas_per_rotation": 100,
        "pitch": 1,
    }
    pd.DataFrame([exam]).to_csv("exams.csv", index=False)
    command("db query db.h5 exams.csv --out doses.csv")
    command("db export db.h5 --centre-on chest --out slices.csv")
    doses = kerma.query_database("db.h5", exam).table
    assert_is_file(doses, "doses.csv")
    assert doses["lungs_mGy"][0] > 1
    assert_is_file(kerma.export_database("db.h5", centre_on="chest").table, "slices.csv")


def test_a_scanner_is_fitted_to_tables_and_used_at_once():
    setting = {"kvp": 120, "bowtie": "body", "collimation": 20}
    beams = kerma.scanner_spectrum("lightspeed16", **setting).tables
    ctdi = kerma.scanner_ctdi("lightspeed16", **setting, phantom_cm=32, histories=2e5).table
    command(
        "scanner ctdi lightspeed16 --kvp 120 --bowtie body --collimation 20 --phantom-cm 32 --histories 2e5 --out o"
    )
    assert_is_file(ctdi, "o/ctdi.csv")
    readings = {"hvl": beams["beam_quality"], "profile": beams["profile"], "ctdi": ctdi}
    fitted = kerma.scanner_fit({"source_to_isocentre_mm": 541, "fan_angle_deg": 55, **readings}, histories=2e5)
    assert [path.name for path in Path().iterdir()] == ["o"] and "bowties:" in fitted.scanner
    scan = {"scan.overrange_mm": 0}
    own, theirs = (kerma.run("chest", histories=1e5, set=scan | more) for more in ({"scanner": fitted}, {}))
    assert own.summary["ctdivol"] == pytest.approx(theirs.summary["ctdivol"], rel=0.01)
    assert own.summary["mean_energy"] == pytest.approx(theirs.summary["mean_energy"], rel=0.03)
