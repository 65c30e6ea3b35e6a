import numpy as np
import pytest

from cape_model import DepthView, Gesture, Intrinsics, Mention, Objects, Scene
from cape_model.core.geometry import Ray
from cape_model.cues.angle_3d import Angle3d
from cape_model.gesture.ray import pointing_ray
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
