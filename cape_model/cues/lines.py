"""Where each box lies from the pointing arm.

Lengths are in eye-to-fingertip lengths ("reaches") and angles in degrees, positive below a line.
So every cue holds at any image size, and for either arm.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from cape_model.core.geometry import Array, Point, Size, angle_between, box_centres
from cape_model.core.keypoints import LINES, Gesture, Line
from cape_model.core.objects import Objects
from cape_model.core.scene import Scene
from cape_model.core.utterance import Mention
from cape_model.gesture.heatmaps import SHORT_SIDE, SIGMA, exits, ray_heat

Measure = Callable[[Gesture, Array, Size], Array | float]

# These are set, not fitted. The pair was fitted with them, so a change means making it again.
_GRID = (np.arange(6) + 0.5) / 6  # Where along each side of a box the heatmap is sampled.
_CHEST = 0.7  # Reaches from the eye down to the chest.
_OF_THE_FACE = ("bend", "elbow_bend", "w2f_aside", "eye_gap", "chest_gap")


@dataclass
class PointingCue:
    """A measure of the gesture, the boxes and the image's size. NaN if nobody points."""

    name: str
    of: Measure
    needs_a_face: bool = False

    def measure(self, scene: Scene, objects: Objects, mention: Mention) -> Array:
        """Return the measure for each box."""
        gesture = scene.gesture
        if not gesture or (self.needs_a_face and not gesture.has_face):
            return np.full(len(objects), np.nan)
        return np.zeros(len(objects)) + self.of(gesture, objects.xyxy, scene.size)


def pointing_cues() -> list[PointingCue]:
    """Return each line's cues, whose names start with the line's, and those of the whole arm."""
    own: dict[str, Callable[..., Array | float]]
    own = {"heat": _heat, "angle": _angle, "miss": _miss, "turn": _turn, "aside": _aside}
    own |= {"slope": _slope, "length": _length, "room": _room}
    measures: dict[str, Measure] = {
        f"{line.name.lower()}_{name}": partial(measure, line)
        for line in LINES
        for name, measure in own.items()
    }
    measures |= {
        "w2f_forearm": lambda g, xyxy, _: _off(g.elbow, g.fingertip, xyxy) if g.elbow else np.nan,
        "pointing": lambda *_: 1.0,  # Whether it does point is weighed by `ranking.rivals`.
        "showing": lambda g, *_: 1.0 if g.is_showing else np.nan,
        "faceless": lambda g, *_: np.nan if g.has_face else 1.0,
        "arm_outside": _arm_outside,
        "bend": lambda g, *_: angle_between(*np.subtract(g.fingertip, [g.eye, g.wrist])),
        "elbow_bend": lambda g, *_: abs(_elbow_bend(g)),
        "distance": lambda g, xyxy, _: np.hypot(*(box_centres(xyxy) - g.fingertip).T) / g.reach,
        "drop": lambda g, xyxy, _: (box_centres(xyxy)[:, 1] - g.fingertip[1]) / g.reach,
        "extent": lambda g, xyxy, _: np.hypot(*(xyxy[:, 2:] - xyxy[:, :2]).T) / g.reach,
        "tip_gap": lambda g, xyxy, _: _gap(g.fingertip, xyxy) / g.reach,
        "wrist_gap": lambda g, xyxy, _: _gap(g.wrist, xyxy) / g.reach,
        "eye_gap": lambda g, xyxy, _: _gap(g.eye, xyxy) / g.reach,
        "chest_gap": lambda g, xyxy, _: (
            _gap((g.eye[0], g.eye[1] + _CHEST * g.reach), xyxy) / g.reach
        ),
    }
    return [
        PointingCue(name, measure, needs_a_face=name.startswith("h2f") or name in _OF_THE_FACE)
        for name, measure in measures.items()
    ]


