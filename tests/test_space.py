import struct
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from cape_model import Box, Candidate, CapeError, Gesture
from cape_model.answer import Ray
from cape_model.config import TimelineConfig
from cape_model.data.camera import Frame
from cape_model.data.depth import Intrinsics, decode_depth
from cape_model.ensemble import Rankings
from cape_model.space import DepthView, place_in_space
from cape_model.stream.depth import DepthStream
from tests.builders import raw_image

INFO = SimpleNamespace(width=640, height=480, k=[500, 0, 320, 0, 500, 240, 0, 0, 1])
MILLIMETRES = np.array([[1500, 0, 250]], np.uint16)


def view(metres):
    return DepthView(metres, Intrinsics.of(INFO), (640, 480))


def candidate(*box, confidence=0.4):
    return Candidate(box=Box(*box), label="cup", confidence=confidence)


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
    located = view(metres[::shrink, ::shrink]).locate(candidate(370, 100, 470, 300))
    assert located.position == pytest.approx((0.4, -0.16, 2.0))
    assert located.size == pytest.approx((0.4, 0.8, 0))


def test_a_box_with_no_depth_has_no_position():
    assert view(np.full((48, 64), np.nan)).locate(candidate(0, 0, 99, 99)).position is None


def test_the_ray_takes_the_wrists_depth_where_the_finger_is_too_thin():
    metres = np.full((480, 640), 5.0)
    metres[220:260, 300:340], metres[220:260, 420:450] = 2.0, 1.6
    gesture = Gesture(eye=(320, 240), wrist=(435, 240), fingertip=(470, 240))
    ray = view(metres).ray(gesture)
    assert ray.origin == pytest.approx((0, 0, 2))
    assert ray.direction == pytest.approx(np.array([0.48, 0, -0.4]) / np.hypot(0.48, 0.4))
    metres[220:260, 420:450] = 5.0
    assert view(metres).ray(gesture) is None


def test_of_two_objects_on_one_image_ray_the_one_near_the_3d_ray_wins():
    metres = np.full((480, 640), 5.0)
    metres[220:260, 550:590] = 2.0
    far, near = candidate(450, 220, 490, 260, confidence=0.5), candidate(550, 220, 590, 260)
    ranked = place_in_space(Rankings([far, near], []), view(metres), Ray((0, 0, 2), (1, 0, 0))).h2f
    assert [c.box for c in ranked] == [near.box, far.box]
    assert ranked[0].confidence > 0.85
    assert sum(c.confidence for c in ranked) == pytest.approx(0.9)


def test_a_miss_that_the_image_shows_is_not_counted_again():
    on, beside = candidate(550, 220, 590, 260), candidate(550, 320, 590, 360)
    level = view(np.full((480, 640), 2.0))
    ranked = place_in_space(Rankings([beside, on], []), level, Ray((0, 0, 2), (1, 0, 0))).h2f
    assert [c.confidence for c in ranked] == pytest.approx([on.confidence] * 2)


def test_the_depth_frame_is_the_nearest_or_the_lack_is_named():
    def at(seconds):
        return Frame(raw_image(MILLIMETRES, "16UC1", stamp=seconds))

    stream = DepthStream(TimelineConfig())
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
        stream.choose(at(12), None).view((640, 480))
