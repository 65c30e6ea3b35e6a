import cv2
import numpy as np
import pytest

from cape_model import CapeError
from cape_model.recording.camera import Frame
from tests.builders import compressed_image, raw_image

COLOUR = (200, 120, 40)
RGB = np.full((8, 12, 3), COLOUR, np.uint8)
RGBA = np.dstack([RGB, np.full((8, 12), 255, np.uint8)])
Y, U, V = 132, 81, 169  # The same colour in BT.601.


def tiled(pattern, rows=8):
    pattern = np.array(pattern, np.uint8)
    return np.tile(pattern, (rows // len(pattern), 12 // pattern.shape[1], 1)[: pattern.ndim])


def bayer(order):
    return tiled(np.reshape([COLOUR["rgb".index(letter)] for letter in order], (2, 2)))


ENCODED = {
    "rgb8": RGB,
    "bgr8": RGB[..., ::-1],
    "BGR8": RGB[..., ::-1],
    "8UC3": RGB[..., ::-1],
    "rgba8": RGBA,
    "bgra8": RGBA[..., [2, 1, 0, 3]],
    "rgb16": RGB.astype(np.uint16) * 256 + 255,
    "yuv422": tiled([[[U, Y], [V, Y]]]),
    "uyvy": tiled([[[U, Y], [V, Y]]]),
    "yuv422_yuy2": tiled([[[Y, U], [Y, V]]]),
    "yuyv": tiled([[[Y, U], [Y, V]]]),
    "nv12": np.vstack([tiled([[Y]]), tiled([[U, V]], rows=4)]),
    "nv21": np.vstack([tiled([[Y]]), tiled([[V, U]], rows=4)]),
    **{f"bayer_{order}8": bayer(order) for order in ("rggb", "bggr", "gbrg", "grbg")},
}


@pytest.mark.parametrize("big_endian", [False, True])
@pytest.mark.parametrize("padding", [0, 5])
@pytest.mark.parametrize("encoding", ENCODED)
def test_every_encoding_gives_the_same_colour(encoding, padding, big_endian):
    message = raw_image(
        ENCODED[encoding], encoding, height=8, padding=padding, big_endian=big_endian
    )
    np.testing.assert_allclose(Frame(message).pixels(), RGB, atol=3)


@pytest.mark.parametrize(
    ("encoding", "scale"), [("mono8", np.uint8(1)), ("mono16", np.uint16(257))]
)
def test_grey_keeps_its_layout(encoding, scale):
    grey = np.arange(96, dtype=np.uint8).reshape(8, 12)
    pixels = Frame(raw_image(grey.astype(scale.dtype) * scale, encoding, padding=3)).pixels()
    np.testing.assert_allclose(pixels, cv2.cvtColor(grey, cv2.COLOR_GRAY2RGB), atol=1)


@pytest.mark.parametrize("kind", ["png", "jpeg"])
def test_compressed_images(kind):
    np.testing.assert_allclose(Frame(compressed_image(RGB, kind)).pixels(), RGB, atol=3)


@pytest.mark.parametrize(
    ("message", "changes", "cause"),
    [
        (
            raw_image(RGB, "rgb8"),
            {"data": bytes(100)},
            "needs 288 bytes in rows of 36, and has 100",
        ),
        (raw_image(RGB, "rgb8"), {"step": 12}, "with step 12"),
        (raw_image(RGB, "rgb8"), {"width": 0}, "empty"),
        (raw_image(RGB, "rgb8"), {"width": 9000, "height": 9000}, "64 megapixels"),
        (raw_image(RGB, "h264"), {}, "unknown image encoding 'h264'"),
        (raw_image(np.zeros((2, 2), np.uint16), "16UC1"), {}, "depth image"),
        (compressed_image(RGB), {"data": b""}, "not an image"),
        (compressed_image(RGB), {"format": "h264", "data": bytes(99)}, "format 'h264': republish"),
    ],
)
def test_a_bad_frame_names_the_cause(message, changes, cause):
    vars(message).update(changes)
    with pytest.raises(CapeError, match=cause):
        Frame(message).pixels()


@pytest.mark.parametrize("bits", [8, 10, 12, 14, 16])
@pytest.mark.parametrize("encoding", ["mono8", "rgb8", "bgra8", "bayer_grbg8"])
def test_a_sensor_that_fills_only_the_low_bits_is_not_dark(encoding, bits):
    samples = ENCODED.get(encoding, RGB[..., 0])
    deep = samples.astype(np.uint16) << (bits - 8)
    if encoding == "bgra8":
        deep[..., 3] = 65535
    pixels = Frame(raw_image(deep, encoding.replace("8", "16"))).pixels()
    np.testing.assert_array_equal(pixels, Frame(raw_image(samples, encoding)).pixels())


def test_a_hot_pixel_does_not_darken_the_picture():
    grey = np.full((240, 320), 800, np.uint16)
    grey[0, 0] = 65535
    assert Frame(raw_image(grey, "mono16")).pixels()[[0, 9], [0, 9], 0].tolist() == [255, 200]


GREY = np.full_like(RGB, 200)


@pytest.mark.parametrize(
    ("stated", "given_to_opencv", "expected"),
    [
        ("", RGB[..., ::-1], RGB),
        ("image/png", RGB[..., ::-1], RGB),
        ("rgb8; png", RGB[..., ::-1], RGB),
        ("rgb8; png compressed bgr8", RGB[..., ::-1], RGB),
        ("yuv422; png compressed bgr8", RGB[..., ::-1], RGB),
        ("rgb8; png compressed rgb8", RGB, RGB),
        ("bgr8; png compressed rgb8", RGB, RGB),
        ("rgb8; png compressed ", RGB, RGB),
        ("bgra8; png compressed bgra8", RGBA[..., [2, 1, 0, 3]] * np.uint8([1, 1, 1, 0]), RGB),
        ("rgb16; png compressed bgr16", RGB[..., ::-1].astype(np.uint16) << 4, RGB),
        ("bayer_rggb8; png compressed ", bayer("rggb"), RGB),
        ("bayer_gbrg16; png compressed bayer_gbrg16", bayer("gbrg").astype(np.uint16) << 2, RGB),
        ("bayer_rggb8; png compressed mono8", GREY[..., 0], GREY),
        ("mono16; png compressed ", GREY[..., 0].astype(np.uint16) << 2, GREY),
        ("mono16; tiff compressed ", GREY[..., 0].astype(np.uint16) << 4, GREY),
    ],
)
def test_all_that_a_format_says_is_read(stated, given_to_opencv, expected):
    message = compressed_image(RGB)
    ending = ".tiff" if "tiff" in stated else ".png"
    message.format, message.data = stated, cv2.imencode(ending, given_to_opencv)[1].tobytes()
    np.testing.assert_array_equal(Frame(message).pixels(), expected)


def test_a_jpeg_in_a_raw_message_is_decoded():
    message = raw_image(RGB, "mjpeg")
    message.data = compressed_image(RGB, "jpeg").data
    np.testing.assert_allclose(Frame(message).pixels(), RGB, atol=3)
