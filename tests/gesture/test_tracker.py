from dataclasses import replace

import pytest

from cape_model.config import PoseConfig
from cape_model.gesture.arms import Arm
from cape_model.gesture.tracker import HoldTracker, Pointing
from tests.builders import gesture_at


def first(states):
    return states[0] if states and states[0].is_a_point(PoseConfig()) else Pointing()


def follow(gestures, times=None):
    """Feed one arm, 100 pixels long, at 10 Hz. None is a frame in which nobody is found."""
    tracker = HoldTracker(PoseConfig())
    times = times or [1.7e9 + index / 10 for index in range(len(gestures))]
    return [
        first(tracker.update(time, [Arm(gesture, 100)] if gesture else []))
        for time, gesture in zip(times, gestures, strict=True)
    ]


def test_a_point_is_held_after_three_tenths_of_a_second():
    states = follow([gesture_at(x) for x in (100, 103, 98, 101, 100)])
    assert [state.is_rising for state in states] == [True, True, True, False, False]
    assert states[3].held_from == states[4].held_from == 1.7e9


@pytest.mark.parametrize("pixels_a_frame", [4, 10, 40])
def test_an_arm_that_sweeps_past_holds_nothing(pixels_a_frame):
    states = follow([gesture_at(step * pixels_a_frame) for step in range(20)])
    assert all(state.is_rising for state in states)


def test_a_steady_arm_at_rest_is_no_point():
    assert not any(state.gesture for state in follow([gesture_at(100, confidence=0.2)] * 9))


@pytest.mark.parametrize(("confidence", "is_showing"), [(0.3, False), (0.9, True)])
def test_a_doubtful_point_or_a_showing_is_offered_once_it_is_held(confidence, is_showing):
    tracker = HoldTracker(PoseConfig())
    arm = Arm(replace(gesture_at(100, confidence=confidence), is_showing=is_showing), 100)
    *rising, [held] = (tracker.update(tenth / 10, [arm]) for tenth in range(4))
    assert not any(rising)
    assert (held.held_from, held.is_a_point(PoseConfig())) == (0, False)


def test_a_doubtful_arm_that_stays_at_its_rest_is_soon_offered_no_more():
    tracker, arm = HoldTracker(PoseConfig()), Arm(gesture_at(100, confidence=0.25), 100)
    offered = [bool(tracker.update(tenth / 10, [arm])) for tenth in range(100)]
    assert not any(offered[20:])


def test_a_lost_frame_or_a_dip_in_the_score_does_not_end_the_point():
    point = gesture_at(100)
    states = follow([point] * 4 + [None, point, gesture_at(100, confidence=0.1), point])
    assert [state.held_from for state in states[5:]] == [1.7e9] * 3


def test_moving_on_starts_another_point():
    states = follow([gesture_at(100)] * 5 + [gesture_at(140)] * 5)
    assert states[-1].held_from == pytest.approx(1.7e9 + 0.5, abs=1e-4)
    assert states[-1].gesture.wrist == (140, 100)


@pytest.mark.parametrize("later", [20.0, 1.0])
def test_a_blackout_or_a_jump_back_in_time_starts_anew(later):
    assert follow([gesture_at(100)] * 3, [10.0, 10.5, later])[-1].is_rising


def test_the_arm_that_points_is_chosen():
    arms = [Arm(gesture_at(0, arm="left", confidence=0.6), 100), Arm(gesture_at(99), 100)]
    assert HoldTracker(PoseConfig()).update(0, arms)[0].gesture.arm == "right"


@pytest.mark.parametrize(
    ("rest", "offset", "is_point"),
    [
        ((0, 0.8), (0.2, 0.95), True),
        ((0.2, 0.95), (0.2, 0.95), False),
        ((0, 0.8), (0.3, 0.5), False),
    ],
)
def test_a_faint_point_counts_if_it_reaches_out_from_the_persons_own_rest(rest, offset, is_point):
    tracker = HoldTracker(PoseConfig())
    for tenth, (x, y) in enumerate([rest] * 20 + [offset] * 6):
        arm = Arm(gesture_at(100 * x, 100 * y, confidence=0.2), 100, offset=(x, y))
        state = first(tracker.update(tenth / 10, [arm]))
    assert (state.held_from is not None) == is_point


def test_people_keep_their_ids_in_whichever_order_they_are_found():
    tracker = HoldTracker(PoseConfig())
    pointer, bystander = (
        Arm(gesture_at(0), 100, (0, 0)),
        Arm(gesture_at(500, confidence=0.1), 100, (500, 0)),
    )
    states = [tracker.update(n / 10, [bystander, pointer][:: (-1) ** n])[0] for n in range(5)]
    assert {state.gesture.person_id for state in states} == {2}
    assert states[-1].held_from == 0


def test_a_bystanders_clearer_but_moving_arm_comes_after_a_held_point():
    tracker = HoldTracker(PoseConfig())
    for n in range(5):
        waving = Arm(gesture_at(500 + 30 * n, confidence=0.99), 100, (500, 0))
        held, rising = sorted(tracker.update(n / 10, [waving, Arm(gesture_at(0), 100)]), key=wrist)
    assert tracker.update(0.5, [waving, Arm(gesture_at(0), 100)])[0] == held
    assert (held.held_from, rising.is_rising) == (0, True)


def wrist(state):
    return state.gesture.wrist


def test_a_drifting_camera_neither_ends_a_point_nor_leaves_its_keypoints_behind():
    tracker = HoldTracker(PoseConfig())
    for n in range(20):
        gesture = gesture_at(100).mapped(lambda x, y, n=n: (x + 6 * n, y - 2 * n))
        [state] = tracker.update(n / 10, [Arm(gesture, 100, (6 * n, -2 * n))])
    assert (state.held_from, state.gesture.fingertip) == (0, gesture.fingertip)


@pytest.mark.parametrize(
    ("rested", "seconds", "is_point"), [(0, 2, True), (0, 60, False), (2, 8, True), (2, 60, False)]
)
def test_an_arm_that_has_lain_still_for_long_has_not_pointed(rested, seconds, is_point):
    tracker = HoldTracker(PoseConfig())
    down = Arm(gesture_at(0, confidence=0.1), 100, offset=(0, 0.8))
    out = Arm(gesture_at(80, confidence=0.95), 100, offset=(0.8, 0.5))
    for tenth, arm in enumerate([down] * 10 * rested + [out] * 10 * seconds):
        states = tracker.update(tenth / 10, [arm])
    assert bool(first(states).gesture) == is_point
