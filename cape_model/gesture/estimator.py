"""From a single image to the gesture in it."""

import math
from dataclasses import replace

from cape_model.config import Config, PoseConfig
from cape_model.core.images import Pixels, check_pixels
from cape_model.core.keypoints import Gesture, Side
from cape_model.gesture.arms import Arm, find_arms, log_odds_of, with_evidence
from cape_model.gesture.classifier import Classifier, shipped
from cape_model.gesture.landmarks import Landmarker

_OTHER_SIDE: dict[Side, Side] = {"left": "right", "right": "left"}

# These are set, not fitted.
_SAME_WRIST = 0.25  # Arm lengths within which a photo and its mirror image show one wrist.
_UNCONFIRMED = -1.0  # Log-odds for an arm that only one of the two looks finds.
_MAX_RIVALS = 3  # Each costs the resolver a ranking.
_WORTH_A_RANKING = 0.01  # Lower than in video, where each doubtful arm costs a stream of images.
_CLEAR = 0.98  # From this confidence on, a second look would change nothing.


class GestureEstimator:
    """Finds the arm that points most clearly, of anyone. Use it from one thread at a time."""

    def __init__(self, config: Config | None = None) -> None:
        self._config = (config or Config()).pose
        self._landmarker = Landmarker()

    def estimate(self, image: Pixels) -> Gesture | None:
        """Return the gesture in an RGB image, or None if nobody points."""
        check_pixels(image)
        return clearest_point(self._landmarker, shipped(), image, self._config)

    def plausible(self, image: Pixels) -> list[Gesture]:
        """Return the few arms and hands that may point or hold a thing out, the surest first."""
        check_pixels(image)
        return plausible_points(self._landmarker, shipped(), image, self._config)

    def close(self) -> None:
        """Free the models."""
        self._landmarker.close()


def clearest_point(
    landmarker: Landmarker, classifier: Classifier, image: Pixels, config: PoseConfig
) -> Gesture | None:
    """Return the surest arm, if it reaches the threshold."""
    gestures = plausible_points(landmarker, classifier, image, config)
    best = next((gesture for gesture in gestures if not gesture.is_showing), None)
    return best if best and best.confidence >= config.threshold else None


def plausible_points(
    landmarker: Landmarker, classifier: Classifier, image: Pixels, config: PoseConfig
) -> list[Gesture]:
    """A video has other frames to even out the landmarks' errors. A photo has its mirror image."""
    arms = find_arms(landmarker, classifier, image, config)
    gestures = [arm.gesture for arm in arms]
    if not any(gesture.confidence >= _CLEAR for gesture in gestures):
        found = find_arms(landmarker, classifier, image[:, ::-1], config)
        again = [_mirrored(arm, image.shape[1]) for arm in found]
        gestures = [_averaged(arm, again) for arm in arms]
        gestures += [with_evidence(a.gesture, _UNCONFIRMED) for a in again if not _same(a, arms)]
    gestures.sort(key=lambda gesture: -gesture.confidence)
    floor = min(_WORTH_A_RANKING, config.threshold)
    return [gesture for gesture in gestures[:_MAX_RIVALS] if gesture.confidence >= floor]


def _mirrored(arm: Arm, width: int) -> Arm:
    gesture = arm.gesture.mapped(lambda x, y: (width - x, y))
    return replace(arm, gesture=replace(gesture, arm=gesture.arm and _OTHER_SIDE[gesture.arm]))


def _same(arm: Arm, others: list[Arm]) -> Gesture | None:
    def gap(gesture: Gesture) -> float:
        return math.dist(gesture.wrist, arm.gesture.wrist)

    def kind(gesture: Gesture) -> tuple[bool, bool]:
        return gesture.has_face, gesture.is_showing

    alike = (other.gesture for other in others if kind(other.gesture) == kind(arm.gesture))
    nearest = min(alike, key=gap, default=None)
    return nearest if nearest and gap(nearest) <= _SAME_WRIST * arm.length else None


def _averaged(arm: Arm, others: list[Arm]) -> Gesture:
    """The keypoints are those of the surer look, which is the one that found the finger."""
    if (other := _same(arm, others)) is None:
        return with_evidence(arm.gesture, _UNCONFIRMED)
    unsure, sure = sorted([other, arm.gesture], key=log_odds_of)
    return with_evidence(sure, (log_odds_of(unsure) - log_odds_of(sure)) / 2)
