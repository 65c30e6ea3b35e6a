"""How much an arm looks like a point.

Each cue adds log-odds. No cue decides alone: a point at the floor is barely raised, and some
people point with a fist. The cues against a point were chosen on the people in COCO's photos.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from cape_model.core.geometry import Array, Point, angle_between, ramp
from cape_model.core.keypoints import Gesture, Side
from cape_model.gesture.landmarks import Body, Hand

MIN_VISIBILITY = 0.5
MAX_HAND_EVIDENCE = 2.5
_INDEX_FINGER = slice(5, 9)
_KNUCKLES = (5, 9, 13, 17)


@dataclass(frozen=True)
class Arm:
    """One visible arm, pointing or not."""

    gesture: Gesture
    length: float
    """In pixels, as it would be if the arm were seen from the side."""
    neck: Point = (0.0, 0.0)
    """Where the person is. Both arms of one person have the same."""
    offset: Point = (0.0, 0.0)
    """From the shoulder to the wrist, in arm lengths."""


def arm_length(body: Body) -> float:
    """Estimate an arm's length in pixels from whichever body part is least foreshortened."""

    def span(first: tuple[Side, str], second: tuple[Side, str]) -> float:
        return float(np.linalg.norm(body[first].pixel - body[second].pixel))

    return max(
        1.0,
        1.3 * span(("left", "shoulder"), ("right", "shoulder")),
        (
            span(("left", "shoulder"), ("left", "hip"))
            + span(("right", "shoulder"), ("right", "hip"))
        )
        / 2,
    )


def posture_evidence(body: Body, side: Side) -> float:
    """Return the log-odds that the arm points, going by the body alone."""
    other: Side = "left" if side == "right" else "right"
    shoulder, elbow, wrist = (body[side, name].metres for name in ("shoulder", "elbow", "wrist"))
    lifts = _lifts(body, side)
    lift = float(lifts.max())
    bend = float(angle_between(elbow - shoulder, wrist - elbow))
    to_lap = min(
        float(np.linalg.norm(wrist - body[s, name].metres))
        for s in (side, other)
        for name in ("hip", "knee")
    )
    # The 3D guess can miss a folded arm. In the image, only a fold turns the forearm right back.
    flat = [body[side, name].pixel for name in ("shoulder", "elbow", "wrist")]
    folded = -2.0 * ramp(float(angle_between(flat[1] - flat[0], flat[2] - flat[1])), 90, 150)
    raised = 3.6 * ramp(lift, 0, 60) - 1.3
    straight = 0.75 - 4.0 * ramp(bend, 20, 100)
    overhead = -4.0 * ramp(lift, 130, 160)
    resting = -1.5 * ramp(to_lap, 0.2, 0.1)
    # People point with one arm; they carry, type and stretch with both.
    alone = 2.5 * ramp(float((lifts - _lifts(body, other)).max()), -5, 25) - 1.5
    guessed = -2.0 * ramp(body[side, "wrist"].visibility, 0.9, MIN_VISIBILITY)
    busy = _busy_with_both(body, side, other)
    return raised + straight + folded + overhead + resting + alone + guessed + busy


def _busy_with_both(body: Body, side: Side, other: Side) -> float:
    """Return log-odds against an arm whose fellow is out as well, or meets it at the hands."""
    gap = np.linalg.norm(body[side, "wrist"].pixel - body[other, "wrist"].pixel) / arm_length(body)
    together = -2.0 * ramp(float(gap), 0.4, 0.2)
    both_out = -2.5 * ramp(float(_lifts(body, other)[1]), 20, 45)
    return (together + both_out) * ramp(body[other, "wrist"].visibility, 0.2, 0.6)


def _lifts(body: Body, side: Side) -> Array:
    """The angle of shoulder -> wrist from the trunk: in 3D, and in the image."""
    trunk = [(body[s, "hip"], body[s, "shoulder"]) for s in ("left", "right")]
    shoulder, wrist = body[side, "shoulder"], body[side, "wrist"]
    in_space = sum(hip.metres - top.metres for hip, top in trunk)
    in_image = sum(hip.pixel - top.pixel for hip, top in trunk)
    return np.array(
        [
            angle_between(wrist.metres - shoulder.metres, in_space),
            angle_between(wrist.pixel - shoulder.pixel, in_image),
        ]
    )


def hand_evidence(hand: Hand) -> float:
    """Return log-odds: for an index finger out on its own, against an open hand, 0 for a fist."""
    reach = np.linalg.norm(hand.metres - hand.metres[0], axis=1)
    index, *others = (reach[knuckle + 3] / max(reach[knuckle], 1e-6) for knuckle in _KNUCKLES)
    rest = float(np.mean(others))
    pointed = ramp(index - rest, 0.1, 0.4)
    return MAX_HAND_EVIDENCE * pointed - 1.5 * (1 - pointed) * ramp(rest, 1.1, 1.4)


def hidden_hand_evidence(length: float) -> float:
    """Return log-odds for a hand that was not found. A large one holds or touches something."""
    return -1.5 * ramp(length, 80, 160)


def wrist_evidence(elbow: Array, wrist: Array, fingertip: Array) -> float:
    """Return log-odds against a bent wrist. 98% of YouRefIt's bend by less than 40 degrees."""
    return -2.0 * ramp(float(angle_between(wrist - elbow, fingertip - wrist)), 50, 90)


def fingertip_of(hand: Hand, wrist: Array) -> Array:
    """Return the index finger's farthest joint: its tip, or a knuckle if it is curled."""
    finger = hand.pixels[_INDEX_FINGER]
    return finger[np.linalg.norm(finger - wrist, axis=1).argmax()]


def probability(log_odds: float) -> float:
    """The logistic function."""
    return 1 / (1 + math.exp(-log_odds))


def with_evidence(gesture: Gesture, log_odds: float) -> Gesture:
    """Return the gesture with more evidence added to its confidence."""
    odds = gesture.confidence * math.exp(log_odds)
    return replace(gesture, confidence=odds / (odds + 1 - gesture.confidence))
