"""A depth image and a camera's calibration, from files."""

import json
import re
from pathlib import Path
from typing import Annotated, Any
from xml.etree import ElementTree

import numpy as np
from PIL import Image
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from cape_model.core.depth import DepthView, Intrinsics
from cape_model.core.errors import CapeError, describe_invalid, first_line
from cape_model.core.geometry import Array, Size
from cape_model.core.limits import MAX_SETTINGS_MEGABYTES, check_image_size
from cape_model.core.text_files import read_text
from cape_model.core.yaml_files import parse_yaml
from cape_model.recording.depth import MILLIMETRE, to_metres

# The names that `camera_calibration`, OpenCV's samples and librealsense have for ours, in lower
# case and without underscores.
_SYNONYMS = {
    "imagewidth": "width", "imageheight": "height", "cameramatrix": "k", "mtx": "k",
    "distortioncoefficients": "d", "distcoeffs": "d", "distcoeff": "d", "dist": "d",
    "rectificationmatrix": "r", "projectionmatrix": "p", "ppx": "cx", "ppy": "cy",
}  # fmt: skip
_MATRIX_LENGTHS = {"k": 9, "r": 9, "p": 12}


def _flattened(matrix: Any) -> Any:
    """Take the numbers of a list, of rows, or of `data` beside `rows` and `cols`."""
    matrix = matrix.get("data") if isinstance(matrix, dict) else matrix
    if not isinstance(matrix, list):
        return matrix or []
    return [number for row in matrix for number in (row if isinstance(row, list) else [row])]


_Matrix = Annotated[list[float], BeforeValidator(_flattened)]
_Pixels = Annotated[int, Field(ge=0, le=10**6)]


class _Window(BaseModel):
    x_offset: _Pixels = 0
    y_offset: _Pixels = 0
    width: _Pixels = 0
    height: _Pixels = 0
    do_rectify: bool = False


class _CameraFile(BaseModel):
    """The fields of a `CameraInfo`, and the four numbers that may stand for its `k`."""

    model_config = ConfigDict(allow_inf_nan=False)

    width: _Pixels
    height: _Pixels
    fx: float = Field(default=0, gt=0)
    fy: float = Field(default=0, gt=0)
    cx: float = 0
    cy: float = 0
    k: _Matrix = []
    d: _Matrix = []
    r: _Matrix = []
    p: _Matrix = []
    distortion_model: str | None = ""
    fisheye_model: bool = False
    binning_x: _Pixels = 0
    binning_y: _Pixels = 0
    roi: _Window | None = None


def read_depth_view(
    depth: Path,
    camera: Path,
    image_size: Size,
    *,
    rectified: bool = False,
    unit: float = MILLIMETRE,
) -> DepthView:
    """Read both for a photo of this size, or raise `CapeError`."""
    intrinsics = read_camera(camera, image_size, rectified=rectified)
    return DepthView(read_depth(depth, unit), intrinsics, image_size).if_it_fits()


def read_depth(path: Path, unit: float = MILLIMETRE) -> Array:
    """Return metres, from a PNG, a TIFF or a `.npy` of integers in `unit` or float metres."""
    try:
        if path.suffix.lower() == ".npy":
            samples = np.load(path, mmap_mode="r")
        else:
            with Image.open(path) as image:
                check_image_size(*image.size)
                samples = np.asarray(image)
        samples = samples[..., 0] if samples.shape[2:] == (1,) else samples
        if samples.ndim != 2 or samples.dtype.kind not in "uif" or samples.itemsize < 2:
            raise CapeError("expected one channel of 16-bit millimetres or float metres")
        check_image_size(*samples.shape[::-1])
        return to_metres(np.asarray(samples), unit)
    except (OSError, ValueError, EOFError, Image.DecompressionBombError, CapeError) as error:
        raise CapeError(f"{path}: {first_line(error)}") from error


def read_camera(path: Path, image_size: Size, *, rectified: bool = False) -> Intrinsics:
    """Read `fx`, `fy`, `cx` and `cy`; a `CameraInfo`; or a calibration by ROS or OpenCV."""
    text = read_text(path, MAX_SETTINGS_MEGABYTES)
    try:
        found = _parsed(text)
        if not isinstance(found, dict):
            raise CapeError("expected a camera's calibration, in JSON or YAML")
        intrinsics = Intrinsics.of(_camera_info(found, image_size), rectified=rectified)
    except (ValueError, ElementTree.ParseError, RecursionError, CapeError) as error:
        raise CapeError(f"{path}: {first_line(error)}") from error
    if intrinsics is None:
        raise CapeError(f"{path}: expected fx, fy, cx and cy, or a calibrated k or camera_matrix")
    if min(intrinsics.focal) < 0.05:
        raise CapeError(f"{path}: the focal length must be in pixels")
    has_size = "width" in map(_our_name, found)
    if not has_size and max(abs(share - 0.5) for share in intrinsics.centre) > 0.15:
        raise CapeError(f"{path}: is for an image of another size; give its width and height")
    return intrinsics


def _parsed(text: str) -> Any:
    if "".join(text.split()).startswith('{"'):
        return json.loads(text)
    if "<opencv_storage>" in text:
        return {
            entry.tag: entry.findtext("data", "").split() or (entry.text or "").strip('" \n')
            for entry in ElementTree.fromstring(text)
        }
    # OpenCV's first line and its tags are not YAML's. `ros2 topic echo` ends a message with "---".
    plain = re.sub(r"%YAML[: ]1\.\d|!!opencv-\w+", "", text)
    documents = re.split(r"(?m)^---\s*$", plain)
    return next(filter(None, map(parse_yaml, documents)), None)


def _our_name(key: Any) -> str:
    return _SYNONYMS.get(str(key).lower().replace("_", ""), str(key).lower())


def _camera_info(found: dict[Any, Any], image_size: Size) -> _CameraFile:
    """A fault is named by its key as the file spells it."""
    keys = {_our_name(key): key for key in found}
    size = {"width": image_size[0], "height": image_size[1]}
    try:
        info = _CameraFile.model_validate(size | {name: found[key] for name, key in keys.items()})
    except ValidationError as error:
        name = str(error.errors()[0]["loc"][0])
        raise CapeError(describe_invalid(error).replace(name, str(keys[name]), 1)) from error
    for name, length in _MATRIX_LENGTHS.items():
        if (count := len(getattr(info, name))) not in (0, length):
            raise CapeError(f"'{keys[name]}': expected {length} numbers, and it has {count}")
    if {"fx", "fy", "cx", "cy"} <= keys.keys():
        info.k = [info.fx, 0, info.cx, 0, info.fy, info.cy, 0, 0, 1]
    info.distortion_model = "equidistant" if info.fisheye_model else info.distortion_model or ""
    return info
