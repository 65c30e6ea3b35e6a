"""Decodes `sensor_msgs` images, whether rclpy or a bag reader made the message."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from rosbags.image.image import Format, ImageError, convert_color, to_cvtype

from cape_model.core.errors import CapeError
from cape_model.core.geometry import Size
from cape_model.core.images import Pixels, decode_image, to_eight_bits
from cape_model.core.limits import check_image_size

IMAGE_TYPES = ("sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage")
JUMP = 10**9
"""Nanoseconds. A stamp that is further behind the one before it is of a clock that jumped back."""

# Publishers that let cv_bridge pass an OpenCV image through send these.
_OPENCV_NAMES = {
    **{"8UC1": "mono8", "8UC3": "bgr8", "8UC4": "bgra8"},
    **{"16UC3": "bgr16", "16UC4": "bgra16"},
}
_CODECS = ("jpeg", "jpg", "mjpeg", "png", "tiff", "webp")
_DEPTH_ENCODINGS = ("16UC1", "32FC1")
_PLANAR = ("nv12", "nv21")


def nanoseconds(stamp: Any) -> int:
    """Read a `builtin_interfaces/Time`."""
    return int(stamp.sec) * 1_000_000_000 + int(stamp.nanosec)


def is_compressed(message: Any) -> bool:
    """Tell a `CompressedImage` from an `Image`."""
    return hasattr(message, "format")


class CompressedFormat(NamedTuple):
    """What a `CompressedImage`'s `format` says. Each part may be empty."""

    original: str
    """The camera's encoding."""
    codec: str
    stored: str
    """The encoding of the array that the encoder was given."""


def parse_format(text: str) -> CompressedFormat:
    """Read "rgb8; jpeg compressed bgr8", "16UC1; compressedDepth png" or a bare "jpeg"."""
    original, _, rest = (part.strip() for part in text.rpartition(";"))
    words = [word.removeprefix("image/") for word in rest.lower().split()]
    codec = next((word for word in words if not word.startswith("compressed")), "")
    if "compressed" not in words:
        return CompressedFormat(original, codec, original if "bayer_" in original else "")
    stored = words[words.index("compressed") + 1 :]
    return CompressedFormat(original, codec, stored[0] if stored else original)


def is_sixteen_bit_grey(message: Any) -> bool:
    """Say whether an image is `mono16`, which is a grey camera's or depth in millimetres."""
    if not is_compressed(message):
        return message.encoding == "mono16"
    start = bytes(message.data[:26])  # A PNG's header ends with its bits and its colour type.
    is_png = start.startswith(b"\x89PNG")
    return (
        start.endswith(b"\x10\0") if is_png else parse_format(message.format).original == "mono16"
    )


def is_depth(message: Any) -> bool:
    """Tell a depth image from a picture, by its encoding."""
    if is_compressed(message):
        return "compressedDepth" in message.format or message.format.startswith(_DEPTH_ENCODINGS)
    return message.encoding in _DEPTH_ENCODINGS


@dataclass(frozen=True)
class Frame:
    """A camera's message, kept as it came until its pixels are needed."""

    message: Any
    quarters: int = 0
    """The anticlockwise quarter turns that `pixels` makes, to bring the image upright."""
    run: int | None = None
    """How often the camera's clock had jumped back when it came, where that is counted."""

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
        return np.ascontiguousarray(np.rot90(self._decoded(), self.quarters))

    def _decoded(self) -> Pixels:
        message = self.message
        if is_depth(message):
            raise CapeError("this is a depth image, not a colour image")
        if is_compressed(message):
            return _decompress(message.data, message.format)
        if message.encoding.lower() in _CODECS:  # Some drivers pass their camera's JPEG through.
            return _decompress(message.data, message.encoding)
        samples = unpack(message)
        encoding = _colour_encoding(message.encoding)
        if to_cvtype(encoding)[1] == Format.GENERIC:
            raise CapeError(f"encoding '{encoding}' does not say what its colours are")
        if samples.dtype == np.uint16:  # Alpha is left out: it is full whatever the sensor's bits.
            samples = to_eight_bits(samples[..., :3] if samples.ndim == 3 else samples)
            encoding = encoding.replace("a16", "16")
        return _to_rgb(samples, encoding)


class UnstampedImage:
    """Stands in for an rgb8 `Image`. Most are skipped, so its `pixels` are made only when read."""

    encoding, is_bigendian = "rgb8", False

    def __init__(self, size: Size, pixels: Callable[[], Pixels]) -> None:
        self.header = SimpleNamespace(stamp=SimpleNamespace(sec=0, nanosec=0), frame_id="camera")
        self.width, self.height = size
        self.step, self._pixels = 3 * self.width, pixels

    @cached_property
    def data(self) -> bytes:
        return self._pixels().tobytes()


def _colour_encoding(encoding: str) -> str:
    return _OPENCV_NAMES.get(encoding, encoding if encoding[:1].isdigit() else encoding.lower())


def _decompress(data: Any, format_text: str) -> Pixels:
    _, codec, stored = parse_format(format_text)
    try:
        samples = decode_image(data)
    except CapeError as error:
        if not codec or codec in _CODECS:
            raise
        remedy = "republish the camera as raw images or JPEG"
        raise CapeError(f"cannot decode the format '{format_text}': {remedy}") from error
    if samples.ndim == 2:
        return _to_rgb(samples, stored if stored.startswith("bayer_") else "mono8")
    # The encoder took its array for BGR, so an RGB one lies in the file with red and blue swapped.
    return np.ascontiguousarray(samples[..., ::-1]) if stored.startswith("rgb") else samples


def _to_rgb(samples: NDArray[Any], encoding: str) -> Pixels:
    try:
        return np.array(convert_color(samples, encoding.replace("16", "8"), "rgb8"), dtype=np.uint8)
    except Exception as error:  # OpenCV's, for a size that the encoding cannot have.
        size = f"{samples.shape[1]}x{samples.shape[0]}"
        raise CapeError(f"cannot decode a {size} image of encoding '{encoding}'") from error


def unpack(message: Any) -> NDArray[Any]:
    """Return a raw image's samples, without row padding and in this machine's byte order."""
    width, height, step = int(message.width), int(message.height), int(message.step)
    check_image_size(width, height)
    try:
        _, _, sample_type, channels = to_cvtype(_colour_encoding(message.encoding))
    except ImageError as error:
        raise CapeError(f"unknown image encoding '{message.encoding}'") from error
    sample = np.dtype(sample_type).newbyteorder(">" if message.is_bigendian else "<")
    data = np.frombuffer(message.data, np.uint8)
    row_bytes = width * channels * sample.itemsize
    rows = height
    if message.encoding.lower() in _PLANAR:  # Half as many rows of chroma follow those of luma.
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
