"""Measures who is taken for a pointer in single pictures."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from cape_model.config import PoseConfig
from cape_model.core.keypoints import Gesture
from cape_model.gesture.classifier import Classifier
from cape_model.gesture.estimator import clearest_point
from cape_model.gesture.landmarks import Landmarker
from cape_model.lab.gesture.people import Shot

_SAME_WRIST = 0.35  # Of the distance from the eye to the fingertip.


@dataclass
class Tally:
    """How often something happened, and which cases went wrong."""

    count: int = 0
    of: int = 0
    wrong: list[str] = field(default_factory=list)

    def add(self, name: str, *, happened: bool, is_wanted: bool = True) -> None:
        """Count a case."""
        self.count, self.of = self.count + happened, self.of + 1
        if happened != is_wanted:
            self.wrong.append(name)


def score_shots(
    shots: Iterable[Shot], landmarker: Landmarker, classifier_for: Callable[[str], Classifier]
) -> dict[str, Tally]:
    """A point is seen only if the right arm is chosen. `classifier_for` takes a room."""
    tallies: dict[str, Tally] = {}
    for shot in shots:
        if not (rows := _rows_of(shot)):
            continue
        gesture = clearest_point(landmarker, classifier_for(shot.room), shot.pixels(), PoseConfig())
        happened = gesture is not None and (shot.arm is None or _is_the_arm(gesture, shot))
        for row in rows:
            tally = tallies.setdefault(row, Tally())
            tally.add(shot.name, happened=happened, is_wanted=shot.arm is not None)
    return tallies


def _rows_of(shot: Shot) -> list[str]:
    if shot.source == "videos":  # One frame of each person at rest; their points have moments.
        return ["at_rest_taken"] if shot.name.endswith(" 0.0 s") else []
    row = f"{shot.source}_{'seen' if shot.arm else 'taken'}"
    return [row, "at_rest_taken"] if shot.is_at_rest else [row]


def _is_the_arm(gesture: Gesture, shot: Shot) -> bool:
    if isinstance(shot.arm, tuple):
        return math.dist(gesture.wrist, shot.arm) <= _SAME_WRIST * gesture.reach
    return gesture.arm == shot.arm
