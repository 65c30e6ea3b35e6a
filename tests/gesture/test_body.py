"""Landmarks are checked for sense, and what is read from them does not depend on the side."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cape_model.gesture.body import EYE, OTHER_SIDE, SHOULDER, Body
from cape_model.gesture.features import posture_features
from cape_model.gesture.landmarks import Landmarker

# Eye, ear, shoulder, elbow, wrist, knuckle, hip and knee on the left, in shares of the image.
LEFT = [
    (0.51, 0.1),
    (0.53, 0.1),
    (0.58, 0.2),
    (0.6, 0.35),
    (0.6, 0.5),
    (0.6, 0.53),
    (0.55, 0.5),
    (0.55, 0.7),
]
STANDING = np.array([point for x, y in LEFT for point in ((x, y), (1 - x, y))])
IMAGE = np.zeros((100, 100, 3), np.uint8)


def eyes_at(y):
    places = STANDING.copy()
    places[EYE : EYE + 2, 1] = y
    return places


class Scripted:
    """Gives these bodies one after the other, then nobody."""

    def __init__(self, *bodies):
        self.bodies = list(bodies)

    def pose(self, image):
        if not self.bodies or (places := self.bodies.pop(0)) is None:
            return np.empty((0, 16, 6))
        return np.column_stack([places, places, np.zeros(16), np.ones(16)])[None]


@pytest.mark.parametrize("nonsense", [eyes_at(0.3), eyes_at(0.2), 1 - STANDING])
def test_nonsense_is_replaced_by_what_the_mirror_image_gives_or_dropped(nonsense):
    assert Landmarker(Scripted(nonsense, nonsense)).bodies(IMAGE, 1) == []
    [body] = Landmarker(Scripted(nonsense, np.add(STANDING, (0.1, 0)))).bodies(IMAGE, 1)
    assert body.pixels[SHOULDER] == pytest.approx((48, 20))


def test_someone_who_was_just_there_is_looked_for_twice():
    assert not Landmarker(Scripted(None, STANDING)).bodies(IMAGE, 1)
    assert Landmarker(Scripted(None, STANDING)).bodies(IMAGE, 1, expected=True)


def test_what_is_left_of_a_painted_out_person_is_not_a_second_one():
    assert len(Landmarker(Scripted(STANDING, np.add(STANDING, (0, 0.15)))).bodies(IMAGE, 3)) == 1
    assert len(Landmarker(Scripted(STANDING, np.add(STANDING, (0.35, 0)))).bodies(IMAGE, 3)) == 2


@given(st.integers(0, 2**32 - 1), st.floats(0.2, 10))
def test_the_posture_is_the_same_mirrored_moved_and_at_any_size(seed, scale):
    random = np.random.default_rng(seed)
    body = Body(random.normal(0, 100, (16, 2)), random.normal(size=(16, 3)), random.random(16))
    mirrored = Body(
        body.pixels[OTHER_SIDE] * (-scale, scale) + 40,
        body.metres[OTHER_SIDE] * (-1, 1, 1),
        body.visibility[OTHER_SIDE],
    ).seen_from("right")
    own, other = (posture_features(b.pixels, b.metres, b.visibility) for b in (body, mirrored))
    assert other == pytest.approx(own, abs=1e-6)
