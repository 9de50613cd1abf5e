"""Phantoms in memory, which a script can read, edit and scan."""

from __future__ import annotations

import os
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from . import _core
from ._images import is_bare_array, is_image, memory_image
from ._inputs import Inputs, Loaded, Path, path_of
from ._tables import read_table
from ._volume import Lengths, Volume
from ._worker import Worker

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def _loader_options() -> _core.RunnerOptions:
    options = _core.RunnerOptions()
    options.backend = _core.Backend.cpu
    options.host_cache_bytes = 1  # Only the newest phantom is kept, which is the one that a loop edits.
    return options


_loader = Worker(_loader_options(), progress=False)


def _with_placed_arrays(keys: Mapping[str, Any]) -> dict[str, Any]:
    """Gives each plain NumPy array the geometry of the key `voxel_mm`."""
    images = {name: keys[name] for name in _core.Content.__members__ if keys.get(name) is not None}
    bare = [name for name, image in images.items() if is_bare_array(image)]
    if not bare:
        return dict(keys)
    if len(bare) < len(images) or "file" in keys:
        raise _core.InputError(
            f"{bare[0]}: a plain array cannot be matched to an image that has a position; give it as a kerma.Volume, "
            "or as an image of nibabel or SimpleITK"
        )
    if "voxel_mm" not in keys:
        raise _core.InputError(f"{bare[0]}: an array needs voxel_mm, the size of its voxels along x, y and z")
    if len({images[name].shape for name in bare}) > 1:
        raise _core.InputError("the arrays differ in shape: " + ", ".join(f"{n} {images[n].shape}" for n in bare))
    placed = {name: Volume(images[name], keys["voxel_mm"]) for name in bare}
    return {name: value for name, value in keys.items() if name != "voxel_mm"} | placed


def _load(protocol: _core.Protocol, inputs: Inputs, keys: Mapping[str, Any]) -> _core.Phantom:
    protocol = inputs.changed(protocol, {f"phantom.{name}": value for name, value in keys.items()})
    return _loader.call(lambda runner, _: runner.load_phantom(protocol))


def _with_label(table: pd.DataFrame, name: str, material: str | Mapping[str, Any]) -> tuple[int, pd.DataFrame]:
    """Returns an id that the table does not use, and the table with a row for that id."""
    free = next(number for number in range(1, len(table) + 2) if number not in table.index)
    row = {"name": name, **_core.material_columns(Inputs().yaml("material", material))}
    return free, pd.concat([table, pd.DataFrame([row], pd.Index([free], name="id"))])


