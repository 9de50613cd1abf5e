"""A run from Python gives what the command does, as tables, arrays and plots."""

import csv
import gc
import pickle
from pathlib import Path

import h5py
import matplotlib.pyplot as plt
import nibabel
import numpy as np
import pandas as pd
import pytest
from conftest import ROOT, command
from IPython.core.formatters import DisplayFormatter

import kerma

COARSE = {"built_in": "adult-female", "voxel_mm": 10, "arms": "up"}


@pytest.fixture(scope="module")
def mapped():
    return kerma.run("chest", phantom=COARSE, histories=2e5, set={"tally.dose_map": True})


def cell(value):
    """Writes a value as the command's CSV files do."""
    if isinstance(value, str):
        return value
    return (
        "" if np.isnan(value) else f"{value:.0f}" if value == round(value) and abs(value) < 2**53 else f"{value:.10g}"
    )


def assert_is_file(table, path):
    with open(path) as file:
        assert [list(table), *([cell(value) for value in row] for row in table.values)] == list(csv.reader(file))


@pytest.mark.parametrize(
    ("protocol", "settings", "tables"),
    [
        ("chest", {"scan.kvp": 100, "tally.by_rotation": True}, ["organs", "labels", "rotations"]),
        ("chest", {"dose.absolute": False, "scan.mas_per_rotation": None}, ["organs"]),
        ("head", {"scan.current": "auto", "phantom.mass_kg": 90}, ["organs", "modulation"]),
        ("light-cube", {}, ["regions"]),
    ],
)
def test_tables_are_the_commands(protocol, settings, tables):
    options = " ".join(f"--set {key}={'' if value is None else value}" for key, value in settings.items())
    command(f"run {protocol} --histories 3e4 --seed 7 {options} --out out")
    result = kerma.run(protocol, histories=3e4, seed=7, set=settings)
    assert sorted(path.name for path in Path().iterdir()) == ["out"]
    result.save("saved")
    for name in tables:
        assert_is_file(result.table(name), f"out/{name}.csv")
        assert Path(f"saved/{name}.csv").read_bytes() == Path(f"out/{name}.csv").read_bytes()
        pd.testing.assert_frame_equal(kerma.load("out").table(name), result.table(name), check_exact=True)
    stored = pd.read_csv("out/summary.csv", index_col=0).filter(regex="^(?!transport_seconds)", axis=0)
    pd.testing.assert_frame_equal(result.quantities.loc[stored.index], stored, rtol=1e-9)


def test_the_interface_of_the_design():
    result = kerma.run("chest", phantom="adult-female", histories=1e5, set={"scan.kvp": 100}, out="out")
    with h5py.File("out/result.h5") as file:
        row = list(file["organs/organ"].asstr()).index("lungs")
        assert result.organs.loc["lungs", "dose_mGy"] == file["organs/dose_mGy"][row]
    assert result.summary["effective_dose"] == result.quantities.loc["effective_dose", "value"] > 1
    assert result.labels.index.dtype == np.int64


def test_a_protocol_may_be_a_name_a_file_or_a_mapping():
    currents = pd.DataFrame({"z_mm": [-100, 100], "mA": [100, 300]})
    currents.to_csv("currents.csv", index=False)
    scan = {
        "mode": "helical",
        "kvp": np.int64(120),
        "bowtie": "body",
        "collimation_mm": 20,
        "pitch": 1.0,
        "rotation_time_s": 1,
    }
    scan |= {"range": np.array([60.0, -60.0]), "current": Path("currents.csv")}
    protocol = {"phantom": "ctdi-32", "scanner": "lightspeed16", "scan": scan, "run": {"histories": 2e4}}
    first = kerma.run(protocol)
    Path("again.yaml").write_text(first.protocol)
    assert kerma.run(Path("again.yaml")).organs.equals(first.organs)
    assert kerma.run(protocol, set={"scan.current": currents}).organs.equals(first.organs)
    assert not kerma.run(protocol, set={"scan.current": currents.assign(mA=200)}).organs.equals(first.organs)


def test_a_folder_is_kept_and_resumed():
    first = kerma.run("head", histories=2e4, out="out")
    with pytest.raises(kerma.InputError, match="exists"):
        kerma.run("head", histories=2e4, out="out")
    assert kerma.run("head", histories=2e4, out="out", resume=True).organs.equals(first.organs)
    assert kerma.run("head", histories=4e4, out="out", resume=True).organs.equals(
        kerma.run("head", histories=4e4).organs
    )


def test_a_result_of_the_first_release_opens():
    stored = ROOT / "tests/fixtures/study-v1/result"
    assert_is_file(kerma.load(stored).table("organs"), stored / "organs.csv")


