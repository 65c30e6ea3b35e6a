"""Decodes `sensor_msgs` images, whether rclpy or a bag reader made the message."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rosbags.image.image import Format, ImageError, convert_color, to_cvtype

from cape_model.core.errors import CapeError
from cape_model.core.images import Pixels, decode_image
from cape_model.core.limits import check_image_size

IMAGE_TYPES = ("sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage")

# Publishers that let cv_bridge pass an OpenCV image through send these.
_OPENCV_NAMES = {"8UC1": "mono8", "8UC3": "bgr8", "8UC4": "bgra8"}
_DEPTH_ENCODINGS = ("16UC1", "32FC1")
_PLANAR = ("nv12", "nv21")


def nanoseconds(stamp: Any) -> int:
    """Read a `builtin_interfaces/Time`."""
    return int(stamp.sec) * 1_000_000_000 + int(stamp.nanosec)


def is_compressed(message: Any) -> bool:
    """Tell a `CompressedImage` from an `Image`."""
    return hasattr(message, "format")


def is_depth(message: Any) -> bool:
    """Tell a depth image from a picture, by its encoding."""
    if is_compressed(message):
        return "compressedDepth" in message.format or message.format.startswith(_DEPTH_ENCODINGS)
    return message.encoding in _DEPTH_ENCODINGS


@dataclass(frozen=True)
class Frame:
    """A camera's message, kept as it came until its pixels are needed."""

    message: Any

    @property
    def stamp(self) -> int:
        """In nanoseconds, on the camera's clock."""
        return nanoseconds(self.message.header.stamp)

    @property
    def nbytes(self) -> int:
        return len(self.message.data)

    def ensure_stamp(self, seconds: float) -> None:
        """Stamp the message if the camera did not: an answer names its frame by the stamp."""
        if self.stamp == 0:
            stamp = self.message.header.stamp
            stamp.sec, stamp.nanosec = divmod(round(seconds * 1e6) * 1000, 1_000_000_000)

    def pixels(self) -> Pixels:
        """Decode to RGB, or raise `CapeError`."""
        message = self.message
        if is_depth(message):
            raise CapeError("this is a depth image, not a colour image")
        if is_compressed(message):
            return decode_image(message.data)
        encoding = _OPENCV_NAMES.get(message.encoding, message.encoding)
        samples = unpack(message)
        if to_cvtype(encoding)[1] == Format.GENERIC:
            raise CapeError(f"encoding '{encoding}' does not say what its colours are")
        try:
            return np.array(convert_color(samples, encoding, "rgb8"), dtype=np.uint8)
        except Exception as error:  # OpenCV's, for a size that the encoding cannot have.
            size = f"{message.width}x{message.height}"
            raise CapeError(f"cannot decode a {size} image of encoding '{encoding}'") from error


def unpack(message: Any) -> NDArray[Any]:
    """Return a raw image's samples, without row padding and in this machine's byte order."""
    width, height, step = int(message.width), int(message.height), int(message.step)
    check_image_size(width, height)
    try:
        _, _, sample_type, channels = to_cvtype(message.encoding)
    except ImageError as error:
        raise CapeError(f"unknown image encoding '{message.encoding}'") from error
    sample = np.dtype(sample_type).newbyteorder(">" if message.is_bigendian else "<")
    data = np.frombuffer(message.data, np.uint8)
    row_bytes = width * channels * sample.itemsize
    rows = height
    if message.encoding in _PLANAR:  # Half as many rows of chroma follow those of luma.
        rows = height * 3 // 2
        if step * rows > len(data) >= width * rows:
            step = width  # Some drivers give data size / height as the step.
    step = step or row_bytes
    if step < row_bytes or len(data) < step * rows:
        raise CapeError(
            f"a {width}x{height} {message.encoding} image with step {step} needs"
            f" {max(step, row_bytes) * rows} bytes in rows of {row_bytes}, and has {len(data)}"
        )
    packed = np.ascontiguousarray(data[: step * rows].reshape(rows, step)[:, :row_bytes])
    samples = packed.view(sample).astype(sample_type, copy=False)
    return samples if channels == 1 else samples.reshape(rows, width, channels)
