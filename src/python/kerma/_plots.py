"""Draws organ doses and sections with matplotlib, which is imported only when a plot is asked for."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.image import AxesImage

from ._core import InputError
from ._volume import Triple, Volume

# Each section has its name, and the axes that run across it, up it and through it. Axis 0 is x.
_SECTIONS = (("Axial", 0, 1, 2), ("Coronal", 0, 2, 1), ("Sagittal", 1, 2, 0))
_AXIS_LABELS = ("x (mm), right to left", "y (mm), front to back", "z (mm), feet to head")


def plot_organs(organs: pd.DataFrame, ax: Axes | None) -> Axes:
    """Draws a table whose first column is the dose. An organ's flags follow its name."""
    if ax is None:
        ax = plt.subplots(figsize=(6.4, 1 + 0.25 * len(organs)), layout="constrained")[1]
    doses = organs.iloc[:, 0]
    names = [f"{name} ({flags})" if flags else str(name) for name, flags in organs["flags"].items()]
    ax.barh(range(len(organs)), doses, xerr=(doses * organs["rel_std_error"]).fillna(0))
    ax.set_yticks(range(len(organs)), names, parse_math=False)
    ax.set_ylim(len(organs) - 0.4, -0.6)
    ax.set_xlabel(f"Dose ({str(doses.name).removeprefix('dose_').replace('_', ' ')})")
    return ax


def _weighted_centre(volume: Volume) -> Triple:
    weights = np.nan_to_num(np.abs(np.asarray(volume), dtype=np.float32))
    x, y, z = (
        float(np.average(centres.ravel(), weights=weights.sum(others, dtype=float) + np.finfo(float).tiny))
        for centres, others in zip(volume.centres_mm(), ((0, 1), (0, 2), (1, 2)), strict=True)
    )
    return x, y, z


def _usual_highest(volume: Volume) -> float:
    """Returns the top of the colour scale. The few highest voxels of a raw map are noise in the air."""
    values = np.asarray(volume, np.float32)
    return float(np.percentile(values[values > 0], 98)) if (values > 0).any() else 1.0


def _draw(ax: Axes, volume: Volume, axes: tuple[int, int, int], at_mm: Triple, style: dict[str, Any]) -> AxesImage:
    across, up, through = axes
    size, counts = np.array(volume.voxel_mm), np.array(volume.shape[::-1])
    low = np.array(volume.first_centre_mm) - size / 2
    high = low + size * counts
    if not low[through] <= at_mm[through] <= high[through]:
        raise InputError(f"at_mm: {'xyz'[through]} must lie from {low[through]:g} to {high[through]:g} mm")
    index = min(int((at_mm[through] - low[through]) / size[through]), counts[through] - 1)
    section = np.asarray(volume).take(index, 2 - through)
    return ax.imshow(section, origin="lower", extent=(low[across], high[across], low[up], high[up]), **style)


def plot_sections(volume: Volume, at_mm: Triple | None, over: Volume | None, style: dict[str, Any]) -> Figure:
    """Draws three sections as a radiologist sees them, with the patient's left on the right."""
    at_mm = at_mm or _weighted_centre(volume)
    figure, panels = plt.subplots(1, 3, figsize=(11, 4.5), layout="constrained")
    if "norm" not in style:
        style = {"vmin": float(np.nanmin(volume)), "vmax": _usual_highest(volume), **style}
    style = {"cmap": "inferno", "alpha": 1 if over is None else 0.65, "interpolation": "nearest", **style}
    for ax, (name, across, up, through) in zip(panels, _SECTIONS, strict=True):
        if over is not None:
            _draw(ax, over, (across, up, through), at_mm, {"cmap": "gray", "vmin": 0, "vmax": 2})
        drawn = _draw(ax, volume, (across, up, through), at_mm, style)
        ax.set_title(f"{name}, {'xyz'[through]} = {at_mm[through]:.0f} mm")
        ax.set(xlabel=_AXIS_LABELS[across], ylabel=_AXIS_LABELS[up])
        ax.locator_params(nbins=4)
        # Of a whole body, only as much is shown as its width allows.
        low, high = ax.get_ylim()
        reach = 0.9 * volume.shape[2] * volume.voxel_mm[0]
        if up == 2:
            ax.set_ylim(max(low, at_mm[2] - reach), min(high, at_mm[2] + reach))
    panels[0].invert_yaxis()
    figure.colorbar(drawn, ax=panels, label=volume.unit)
    return figure
