import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cape_model import DepthView, Intrinsics
from cape_model.core.geometry import Ray
from cape_model.space.places import spot_of

CAMERA, EYE = Intrinsics((0.8, 0.8), (0.5, 0.5)), np.array([-0.5, -0.6, 3.0])


def room(screen=False):
    """A floor 1 m below the camera, up to a wall 7 m away."""
    down = ((np.arange(200) + 0.5) / 200 - 0.5) / 0.8
    metres = np.tile(np.minimum(1 / np.maximum(down, 1e-6), 7)[:, None], 200)
    if screen:
        metres[100:170, 95:130] = 1.0
    return DepthView(metres, CAMERA, (200, 200))


def towards(target):
    return Ray(tuple(EYE), tuple((target - EYE) / np.linalg.norm(target - EYE)))


@given(st.floats(-3, 3), st.floats(1, 5), st.booleans())
def test_a_spot_on_the_floor_is_found_in_view_out_of_it_and_behind_things(x, z, screen):
    target = np.array([x, 1, z])
    spot = spot_of(towards(target), room(screen))
    assert np.linalg.norm(spot.position - target) < 0.15


def test_a_wall_stops_the_ray_and_the_ceiling_gives_no_spot():
    assert spot_of(towards(np.array([0, 0, 7])), room()).position == pytest.approx(
        [0, 0, 7], abs=0.1
    )
    assert spot_of(towards(np.array([0, -5, 3])), room()) is None


def test_a_far_spot_is_less_certain_along_the_floor():
    near, far = (spot_of(towards(np.array([x, 1, 3])), room()).covariance for x in (0, 3))
    assert far[0, 0] > 4 * near[0, 0] > 100 * far[1, 1]
