"""From an image to the gesture in it."""

import numpy as np

from cape_model.config import Config
from cape_model.geometry import Array, Point
from cape_model.gesture import arms
from cape_model.gesture.arms import Arm
from cape_model.gesture.keypoints import Gesture, Side
from cape_model.gesture.landmarks import Body, Hand, Landmarker
from cape_model.images import Pixels, check_pixels

# In arm lengths: half the side of the hand crop, and how far a hand's wrist may be from the body's.
_CROP_RADIUS = 0.45
_MAX_WRIST_GAP = 0.2


class GestureEstimator:
    """Finds the pointing arm of the most prominent person. Use it from one thread at a time."""

    def __init__(self, config: Config | None = None) -> None:
        self._threshold = (config or Config()).pose.threshold
        self._landmarker = Landmarker()

    def estimate(self, image: Pixels) -> Gesture | None:
        """Return the gesture in an RGB image, or None if nobody points."""
        check_pixels(image)
        gestures = [arm.gesture for arm in find_arms(self._landmarker, image, self._threshold)]
        best = max(gestures, key=lambda gesture: gesture.confidence, default=None)
        return best if best and best.confidence >= self._threshold else None

    def close(self) -> None:
        """Free the models."""
        self._landmarker.close()


def find_arms(landmarker: Landmarker, image: Pixels, threshold: float) -> list[Arm]:
    """Score each visible arm. The hand model is spared where no hand could reach `threshold`."""
    body = landmarker.body(image)
    if body is None:
        return []
    length = arms.arm_length(body)
    found = []
    side: Side
    for side in ("left", "right"):
        wrist = body[side, "wrist"]
        if wrist.visibility < arms.MIN_VISIBILITY:
            continue
        evidence = arms.posture_evidence(body, side)
        fingertip = body[side, "index"].pixel  # Only a knuckle, but all there is without a hand.
        worth_a_look = arms.probability(evidence + arms.MAX_HAND_EVIDENCE) >= threshold
        if worth_a_look and (hand := _hand_at(landmarker, image, body, side, length)):
            evidence += arms.hand_evidence(hand)
            fingertip = arms.fingertip_of(hand, wrist.pixel)
        gesture = Gesture(
            eye=_point(body.eye),
            elbow=_point(body[side, "elbow"].pixel),
            wrist=_point(wrist.pixel),
            fingertip=_point(fingertip),
            arm=side,
            confidence=arms.probability(evidence),
        )
        found.append(Arm(gesture, length))
    return found


def _hand_at(
    landmarker: Landmarker, image: Pixels, body: Body, side: Side, length: float
) -> Hand | None:
    """Pair by distance to the wrist, because the hand model's left and right are unreliable."""
    wrist = body[side, "wrist"].pixel

    def gap(hand: Hand) -> float:
        return float(np.linalg.norm(hand.pixels[0] - wrist)) / length

    centre = (wrist + body[side, "index"].pixel) / 2
    hand = min(landmarker.hands(image, centre, _CROP_RADIUS * length), key=gap, default=None)
    return hand if hand and gap(hand) <= _MAX_WRIST_GAP else None


def _point(xy: Array) -> Point:
    return float(xy[0]), float(xy[1])
