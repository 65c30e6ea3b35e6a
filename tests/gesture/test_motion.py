"""Which frames the pose networks see."""

import numpy as np
import pytest

from cape_model.gesture.arms import Arm
from cape_model.gesture.motion import MotionGate
from tests.builders import gesture_at

PERSON = [Arm(gesture_at(100), 60, (100, 100))]
ROOM = np.random.default_rng(0).integers(40, 200, (12, 16, 3)).repeat(40, 0).repeat(40, 1)


def analysed(change, arms=PERSON, frames=40):
    """Return the tenths of a second at which a noisy camera's frames were analysed."""
    gate, random, seen = MotionGate(), np.random.default_rng(0), []
    for tenth in range(frames):
        image = (ROOM + random.integers(-7, 8, ROOM.shape)).astype(np.uint8)
        change(image, tenth)
        assert gate.arms(image, tenth / 10, lambda t=tenth: seen.append(t) or arms) == arms
    return seen


def test_a_still_picture_is_looked_at_ever_more_seldom():
    assert analysed(lambda *_: None, frames=200) == [0, 1, 2, 3, 4, 24, 48, 96, 176]


@pytest.mark.parametrize(("arms", "x"), [(PERSON, 150), ([], 600)])
def test_a_small_hand_is_seen_in_the_frame_in_which_it_moves(arms, x):
    def hand(image, tenth):
        image[100:110, x : x + 10] += np.uint8(40 * (tenth >= 13))

    assert analysed(hand, arms, 20)[5:] == [13, 14, 15, 16, 17]


def test_a_slow_movement_adds_up():
    def creep(image, tenth):
        image[100:120, 150:170] += np.uint8(tenth)

    # It passes ten levels at the eleventh frame, and what is left of the noise is up to three.
    assert 8 <= analysed(creep)[5] <= 12


def test_a_television_out_of_reach_costs_two_looks_a_second():
    def television(image, tenth):
        image[300:400, 450:600] = 6 * tenth * 7 % 256

    assert analysed(television)[4:] == [4, 9, 14, 19, 24, 29, 34, 39]


def test_one_frame_in_which_the_models_failed_does_not_stand_for_a_still_picture():
    gate, results = MotionGate(), iter([PERSON] * 4 + [[]])
    found = [gate.arms(ROOM.astype(np.uint8), n / 10, lambda: next(results)) for n in range(15)]
    assert sum(map(bool, found[5:])) == 8


def test_the_first_still_frame_after_a_turn_is_marked():
    gate, arrivals = MotionGate(), []
    for tenth, shift in enumerate([0, 0, 20, 40, 60, 60, 60]):
        gate.arms(np.roll(ROOM, shift, 1).astype(np.uint8), tenth / 10, list)
        arrivals += [tenth] * gate.has_arrived
    assert arrivals == [5]
