"""Errors, warnings, progress, Ctrl-C, threads, processes and other libraries beside a runner."""

import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from conftest import IMAGES, ROOT, command

import kerma

ENDLESS = 1e13


def python(script, *launcher):
    Path("script.py").write_text(script)
    done = subprocess.run(
        [*launcher, sys.executable, "script.py"], capture_output=True, text=True, timeout=300, check=False
    )
    assert done.returncode == 0, done.stderr
    return done


@pytest.mark.parametrize(
    ("line", "arguments"),
    [
        ("chest --set scan.kpv=100", {"set": {"scan.kpv": 100}}),
        ("chest --histories -5", {"histories": -5}),
        ("chest --phantom adult-femal", {"phantom": "adult-femal"}),
        ("chets", {}),
    ],
)
def test_bad_input_raises_the_commands_message(line, arguments):
    with pytest.raises(kerma.InputError) as error:
        kerma.run(line.split()[0], **arguments)
    assert command(f"run {line}", status=2).stderr == f"kerma: error: {error.value}\n"


def test_a_warning_points_at_the_callers_line():
    with pytest.warns(kerma.KermaWarning, match="under 100 voxels") as caught:
        result = kerma.run("head", phantom={"built_in": "adult-male", "voxel_mm": 12}, histories=1e3)
    assert {warning.filename for warning in caught} == {__file__}
    assert [str(warning.message) for warning in caught] == result.warnings


def test_a_loop_gives_each_warning_once_unless_the_filters_ask_for_all():
    script = "import kerma\nfor seed in range(3): kerma.run('head', histories=1e3, seed=seed).organs.describe()"
    assert python(script).stderr.count("under 100 voxels") == 1
    assert python(script, "env", "PYTHONWARNINGS=always").stderr.count("under 100 voxels") == 3


def test_ctrl_c_stops_a_run_and_leaves_the_runner_usable():
    def press_ctrl_c(progress):
        if not pressed:
            pressed.append(threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT)))
            pressed[0].start()

    expected = kerma.run("head", histories=1e4).organs
    pressed = []
    runner = kerma.Runner(progress=press_ctrl_c)
    with pytest.raises(KeyboardInterrupt):
        runner.run("head", histories=ENDLESS, out="out")
    assert Path("out/checkpoint.h5").exists()
    assert runner.run("head", histories=1e4).organs.equals(expected)


def test_other_threads_work_during_a_run():
    # The first run ends only once the second has, so this test ends only if the two runners work at once.
    has_started, has_ended = threading.Event(), threading.Event()

    def follow(progress):
        has_started.set()
        assert 0 < progress.done < progress.total == ENDLESS
        if has_ended.is_set():
            raise TimeoutError

    with ThreadPoolExecutor(1) as pool:
        endless = pool.submit(kerma.Runner(threads=1, progress=follow).run, "chest", histories=ENDLESS)
        assert has_started.wait(120)
        beside = kerma.Runner(threads=1).run("head", histories=1e4).organs
        has_ended.set()
        assert isinstance(endless.exception(), TimeoutError)
    assert beside.equals(kerma.run("head", histories=1e4).organs)


@pytest.mark.parametrize("is_shared", [False, True])
def test_threads_get_the_doses_of_one(is_shared):
    def scans(runner, phantom):
        runs = (runner.run("chest", phantom=phantom, histories=1e4, seed=seed) for seed in range(10))
        return [run.summary["effective_dose"] for run in runs]

    phantoms, first = ["adult-female", "adult-male"], kerma.Runner()
    with ThreadPoolExecutor(2) as pool:
        at_once = list(pool.map(scans, [first, first if is_shared else kerma.Runner()], phantoms))
    assert at_once == [scans(kerma, phantom) for phantom in phantoms]


def test_progress_is_shown_only_where_it_is_watched():
    script = "import kerma, signal\nsignal.signal(signal.SIGALRM, signal.default_int_handler)\n"
    script += f"runner = kerma.Runner(progress=%s)\nrunner.run('head', histories=1e3)\nsignal.alarm(4)\ntry: runner.run('head', histories={ENDLESS})\n"
    script += "except KeyboardInterrupt: pass"
    assert "histories/s" in python(script % True).stderr
    assert "histories/s" not in python(script % None).stderr
    with pytest.raises(kerma.InputError, match="progress: expected"):
        kerma.Runner(progress="yes")


