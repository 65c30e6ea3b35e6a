"""Tells a held point from an arm that is only passing."""

import itertools
import math
from collections import defaultdict, deque
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from cape_model.config import PoseConfig
from cape_model.core.geometry import Point
from cape_model.core.keypoints import KEYPOINTS, Gesture
from cape_model.gesture.arms import Arm, with_evidence
from cape_model.gesture.movement import Movement

# These are set, not fitted.
_WINDOW = 5  # Frames over which the median is taken.
_MAX_UNSEEN = 0.5  # Seconds for which an arm may go unfound without starting anew.
_MAX_BLACKOUT = 2.0  # Seconds after which a person who was not seen is forgotten.
_MAX_STEP = 0.7  # Arm lengths that one person can move between two sightings.
_HELD_SLACK = 1.5  # A point that is held may drift this much further than one that is forming.
_EPSILON = 1e-3  # Seconds; three frames at 10 Hz are 0.3 s, whatever rounding says.


@dataclass(frozen=True)
class Pointing:
    """What one arm is doing in one frame."""

    gesture: Gesture | None = None
    """None unless an arm is out."""
    held_from: float | None = None
    """When the arm came to rest; None until it has been steady for long enough."""

    @property
    def is_rising(self) -> bool:
        """An arm is out, but its point is not held yet."""
        return self.gesture is not None and self.held_from is None


def _from_neck(arm: Arm) -> Gesture:
    return arm.gesture.mapped(lambda x, y: (x - arm.neck[0], y - arm.neck[1]))


class _Dwell:
    """The stretch of time for which one wrist has stayed in one place beside its neck.

    The neck is the origin, so that a drifting camera neither ends a point nor smears it.
    """

    def __init__(self, time: float, arm: Arm) -> None:
        self.start = self.last_seen = time
        self.anchor = _from_neck(arm).wrist
        self.recent = deque([_from_neck(arm)], maxlen=_WINDOW)
        self.held_from: float | None = None

    def median(self) -> Gesture:
        """Smooth over the frames in which the hand model misses or the score dips."""
        keypoints: dict[str, Any] = {
            name: tuple(np.median([getattr(g, name) for g in self.recent], axis=0).tolist())
            for name in KEYPOINTS
        }
        confidence = float(np.median([gesture.confidence for gesture in self.recent]))
        return replace(self.recent[-1], confidence=confidence, **keypoints)


@dataclass
class _Person:
    id: int
    neck: Point
    last_seen: float
    dwells: dict[str | None, _Dwell] = field(default_factory=dict)
    pasts: dict[str | None, Movement] = field(default_factory=lambda: defaultdict(Movement))


class HoldTracker:
    """Follows everyone's arms from frame to frame."""

    def __init__(self, config: PoseConfig) -> None:
        self.config = config
        self._people: list[_Person] = []
        self._ids = itertools.count(1)

    def update(self, time: float, arms: list[Arm]) -> list[Pointing]:
        """Take the arms of the next frame. Return those that are out, the clearest point first."""
        self._people = [p for p in self._people if 0 <= time - p.last_seen <= _MAX_BLACKOUT]
        states, unmatched = [], list(self._people)
        for _, group in itertools.groupby(arms, key=lambda arm: arm.neck):
            own = list(group)
            person = self._recognise(own[0], unmatched)
            person.neck, person.last_seen = own[0].neck, time
            states += [self._follow(time, person, arm) for arm in own]
        for person in self._people:
            recent = {k: d for k, d in person.dwells.items() if time - d.last_seen <= _MAX_UNSEEN}
            person.dwells = recent
        out = [(s.is_rising, -s.gesture.confidence, s) for s in states if s.gesture]
        return [state for *_, state in sorted(out, key=lambda ranked: ranked[:2])]

    def _recognise(self, arm: Arm, unmatched: list[_Person]) -> _Person:
        nearest = min(unmatched, key=lambda person: math.dist(person.neck, arm.neck), default=None)
        if nearest and math.dist(nearest.neck, arm.neck) <= _MAX_STEP * arm.length:
            unmatched.remove(nearest)
            return nearest
        self._people.append(_Person(next(self._ids), arm.neck, 0))
        return self._people[-1]

    def _follow(self, time: float, person: _Person, arm: Arm) -> Pointing:
        side = arm.gesture.arm
        scored = with_evidence(arm.gesture, person.pasts[side].evidence(time, arm))
        arm = replace(arm, gesture=replace(scored, person_id=person.id))
        dwell = person.dwells.get(side)
        if dwell and self._stays(dwell, arm):
            dwell.recent.append(_from_neck(arm))
            dwell.last_seen = time
        else:
            dwell = person.dwells[side] = _Dwell(time, arm)

        gesture = dwell.median()
        if gesture.confidence < self.config.threshold:
            dwell.start, dwell.held_from = math.inf, None
            return Pointing()
        dwell.start = min(dwell.start, time)
        if dwell.held_from is None and time - dwell.start >= self.config.hold_time - _EPSILON:
            dwell.held_from, dwell.anchor = dwell.start, gesture.wrist
        return Pointing(
            gesture.mapped(lambda x, y: (x + arm.neck[0], y + arm.neck[1])), dwell.held_from
        )

    def _stays(self, dwell: _Dwell, arm: Arm) -> bool:
        slack = 1.0 if dwell.held_from is None else _HELD_SLACK
        drift = math.dist(dwell.anchor, _from_neck(arm).wrist) / arm.length
        return drift <= slack * self.config.hold_tolerance
