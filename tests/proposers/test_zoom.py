import numpy as np
import pytest

from cape_model import Box, Gesture
from cape_model.drawing.drawn_scene import BOTTLES, draw_scene
from cape_model.proposers.zoom import zoom_window

FAR = Gesture(eye=(1000, 500), wrist=(1080, 560), fingertip=(1100, 575))
NEAR = Gesture(eye=(100, 100), wrist=(600, 500), fingertip=(700, 575))


@pytest.mark.parametrize(("gesture", "size"), [(FAR, (1280, 720)), (NEAR, (3840, 2160))])
def test_no_second_look_where_it_would_not_pay(gesture, size):
    assert zoom_window(gesture, size, 800) is None


def test_the_window_lies_ahead_of_the_finger_and_in_the_image():
    assert zoom_window(FAR, (1920, 1080), 800) == Box(889, 418, 1849, 958)
    assert zoom_window(FAR.mapped(lambda x, y: (x + 800, y + 500)), (1920, 1080), 800) == Box(
        960, 540, 1920, 1080
    )


def test_a_small_object_in_a_large_image_is_boxed_in_its_pixels(resolver, estimator):
    scene = draw_scene(1)
    image = np.random.default_rng(0).normal(200, 4, (2160, 3840, 3)).astype(np.uint8)
    image[700:1240, 1500:2460] = scene
    gesture = estimator.estimate(scene).mapped(lambda x, y: (x + 1500, y + 700))
    truth = Box(*np.add(BOTTLES[1], (1500, 700) * 2))
    assert resolver.resolve(image, "that bottle", gesture).referent.box.iou(truth) > 0.8
