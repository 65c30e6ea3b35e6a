"""A depth image and a camera's calibration, from files."""

import json
import re
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
from PIL import Image

from cape_model.config.files import parse_yaml
from cape_model.core.depth import DepthView, Intrinsics
from cape_model.core.errors import CapeError, first_line
from cape_model.core.geometry import Array, Size
from cape_model.core.limits import MAX_SETTINGS_MEGABYTES, check_image_size
from cape_model.core.text_files import read_text
from cape_model.recording.depth import to_metres

# The names in `camera_calibration`'s files, and librealsense's, for those of `CameraInfo`.
_SYNONYMS = {
    "image_width": "width", "image_height": "height", "camera_matrix": "k",
    "distortion_coefficients": "d", "rectification_matrix": "r", "projection_matrix": "p",
    "ppx": "cx", "ppy": "cy",
}  # fmt: skip
_PINHOLE = ("fx", "fy", "cx", "cy")
_WINDOW = ("x_offset", "y_offset", "width", "height", "do_rectify")


def read_depth_view(
    depth: Path, camera: Path, image_size: Size, *, rectified: bool = False
) -> DepthView:
    """Read both for a photo of this size, or raise `CapeError`."""
    intrinsics = read_camera(camera, image_size, rectified=rectified)
    return DepthView(read_depth(depth), intrinsics, image_size).checked()


def read_depth(path: Path) -> Array:
    """Return metres, from a PNG, a TIFF or a `.npy` of whole millimetres or float metres."""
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
        return to_metres(np.asarray(samples))
    except (OSError, ValueError, EOFError, Image.DecompressionBombError, CapeError) as error:
        raise CapeError(f"{path}: {first_line(error)}") from error


def read_camera(path: Path, image_size: Size, *, rectified: bool = False) -> Intrinsics:
    """Read JSON or YAML: `fx`, `fy`, `cx` and `cy`; a `CameraInfo`; or a calibration file."""
    text = read_text(path, MAX_SETTINGS_MEGABYTES)
    try:
        is_json = "".join(text.split()).startswith('{"')
        # `ros2 topic echo` ends each message with a document separator.
        first = re.split(r"(?m)^---\s*$", text.lstrip("-\n"))[0]
        found = json.loads(text) if is_json else parse_yaml(first)
        if not isinstance(found, dict):
            raise CapeError("expected a camera's calibration, in JSON or YAML")
        intrinsics = Intrinsics.of(_camera_info(found, image_size), rectified=rectified)
    except (ValueError, OverflowError, TypeError, RecursionError, CapeError) as error:
        raise CapeError(f"{path}: {first_line(error)}") from error
    if intrinsics is None:
        raise CapeError(f"{path}: expected fx, fy, cx and cy, or a calibrated k or camera_matrix")
    if min(intrinsics.focal) < 0.05:
        raise CapeError(f"{path}: the focal length must be in pixels")
    if (
        not {"width", "image_width"} & set(found)
        and max(abs(c - 0.5) for c in intrinsics.centre) > 0.15
    ):
        raise CapeError(f"{path}: is for an image of another size; give its width and height")
    return intrinsics


def _camera_info(found: dict[Any, Any], image_size: Size) -> SimpleNamespace:
    fields = {_SYNONYMS.get(str(k).lower(), str(k).lower()): v for k, v in found.items()}
    if all(name in fields for name in _PINHOLE):
        fx, fy, cx, cy = (fields[name] for name in _PINHOLE)
        fields["k"] = [fx, 0, cx, 0, fy, cy, 0, 0, 1]
    matrices = {name: fields.get(name) or () for name in "kdrp"}
    window = dict(fields.get("roi") or {})
    return SimpleNamespace(
        **{name: m.get("data", ()) if isinstance(m, dict) else m for name, m in matrices.items()},
        width=int(fields.get("width", image_size[0])),
        height=int(fields.get("height", image_size[1])),
        distortion_model=fields.get("distortion_model", ""),
        binning_x=int(fields.get("binning_x", 0)),
        binning_y=int(fields.get("binning_y", 0)),
        roi=SimpleNamespace(**{name: int(window.get(name, 0)) for name in _WINDOW}),
    )
