"""Finds every arm and every lone hand in an image, and scores it as a point and as a showing."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit, logit

from cape_model.config import PoseConfig
from cape_model.core.geometry import Array, Point
from cape_model.core.images import Pixels, size_of
from cape_model.core.keypoints import SIDES, Gesture, Side
from cape_model.gesture import features
from cape_model.gesture.body import ELBOW, EYE, KNUCKLE, SHOULDER, WRIST, Body, Hand
from cape_model.gesture.classifier import Classifier
from cape_model.gesture.landmarks import Landmarker

MIN_VISIBILITY = 0.5  # Of a wrist, by the pose model: likelier seen than hidden.

# These are set, not fitted.
PLAUSIBLE = 0.04  # The confidence from which words or objects may make an arm a point.
_SLACK = 1.0  # Log-odds by which a real hand may beat `clearest_hand`.
_BYSTANDER = -1.5  # Log-odds for a lone hand while someone is in full view, who likelier speaks.


@dataclass(frozen=True)
class Arm:
    """One visible arm or lone hand, read as a point or as a showing, however unlikely."""

    gesture: Gesture
    length: float
    """In pixels, as it would be if the arm were seen from the side."""
    neck: Point = (0.0, 0.0)
    """What the arm's movement is measured from. For a lone hand, the image's corner."""
    offset: Point = (0.0, 0.0)
    """From the shoulder to the wrist, in arm lengths. For a lone hand, its place in the image."""

    @property
    def place(self) -> Point:
        """Where the person is. Both arms of one person have the same."""
        return self.neck if self.gesture.has_face else self.gesture.wrist


def visible_arms(bodies: list[Body]) -> list[tuple[Side, Body]]:
    """Return each arm's side, and its body with that arm in the even rows."""
    arms = [(side, body.seen_from(side)) for body in bodies for side in SIDES]
    return [(side, body) for side, body in arms if body.visibility[WRIST] >= MIN_VISIBILITY]


def find_arms(
    landmarker: Landmarker, classifier: Classifier, image: Pixels, config: PoseConfig
) -> list[Arm]:
    """The hand model is spared where not even a clear finger would bring a point near."""
    found, size = [], size_of(image)
    arms = visible_arms(landmarker.bodies(image, config.max_people))
    for side, body in arms:
        posture = features.posture_features(body.pixels, body.metres, body.visibility)
        at_best = classifier.arm_points.log_odds(np.r_[posture, features.clearest_hand(body)])
        is_worth_a_look = expit(at_best + _SLACK) >= config.threshold
        hand = landmarker.hand(image, body) if is_worth_a_look else None
        found += _of_body(classifier, side, body, hand, posture)

    in_view = [body for _, body in arms if body.is_in_view(size)]
    for hand in landmarker.lone_hands(image, in_view):
        found += _of_hand(classifier, hand, min(size), _BYSTANDER if in_view else 0.0)
    return found


def _of_body(
    classifier: Classifier, side: Side, body: Body, hand: Hand | None, posture: Array
) -> list[Arm]:
    row, wrist = np.r_[posture, features.hand_features(body, hand)], body.pixels[WRIST]
    point = Gesture(
        eye=_point(body.middle(EYE)),
        elbow=_point(body.pixels[ELBOW]),
        wrist=_point(wrist),
        fingertip=_point(hand.fingertip(wrist) if hand else body.pixels[KNUCKLE]),
        arm=side,
        confidence=float(expit(classifier.arm_points.log_odds(row))),
    )
    grip = _point(hand.grip if hand else body.pixels[KNUCKLE])
    showing = _showing(replace(point, fingertip=grip), classifier.arm_shows.log_odds(row))
    neck, length = _point(body.middle(SHOULDER)), body.arm_length
    offset = _point((wrist - body.pixels[SHOULDER]) / length)
    return [Arm(gesture, length, neck, offset) for gesture in (point, showing)]


def _of_hand(classifier: Classifier, hand: Hand, image_side: int, prior: float) -> list[Arm]:
    row, wrist = features.hand_shape(hand), hand.pixels[0]
    confidence = float(expit(classifier.hand_points.log_odds(row) + prior))
    point, holding = (
        Gesture.of_hand(_point(wrist), _point(end), confidence=confidence)
        for end in (hand.fingertip(wrist), hand.grip)
    )
    showing = _showing(holding, classifier.hand_shows.log_odds(row) + prior)
    offset = _point(wrist / image_side)
    return [Arm(gesture, hand.arm_length, offset=offset) for gesture in (point, showing)]


def _showing(point: Gesture, log_odds: Array) -> Gesture:
    chance = (1 - point.confidence) * float(expit(log_odds))
    return replace(point, confidence=chance, is_showing=True)


def log_odds_of(gesture: Gesture) -> float:
    """Return a gesture's confidence as finite log-odds."""
    return float(logit(np.clip(gesture.confidence, 1e-9, 1 - 1e-9)))


def with_evidence(gesture: Gesture, log_odds: float) -> Gesture:
    """Return the gesture with more evidence added to its confidence."""
    return replace(gesture, confidence=float(expit(log_odds_of(gesture) + log_odds)))


def _point(xy: Array) -> Point:
    return float(xy[0]), float(xy[1])
