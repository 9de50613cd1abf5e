"""The result of one run."""

from __future__ import annotations

import html
import pathlib
import tempfile
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import _core
from ._inputs import Path, path_of
from ._phantom import Phantom
from ._tables import read_table
from ._volume import Image, Lengths, Volume

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_ORGANS_SHOWN = 12


class Result:
    """The tables, numbers and arrays of a run, under the names that docs/results.md gives them.

    Each table is a new DataFrame. Arrays are read-only views of the result's own memory; use `.copy()` to change one.
    """

    def __init__(self, result: _core.Result | None) -> None:
        self._whole = result

    @property
    def _core(self) -> _core.Result:
        if self._whole is None:
            raise _core.InputError("only MPI rank 0 has the result; ask for `runner.is_root` before you use it")
        return self._whole

    @property
    def organs(self) -> pd.DataFrame:
        """The table of organs.csv, indexed by organ."""
        return self._table("organs", "organ")

    @property
    def labels(self) -> pd.DataFrame:
        """The table of labels.csv, indexed by the labels' ids."""
        return self._table("labels", "id")

    @property
    def summary(self) -> pd.Series[float]:
        """The values of summary.csv by name, such as "ctdivol" and "effective_dose". `quantities` has their units."""
        return pd.Series({one.name: one.value for one in self._core.quantities()}, name="value", dtype=float)

    @property
    def quantities(self) -> pd.DataFrame:
        """The table of summary.csv, indexed by quantity, with each one's value, unit and rel_std_error."""
        rows = [(one.name, one.value, one.unit, one.rel_std_error) for one in self._core.quantities()]
        table = pd.DataFrame(rows, columns=["quantity", "value", "unit", "rel_std_error"])
        return table.astype({"rel_std_error": float}).set_index("quantity")

    def table(self, name: str) -> pd.DataFrame:
        """Returns a table such as "rotations", "scans", "modulation" or "regions", with its CSV file's columns."""
        return self._table(name, None)

    def _table(self, name: str, index: str | None) -> pd.DataFrame:
        names = None
        if f"{name}.csv" in self._core.file_names():
            text = self._core.file(f"{name}.csv")
            names = text.partition("\n")[0].split(",")
            # The tables of light are laid out otherwise in their files than in result.h5.
            if not {f"{name}/{one}" for one in names} <= set(self.array_names):
                return read_table(text)
        columns = self._core.table(name)
        rows = None if index is None else pd.Index(_signed(columns[index]), name=index)
        return pd.DataFrame({one: _signed(columns[one]) for one in names or columns if one != index}, rows)

    def array(self, name: str) -> NDArray[Any]:
        """Returns a dataset of result.h5 by its path, such as "reflectance/fraction". `array_names` lists them."""
        return np.asarray(self._core.array(name)[0])

    @property
    def array_names(self) -> list[str]:
        """The names that `array` takes."""
        return self._core.array_names()

    @cached_property
    def dose_map(self) -> Volume:
        """The dose of each voxel. Its `unit` is "mGy", or "pGy/photon" if the scan's output is not known."""
        return self._on_map("dose_map")

    @property
    def dose_map_error(self) -> Volume:
        """The standard error of each voxel's dose, as a fraction of the dose."""
        return self._on_map("map/rel_std_error")

    @property
    def fluence_map(self) -> Volume:
        """For light in voxels, the fluence of each for each unit of light that is launched."""
        if "cells/bounds_mm" not in self.array_names:
            raise _core.InputError("only a result of light has a fluence map; that of x rays has dose_map")
        values, (low, high) = self.array("cells/fluence_per_mm2"), self.array("cells/bounds_mm").reshape(2, 3)
        if values.ndim != 3:
            raise _core.InputError('the cells are not voxels; their fluence is in array("cells/fluence_per_mm2")')
        size = (high - low) / values.shape[::-1]
        return Volume(values, size, low + size / 2, "1/mm2")

    def image(self, name: str = "total") -> Image:
        """Returns a projection's image, indexed [view, row, column]. Its `geometry` holds the arrays of `views/`."""
        geometry = {one.removeprefix("views/"): self.array(one) for one in self.array_names if one.startswith("views/")}
        return Image.of(self.array(f"images/{name}"), geometry, "" if name.endswith("error") else "eV/photon")

    @property
    def notes(self) -> list[str]:
        """The sentences that say how the doses were found, what was assumed, and why any dose is withheld."""
        return self._core.notes()

    @property
    def warnings(self) -> list[str]:
        """The warnings that the run gave."""
        return self._core.warnings()

    @property
    def protocol(self) -> str:
        """The protocol that was run, as YAML, with all its defaults filled in."""
        return self._core.protocol_yaml()

    @property
    def inputs(self) -> pd.DataFrame:
        """The files that the run read, with their digests."""
        return pd.DataFrame(self._core.inputs())

    @property
    def report(self) -> str:
        """The page report.html."""
        return self._core.file("report.html")

    def save(self, folder: Path, *, force: bool = False) -> None:
        """Writes the folder that `kerma run --out` does. An earlier result there is replaced only with `force`."""
        if self._whole is not None:
            self._whole.save(path_of(folder), force)

    def plot_organs(self, count: int = 20, *, ax: Axes | None = None) -> Axes:
        """Draws the highest organ doses as bars with one standard error, and returns the axes."""
        from ._plots import plot_organs

        return plot_organs(self._highest_doses(count), ax)

    def plot_sections(self, at_mm: Lengths | None = None, *, phantom: Phantom | None = None, **style: Any) -> Figure:
        """Draws the dose map as `Volume.plot_sections` does, over the densities of `phantom` if that is given."""
        if phantom is not None and self.summary.get("arms_up") == 1:
            phantom = phantom._as_in_trunk_scans()
        return self.dose_map.plot_sections(at_mm, over=phantom.densities if phantom else None, **style)

    def __reduce__(self) -> tuple[Any, ...]:
        with tempfile.TemporaryDirectory(prefix="kerma-") as folder:
            self._core.save(folder, False)
            return _unpickled, ({file.name: file.read_bytes() for file in pathlib.Path(folder).iterdir()},)

    def __repr__(self) -> str:
        return "<the result is on MPI rank 0>" if self._whole is None else self._whole.overview().strip("\n")

    def _repr_html_(self) -> str | None:
        if self._whole is None:
            return None
        tables = [self.quantities]
        if "organs/organ" in self.array_names:
            tables.insert(0, self._highest_doses(_ORGANS_SHOWN))
        cells = "".join(table.to_html(float_format="{:.4g}".format, na_rep="") for table in tables)
        notes = "".join(f"<li>{html.escape(text)}</li>" for text in self.warnings + self.notes)
        return f'<div style="display:flex;flex-wrap:wrap;gap:2em;align-items:start">{cells}</div><ul>{notes}</ul>'

    def _highest_doses(self, count: int) -> pd.DataFrame:
        organs = self.organs
        dose = "dose_mGy" if "dose_mGy" in organs and organs["dose_mGy"].notna().any() else "dose_pGy_per_photon"
        return organs[[dose, "rel_std_error", "flags"]].dropna(subset=dose).nlargest(count, dose)

    def _on_map(self, name: str) -> Volume:
        if "dose_map" not in self.array_names:
            raise _core.InputError("the result has no dose map; run it with set={'tally.dose_map': True}")
        values, unit = self._core.array(name)
        return Volume(values, self.array("map/voxel_mm"), self.array("map/first_centre_mm"), unit)


def _signed(values: Any) -> Any:
    """Gives ids and counts the type that pandas reads from a file, in which a difference can be negative."""
    return values.view(np.int64) if isinstance(values, np.ndarray) and values.dtype == np.uint64 else values


def _unpickled(files: dict[str, bytes]) -> Result:
    with tempfile.TemporaryDirectory(prefix="kerma-") as folder:
        for name, contents in files.items():
            pathlib.Path(folder, name).write_bytes(contents)
        return load(folder)


def load(path: Path) -> Result:
    """Reads the folder of a result, or the file of one case of a sweep."""
    return Result(_core.Result.load(path_of(path)))
