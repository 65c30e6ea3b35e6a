"""A pointing gesture and its two lines."""

import enum
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from cape_model.core.geometry import Array, Point

Side = Literal["left", "right"]
SIDES: tuple[Side, Side] = ("left", "right")
KEYPOINTS = ("eye", "elbow", "wrist", "fingertip")


class Line(enum.IntEnum):
    """Which pointing line favoured a box. The values are those of `cape_ros/Candidate`."""

    NONE = 0
    H2F = 1
    W2F = 2
    BOTH = 3


LINES = (Line.H2F, Line.W2F)

_HANDS_IN_A_REACH = 5.1  # Eye to fingertip over wrist to fingertip: the median of YouRefIt.


@dataclass(frozen=True, kw_only=True)
class Gesture:
    """The keypoints of a pointing arm, in source-image pixels. They may lie outside the image."""

    eye: Point
    wrist: Point
    fingertip: Point
    elbow: Point | None = None
    arm: Side | None = None
    """The person's own left or right."""
    confidence: float = 1.0
    """How much the pose looks like a point, from 0 to 1."""
    person_id: int = 0
    """Stays the same while a person stays in view. 0 in a single photo."""
    has_face: bool = True
    """If not, `eye` is a stand-in on the hand's own line, which gives no more than the scale."""
    is_showing: bool = False
    """The hand holds something out, and aims at nothing beyond it."""

    @classmethod
    def of_hand(cls, wrist: Point, fingertip: Point, **others: Any) -> "Gesture":
        """Make the gesture of a hand whose owner's face is not seen."""
        x, y = np.add(fingertip, _HANDS_IN_A_REACH * np.subtract(wrist, fingertip)).tolist()
        return cls(eye=(x, y), wrist=wrist, fingertip=fingertip, has_face=False, **others)

    def origin(self, line: Line) -> Point:
        """Return where a line starts. Both lines run on through the fingertip."""
        return {Line.H2F: self.eye, Line.W2F: self.wrist}[line]

    @property
    def keypoints(self) -> dict[str, Any]:
        """By their names. The eye and the elbow may be None."""
        points = {name: getattr(self, name) for name in KEYPOINTS}
        return points if self.has_face else points | {"eye": None}

    @property
    def sight(self) -> Array:
        """The vector from the eye to the fingertip."""
        return np.subtract(self.fingertip, self.eye)

    @property
    def reach(self) -> float:
        """Pixels from the eye to the fingertip, and at least one."""
        return max(math.dist(self.eye, self.fingertip), 1.0)

    def segment(self, line: Line, beyond: float) -> tuple[Point, Point]:
        """Return a line's origin, and its point that is `beyond` pixels past the fingertip."""
        origin, (x, y) = self.origin(line), self.fingertip
        stretch = beyond / max(math.dist(origin, self.fingertip), 1e-6)
        return origin, (x + (x - origin[0]) * stretch, y + (y - origin[1]) * stretch)

    def mapped(self, move: Callable[[float, float], Point]) -> "Gesture":
        """Return a copy with `move` applied to every keypoint."""
        eye, wrist, fingertip = (move(*point) for point in (self.eye, self.wrist, self.fingertip))
        elbow = self.elbow and move(*self.elbow)
        return replace(self, eye=eye, elbow=elbow, wrist=wrist, fingertip=fingertip)

    def to_json(self) -> dict[str, Any]:
        """Return plain values for `json.dumps`."""
        points = self.keypoints
        return {
            **{name: xy and [round(xy[0], 1), round(xy[1], 1)] for name, xy in points.items()},
            "arm": self.arm,
            "confidence": round(self.confidence, 4),
            **({"is_showing": True} if self.is_showing else {}),
        }
