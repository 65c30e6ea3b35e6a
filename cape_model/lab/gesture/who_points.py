"""Measures who is taken for a pointer in single pictures."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from cape_model.config import PoseConfig
from cape_model.core.geometry import Point
from cape_model.core.keypoints import Gesture, Side
from cape_model.gesture.classifier import Classifier
from cape_model.gesture.estimator import plausible_points
from cape_model.gesture.landmarks import Landmarker
from cape_model.lab.gesture.people import Shot

_SAME_WRIST = 0.35  # Of the distance from the eye to the fingertip.


@dataclass
class Tally:
    """How often something happened, and which cases went wrong."""

    count: int = 0
    of: int = 0
    wrong: list[str] = field(default_factory=list)
    values: list[float] = field(default_factory=list)
    """What was measured of the cases, if anything was."""

    def add(self, name: str, *, happened: bool, is_wanted: bool = True) -> None:
        """Count a case."""
        self.count, self.of = self.count + happened, self.of + 1
        if happened != is_wanted:
            self.wrong.append(name)


def score_shots(
    shots: Iterable[Shot], landmarker: Landmarker, classifier_for: Callable[[str], Classifier]
) -> dict[str, Tally]:
    """A point is seen only if the right arm is chosen. `classifier_for` takes a room."""
    tallies, config = defaultdict[str, Tally](Tally), PoseConfig()
    for shot in shots:
        if not (rows := _rows_of(shot)):
            continue
        found = plausible_points(landmarker, classifier_for(shot.room), shot.pixels(), config)
        points = [gesture for gesture in found if not gesture.is_showing]
        is_first = bool(points) and (shot.arm is None or is_the_arm(points[0], shot.arm))
        confidence = points[0].confidence if is_first else 0.0
        is_wanted = shot.arm is not None
        for row in rows:
            is_sure = confidence >= config.threshold
            tallies[row].add(shot.name, happened=is_sure, is_wanted=is_wanted)
            tallies[row].values.append(round(confidence, 3))
        if shot.source == "pointing" and is_wanted:
            tallies["pointing_first"].add(shot.name, happened=is_first)
            is_kept = any(is_the_arm(point, shot.arm) for point in points if shot.arm)
            tallies["pointing_kept"].add(shot.name, happened=is_kept)
    return tallies


def _rows_of(shot: Shot) -> list[str]:
    if shot.source == "videos":  # One frame of each person at rest; their points have moments.
        return ["at_rest_taken"] if shot.name.endswith(" 0.0 s") else []
    row = f"{shot.source}_{'seen' if shot.arm else 'taken'}"
    return [row, "at_rest_taken"] if shot.is_at_rest else [row]


def is_the_arm(gesture: Gesture, arm: Side | Point) -> bool:
    """Say whether a gesture is of the arm on that side, or with its wrist there."""
    if isinstance(arm, tuple):
        return math.dist(gesture.wrist, arm) <= _SAME_WRIST * gesture.reach
    return gesture.arm == arm
