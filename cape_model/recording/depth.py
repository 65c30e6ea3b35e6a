"""Decodes depth images and camera info."""

import re
import struct
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from cape_model.core.depth import MAX_DEPTH, MIN_DEPTH
from cape_model.core.errors import CapeError
from cape_model.core.geometry import Array
from cape_model.core.limits import check_image_size
from cape_model.recording.camera import is_compressed, unpack

CAMERA_INFO_TYPES = ("sensor_msgs/msg/CameraInfo",)
MILLIMETRE = 0.001

_NO_RETURN = 65535  # Drivers write this, or the largest float, for what is out of range.
_PNG = b"\x89PNG\r\n\x1a\n"
_HEADER = struct.Struct("<iff")  # compressedDepth's: the format, and two quantisation constants.


def camera_info_topic_of(image_topic: str) -> str:
    """Return where ROS cameras publish their `CameraInfo`: beside the image."""
    namespace, slash, _ = re.sub("/compressed(Depth)?$", "", image_topic).rpartition("/")
    return f"{namespace}{slash}camera_info"


def is_rectified(image_topic: str) -> bool:
    """Go by ROS's names: `image_rect`, `image_rect_color`, `rect/image`, `rectified`."""
    return bool(re.search(r"(?<![a-z])(rect|rectified|undistorted)(?![a-z])", image_topic))


def decode_depth(message: Any, unit: float = MILLIMETRE) -> Array:
    """Return metres, with NaN where the camera measured nothing, or raise `CapeError`."""
    if is_compressed(message):
        return to_metres(_decompress(message), unit)
    if message.encoding not in ("16UC1", "mono16", "32FC1"):
        raise CapeError(f"encoding '{message.encoding}' is not a depth encoding: 16UC1 or 32FC1")
    return to_metres(unpack(message), unit)


def to_metres(samples: NDArray[Any], unit: float = MILLIMETRE) -> Array:
    """Read integers in `unit`, and floats as metres. Raises `CapeError` if they cannot be."""
    is_float = samples.dtype.kind == "f"
    measured = (samples > 0) & (samples < _NO_RETURN)
    metres = np.where(measured, samples, np.float32("nan")) / np.float32(
        1 if is_float else 1 / unit
    )
    some = metres[measured][:: max(np.count_nonzero(measured) // 2000, 1)]
    if not len(some):
        raise CapeError("the depth image holds no measurement")
    typical = float(np.median(some))
    if not MIN_DEPTH <= typical <= MAX_DEPTH:
        integers = "integers must be millimetres, or in space.depth_unit"
        rule = "floats must be metres" if is_float else integers
        raise CapeError(f"the depth image puts the scene {typical:.4g} m away: {rule}")
    metres[metres > MAX_DEPTH] = np.nan
    return metres


def _decompress(message: Any) -> NDArray[Any]:
    data = bytes(message.data)
    png = data if data.startswith(_PNG) else data[_HEADER.size :]
    if not png.startswith(_PNG) or len(png) < 24:
        raise CapeError(f"'{message.format}' holds no PNG; RVL and JPEG depth cannot be read")
    check_image_size(*struct.unpack_from(">II", png, 16))
    samples = cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_UNCHANGED)
    if samples is None or samples.dtype != np.uint16 or samples.ndim != 2:
        raise CapeError("the compressed depth image is no whole 16-bit PNG")
    if not message.format.startswith("32FC1"):
        return samples
    _, scale, offset = _HEADER.unpack_from(data)  # Floats are stored as quantised inverse depth.
    return scale / (np.where(samples == 0, np.nan, samples) - offset)
