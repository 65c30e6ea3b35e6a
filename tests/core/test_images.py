from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image

from cape_model import Box, CapeError, read_image
from cape_model.core.images import crop, read_image_size


@pytest.mark.parametrize(
    ("image", "expected"),
    [
        (Image.new("RGB", (3, 2), (10, 20, 30)), (10, 20, 30)),
        (Image.new("L", (3, 2), 70), (70, 70, 70)),
        (Image.new("RGBA", (3, 2), (10, 20, 30, 255)), (10, 20, 30)),
        (Image.new("RGBA", (3, 2), (10, 20, 30, 0)), (255, 255, 255)),
        (Image.fromarray(np.full((2, 3), 70 * 257, np.uint16)), (70, 70, 70)),
    ],
)
def test_any_mode_becomes_rgb(tmp_path, image, expected):
    image.save(tmp_path / "photo.png")
    np.testing.assert_array_equal(read_image(tmp_path / "photo.png"), np.full((2, 3, 3), expected))


def test_a_phone_photo_is_turned_upright(tmp_path):
    upright = np.zeros((40, 20, 3), np.uint8)
    upright[:20] = 255
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(upright)).save(tmp_path / "photo.jpg", exif=exif, quality=100)
    np.testing.assert_allclose(read_image(tmp_path / "photo.jpg"), upright, atol=8)


def test_bad_files_are_named(tmp_path):
    noise = np.random.default_rng(0).integers(256, size=(64, 64, 3), dtype=np.uint8)
    Image.fromarray(noise).save(tmp_path / "whole.jpg")
    (tmp_path / "cut.jpg").write_bytes((tmp_path / "whole.jpg").read_bytes()[:1000])
    (tmp_path / "text.png").write_text("hello")
    Image.new("1", (8001, 8000)).save(tmp_path / "huge.png")
    causes = {
        "cut.jpg": "truncated",
        "text.png": "not an image",
        "huge.png": "64 megapixels",
        "absent.png": "No such file",
    }
    for name, cause in causes.items():
        with pytest.raises(CapeError, match=f"{name}: .*{cause}"):
            read_image(tmp_path / name)


@pytest.mark.parametrize(
    ("box", "shape"),
    [((5, 5, 5, 5), (1, 1)), ((-9, -9, 3.2, 2), (2, 4)), ((50, 50, 60, 60), (1, 1))],
)
def test_a_crop_is_never_empty(box, shape):
    assert crop(np.zeros((10, 20, 3), np.uint8), Box(*box)).shape[:2] == shape


def test_a_heic_photo_opens_upright():
    """The file is drawn: red above blue, stored on its side as a phone stores it."""
    path = Path(__file__).with_name("turned.heic")
    image = read_image(path)
    assert read_image_size(path) == image.shape[1::-1] == (32, 64)
    np.testing.assert_allclose(image[[8, 56], 16], [(200, 40, 40), (40, 40, 200)], atol=8)


@pytest.mark.parametrize("name", ["photo.png", "photo.tiff"])
@pytest.mark.parametrize("channels", [1, 3])
@pytest.mark.parametrize("bits", [10, 12, 16])
def test_a_photo_of_more_than_8_bits_keeps_its_brightness(tmp_path, name, channels, bits):
    shown = np.random.default_rng(0).integers(256, size=(12, 16, channels), dtype=np.uint16)
    cv2.imwrite(str(tmp_path / name), shown[..., ::-1] << (bits - 8))
    np.testing.assert_array_equal(read_image(tmp_path / name), np.broadcast_to(shown, (12, 16, 3)))
