"""From an image to the gesture in it."""

import numpy as np

from cape_model.config import Config, PoseConfig
from cape_model.core.geometry import Array, Point
from cape_model.core.images import Pixels, check_pixels
from cape_model.core.keypoints import SIDES, Gesture, Side
from cape_model.gesture import arms
from cape_model.gesture.arms import Arm
from cape_model.gesture.landmarks import Body, Hand, Landmarker

# In arm lengths: half the side of the hand crop, and how far a hand's wrist may be from the body's.
_CROP_RADIUS = 0.45
_MAX_WRIST_GAP = 0.2


class GestureEstimator:
    """Finds the arm that points most clearly, of anyone. Use it from one thread at a time."""

    def __init__(self, config: Config | None = None) -> None:
        self._config = (config or Config()).pose
        self._landmarker = Landmarker()

    def estimate(self, image: Pixels) -> Gesture | None:
        """Return the gesture in an RGB image, or None if nobody points."""
        check_pixels(image)
        gestures = [arm.gesture for arm in find_arms(self._landmarker, image, self._config)]
        best = max(gestures, key=lambda gesture: gesture.confidence, default=None)
        return best if best and best.confidence >= self._config.threshold else None

    def close(self) -> None:
        """Free the models."""
        self._landmarker.close()


def find_arms(landmarker: Landmarker, image: Pixels, config: PoseConfig) -> list[Arm]:
    """Score each visible arm of each person."""
    bodies = landmarker.bodies(image, config.max_people)
    return [arm for body in bodies for arm in _arms_of(landmarker, image, body, config.threshold)]


def _arms_of(landmarker: Landmarker, image: Pixels, body: Body, threshold: float) -> list[Arm]:
    """The hand model is spared where no hand could lift the score to `threshold`."""
    length = arms.arm_length(body)
    neck = _point((body["left", "shoulder"].pixel + body["right", "shoulder"].pixel) / 2)
    found = []
    for side in SIDES:
        wrist = body[side, "wrist"]
        if wrist.visibility < arms.MIN_VISIBILITY:
            continue
        evidence = arms.posture_evidence(body, side)
        fingertip = body[side, "index"].pixel  # Only a knuckle, but all there is without a hand.
        worth_a_look = arms.probability(evidence + arms.MAX_HAND_EVIDENCE) >= threshold
        if worth_a_look and (hand := _hand_at(landmarker, image, body, side, length)):
            evidence += arms.hand_evidence(hand)
            fingertip = arms.fingertip_of(hand, wrist.pixel)
        elif worth_a_look:
            evidence += arms.hidden_hand_evidence(length)
        evidence += arms.wrist_evidence(body[side, "elbow"].pixel, wrist.pixel, fingertip)
        gesture = Gesture(
            eye=_point(body.eye),
            elbow=_point(body[side, "elbow"].pixel),
            wrist=_point(wrist.pixel),
            fingertip=_point(fingertip),
            arm=side,
            confidence=arms.probability(evidence),
        )
        offset = _point((wrist.pixel - body[side, "shoulder"].pixel) / length)
        found.append(Arm(gesture, length, neck, offset))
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
