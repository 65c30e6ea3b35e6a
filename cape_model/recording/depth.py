"""Decodes depth images and camera info."""

import struct
from typing import Any

import cv2
import numpy as np

from cape_model.core.errors import CapeError
from cape_model.core.geometry import Array
from cape_model.core.limits import check_image_size
from cape_model.recording.camera import is_compressed, unpack

CAMERA_INFO_TYPES = ("sensor_msgs/msg/CameraInfo",)

_PNG = b"\x89PNG\r\n\x1a\n"
_HEADER = struct.Struct("<iff")  # compressedDepth's: the format, and two quantisation constants.


def camera_info_topic_of(image_topic: str) -> str:
    """Return where ROS cameras publish their `CameraInfo`: beside the image."""
    namespace, slash, _ = image_topic.removesuffix("/compressed").rpartition("/")
    return f"{namespace}{slash}camera_info"


def decode_depth(message: Any) -> Array:
    """Return metres, with NaN where the camera measured nothing."""
    if is_compressed(message):
        metres = _decompress(message)
    elif message.encoding in ("16UC1", "mono16"):
        metres = unpack(message) / np.float32(1000)
    elif message.encoding == "32FC1":
        metres = unpack(message)
    else:
        raise CapeError(f"encoding '{message.encoding}' is not a depth encoding: 16UC1 or 32FC1")
    return np.where(np.isfinite(metres) & (metres > 0), metres, np.nan)


def _decompress(message: Any) -> Array:
    data = bytes(message.data)
    png = data if data.startswith(_PNG) else data[_HEADER.size :]
    if not png.startswith(_PNG) or len(png) < 24:
        raise CapeError(f"'{message.format}' holds no PNG; RVL and JPEG depth cannot be read")
    check_image_size(*struct.unpack_from(">II", png, 16))
    samples = cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_UNCHANGED)
    if samples is None or samples.dtype != np.uint16 or samples.ndim != 2:
        raise CapeError("the compressed depth image is no whole 16-bit PNG")
    if not message.format.startswith("32FC1"):
        return samples / np.float32(1000)
    _, scale, offset = _HEADER.unpack_from(data)  # Floats are stored as quantised inverse depth.
    return scale / (np.where(samples == 0, np.nan, samples) - offset)
