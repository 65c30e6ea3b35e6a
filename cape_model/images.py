"""Photos as RGB arrays."""

from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from cape_model.errors import CapeError, first_line
from cape_model.geometry import Box, Size
from cape_model.limits import MAX_MEGAPIXELS, check_image_size

Pixels = NDArray[np.uint8]
"""An RGB image of shape (height, width, 3)."""


def size_of(image: Pixels) -> Size:
    """Return width and height."""
    return image.shape[1], image.shape[0]


def read_image(path: str | Path) -> Pixels:
    """Read a photo as a viewer shows it: turned by its EXIF tag, in 8-bit RGB."""
    try:
        return decode_image(Path(path), upright=True)
    except CapeError as error:
        raise CapeError(f"{path}: {error}") from error


def decode_image(source: Path | BinaryIO, *, upright: bool) -> Pixels:
    """Decode any format that Pillow reads, applying the EXIF rotation if `upright`."""
    try:
        with Image.open(source) as opened:
            check_image_size(*opened.size)
            return _to_rgb(ImageOps.exif_transpose(opened) if upright else opened)
    except UnidentifiedImageError as error:
        raise CapeError("not an image in a known format, such as JPEG or PNG") from error
    except Image.DecompressionBombError as error:
        raise CapeError(f"over the limit of {MAX_MEGAPIXELS} megapixels") from error
    except (OSError, SyntaxError, ValueError) as error:
        raise CapeError(first_line(error)) from error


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


def crop(image: Pixels, box: Box) -> Pixels:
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