def test_the_map_is_the_commands_in_the_same_place(mapped):
    mapped.save("out")
    stored, own = nibabel.load("out/dose_mGy.nii.gz"), mapped.dose_map.to_nibabel()
    assert mapped.dose_map.unit == "mGy"
    np.testing.assert_allclose(np.nan_to_num(own.get_fdata()), stored.get_fdata(), rtol=1e-6)
    np.testing.assert_allclose(own.affine, stored.affine, atol=1e-3)


def test_an_organ_can_be_picked_from_the_map(mapped):
    body = kerma.Phantom(COARSE)
    brain = body.labels.on_grid_of(mapped.dose_map) == body.table.index[body.table["name"] == "brain"][0]
    doses = mapped.labels.set_index("name")["dose_mGy"]
    assert mapped.dose_map[brain].mean() == pytest.approx(doses["brain"], rel=1e-4)


def test_a_result_can_be_pickled_and_its_protocol_run_again(mapped):
    assert pickle.loads(pickle.dumps(mapped)).organs.equals(mapped.organs)
    assert kerma.run(mapped.protocol).organs.equals(mapped.organs)


def test_arrays_are_views_that_outlive_their_result():
    result = kerma.run("chest", phantom=COARSE, histories=2e4, set={"tally.dose_map": True})
    errors = result.dose_map_error
    assert np.shares_memory(errors, result.array("map/rel_std_error")) and result.dose_map is result.dose_map
    with pytest.raises(ValueError, match="read-only"):
        errors[0] = 1
    copy = errors.copy()
    del result
    gc.collect()
    kerma.run("chest", phantom=COARSE, histories=2e4, seed=2, set={"tally.dose_map": True})
    np.testing.assert_array_equal(errors, copy)


def test_a_volume_keeps_its_geometry_only_where_it_is_right():
    volume = kerma.Volume(np.arange(27.0).reshape(3, 3, 3), (1, 2, 3), (5, 6, 7), "mGy")
    for kept in (volume * 2, volume > 3, volume.copy(), volume.astype(int), pickle.loads(pickle.dumps(volume))):
        assert (kept.voxel_mm, kept.first_centre_mm) == ((1, 2, 3), (5, 6, 7))
    moved = kerma.Volume(volume, (1, 2, 3))
    for lost in (volume[::-1], volume.T, np.flip(volume), np.roll(volume, 1), volume.swapaxes(0, 1), volume + moved):
        assert not hasattr(lost, "voxel_mm")
    assert type(volume.sum()) is np.float64 and type(volume.mean(0)) is np.ndarray
    x, y, z = volume.centres_mm()
    assert (x + y + z)[2, 1, 0] == 5 + 8 + 13


def test_images_come_with_their_geometry():
    result = kerma.run("radiograph", histories=2e4, out="out")
    with h5py.File("out/result.h5") as file:
        np.testing.assert_array_equal(result.image("primary"), file["images/primary"])
        np.testing.assert_array_equal(result.image().geometry["source_mm"], file["views/source_mm"])
    fluence = kerma.run("light-cube", histories=2e3).fluence_map
    z = np.unravel_index(np.argmax(fluence), fluence.shape)[0]
    assert z == 0 and fluence.first_centre_mm[2] == fluence.voxel_mm[2] / 2


def test_a_notebook_shows_names_as_text():
    table = pd.DataFrame({"id": [0], "name": ["<script>$x"], "density_g_cm3": [1], "O": [1]})
    body = kerma.Phantom(labels=np.zeros((4, 4, 4), int), voxel_mm=20, table=table)
    beam = {"direction": [0, 1, 0], "spectrum": {"energy_keV": 60}}
    result = kerma.run({"phantom": body, "beam": beam}, histories=1e3)
    shown = DisplayFormatter().format(result)[0]
    assert "&lt;script&gt;" in shown["text/html"] and "<script>" not in shown["text/html"]
    assert result.plot_organs().get_yticklabels()[0].get_text().startswith("<script>$x")
    plt.close("all")


def test_plots_show_the_doses(mapped):
    axes = mapped.plot_organs(5)
    assert [bar.get_width() for bar in axes.patches] == list(mapped.organs["dose_mGy"].nlargest(5))
    assert axes.get_xlabel() == "Dose (mGy)"
    axial, coronal, sagittal = mapped.plot_sections((0, 0, 400), phantom=kerma.Phantom(COARSE)).axes[:3]
    z = np.abs(mapped.dose_map.centres_mm()[2].ravel() - 400).argmin()
    np.testing.assert_array_equal(axial.images[1].get_array().filled(np.nan), mapped.dose_map[z])
    assert axial.yaxis_inverted() and not coronal.yaxis_inverted() and not sagittal.xaxis_inverted()
    with pytest.raises(kerma.InputError, match="z must lie from"):
        mapped.plot_sections((0, 0, 4000))
    plt.close("all")
