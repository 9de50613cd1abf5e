"""NumPy arrays that know where they lie."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._core import InputError

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from typing_extensions import Self

Triple = tuple[float, float, float]
Lengths = float | Sequence[float] | NDArray[Any]
AnImage = TypeVar("AnImage", bound="Image")

# NIfTI's x and y point to the right and forwards, which is opposite to the phantom's axes.
LPS_TO_RAS = np.diag([-1.0, -1.0, 1.0, 1.0])


def triple(name: str, values: Lengths) -> Triple:
    """Returns x, y and z from three numbers, or from one that stands for all."""
    try:
        x, y, z = np.broadcast_to(np.asarray(values, float), 3).tolist()
    except (TypeError, ValueError):
        raise InputError(f"{name}: expected one number, or three for x, y and z, not {values!r}") from None
    return x, y, z


def _placed(kind: type[AnImage], values: ArrayLike, geometry: Mapping[str, Any], unit: str) -> AnImage:
    image = np.asarray(values).view(kind)
    image.geometry, image.unit = geometry, unit
    return image


class Image(np.ndarray[Any, Any]):
    """An array with the attributes `geometry`, a mapping that says where its pixels lie, and `unit`.

    Copies and arithmetic keep the geometry. Slices are plain arrays. After any other change of the layout, such as a
    transposition, the geometry is empty, since it would be wrong.
    """

    geometry: Mapping[str, Any] = {}
    unit: str = ""

    @classmethod
    def of(cls, values: ArrayLike, geometry: Mapping[str, Any], unit: str = "") -> Self:
        """Returns a view of the values that has this geometry."""
        return _placed(cls, values, geometry, unit)

    def __getitem__(self, key: Any) -> Any:
        return np.asarray(self)[key]

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        # NumPy gives no context for a reduction, or for a function that has rearranged the values.
        others = [one for one in (context[1] if context else ()) if isinstance(one, Image)]
        if others and array.shape == self.shape and all(self._lies_as(one) for one in others):
            if array is not self:
                return self.of(array, self.geometry)
            self.unit = ""
            return self
        return np.asarray(array)[()]

    def __reduce__(self) -> Any:
        return _placed, (type(self), np.asarray(self), dict(self.geometry), self.unit)

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: Any) -> Self:
        return self.copy()

    def copy(self, order: Any = "C") -> Self:
        """Returns a copy that can be written to, with the same geometry."""
        return self.of(np.asarray(self).copy(order), self.geometry, self.unit)

    def astype(self, *args: Any, **kwargs: Any) -> Any:
        """Returns the values in another type, with the same geometry."""
        return self.of(np.asarray(self).astype(*args, **kwargs), self.geometry, self.unit)

    def _lies_as(self, other: Image) -> bool:
        return self.geometry.keys() == other.geometry.keys() and all(
            np.array_equal(value, other.geometry[name]) for name, value in self.geometry.items()
        )


class Volume(Image):
    """An array of voxels, indexed [z, y, x]. x points to the patient's left, y posterior and z to the head.

    `voxel_mm` is one length or those along x, y and z. `first_centre_mm` is the x, y and z of voxel [0, 0, 0]; by
    default the array is centred on the origin. The values are not copied.
    """

    def __new__(
        cls, values: ArrayLike, voxel_mm: Lengths, first_centre_mm: Lengths | None = None, unit: str = ""
    ) -> Self:
        if np.ma.is_masked(values):
            raise InputError("the array has masked voxels; fill them with the value that they should have")
        shape, size = np.shape(values), triple("voxel_mm", voxel_mm)
        if len(shape) != 3:
            raise InputError(f"the array has {len(shape)} dimensions, but voxels have 3")
        if not min(size) > 0:
            raise InputError(f"voxel_mm: {voxel_mm} is not above 0; to turn an axis round, flip the array")
        if first_centre_mm is None:
            first_centre_mm = (1 - np.array(shape[::-1])) * size / 2
        return cls.of(values, {"voxel_mm": size, "first_centre_mm": triple("first_centre_mm", first_centre_mm)}, unit)

    @property
    def voxel_mm(self) -> Triple:
        """The size of a voxel along x, y and z."""
        return self._place("voxel_mm")

    @property
    def first_centre_mm(self) -> Triple:
        """The x, y and z of the centre of voxel [0, 0, 0]."""
        return self._place("first_centre_mm")

    def centres_mm(self) -> tuple[NDArray[np.float64], ...]:
        """Returns the x, the y and the z of the voxels' centres, shaped so that they broadcast against the array."""
        return tuple(
            (first + size * np.arange(count)).reshape((-1,) + (1,) * axis)
            for axis, (first, size, count) in enumerate(
                zip(self.first_centre_mm, self.voxel_mm, self.shape[::-1], strict=True)
            )
        )

    def padded(self, voxels: int, value: float = 0) -> Volume:
        """Returns a copy with so many more voxels of this value on each side in x and y. The others stay in place."""
        values = np.pad(np.asarray(self), ((0, 0), (voxels, voxels), (voxels, voxels)), constant_values=value)
        first = np.subtract(self.first_centre_mm, np.multiply(self.voxel_mm, (voxels, voxels, 0)))
        return Volume(values, self.voxel_mm, first, self.unit)

    def on_grid_of(self, other: Volume, outside: float = 0) -> Volume:
        """Returns the values at the centres of another volume's voxels, and `outside` where this one has none."""
        padded = np.pad(np.asarray(self), 1, constant_values=outside)
        x, y, z = (
            np.clip(np.floor((centres - first) / size + 1.5), 0, count + 1).astype(int)
            for centres, first, size, count in zip(
                other.centres_mm(), self.first_centre_mm, self.voxel_mm, self.shape[::-1], strict=True
            )
        )
        return Volume(padded[z, y, x], other.voxel_mm, other.first_centre_mm, self.unit)

    def to_nibabel(self) -> Any:
        """Returns a nibabel image of the voxels, in the same place in the patient."""
        import nibabel

        affine = np.diag([*self.voxel_mm, 1.0])
        affine[:3, 3] = self.first_centre_mm
        values = self._numbers().T
        image = nibabel.Nifti1Image(values, LPS_TO_RAS @ affine, dtype=values.dtype)
        image.header.set_xyzt_units("mm")
        return image

    def to_simpleitk(self) -> Any:
        """Returns a SimpleITK image of the voxels, in the same place in the patient."""
        import SimpleITK

        image = SimpleITK.GetImageFromArray(self._numbers())
        image.SetSpacing(self.voxel_mm)
        image.SetOrigin(self.first_centre_mm)
        return image

    def plot_sections(self, at_mm: Lengths | None = None, *, over: Volume | None = None, **style: Any) -> Figure:
        """Draws the axial, coronal and sagittal sections through the point x, y, z, and returns the figure.

        The default point is the mean position, weighted by the values. `over` is drawn beneath them in grey. Further
        arguments, such as `cmap` and `vmax`, go to matplotlib's imshow.
        """
        from ._plots import plot_sections

        return plot_sections(self, None if at_mm is None else triple("at_mm", at_mm), over, style)

    def _numbers(self) -> NDArray[Any]:
        values = np.asarray(self)
        return values.view(np.uint8) if values.dtype == bool else values

    def _place(self, name: str) -> Triple:
        if name not in self.geometry:
            raise AttributeError(f"this array was rearranged, so it has no {name}; give one with kerma.Volume")
        place: Triple = self.geometry[name]
        return place
