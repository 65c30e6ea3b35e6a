"""Tells a held point from an arm that is only passing."""

import itertools
import math
from collections import defaultdict, deque
from dataclasses import dataclass, field, replace
from statistics import median
from typing import Any

from cape_model.config import PoseConfig
from cape_model.core.geometry import Point
from cape_model.core.keypoints import Gesture
from cape_model.gesture.arms import PLAUSIBLE, Arm, with_evidence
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
    """None unless an arm is out, or holds a doubtful point or a showing."""
    held_from: float | None = None
    """When the arm came to rest; None until it has been steady for long enough."""

    @property
    def is_rising(self) -> bool:
        """An arm is out, but its point is not held yet."""
        return self.gesture is not None and self.held_from is None

    def is_a_point(self, config: PoseConfig) -> bool:
        """Say whether the arm counts as pointing by its looks alone, before any words."""
        return self.gesture is not None and _is_a_point(self.gesture, config)


def _is_a_point(gesture: Gesture, config: PoseConfig) -> bool:
    return gesture.confidence >= config.threshold and not gesture.is_showing


class _Hold:
    """Times an arm that stays in one place with enough confidence."""

    def __init__(self) -> None:
        self._start = math.inf
        self.since: float | None = None

    def update(self, time: float, config: PoseConfig, *, is_enough: bool) -> None:
        self._start = min(self._start, time) if is_enough else math.inf
        is_long = time - self._start >= config.hold_time - _EPSILON
        self.since = self._start if is_long else None


def _from_neck(arm: Arm) -> Gesture:
    return arm.gesture.mapped(lambda x, y: (x - arm.neck[0], y - arm.neck[1]))


class _Dwell:
    """The stretch of time for which one wrist has stayed in one place beside its neck.

    The neck is the origin, so that a drifting camera neither ends a point nor smears it.
    """

    def __init__(self, time: float, arm: Arm) -> None:
        self.last_seen = time
        self.anchor = _from_neck(arm).wrist
        self.recent = deque([_from_neck(arm)], maxlen=_WINDOW)
        self.point, self.rival = _Hold(), _Hold()

    def median(self) -> Gesture:
        """Smooth over the frames in which the hand model misses or the score dips."""
        keypoints: dict[str, Any] = {
            name: tuple(median(getattr(g, name)[axis] for g in self.recent) for axis in (0, 1))
            for name, point in self.recent[-1].keypoints.items()
            if point
        }
        confidence = median(gesture.confidence for gesture in self.recent)
        gesture = replace(self.recent[-1], confidence=confidence, **keypoints)
        if gesture.has_face:
            return gesture
        return replace(gesture, eye=Gesture.of_hand(gesture.wrist, gesture.fingertip).eye)


_Kind = tuple[str | None, bool]  # An arm's side, and whether it is read as showing.


@dataclass
class _Person:
    id: int
    has_face: bool
    place: Point
    last_seen: float
    dwells: dict[_Kind, _Dwell] = field(default_factory=dict)
    pasts: dict[_Kind, Movement] = field(default_factory=lambda: defaultdict(Movement))


class HoldTracker:
    """Follows everyone's arms from frame to frame."""

    def __init__(self, config: PoseConfig) -> None:
        self.config = config
        self._people: list[_Person] = []
        self._ids = itertools.count(1)

    def update(self, time: float, arms: list[Arm]) -> list[Pointing]:
        """Take the arms of the next frame. Return those that are out, the clearest point first.

        Doubtful points and showings follow, once they are held.
        """
        self._people = [p for p in self._people if 0 <= time - p.last_seen <= _MAX_BLACKOUT]
        states, unmatched = [], list(self._people)
        for _, group in itertools.groupby(arms, key=lambda arm: arm.place):
            own = list(group)
            person = self._recognise(own[0], unmatched)
            person.place, person.last_seen = own[0].place, time
            states += [self._follow(time, person, arm) for arm in own]
        for person in self._people:
            recent = {k: d for k, d in person.dwells.items() if time - d.last_seen <= _MAX_UNSEEN}
            person.dwells = recent
        return sorted((state for state in states if state.gesture), key=self._rank)

    def _rank(self, state: Pointing) -> tuple[bool, bool, float]:
        assert state.gesture
        return not state.is_a_point(self.config), state.is_rising, -state.gesture.confidence

    def _recognise(self, arm: Arm, unmatched: list[_Person]) -> _Person:
        alike = [person for person in unmatched if person.has_face == arm.gesture.has_face]
        nearest = min(alike, key=lambda person: math.dist(person.place, arm.place), default=None)
        if nearest and math.dist(nearest.place, arm.place) <= _MAX_STEP * arm.length:
            unmatched.remove(nearest)
            return nearest
        self._people.append(_Person(next(self._ids), arm.gesture.has_face, arm.place, 0))
        return self._people[-1]

    def _follow(self, time: float, person: _Person, arm: Arm) -> Pointing:
        kind = arm.gesture.arm, arm.gesture.is_showing
        scored = with_evidence(arm.gesture, person.pasts[kind].evidence(time, arm))
        arm = replace(arm, gesture=replace(scored, person_id=person.id))
        dwell = person.dwells.get(kind)
        if dwell and self._stays(dwell, arm):
            dwell.recent.append(_from_neck(arm))
            dwell.last_seen = time
        else:
            dwell = person.dwells[kind] = _Dwell(time, arm)

        gesture = dwell.median()
        is_a_point = _is_a_point(gesture, self.config)
        hold = dwell.point if is_a_point else dwell.rival
        was_held = hold.since is not None
        dwell.point.update(time, self.config, is_enough=is_a_point)
        dwell.rival.update(time, self.config, is_enough=gesture.confidence >= PLAUSIBLE)
        if hold.since is None and not is_a_point:
            return Pointing()
        if hold.since is not None and not was_held:
            dwell.anchor = gesture.wrist
        return Pointing(gesture.mapped(lambda x, y: (x + arm.neck[0], y + arm.neck[1])), hold.since)

    def _stays(self, dwell: _Dwell, arm: Arm) -> bool:
        slack = 1.0 if dwell.point.since is None else _HELD_SLACK
        drift = math.dist(dwell.anchor, _from_neck(arm).wrist) / arm.length
        return drift <= slack * self.config.hold_tolerance
