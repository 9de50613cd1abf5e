"""Hands the images of NumPy, nibabel and SimpleITK to the library, each with its place in the patient.

Neither of the last two libraries is imported here. A caller who has one of their images has imported it already.
"""

import sys
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._volume import LPS_TO_RAS, Volume


@dataclass
class _Placed:
    values: NDArray[Any]  # The array is indexed [k, j, i].
    step_mm: NDArray[Any]  # The rows lead from one voxel to the next along i, j and k, in the phantom's axes.
    first_centre_mm: Any
    is_oriented: bool = True
    nifti_extension: str = ""


def _is_a(value: object, module: str, name: str) -> bool:
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], name))


def _is_nibabel(value: object) -> bool:
    return _is_a(value, "nibabel.spatialimages", "SpatialImage")


def is_image(value: object) -> bool:
    """Whether the value is an array of voxels, with or without a geometry."""
    return (
        (isinstance(value, np.ndarray) and value.ndim > 2) or _is_nibabel(value) or _is_a(value, "SimpleITK", "Image")
    )


def is_bare_array(value: object) -> bool:
    """Whether the value is a NumPy array that does not say where it lies."""
    return isinstance(value, np.ndarray) and not (isinstance(value, Volume) and value.geometry)


def _of_nibabel(key: str, image: Any) -> _Placed:
    if len(image.shape) < 3 or np.prod(image.shape[3:]) != 1:
        raise _core.InputError(f"{key}: the image has the shape {image.shape}, which is not that of one volume")
    header = image.header
    values = np.asarray(image.dataobj).reshape(image.shape[:3]).T
    is_nifti = hasattr(header, "get_sform")
    mm = {"meter": 1e3, "micron": 1e-3}.get(header.get_xyzt_units()[0], 1.0) if is_nifti else 1.0
    extension = "".join(one.get_content().decode(errors="replace") for one in _text_extensions(header))
    # nibabel makes up a mirrored orientation for a header that gives none.
    has_no_orientation = (
        header["sform_code"] == header["qform_code"] == 0 if is_nifti else _is_a(image, "nibabel", "AnalyzeImage")
    )
    if image.affine is None or (has_no_orientation and np.allclose(image.affine, header.get_base_affine())):
        return _Placed(values, mm * np.diag(header.get_zooms()[:3]), None, False, extension)
    affine = mm * (LPS_TO_RAS @ image.affine)[:3]
    return _Placed(values, affine[:, :3].T, affine[:, 3].tolist(), True, extension)


def _text_extensions(header: Any) -> list[Any]:
    return [one for one in getattr(header, "extensions", ()) if isinstance(one.get_content(), bytes)]


def _of_simpleitk(key: str, image: Any) -> _Placed:
    if image.GetDimension() != 3 or image.GetNumberOfComponentsPerPixel() != 1:
        raise _core.InputError(f"{key}: the image must have 3 dimensions, and one number in each voxel")
    steps = np.reshape(image.GetDirection(), (3, 3)) * image.GetSpacing()
    return _Placed(sys.modules["SimpleITK"].GetArrayViewFromImage(image), steps.T, image.GetOrigin())


def _placed(key: str, image: Any) -> _Placed:
    if is_bare_array(image):
        raise _core.InputError(f"{key}: this array has no geometry; give it as kerma.Volume(array, voxel_mm)")
    if isinstance(image, Volume):
        return _Placed(np.asarray(image), np.diag(image.voxel_mm), image.first_centre_mm)
    return _of_nibabel(key, image) if _is_nibabel(image) else _of_simpleitk(key, image)


def _readable(key: str, values: NDArray[Any]) -> NDArray[Any]:
    """Returns the values in a type that the library reads. Most arrays are returned as they are."""
    if values.dtype.kind not in "biuf":
        raise _core.InputError(f"{key}: the array is of the type {values.dtype}, not of whole or real numbers")
    if values.dtype.kind == "b":
        return values.view(np.uint8)
    if values.dtype.kind == "f" and values.itemsize not in (4, 8):
        return values.astype(np.float32 if values.itemsize < 4 else np.float64)
    return np.require(values, values.dtype.newbyteorder("="), "A")


def memory_image(key: str, image: Any) -> _core.MemoryFile:
    """Copies the image that is the value of this key of a phantom."""
    content = _core.Content.__members__.get(key.rpartition(".")[2].lower())
    if content is None:
        raise _core.InputError(f"{key}: an image can only be a phantom's {', '.join(_core.Content.__members__)}")
    placed = _placed(key, image)
    return _core.MemoryFile.of_image(
        _readable(key, placed.values),
        content,
        placed.step_mm.astype(float).tolist(),
        placed.first_centre_mm,
        placed.is_oriented,
        placed.nifti_extension,
    )
