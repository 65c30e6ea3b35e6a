import math

import numpy as np
import pytest

from cape_model import Gesture, Line
from cape_model.gesture.heatmaps import cone_heatmap, ray_heatmap

GESTURE = Gesture(eye=(100, 100), wrist=(200, 50), fingertip=(200, 100))


@pytest.mark.parametrize(
    ("line", "x", "y", "distance"),
    [
        (Line.H2F, 150, 100, 0),
        (Line.H2F, 399, 100, 0),
        (Line.H2F, 300, 125, 25),
        (Line.H2F, 70, 60, 50),  # Behind the eye, the distance is to the eye.
        (Line.W2F, 200, 299, 0),
        (Line.W2F, 250, 200, 50),
        (Line.W2F, 200, 25, 25),
    ],
)
def test_heat_is_a_gaussian_of_the_distance_to_the_ray(line, x, y, distance):
    heatmap = ray_heatmap(GESTURE, line, (400, 300))
    assert heatmap.shape == (300, 400)
    assert heatmap[y, x] == pytest.approx(math.exp(-(distance**2) / (2 * 25**2)), rel=1e-5)


def test_sigma_is_in_pixels_of_the_heatmap():
    heatmap = ray_heatmap(GESTURE, Line.H2F, (400, 300), (800, 600))
    assert heatmap[[200, 225], 700] == pytest.approx([1, math.exp(-0.5)])


def test_keypoints_that_coincide_give_a_spot():
    heatmap = ray_heatmap(Gesture(eye=(9, 5), wrist=(9, 5), fingertip=(9, 5)), Line.W2F, (20, 10))
    assert np.isfinite(heatmap).all()
    assert np.unravel_index(heatmap.argmax(), heatmap.shape) == (5, 9)


@pytest.mark.parametrize(("degrees", "lit"), [(15, [1, 1, 0, 0, 0]), (30, [1, 1, 1, 0, 0])])
def test_a_cone_opens_by_its_angle(degrees, lit):
    heatmap = cone_heatmap(GESTURE, Line.H2F, (400, 300), (400, 300), degrees)
    # 0, 7.1, 14.0 and 16.7 degrees off the line, and behind the eye.
    assert list(heatmap[[100, 125, 50, 160, 100], [300, 300, 300, 300, 50]]) == lit
