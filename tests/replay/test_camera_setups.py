"""Bags of one real point, from cameras that are mounted or set up in other ways."""

import math

import numpy as np
import pytest

from cape_model import Config
from cape_model.cli import setup
from cape_model.config import override
from cape_model.core.errors import CapeError
from cape_model.core.turns import SIDES, Turn
from cape_model.recording.bag import Bag
from cape_model.replay.player import replay
from cape_model.replay.recordings import BagRecording
from cape_model.space.frames import move_points
from tests import turning
from tests.bags import START, said, write_bag
from tests.fakes import fake_resolver

TF, IMAGE, INFO = "tf2_msgs/msg/TFMessage", "sensor_msgs/msg/Image", "sensor_msgs/msg/CameraInfo"
BODY_FRAME = np.array([[0, -1, 0, 0], [0, 0, -1, 0], [1, 0, 0, 0], [0, 0, 0, 1]])


@pytest.fixture(scope="module")
def head(data):
    return turning.TurningHead(data)


def info(topic, matrix, samples):
    height, width = samples.shape[:2]
    return 0, topic, INFO, {"width": width, "height": height, "k": matrix.ravel(), "d": np.zeros(5)}


def link(parent, child, matrix):
    return 0, "/tf_static", TF, {"transforms": [turning.transform_fields(0, parent, child, matrix)]}


def recorded(path, photo, depth, *more, depth_frame=turning.CAMERA):
    messages = [*more, said(0.75, "the cup")]
    for at in np.arange(0.1, 0.75, 0.1):
        fields = turning.image_fields(START + at, depth)
        fields["header"]["frame_id"] = depth_frame
        messages.append((at, "/colour/image", IMAGE, turning.image_fields(START + at, photo)))
        messages.append((at, "/depth/image", IMAGE, fields))
    return write_bag(path / "bag", messages)


def replayed(bag, **settings):
    config = override(Config(ensemble="both_lines", target_frame="base_link"), settings)
    resolver = fake_resolver(("cup", turning.CUP), config=config)
    (one,) = replay(BagRecording(Bag(bag), {}).events(), resolver, with_depth=True)
    return one


@pytest.mark.parametrize(("quarters", "by_tf"), [(1, True), (2, True), (3, True), (1, False)])
def test_a_turned_camera_gives_its_own_pixels_and_the_true_place(head, tmp_path, quarters, by_tf):
    turn = Turn(quarters, turning.SIZE)
    photo, depth = turn.image(head.photo), turn.image(head.millimetres(0))
    (cx, cy), focal = turn.point(*head.matrix[:2, 2]), head.matrix[0, 0]
    matrix = np.array([[focal, 0, cx], [0, focal, cy], [0, 0, 1]])
    more = [info("/colour/camera_info", matrix, photo)]
    more += [link("base_link", turning.CAMERA, turning.MOUNT @ turn.matrix.T)] * by_tf
    settings = {} if by_tf else {"space.image_up": SIDES[-quarters], "target_frame": ""}
    one = replayed(recorded(tmp_path, photo, depth, *more), **settings)

    answer, in_camera = one.answer, move_points(turning.CUP_IN_CAMERA, turn.matrix)
    assert (answer.referent.box, answer.image_size) == (turn.box(turning.CUP), turn.new_size)
    assert math.dist(answer.gesture.eye, turn.point(293, 23)) < 15
    assert math.dist(answer.referent.position, in_camera) < 0.04
    assert (
        math.dist(answer.referents[0].position, turning.CUP_IN_BASE if by_tf else in_camera) < 0.04
    )
    assert np.array_equal(one.request.moment.frame.pixels(), photo)


@pytest.mark.parametrize("pitch", [0, 50])
def test_a_body_frame_neither_turns_the_picture_nor_gives_a_position(head, tmp_path, pitch):
    """Pitched down by 50 degrees more, it has the up of an optical frame on its side."""
    pose = turning.MOUNT @ BODY_FRAME @ turning.turn(pitch)
    more = (
        info("/colour/camera_info", head.matrix, head.photo),
        link("base_link", turning.CAMERA, pose),
    )
    bag = recorded(tmp_path, head.photo, head.millimetres(0), *more)
    answer = replayed(bag).answer
    assert answer.referent.box == turning.CUP and "optical" in answer.detail
    assert answer.referent.position is answer.referents[0].position is None
    with pytest.raises(CapeError, match="optical"):
        setup._positions(bag, Config())


def seen_by_a_depth_camera(head, matrix, pose):
    """Return what a wider 848x480 camera at `pose` in the colour camera's frame measures."""
    points = move_points(head.points[np.isfinite(head.points[..., 2])], np.linalg.inv(pose))
    points = points[np.argsort(-points[:, 2])]
    x, y = (points @ matrix.T / points[:, 2:])[:, :2].astype(int).T
    depth = np.zeros((480, 848), np.uint16)
    depth[y, x] = 1000 * points[:, 2]
    return depth


@pytest.mark.parametrize("is_aligned_already", [False, True])
def test_depth_is_registered_if_it_needs_to_be(head, tmp_path, is_aligned_already):
    wide, beside = np.array([[425.0, 0, 424], [0, 425, 240], [0, 0, 1]]), np.eye(4)
    beside[0, 3] = 0.09
    depth = seen_by_a_depth_camera(head, wide, beside)
    if is_aligned_already:
        depth, wide[0, 2] = head.millimetres(0), 320
    more = [
        info("/colour/camera_info", head.matrix, head.photo),
        info("/depth/camera_info", wide, depth),
    ]
    more += [
        link("base_link", turning.CAMERA, turning.MOUNT),
        link(turning.CAMERA, "depth", beside),
    ]
    answer = replayed(recorded(tmp_path, head.photo, depth, *more, depth_frame="depth")).answer
    assert math.dist(answer.referents[0].position, turning.CUP_IN_BASE) < 0.04


def test_the_calibration_of_the_camera_beside_it_is_refused(head, tmp_path):
    beside, calibration = np.eye(4), info("/colour/camera_info", head.matrix, head.photo)
    beside[0, 3], calibration[3]["header"] = 0.015, {"frame_id": "infrared"}
    more = calibration, link(turning.CAMERA, "infrared", beside)
    with pytest.raises(CapeError, match="calibration is of the camera infrared"):
        setup._positions(recorded(tmp_path, head.photo, head.millimetres(0), *more), Config())


def test_quarter_millimetres_are_refused_until_the_unit_is_given(head, tmp_path):
    calibration = info("/colour/camera_info", head.matrix, head.photo)
    bag = recorded(tmp_path, head.photo, 4 * head.millimetres(0), calibration)
    assert "space.depth_unit" in replayed(bag, target_frame="").answer.detail
    answer = replayed(bag, target_frame="", **{"space.depth_unit": 0.00025}).answer
    assert math.dist(answer.referent.position, turning.CUP_IN_CAMERA) < 0.04
