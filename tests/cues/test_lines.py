import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cape_model import Gesture, Mention, Objects, Scene
from cape_model.cues.lines import pointing_cues
from cape_model.cues.standard import measured

KEYPOINTS = np.array([[100.0, 100], [150, 200], [200, 250], [250, 250]])
BOXES = np.array([[380.0, 380, 420, 420], [480, 230, 520, 270], [10, 10, 50, 50]])
OF_OTHER_GESTURES = {"showing", "faceless"}  # Not measured for a point with a face.


def columns(keypoints=KEYPOINTS, boxes=BOXES, side=800):
    eye, elbow, wrist, tip = map(tuple, keypoints)
    gesture = Gesture(eye=eye, elbow=elbow, wrist=wrist, fingertip=tip)
    scene = Scene(np.empty((side, side, 0)), gesture)
    found = measured(pointing_cues(), scene, Objects(boxes, "abc"[: len(boxes)]), Mention()).columns
    return {name: found[name] for name in found.keys() - OF_OTHER_GESTURES}


def test_each_line_is_hot_on_its_own_box():
    found = columns()
    assert found["h2f_angle"][:2] == pytest.approx([0, -24.4], abs=0.1)
    assert found["w2f_angle"][:2] == pytest.approx([36.9, 0], abs=0.1)
    assert (found["h2f_heat"] > 0.5).tolist() == [True, False, False]
    assert (found["w2f_heat"] > 0.5).tolist() == [False, True, False]
    assert found["h2f_miss"][0] == found["w2f_miss"][1] == 0 < found["h2f_miss"][1]
    assert found["w2f_room"][0] == pytest.approx(550 / np.hypot(150, 150))


@given(st.integers(1, 8), st.booleans())
def test_the_images_size_and_mirroring_change_nothing(halves, is_mirrored):
    scale, boxes = halves / 2, np.add(BOXES, [0, 3, 0, 3])
    keypoints, moved = KEYPOINTS * scale, boxes * scale
    if is_mirrored:
        keypoints[:, 0], moved[:, [2, 0]] = (
            800 * scale - keypoints[:, 0],
            800 * scale - moved[:, [0, 2]],
        )
    found = columns(keypoints, moved, 400 * halves)
    for name, expected in columns(boxes=boxes).items():
        assert found[name] == pytest.approx(expected, abs=1e-6), name


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2)), min_size=4, max_size=4))
def test_keypoints_that_coincide_give_finite_cues(keypoints):
    assert all(np.isfinite(values).all() for values in columns(keypoints).values())


def test_with_no_gesture_nothing_is_measured():
    scene = Scene(np.empty((9, 9, 0)))
    found = measured(pointing_cues(), scene, Objects(BOXES, "abc"), Mention())
    assert np.isnan(list(found.columns.values())).all()


def test_aside_is_positive_toward_the_forearm_also_for_a_point_straight_down():
    boxes = np.array([[330.0, 580, 370, 620], [430, 580, 470, 620]])
    for elbow_x, signs in ((340, [-1, 1]), (460, [1, -1])):
        found = columns([[400, 100], [elbow_x, 250], [395, 330], [400.5, 360]], boxes)
        assert np.sign(found["h2f_aside"]).tolist() == signs
        assert found["elbow_bend"] == pytest.approx(28.6, abs=0.5)
