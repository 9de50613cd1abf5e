"""What the tests of the Python package share. KERMA_PROGRAM names the command that they compare it with."""

import os
import subprocess
from pathlib import Path

import matplotlib
import pytest

import kerma

ROOT = Path(__file__).resolve().parents[2]
IMAGES = ROOT / "tests/fixtures/images"
# The tests' phantoms are coarse, which kerma warns of. A test of a warning asks for it with pytest.warns.
WARNINGS = "ignore::kerma.KermaWarning"

matplotlib.use("agg")


def pytest_collection_modifyitems(items):
    for item in items:
        item.add_marker(pytest.mark.filterwarnings("error", WARNINGS), append=False)


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))


@pytest.fixture
def shared():
    folder = Path(os.environ.get("KERMA_TEST_DATA", ROOT.parent / "shared"))
    if not folder.is_dir():
        pytest.skip(f"needs the reference data in {folder}")
    return folder


def command(line, status=0):
    """Runs the command kerma, and returns what it has printed."""
    program = os.environ.get("KERMA_PROGRAM", "kerma")
    done = subprocess.run([program, *line.split()], capture_output=True, text=True, check=False)
    assert done.returncode == status, done.stderr
    return done


def doses_of(phantom, protocol="chest", **settings):
    return kerma.run(protocol, phantom=phantom, histories=1e5, set=settings).organs