def test_status_lines_reach_the_logger_without_a_bar(caplog):
    with caplog.at_level("INFO", "kerma"):
        kerma.Runner(progress=False).run("head", histories=1e3)
    assert "Running on" in caplog.text


def test_a_loop_does_not_grow():
    def resident_mb():
        return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6

    def loop(pitches):
        for pitch in pitches:
            assert runner.run("chest", histories=1e3, set={"scan.pitch": 1 + pitch / 2000}).organs.shape[0] > 20

    runner = kerma.Runner()
    loop(range(100))
    before = resident_mb()
    loop(range(100, 1000))
    assert resident_mb() - before < 5


def test_a_forked_process_can_run():
    script = """
import multiprocessing, kerma
def dose(seed): return kerma.run("head", phantom=kerma.Phantom("adult-male"), histories=1e4, seed=seed).summary["effective_dose"]
kerma.run = kerma.Runner("cpu").run
own = dose(1)
with multiprocessing.get_context("fork").Pool(2) as pool:
    assert pool.map(dose, [1, 1]) == [own, own]
"""
    python(script)


@pytest.mark.parametrize("order", ["kerma, h5py, pydicom, SimpleITK", "SimpleITK, pydicom, h5py, kerma"])
def test_other_libraries_of_hdf5_and_dicom_work_beside_it(order):
    script = f"""
import {order}, glob, tarfile, pytest
tarfile.open("{IMAGES}/padding_range.tar.gz").extractall("dicom")
slices = sorted(glob.glob("dicom/**/*.dcm", recursive=True))
h5py.File("first.h5", "w").close()
ct = kerma.Phantom("dicom")
result = kerma.run("chest", phantom=ct, histories=1e4, set={{"scan.range": "imaged"}}, out="out")
with h5py.File("out/result.h5") as file:
    assert list(file["organs/mass_g"]) == list(result.organs.mass_g) == list(kerma.load("out").organs.mass_g)
with pytest.raises(OSError):
    h5py.File(slices[0])
with pytest.raises(kerma.InputError):
    kerma.load(slices[0])
assert pydicom.dcmread(slices[0]).pixel_array.shape == SimpleITK.ReadImage(slices[0]).GetSize()[1::-1] == ct.labels.shape[1:]
SimpleITK.WriteImage(ct.densities.to_simpleitk(), "densities.hdf5")
assert SimpleITK.ReadImage("densities.hdf5").GetSpacing() == ct.labels.voxel_mm
"""
    assert "HDF5-DIAG" not in python(script).stderr


def test_neither_image_library_nor_matplotlib_is_imported():
    python(
        "import kerma, sys\nkerma.run('head', histories=1e3)\nassert not {'nibabel', 'SimpleITK', 'matplotlib'} & set(sys.modules)"
    )


def test_ranks_of_a_communicator_share_a_run():
    if "no MPI" in kerma.build_description():
        pytest.skip("needs a build with MPI")
    script = """
import kerma, pytest
from mpi4py import MPI
pair = MPI.COMM_WORLD.Split(MPI.COMM_WORLD.rank // 2)
runner = kerma.Runner("cpu", comm=pair, threads=1)
with pytest.raises(kerma.InputError, match="kpv"):
    runner.run("head", set={"scan.kpv": 1})
result = runner.run("head", histories=2e4, out=f"out-{pair.size}")
assert runner.is_root == (pair.rank == 0)
if runner.is_root:
    assert result.organs.equals(kerma.Runner("cpu").run("head", histories=2e4).organs)
else:
    pytest.raises(kerma.InputError, lambda: result.organs)
"""
    python(
        script, "env", "OMPI_MCA_oob_tcp_if_include=lo", "mpirun", "--allow-run-as-root", "--oversubscribe", "-n", "3"
    )
    assert "2 ranks" in Path("out-2/report.html").read_text() and Path("out-1/organs.csv").exists()


def test_the_package_has_the_librarys_version():
    assert f'\nversion = "{kerma.__version__.partition("+")[0]}"\n' in (ROOT / "pyproject.toml").read_text()
