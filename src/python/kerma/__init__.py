"""Monte Carlo organ doses from CT scans, on GPUs or CPUs.

    >>> import kerma
    >>> result = kerma.run("chest", phantom="adult-female", histories=1e7, set={"scan.kvp": 100})
    >>> result.organs.loc["lungs", "dose_mGy"]
    >>> result.summary["effective_dose"]

The functions of this module are the methods of one `Runner` that they share. The manual is in the folder
`data_folder() / "docs"`, and its page python.md describes this package.
"""

from ._core import (
    InputError,
    Progress,
    RankError,
    RunError,
    Stopped,
    build_description,
    version,
)
from ._core import default_data_folder as data_folder
from ._outcome import Outcome
from ._phantom import Phantom
from ._result import Result, load
from ._runner import Runner
from ._volume import Image, Volume
from ._worker import KermaWarning

__version__ = version()

_shared = Runner()
run = _shared.run
check = _shared.check
sweep = _shared.sweep
exams = _shared.exams
compare = _shared.compare
effective = _shared.effective
build_database = _shared.build_database
query_database = _shared.query_database
export_database = _shared.export_database
scanner_spectrum = _shared.scanner_spectrum
scanner_ctdi = _shared.scanner_ctdi
scanner_fit = _shared.scanner_fit

__all__ = [
    "Image",
    "InputError",
    "KermaWarning",
    "Outcome",
    "Phantom",
    "Progress",
    "RankError",
    "Result",
    "RunError",
    "Runner",
    "Stopped",
    "Volume",
    "build_database",
    "build_description",
    "check",
    "compare",
    "data_folder",
    "effective",
    "exams",
    "export_database",
    "load",
    "query_database",
    "run",
    "scanner_ctdi",
    "scanner_fit",
    "scanner_spectrum",
    "sweep",
]

# Tracebacks and help() then give the names that users write.
for _name in __all__:
    if isinstance(globals()[_name], type):
        globals()[_name].__module__ = __name__
