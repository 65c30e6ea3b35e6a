from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cape_model import CapeError, Config, Intrinsics
from cape_model.config import override
from cape_model.moments.depth_stream import DepthStream
from cape_model.moments.depth_views import camera_model
from cape_model.moments.poses import CameraPoses
from cape_model.recording.camera import Frame
from cape_model.recording.transforms import TransformTree
from tests.builders import raw_image

K = np.array([[600.0, 0, 650], [0, 590, 470], [0, 0, 1]])
P = np.array([[520.0, 0, 630, 0], [0, 520, 485, 0], [0, 0, 1, 0]])
LENSES = {
    "plumb_bob": [-0.25, 0.07, 0.001, -0.002, 0.0],
    "rational_polynomial": [0.5, -2.6, 0.0004, 0.0, 1.5, 0.38, -2.4, 1.45],
    "equidistant": [-0.01, 0.04, -0.04, 0.007],
}
points = st.tuples(st.floats(-0.8, 0.8), st.floats(-0.6, 0.6), st.floats(0.3, 6)).map(
    lambda p: np.array([p[0] * p[2], p[1] * p[2], p[2]])
)


def info(model="plumb_bob", window=(0, 0, 0, 0), binning=0, do_rectify=False):
    roi = dict(zip(("x_offset", "y_offset", "width", "height"), window, strict=True))
    return SimpleNamespace(
        **{"width": 1280, "height": 960, "k": K.ravel(), "p": P.ravel(), "r": np.eye(3).ravel()},
        **{"d": LENSES.get(model, [0.1]), "distortion_model": model},
        **{"binning_x": binning, "binning_y": binning},
        roi=SimpleNamespace(**roi, do_rectify=do_rectify),
    )


@given(points, st.sampled_from(list(LENSES)), st.sampled_from([1, 2]), st.booleans())
def test_a_raw_pixel_leads_back_to_its_point(point, model, binning, has_window):
    project = cv2.fisheye.projectPoints if model == "equidistant" else cv2.projectPoints
    on_sensor = project(point[None, None], np.zeros(3), np.zeros(3), K, np.array(LENSES[model]))[0]
    window = (320, 200, 640, 400) if has_window else (0, 0, 1280, 960)
    pixel, size = (on_sensor.ravel() - window[:2]) / binning, np.divide(window[2:], binning)
    camera = Intrinsics.of(info(model, window, binning))
    assert camera.size == tuple(size)
    assert camera.unproject(pixel, point[2], size) == pytest.approx(point, abs=1e-3)
    assert camera.project(point, size) == pytest.approx(pixel, abs=1e-3)


@pytest.mark.parametrize(
    ("settings", "is_rectified"),
    [
        ({"image_topic": "left/image_rect_color"}, True),
        ({"image_topic": "zed/rgb/color/rect/image/compressed"}, True),
        ({"image_topic": "direct/corrected/image_raw"}, False),
        ({"image_topic": "image_rect", "space.image": "raw"}, False),
        ({"space.image": "rectified"}, True),
    ],
)
def test_a_rectified_image_goes_by_p(settings, is_rectified):
    camera = camera_model(info(), override(Config(), settings))
    by_p = camera.unproject((1150, 485), 2, (1280, 960)) == pytest.approx((2, 0, 2))
    assert by_p == is_rectified


def test_a_window_is_rectified_with_its_image():
    window = (100, 80, 600, 440)
    corners = np.array([[[100.0, 80]], [[700, 80]], [[100, 520]], [[700, 520]]])
    moved = cv2.undistortPoints(corners, K, np.array(LENSES["plumb_bob"]), P=P)[:, 0]
    camera = Intrinsics.of(info(window=window, do_rectify=True), rectified=True)
    assert camera.size == pytest.approx(np.ptp(moved, axis=0), abs=2)
    assert camera.project((0, 0, 1), camera.size) == pytest.approx(P[:2, 2] - moved.min(0), abs=2)


def view_of(samples, frame_id="camera", camera=None, **settings):
    config = override(Config(), settings)
    stream = DepthStream(lambda: config, CameraPoses(lambda: config, TransformTree()))
    depth = raw_image(samples, "32FC1" if samples.dtype == np.float32 else "16UC1")
    depth.header.frame_id = frame_id
    stream.add(Frame(depth), 1.0)
    stream.add_camera_info(camera or info())
    colour = Frame(raw_image(np.zeros((48, 64, 3), np.uint8), "rgb8"))
    return stream.choose(colour, None).view(colour.pixels(), None)


def flat(value, dtype=np.float32, shape=(48, 64)):
    return np.full(shape, value, dtype)


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ((flat(1600),), "1600 m away: floats must be metres"),
        ((flat(2, np.uint16),), "0.002 m away: integers must be millimetres"),
        ((flat(3e38),), "no measurement"),
        ((flat(-1.5),), "no measurement"),
        ((flat(65535, np.uint16),), "no measurement"),
        ((flat(1.5, shape=(36, 64)),), "depth image is 64x36, which cannot be aligned"),
        ((flat(1.5), "camera_depth_optical_frame"), "give aligned depth"),
        ((flat(1.5), "aligned_only_by_name"), "give aligned depth"),
        ((flat(1.5), "camera", info(window=(0, 0, 640, 360))), "calibration is 640x360"),
        ((flat(1.5), "camera", info("double_sphere")), "double_sphere.*no known kind"),
    ],
)
def test_senseless_depth_gives_its_reason(arguments, reason):
    with pytest.raises(CapeError, match=reason):
        view_of(*arguments)


def test_depth_that_only_looks_odd_is_used():
    sky = flat(3e38)
    sky[40:] = 1.5
    assert np.nanmax(view_of(sky).metres) == 1.5
    assert view_of(flat(1.5), "depth_frame", **{"space.depth_is_aligned": True})
