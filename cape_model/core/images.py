"""Photos as RGB arrays."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, Literal

import numpy as np
import pi_heif
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from cape_model.core.errors import CapeError, first_line
from cape_model.core.files import naming, write_atomically
from cape_model.core.geometry import Box, Size
from cape_model.core.limits import MAX_MEGAPIXELS, check_image_size

Pixels = NDArray[np.uint8]
"""An RGB image of shape (height, width, 3)."""

PictureKind = Literal["drawing", "mask", "overlay"]

pi_heif.register_heif_opener()  # Phones save HEIC.


def size_of(image: Pixels) -> Size:
    """Return width and height."""
    return image.shape[1], image.shape[0]


def read_image(path: str | Path) -> Pixels:
    """Read a photo as a viewer shows it: turned by its EXIF tag, in 8-bit RGB."""
    with _opened(Path(path), f"{path}: ") as image:
        return _to_rgb(ImageOps.exif_transpose(_in_eight_bits(image)))


def read_image_size(path: Path) -> Size:
    """Return the size that `read_image` would give, without decoding the pixels."""
    with _opened(path, f"{path}: ") as image:
        is_on_its_side = image.getexif().get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
        return image.size[::-1] if is_on_its_side else image.size


def decode_image(content: bytes) -> NDArray[np.uint8]:
    """Decode a camera's JPEG, PNG or TIFF to grey (height, width) or to RGB.

    It is not turned, since boxes are in the camera's own pixels. Its alpha is padding, often zero.
    """
    with _opened(io.BytesIO(content), "") as image:
        image = _in_eight_bits(image)
        return np.array(image if image.mode in ("L", "RGB") else image.convert("RGB"))


def write_image(path: Path, pixels: NDArray[np.uint8], kind: PictureKind) -> None:
    """Save a picture, whole or not at all, with a tag that tells it from a user's photo."""
    exif, file = Image.Exif(), io.BytesIO()
    exif[ExifTags.Base.Software] = f"cape_ros {kind}"
    image_format = Image.registered_extensions()[path.suffix.lower()]
    with naming(path):
        Image.fromarray(pixels).save(file, image_format, exif=exif.tobytes())
    write_atomically(path, file.getvalue())


def is_our_picture(path: Path, kind: PictureKind) -> bool:
    """Say whether `write_image` saved it. A format with no EXIF, such as BMP, cannot show that."""
    with _opened(path, f"{path}: ") as image:
        return image.getexif().get(ExifTags.Base.Software) == f"cape_ros {kind}"


def to_eight_bits(samples: NDArray[Any]) -> NDArray[np.uint8]:
    """Scale 16-bit samples by the bits in use: a 10, 12 or 14-bit sensor fills the low ones."""
    brightest = int(np.quantile(samples[::3, ::3], 0.999))  # Hot pixels do not count.
    bits = next((bits for bits in (8, 10, 12, 14) if brightest < 2**bits), 16)
    return np.clip(samples >> (bits - 8), 0, 255).astype(np.uint8)


def _in_eight_bits(image: Any) -> Image.Image:
    """Scale an image of 16 bits. Pillow would clip a grey one, and cannot hold one in colour."""
    if image.mode.startswith("I"):
        samples = np.asarray(image)
    elif image.format in ("PNG", "TIFF") and any(";16" in str(tile[3]) for tile in image.tile):
        import cv2

        image.fp.seek(0)
        flags = cv2.IMREAD_COLOR | cv2.IMREAD_ANYDEPTH | cv2.IMREAD_IGNORE_ORIENTATION
        if (decoded := cv2.imdecode(np.frombuffer(image.fp.read(), np.uint8), flags)) is None:
            raise CapeError("its 16-bit pixels are damaged or cut short")
        samples = decoded[..., ::-1]
    else:
        return image
    scaled = Image.fromarray(to_eight_bits(samples))
    scaled.getexif()[ExifTags.Base.Orientation] = image.getexif().get(ExifTags.Base.Orientation, 1)
    return scaled


@contextmanager
def _opened(source: Path | BinaryIO, prefix: str) -> Iterator[Image.Image]:
    try:
        with Image.open(source) as image:
            check_image_size(*image.size)
            yield image
    except UnidentifiedImageError as error:
        raise CapeError(
            f"{prefix}not an image in a known format, such as JPEG, PNG or HEIC"
        ) from error
    except Image.DecompressionBombError as error:
        raise CapeError(f"{prefix}over the limit of {MAX_MEGAPIXELS} megapixels") from error
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError, CapeError) as error:
        raise CapeError(prefix + first_line(error)) from error


def _to_rgb(image: Image.Image) -> Pixels:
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
