import struct
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from cape_model import CapeError, Config, DepthView, Intrinsics, Objects
from cape_model.moments.depth_stream import DepthStream
from cape_model.moments.poses import CameraPoses
from cape_model.recording.camera import Frame
from cape_model.recording.depth import decode_depth
from cape_model.recording.transforms import TransformTree
from cape_model.space.locating import locate
from tests.builders import raw_image

INFO = SimpleNamespace(width=640, height=480, k=[500, 0, 320, 0, 500, 240, 0, 0, 1])
MILLIMETRES = np.array([[1500, 0, 250]], np.uint16)


def view(metres):
    return DepthView(metres, Intrinsics.of(INFO), (640, 480))


def cup(*box):
    return Objects([box], ["cup"])


def compressed(samples, name, header):
    return SimpleNamespace(format=name, data=header + cv2.imencode(".png", samples)[1].tobytes())


@pytest.mark.parametrize(
    "message",
    [
        raw_image(MILLIMETRES, "16UC1", padding=2),
        raw_image(MILLIMETRES, "mono16", big_endian=True),
        raw_image(np.array([[1.5, np.inf, 0.25]], np.float32), "32FC1", big_endian=True),
        raw_image(np.array([[1.5, np.nan, 0.25]], np.float32), "32FC1"),
        compressed(MILLIMETRES, "16UC1; compressedDepth", bytes(12)),
        compressed(MILLIMETRES, "16UC1; png compressed", b""),
        compressed(
            np.array([[100, 0, 1100]], np.uint16),
            "32FC1; compressedDepth png",
            struct.pack("<iff", 0, 300, -100),
        ),
    ],
)
def test_every_depth_encoding_gives_metres(message):
    np.testing.assert_allclose(decode_depth(message), [[1.5, np.nan, 0.25]], rtol=1e-6)


@pytest.mark.parametrize("shrink", [1, 4])
def test_a_thin_object_is_placed_by_its_own_pixels_and_not_the_wall(shrink):
    metres = np.full((480, 640), 4.0)
    metres[100:300, 412:428] = 2.0  # A third of the box's middle.
    metres[::3] = np.nan
    located = locate(cup(370, 100, 470, 300), view(metres[::shrink, ::shrink]))
    assert located.positions[0] == pytest.approx((0.4, -0.16, 2.0), abs=0.025)
    assert located.sizes[0] == pytest.approx((0.4, 0.8, 0))


def test_a_box_with_no_depth_has_no_position():
    assert np.isnan(locate(cup(0, 0, 99, 99), view(np.full((48, 64), np.nan))).positions).all()


def test_the_depth_frame_is_the_nearest_or_the_lack_is_named():
    def at(seconds):
        return Frame(raw_image(MILLIMETRES, "16UC1", stamp=seconds))

    stream = DepthStream(Config, CameraPoses(Config, TransformTree()))
    assert stream.choose(at(10), None).lack == "no depth image has arrived"
    for seconds in (9.5, 10):
        stream.add(at(seconds), seconds)
    assert stream.choose(at(10), None).lack == "no camera info has arrived"
    stream.add_camera_info(SimpleNamespace(width=640, height=480, k=[0] * 9))
    assert "not calibrated" in stream.choose(at(10), None).lack
    stream.add_camera_info(INFO)
    assert stream.choose(at(9.9), None).frame.stamp == 10e9
    assert stream.choose(at(9.9), (-1, 0)).frame.stamp == 9.5e9  # By 10 the arm had dropped.
    with pytest.raises(CapeError, match=r"2\.0 s from the colour image"):
        stream.choose(at(12), None).view(np.zeros((480, 640, 3), np.uint8), None)
