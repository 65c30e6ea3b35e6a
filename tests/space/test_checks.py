"""Real depth, spoiled in the ways that cameras are set up wrongly, and varied in harmless ones."""

import math
from dataclasses import replace

import cv2
import numpy as np
import pytest

from cape_model import DepthView, Gesture, Intrinsics, Missing, Objects
from cape_model.config.space import SpaceConfig
from cape_model.core.scene import Scene
from cape_model.lab.space.depth_checks import FAULTY, SOUND, Shot
from cape_model.space.checks import checked_scene
from cape_model.space.locating import locate
from cape_model.space.solids import measure
from tests import turning
from tests.fakes import fake_resolver

ARM = Gesture(eye=(293, 23), elbow=(261, 134), wrist=(291, 176), fingertip=(314, 199))
BOWL, BOWL_AT = (463, 307, 547, 365), (0.586, 0.281, 1.929)
LAPTOP = (99, 346, 236, 476)
UP = (-0.0713, -0.9489, -0.3073)
CAUSES = {
    "millimetres": "unit",
    "centimetres": "unit",
    "doubled": "unit",
    "halved": "scale",
    "focal": "scale",
}
CAUSES |= {"calibration": "principal point", "frame": "optical", "depth": "not aligned"}


@pytest.fixture(scope="module")
def shot(data):
    head = turning.TurningHead(data)
    things = Objects(
        [turning.CUP, BOWL, LAPTOP], ["cup", "bowl", "laptop"], {"objectness": [1] * 3}
    )
    return Shot(
        Scene(head.photo, ARM), DepthView(head.metres, head.intrinsics, (640, 480), UP), things
    )


def lack_of(shot):
    return checked_scene(
        replace(shot.scene, depth=shot.view), SpaceConfig(), shot.objects
    ).depth_lack


@pytest.mark.parametrize("name", SOUND)
def test_sound_depth_passes(shot, name):
    assert lack_of(SOUND[name](shot)) == ""


@pytest.mark.parametrize("name", FAULTY)
def test_a_fault_is_named(shot, name):
    cause = next(cause for word, cause in CAUSES.items() if word in name)
    assert cause in lack_of(FAULTY[name](shot))


@pytest.mark.parametrize("name", ["depth in quarter millimetres", "depth in centimetres"])
def test_with_nobody_in_view_things_are_the_ruler(shot, name):
    assert "the cup measures" in lack_of(FAULTY[name](SOUND["nobody points"](shot)))


@pytest.mark.parametrize(
    ("focal", "centre"),
    [(617, (424, 240)), (462, (320, 180)), (1900, (1296, 972)), (1, (0.5, 0.5))],
)
def test_the_calibration_of_another_image_is_refused(shot, focal, centre):
    camera = Intrinsics((focal / 640, focal / 480), tuple(np.divide(centre, (640, 480))))
    assert "calibration" in lack_of(replace(shot, view=replace(shot.view, intrinsics=camera)))


def test_someone_who_lies_down_does_not_make_tf_wrong(shot):
    """What is below these eyes in the picture is the floor, which runs away from the camera."""
    lying = Gesture(eye=(560, 330), elbow=(470, 440), wrist=(420, 450), fingertip=(400, 455))
    assert lack_of(replace(shot, scene=Scene(shot.scene.image, lying))) == ""


def test_refused_depth_does_not_steer_the_choice(shot):
    resolver = fake_resolver(("cup", turning.CUP), ("cup", BOWL))
    spoiled = FAULTY["depth shifted by 4%"](shot).view
    answer, without = (
        resolver.resolve(shot.scene.image, "that cup", ARM, depth=view) for view in (spoiled, None)
    )
    assert "not aligned" in answer.detail and Missing.DEPTH in answer.missing
    assert (answer.referent, answer.alternatives) == (without.referent, without.alternatives)
    assert answer.ray is None


def hollowed(view, box):
    left, top, right, bottom = box
    middle, half = (
        ((left + right) // 2, (top + bottom) // 2),
        ((right - left) // 2, (bottom - top) // 2),
    )
    hole = cv2.ellipse(np.zeros((480, 640), np.uint8), middle, half, 0, 0, 360, 1, -1) > 0
    return replace(view, metres=np.where(hole, np.nan, view.metres)), hole


@pytest.mark.parametrize(("box", "truth"), [(turning.CUP, turning.CUP_IN_CAMERA), (BOWL, BOWL_AT)])
def test_a_glass_is_stood_on_the_floor(shot, box, truth):
    view, hole = hollowed(shot.view, box)
    assert math.dist(locate(Objects([box], ["glass"]), view).positions[0], truth) < 0.05
    assert measure(cv2.dilate(hole.astype(np.uint8), np.ones((3, 3))) > 0, view) is None


def test_a_glass_that_stands_on_nothing_has_no_position(shot):
    before_the_wall = (40, 20, 80, 70)
    view, _ = hollowed(shot.view, before_the_wall)
    assert np.isnan(locate(Objects([before_the_wall], ["glass"]), view).positions).all()
