"""Tells a held point from an arm that is only passing."""

import math
from collections import deque
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cape_model.config import PoseConfig
from cape_model.gesture.arms import Arm
from cape_model.gesture.keypoints import Gesture

_WINDOW = 5  # Frames over which the median is taken.
_MAX_UNSEEN = 0.5  # Seconds for which an arm may go unfound without starting anew.
_MAX_BLACKOUT = 2.0  # Seconds without any frame after which nothing is known of an arm.
_HELD_SLACK = 1.5  # A point that is held may drift this much further than one that is forming.
_EPSILON = 1e-3  # Seconds; three frames at 10 Hz are 0.3 s, whatever rounding says.


@dataclass(frozen=True)
class Pointing:
    """What the arms are doing in one frame."""

    gesture: Gesture | None = None
    """None unless an arm is out."""
    held_from: float | None = None
    """When the arm came to rest; None until it has been steady for long enough."""

    @property
    def is_rising(self) -> bool:
        """An arm is out, but its point is not held yet."""
        return self.gesture is not None and self.held_from is None


class _Dwell:
    """The stretch of time for which one wrist has stayed in one place."""

    def __init__(self, time: float, arm: Arm) -> None:
        self.start = self.last_seen = time
        self.anchor = arm.gesture.wrist
        self.recent = deque([arm.gesture], maxlen=_WINDOW)
        self.held_from: float | None = None

    def median(self) -> Gesture:
        """Smooth over the frames in which the hand model misses or the score dips."""
        keypoints: dict[str, Any] = {
            name: tuple(np.median([getattr(g, name) for g in self.recent], axis=0).tolist())
            for name in ("eye", "elbow", "wrist", "fingertip")
        }
        confidence = float(np.median([gesture.confidence for gesture in self.recent]))
        return replace(self.recent[-1], confidence=confidence, **keypoints)


class HoldTracker:
    """Follows both arms from frame to frame."""

    def __init__(self, config: PoseConfig) -> None:
        self.config = config
        self._dwells: dict[str | None, _Dwell] = {}

    def update(self, time: float, arms: list[Arm]) -> Pointing:
        """Take the arms of the next frame."""
        states = [self._follow(time, arm) for arm in arms]
        seen = {arm.gesture.arm for arm in arms}
        self._dwells = {
            side: dwell
            for side, dwell in self._dwells.items()
            if side in seen or time - dwell.last_seen <= _MAX_UNSEEN
        }
        return max(
            states, key=lambda s: s.gesture.confidence if s.gesture else -1, default=Pointing()
        )

    def _follow(self, time: float, arm: Arm) -> Pointing:
        dwell = self._dwells.get(arm.gesture.arm)
        if dwell and 0 <= time - dwell.last_seen <= _MAX_BLACKOUT and self._stays(dwell, arm):
            dwell.recent.append(arm.gesture)
            dwell.last_seen = time
        else:
            dwell = self._dwells[arm.gesture.arm] = _Dwell(time, arm)

        gesture = dwell.median()
        if gesture.confidence < self.config.threshold:
            dwell.start, dwell.held_from = math.inf, None
            return Pointing()
        dwell.start = min(dwell.start, time)
        if dwell.held_from is None and time - dwell.start >= self.config.hold_time - _EPSILON:
            dwell.held_from, dwell.anchor = dwell.start, gesture.wrist
        return Pointing(gesture, dwell.held_from)

    def _stays(self, dwell: _Dwell, arm: Arm) -> bool:
        slack = 1.0 if dwell.held_from is None else _HELD_SLACK
        drift = math.dist(dwell.anchor, arm.gesture.wrist) / arm.length
        return drift <= slack * self.config.hold_tolerance
