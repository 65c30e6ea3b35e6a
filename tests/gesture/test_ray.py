import json
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from cape_model import DepthView, Gesture, Intrinsics, Mention, Objects, Scene
from cape_model.core.geometry import Ray, angle_between
from cape_model.cues.angle_3d import Angle3d
from cape_model.gesture.aiming import FITTED
from cape_model.gesture.ray import aims_for, pointing_ray
from cape_model.lab.gesture.movements import read_movements
from cape_model.space.locating import locate


def view(metres):
    return DepthView(metres, Intrinsics((500 / 640, 500 / 480), (0.5, 0.5)), (640, 480))


def misses(metres, *boxes):
    scene = Scene(None, ray=Ray((0, 0, 2), (1, 0, 0)))
    return Angle3d().measure(scene, locate(Objects(boxes, "ab"), view(metres)), Mention())


def test_the_ray_takes_the_wrists_depth_where_the_finger_is_too_thin():
    metres = np.full((480, 640), 5.0)
    metres[220:260, 300:340], metres[220:260, 420:450] = 2.0, 1.6
    gesture = Gesture(eye=(320, 240), wrist=(435, 240), fingertip=(470, 240))
    ray = pointing_ray(gesture, view(metres))
    assert ray.origin == pytest.approx((0, 0, 2))
    assert ray.direction == pytest.approx(np.array([0.48, 0, -0.4]) / np.hypot(0.48, 0.4))
    metres[220:260, 420:450] = 5.0
    assert pointing_ray(gesture, view(metres)) is None


def test_of_two_objects_on_one_image_ray_the_far_one_is_missed():
    metres = np.full((480, 640), 5.0)
    metres[220:260, 550:590] = 2.0
    far, near = misses(metres, (450, 220, 490, 260), (550, 220, 590, 260))
    assert (far, near) == pytest.approx((63.4, 0), abs=0.1)


def test_a_miss_that_the_image_shows_is_not_counted_again():
    level = np.full((480, 640), 2.0)
    assert misses(level, (550, 220, 590, 260), (550, 320, 590, 360)) == pytest.approx([0, 0])


def rendered(eye, elbow, wrist, fingertip, *, with_finger=True):
    """The gesture and the depth of joints in metres, before a far wall."""
    joints = {"eye": eye, "elbow": elbow, "wrist": wrist, "fingertip": fingertip}
    pixels = {name: (320 + 500 * x / z, 240 + 500 * y / z) for name, (x, y, z) in joints.items()}
    metres = np.full((480, 640), 9.0)
    for name in list(joints)[: 3 + with_finger]:
        x, y = map(round, pixels[name])
        metres[y - 3 : y + 4, x - 3 : x + 4] = joints[name][2]
    return Gesture(**pixels), view(metres)


def test_the_fitted_ray_misses_less_than_the_line_of_sight_on_captured_people(data):
    m = read_movements(data / "motion_capture/movements.csv")
    side_on = Rotation.from_euler("y", 70, degrees=True)
    fitted, sight = [], []
    for row in range(0, len(m.head), 9):
        pose = np.array([j[row] for j in (m.head, m.elbow, m.wrist, m.fingertip, m.target)])
        *joints, target = side_on.apply(pose - pose[0]) + np.array([-0.3, 0, 2.5])
        ray = pointing_ray(*rendered(*joints))
        fitted.append(angle_between(ray.direction, target - ray.origin) if ray else 180)
        sight.append(angle_between(joints[3] - joints[0], target - joints[0]))
    assert np.median(fitted) < min(np.median(sight) - 0.5, 4)


def test_a_finger_that_the_depth_misses_goes_on_as_the_forearm_does():
    arm = (0, -0.3, 2), (0.2, 0, 1.8), (0.3, 0.05, 1.6), (0.36, 0.08, 1.48)
    seen, guessed = (pointing_ray(*rendered(*arm, with_finger=f)) for f in (True, False))
    assert angle_between(seen.direction, guessed.direction) < 1


def test_near_the_hand_the_finger_counts_for_more_than_the_eye():
    eye, tip = np.array([0, -0.5, 2]), np.array([0.45, 0, 2])
    gesture, depth = rendered(eye, (0.05, 0, 2), (0.3, 0, 2), tip)
    distances = np.array([0.15, 3])
    along_finger = tip + distances[:, None] * (1, 0, 0)
    misses = angle_between(aims_for(gesture, depth, along_finger), along_finger - eye)
    near, far = misses / angle_between(tip - eye, along_finger - eye)
    assert near < 0.7 < far < 1


def test_cape_fit_ray_makes_the_shipped_numbers_again(cape, data, tmp_path):
    cape("fit", "ray", data, "--output", tmp_path / "aiming.json")
    made, shipped = (json.loads(path.read_text()) for path in (tmp_path / "aiming.json", FITTED))
    assert made["aiming"] == pytest.approx(shipped["aiming"], abs=0.002)
    assert made["spread"]["captured"]["median"] < 3.6


def hand_before(background, wrist, tip, *, seen_up_to=1.0):
    """The gesture and the depth of a straight hand with no face, in metres."""
    metres = np.full((480, 640), background)
    places = np.linspace(wrist, tip, 200)
    pixels = (320, 240) + 500 * places[:, :2] / places[:, 2:]
    for (x, y), z in zip(pixels[: int(200 * seen_up_to)].astype(int), places[:, 2], strict=False):
        metres[y - 5 : y + 6, x] = z
    return Gesture.of_hand(tuple(pixels[0]), tuple(pixels[-1])), view(metres)


@pytest.mark.parametrize(("background", "seen_up_to"), [(3.0, 1), (3.0, 0.65), (0.9, 0.75)])
def test_the_ray_of_a_hand_with_no_face_runs_along_it(background, seen_up_to):
    wrist, tip = np.array([-0.1, 0, 0.8]), np.array([0.04, 0.03, 0.7])
    ray = pointing_ray(*hand_before(background, wrist, tip, seen_up_to=seen_up_to))
    assert ray.origin == pytest.approx(wrist, abs=0.015)
    assert angle_between(ray.direction, tip - wrist) < 3


def test_a_hand_that_the_depth_misses_and_a_showing_have_no_ray():
    hand = (-0.1, 0, 0.8), (0.04, 0.03, 0.7)
    assert pointing_ray(*hand_before(3.0, *hand, seen_up_to=0)) is None
    gesture, depth = hand_before(3.0, *hand)
    assert pointing_ray(replace(gesture, is_showing=True), depth) is None