def _arm_outside(gesture: Gesture, xyxy: Array, size: Size) -> Array:
    """How far the fingertip lies beyond the picture, as it does in a remembered view."""
    return _gap(gesture.fingertip, np.array([[0, 0, *size]])) / gesture.reach


def _gap(point: Point, xyxy: Array) -> Array:
    return np.hypot(*np.maximum(np.maximum(xyxy[:, :2] - point, point - xyxy[:, 2:]), 0).T)


def _off(origin: Point, through: Point, xyxy: Array, seen_from: Point | None = None) -> Array:
    """The signed angle of each box's centre from a direction."""
    dx, dy = through[0] - origin[0], through[1] - origin[1]
    x, y = (box_centres(xyxy) - (seen_from or origin)).T
    return np.degrees(np.arctan2((dx * y - dy * x) * np.copysign(1, dx), dx * x + dy * y))


def _heat(line: Line, gesture: Gesture, xyxy: Array, size: Size) -> Array:
    """The mean of the paper's heatmap in each box."""
    left, top, right, bottom = xyxy.T[..., None, None]
    x, y = left + (right - left) * _GRID, top + (bottom - top) * _GRID[:, None]
    sigma = SIGMA * min(size) / SHORT_SIDE
    return ray_heat(gesture.origin(line), gesture.fingertip, x, y, sigma).mean(axis=(1, 2))


def _angle(line: Line, gesture: Gesture, xyxy: Array, size: Size) -> Array:
    return _off(gesture.origin(line), gesture.fingertip, xyxy)


def _turn(line: Line, gesture: Gesture, xyxy: Array, size: Size) -> Array:
    """The same angle, seen from the fingertip."""
    return _off(gesture.origin(line), gesture.fingertip, xyxy, gesture.fingertip)


def _aside(line: Line, gesture: Gesture, xyxy: Array, size: Size) -> Array:
    """`turn`, but positive on the side to which the forearm leaves the line of sight.

    Seen from the front a line runs straight down, and no side of it is below.
    """
    side = np.copysign(1, gesture.fingertip[0] - gesture.origin(line)[0])
    return _turn(line, gesture, xyxy, size) * side * np.sign(_elbow_bend(gesture))


def _elbow_bend(gesture: Gesture) -> float:
    """From the line of sight to the line from the elbow, clockwise. NaN without an elbow."""
    if not gesture.elbow:
        return np.nan
    eye, elbow, tip = (complex(*p) for p in (gesture.eye, gesture.elbow, gesture.fingertip))
    return float(np.angle((tip - elbow) * (tip - eye).conjugate(), deg=True))


def _miss(line: Line, gesture: Gesture, xyxy: Array, size: Size) -> Array:
    """The angle by which the line passes a box's nearest edge; 0 if it runs through the box."""
    origin = gesture.origin(line)
    dx, dy = np.abs(np.subtract(gesture.fingertip, origin))
    half_width = (xyxy[:, 2:] - xyxy[:, :2]) @ (dy, dx) / (2 * np.hypot(dx, dy) + 1e-9)
    spanned = np.degrees(np.arctan2(half_width, np.hypot(*(box_centres(xyxy) - origin).T)))
    return np.maximum(np.abs(_angle(line, gesture, xyxy, size)) - spanned, 0)


def _slope(line: Line, gesture: Gesture, xyxy: Array, size: Size) -> float:
    dx, dy = np.subtract(gesture.fingertip, gesture.origin(line))
    return float(np.degrees(np.arctan2(dy, abs(dx))))


def _length(line: Line, gesture: Gesture, xyxy: Array, size: Size) -> float:
    """A hand that points at the camera is a few pixels long, and its direction mostly noise."""
    return float(np.hypot(*np.subtract(gesture.fingertip, gesture.origin(line)))) / gesture.reach


def _room(line: Line, gesture: Gesture, xyxy: Array, size: Size) -> float:
    """How far the line runs on past the fingertip before it leaves the picture."""
    return max(min(exits(gesture, line, size).values()), 0) / gesture.reach
