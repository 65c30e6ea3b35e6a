"""Photos as RGB arrays."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from cape_model.core.errors import CapeError, first_line
from cape_model.core.geometry import Box, Size
from cape_model.core.limits import MAX_MEGAPIXELS, check_image_size

Pixels = NDArray[np.uint8]
"""An RGB image of shape (height, width, 3)."""


def size_of(image: Pixels) -> Size:
    """Return width and height."""
    return image.shape[1], image.shape[0]


def read_image(path: str | Path) -> Pixels:
    """Read a photo as a viewer shows it: turned by its EXIF tag, in 8-bit RGB."""
    with _opened(Path(path), f"{path}: ") as image:
        return _to_rgb(ImageOps.exif_transpose(image))


def read_image_size(path: Path) -> Size:
    """Return the size that `read_image` would give, without decoding the pixels."""
    with _opened(path, f"{path}: ") as image:
        is_on_its_side = image.getexif().get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
        return image.size[::-1] if is_on_its_side else image.size


def decode_image(content: bytes) -> Pixels:
    """Decode a camera's JPEG or PNG. It is not turned: boxes are in the camera's own pixels."""
    with _opened(io.BytesIO(content), "") as image:
        return _to_rgb(image)


@contextmanager
def _opened(source: Path | BinaryIO, prefix: str) -> Iterator[Image.Image]:
    try:
        with Image.open(source) as image:
            check_image_size(*image.size)
            yield image
    except UnidentifiedImageError as error:
        raise CapeError(f"{prefix}not an image in a known format, such as JPEG or PNG") from error
    except Image.DecompressionBombError as error:
        raise CapeError(f"{prefix}over the limit of {MAX_MEGAPIXELS} megapixels") from error
    except (OSError, SyntaxError, ValueError, CapeError) as error:
        raise CapeError(prefix + first_line(error)) from error


def _to_rgb(image: Image.Image) -> Pixels:
    if image.mode.startswith("I"):  # Pillow would clip 16-bit grey to white, not scale it.
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return np.array(image.convert("RGB"))


def check_pixels(image: Pixels) -> None:
    """Refuse an array that is not an RGB image within the limits."""
    if image.ndim != 3 or image.shape[2] != 3 or image.dtype != np.uint8:
        raise CapeError(
            f"expected a (height, width, 3) uint8 RGB image, got {image.shape} {image.dtype}"
        )
    check_image_size(*size_of(image))


def crop(image: NDArray[Any], box: Box) -> NDArray[Any]:
    """Cut out the part of a box that lies in the image, and at least one pixel."""
    width, height = size_of(image)
    left, top = int(np.clip(box.x_min, 0, width - 1)), int(np.clip(box.y_min, 0, height - 1))
    right, bottom = max(int(np.ceil(box.x_max)), left + 1), max(int(np.ceil(box.y_max)), top + 1)
    return image[top:bottom, left:right]


def shrink(image: Pixels, longest_side: int) -> Pixels:
    """Scale an image down, if it is larger, so that it fits a square."""
    width, height = size_of(image)
    scale = longest_side / max(width, height)
    if scale >= 1:
        return image
    size = max(round(width * scale), 1), max(round(height * scale), 1)
    return np.array(Image.fromarray(image).resize(size, Image.Resampling.BILINEAR, reducing_gap=2))
