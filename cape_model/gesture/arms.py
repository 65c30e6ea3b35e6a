"""Finds every arm in an image, and scores it."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit, logit

from cape_model.config import PoseConfig
from cape_model.core.geometry import Array, Point
from cape_model.core.images import Pixels, size_of
from cape_model.core.keypoints import SIDES, Gesture, Side
from cape_model.gesture import features
from cape_model.gesture.body import ELBOW, EYE, KNUCKLE, SHOULDER, WRIST, Body
from cape_model.gesture.classifier import Classifier
from cape_model.gesture.landmarks import Landmarker

MIN_VISIBILITY = 0.5  # Of a wrist, by the pose model: likelier seen than hidden.
PLAUSIBLE = 0.04  # The confidence from which words or objects may make an arm a point. Set.
_SLACK = 1.0  # Log-odds by which a real hand may beat `clearest_hand`. Set, not fitted.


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


def visible_arms(bodies: list[Body]) -> list[tuple[Side, Body]]:
    """Return each arm's side, and its body with that arm in the even rows."""
    arms = [(side, body.seen_from(side)) for body in bodies for side in SIDES]
    return [(side, body) for side, body in arms if body.visibility[WRIST] >= MIN_VISIBILITY]


def find_arms(
    landmarker: Landmarker, classifier: Classifier, image: Pixels, config: PoseConfig
) -> list[Arm]:
    """The hand model is spared where not even a clear finger would bring a point near."""
    found, size = [], size_of(image)
    for side, body in visible_arms(landmarker.bodies(image, config.max_people)):
        posture = features.posture_features(body.pixels, body.metres, body.visibility)
        at_best = np.r_[posture, features.clearest_hand(body, size)]
        is_worth_a_look = expit(classifier.log_odds(at_best) + _SLACK) >= config.threshold
        hand = landmarker.hand(image, body) if is_worth_a_look else None
        log_odds = classifier.log_odds(np.r_[posture, features.hand_features(body, hand, size)])
        wrist = body.pixels[WRIST]
        gesture = Gesture(
            eye=_point(body.middle(EYE)),
            elbow=_point(body.pixels[ELBOW]),
            wrist=_point(wrist),
            fingertip=_point(hand.fingertip(wrist) if hand else body.pixels[KNUCKLE]),
            arm=side,
            confidence=float(expit(log_odds)),
        )
        offset = _point((wrist - body.pixels[SHOULDER]) / body.arm_length)
        found.append(Arm(gesture, body.arm_length, _point(body.middle(SHOULDER)), offset))
    return found


def log_odds_of(gesture: Gesture) -> float:
    """Return a gesture's confidence as finite log-odds."""
    return float(logit(np.clip(gesture.confidence, 1e-9, 1 - 1e-9)))


def with_evidence(gesture: Gesture, log_odds: float) -> Gesture:
    """Return the gesture with more evidence added to its confidence."""
    return replace(gesture, confidence=float(expit(log_odds_of(gesture) + log_odds)))


def _point(xy: Array) -> Point:
    return float(xy[0]), float(xy[1])