class Phantom(Loaded):
    """A body that is loaded once, and never changes. `replace` and `paint` return new phantoms.

    `source` is the name of a built-in phantom, a path, a mapping or a CT image. The further arguments are the keys of
    a phantom, as in docs/phantoms.md and docs/import.md. Where such a key takes a file, `labels`, `ct` and `densities`
    also take a `Volume` or an image of nibabel or SimpleITK, and a table may be a DataFrame. A plain NumPy array is
    indexed [z, y, x] like a `Volume`, and needs `voxel_mm`.

        Phantom("adult-female", mass_kg=80, arms="up")
        Phantom(ct=nibabel.load("ct.nii.gz"), labels="segments/", sex="female")
        Phantom(labels=array, voxel_mm=2, table=materials)
    """

    def __init__(self, source: Any = None, /, **keys: Any) -> None:
        if isinstance(source, Mapping):
            source, keys = None, {**source, **keys}
        elif is_image(source) or isinstance(source, np.ndarray):
            is_labels = "labels" not in keys and keys.keys() & {"ct", "table", "names"}
            source, keys = None, {"labels" if is_labels else "ct": source, **keys}
        keys = _with_placed_arrays({name: value for name, value in keys.items() if value is not None})
        inputs = Inputs()
        value = inputs.yaml("phantom", {} if source is None else source)
        self._core = _load(_core.Protocol.parse(f"phantom: {value}", os.getcwd()), inputs, keys)

    @classmethod
    def _of(cls, loaded: _core.Phantom) -> Phantom:
        phantom = object.__new__(cls)
        phantom._core = loaded
        return phantom

    @cached_property
    def _voxels(self) -> _core.PhantomVoxels:
        return _loader.call(lambda runner, _: _core.voxels_of(runner, self._core))

    @property
    def digest(self) -> str:
        """A SHA-256 digest of the phantom's keys and contents."""
        return self._core.digest

    @property
    def labels(self) -> Volume:
        """The label id of each voxel, read-only. For a CT, the array covers the images alone."""
        return Volume(self._voxels.ids(), self._voxels.voxel_mm, self._voxels.first_centre_mm)

    @property
    def table(self) -> pd.DataFrame:
        """A new table of each label's name, density and mass fractions, indexed by its id."""
        table = read_table(self._voxels.table_csv).set_index("id")
        return table.astype({name: float for name in table.columns if name != "name"})

    @property
    def densities(self) -> Volume:
        """The density of each voxel in g/cm3, read-only."""
        values = self._voxels.densities()
        if values is None:
            table = self.table
            of_id = np.zeros(table.index.max() + 1, np.float32)
            of_id[table.index] = table["density_g_cm3"]
            values = of_id[self._voxels.ids()]
            values.flags.writeable = False
        return Volume(values, self._voxels.voxel_mm, self._voxels.first_centre_mm, "g/cm3")

    def replace(
        self, *, labels: Any = None, table: pd.DataFrame | None = None, densities: Any = None, **keys: Any
    ) -> Phantom:
        """Returns the phantom with other labels, another table, other densities or other keys.

        The organs, the skeleton and what is known of a patient are kept. A plain array must have the shape of
        `self.labels`, but an image with a geometry may lie on any grid.
        """
        loaded = self._core
        if labels is not None or table is not None or densities is not None:
            inputs = Inputs()
            new_labels = memory_image("labels", self._on_grid("labels", self.labels if labels is None else labels))
            new_densities = (
                None if densities is None else memory_image("densities", self._on_grid("densities", densities))
            )
            if table is not None and not isinstance(table, pd.DataFrame):
                raise _core.InputError("table: expected a DataFrame, such as an edited copy of phantom.table")
            inputs.text("table", self.table if table is None else table)
            loaded = _loader.call(
                lambda runner, _: _core.edit_phantom(runner, self._core, new_labels, inputs.files[0], new_densities)
            )
        if keys:
            loaded = _load(_core.Protocol.parse("phantom: {}", os.getcwd()).with_phantom(loaded), Inputs(), keys)
        return Phantom._of(loaded)

    def paint(self, where: ArrayLike, name: str, material: str | Mapping[str, Any]) -> Phantom:
        """Returns the phantom with a new label in the voxels where the Boolean array `where` is true.

        `material` is written as in docs/phantoms.md, such as "Ti" or {"formula": "Bi", "density_g_cm3": 0.3}. A name
        that starts with "shield:" makes a shield, which is no part of the body. Any other name makes an organ.
        """
        labels, mask = self.labels.copy(), np.asarray(where)
        if mask.dtype != bool or mask.shape != labels.shape:
            raise _core.InputError(
                f"where: expected Booleans in the shape {labels.shape}, not {mask.dtype} in {mask.shape}"
            )
        if not mask.any():
            raise _core.InputError("where: no voxel is chosen, so nothing would be painted")
        labels[mask], table = _with_label(self.table, name, material)
        return self.replace(labels=labels, table=table)

    def padded(self, voxels: int) -> Phantom:
        """Returns the phantom with so many more voxels of air on each side in x and y, as room for a shield."""
        air, table = _with_label(self.table, "air", "Air, Dry (near sea level)")
        return self.replace(labels=self.labels.padded(voxels, air), table=table)

    def save(self, path: Path, *, force: bool = False) -> None:
        """Writes a phantom file, which the commands can read. An earlier file is replaced only with `force`."""
        _loader.call(lambda runner, _: _core.save_phantom(runner, self._core, path_of(path), force))

    def plot_sections(self, at_mm: Lengths | None = None, **style: Any) -> Figure:
        """Draws the densities as `Volume.plot_sections` does."""
        return self.densities.plot_sections(at_mm, **{"cmap": "gray", "vmin": 0, "vmax": 2, **style})

    def __repr__(self) -> str:
        return f"<kerma.Phantom {self.digest[:16]}>"

    def _as_in_trunk_scans(self) -> Phantom:
        """Returns the body with its arms raised, or itself if its arms are fixed."""
        try:
            return self.replace(arms="up")
        except _core.InputError:
            return self

    def _on_grid(self, key: str, image: Any) -> Any:
        if not is_bare_array(image):
            return image
        own = self.labels
        if image.shape != own.shape:
            raise _core.InputError(f"{key}: the array has the shape {image.shape}, and the phantom {own.shape}")
        return Volume(image, own.voxel_mm, own.first_centre_mm)
