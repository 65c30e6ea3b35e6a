"""Follows one box from frame to frame, and keeps its look-alikes apart from it."""

import enum
from dataclasses import dataclass, replace

import numpy as np

from cape_model.core.geometry import Array, Box
from cape_model.core.images import Pixels
from cape_model.space.camera_motion import Picture, flow_between, match_between, warp
from cape_model.tracking.appearance import Appearance, TurnedBox

# These are set, not fitted. `cape bench tracks` measures them.
# The least likenesses.
_SEEN = 0.6  # Where the thing is expected.
_FOUND = 0.75  # Anywhere else.
_CLEAR = 0.55  # Of the worst part, where nothing covers the thing.
# Distances, in the thing's own widths and heights.
_REACH = 0.8  # How far from where it is expected it is looked for.
_SAME = 0.35  # Within this, two matches are one thing.
_MOVING, _CARRIED = 0.15, 0.5  # In a second: from which it counts as moving, and as carried.
# Seconds.
_PATIENCE = 3.0  # For which a hidden thing is predicted.
_SURVEY, _SEARCH = 0.95, 0.15  # Between two looks at the whole frame, while it is seen and not.
_GAP = 0.5  # Between frames, from which flow could take one of a row of like things for the next.

_COASTING = 0.4  # The share of its speed that a hidden thing keeps after a second.
_FAR_OUTSIDE = 0.8  # Widths or heights of the picture, from its middle.
_MAX_RIVALS = 8  # Look-alikes that are remembered.
_FOLLOWED_RIVALS = 3  # The nearest. The others move with the camera until the next survey.


class State(enum.IntEnum):
    """The values are those of `cape_ros/ReferentTrack`."""

    LOST = 0
    SEEN = 1
    PREDICTED = 2


@dataclass(frozen=True)
class Sighting:
    """A box is given unless the thing is lost, or predicted far out of view."""

    state: State
    box: Box | None = None
    likeness: float = 0.0
    is_clear: bool = False
    """Nothing covers it."""
    detail: str = ""


@dataclass(frozen=True)
class Odometry:
    """What TF and depth say of a frame."""

    turn: Array | None = None
    """The homography of the camera's turn since the last frame."""
    knows_place: bool = False
    box: Box | None = None
    """Where the thing is if it has stayed put. None if that is far out of view."""


@dataclass(frozen=True)
class _Memory:
    """The last frame in which the thing was clearly seen."""

    picture: Picture
    spot: TurnedBox
    rivals: tuple[TurnedBox, ...]


class Tracker:
    """Takes frames of one size. A look-alike, or rival, is followed too, so as not to take it."""

    def __init__(self, image: Pixels, box: Box, time: float) -> None:
        self._picture, self._spot = Picture(image), TurnedBox.of(box)
        self._appearance = Appearance(self._picture, self._spot)
        self._velocity = np.zeros(2)  # Pixels a second, apart from the camera's motion.
        self._time = self._seen_at = self._expected_at = self._surveyed_at = time
        self._is_adrift = False  # The frame no longer tells where the thing would be.
        self._rivals: list[TurnedBox] = []
        self._note_rivals(self._appearance.anywhere(self._picture, self._spot, _MAX_RIVALS))
        self._remember()

    def update(self, image: Pixels, time: float, odometry: Odometry | None = None) -> Sighting:
        """Find the thing in the next frame."""
        odometry = odometry or Odometry()
        was_seen, elapsed = self._seen_at == self._time, max(time - self._time, 1e-3)
        if was_seen and odometry.knows_place:  # Its last frame may be a view from minutes ago.
            self._expected_at = max(self._expected_at, time - _GAP)
        before, self._picture, self._time = self._picture, Picture(image), time
        self._follow_camera(before, odometry, elapsed)
        if not self._is_adrift:
            still = self._spot
            self._spot = replace(still, centre=still.centre + self._velocity * min(elapsed, _GAP))
            self._follow_rivals()
            if self._is_in_view(self._spot) and (found := self._search(was_seen=was_seen)):
                return self._accept(found, still, elapsed if was_seen else 0.0)
            self._velocity *= _COASTING**elapsed
        return self._without_sight(odometry)

    def _follow_camera(self, before: Picture, odometry: Odometry, elapsed: float) -> None:
        motion = None
        if not self._is_adrift:
            guess = np.eye(3) if odometry.turn is None else odometry.turn
            if elapsed < _GAP or odometry.turn is not None:
                motion = flow_between(before, self._picture, guess, self._spot.box)
            if motion is None:
                motion = match_between(before, self._picture)
            if motion is None and (odometry.turn is not None or self._is_still(before)):
                motion = guess
            if motion is not None:
                self._move(motion)
        has_left = (np.abs(self._spot.centre / self._picture.size - 0.5) > _FAR_OUTSIDE).any()
        self._is_adrift = motion is None or bool(has_left)
        if odometry.knows_place and (self._is_adrift or not self._is_in_view(self._spot)):
            self._go_to(odometry.box)
        elif self._is_adrift and self._time - self._surveyed_at >= _SEARCH:
            self._surveyed_at, memory = self._time, self._memory
            if (motion := match_between(memory.picture, self._picture)) is not None:
                self._spot, self._rivals = memory.spot, list(memory.rivals)
                self._known, self._is_adrift = np.eye(3), False
                self._velocity = np.zeros(2)
                self._move(motion)

    def _is_still(self, before: Picture) -> bool:
        """A bare wall has too few corners to follow."""
        change = np.abs(before.level(2)[..., 0].astype(int) - self._picture.level(2)[..., 0])
        edges = np.abs(before.grey.astype(int) - 128) > 12
        have_moved = np.abs(before.grey[edges].astype(int) - self._picture.grey[edges]) > 12
        return bool((change > 12).mean() < 0.25 and (edges.mean() < 0.1 or have_moved.mean() < 0.3))

    def _move(self, motion: Array) -> None:
        self._spot = self._spot.warped(motion)
        self._rivals = [rival.warped(motion) for rival in self._rivals]
        self._known = motion @ self._known

    def _go_to(self, box: Box | None) -> None:
        if box is None:
            self._is_adrift = True
            return
        spot, memory = TurnedBox.of(box), self._memory
        if self._is_adrift:
            self._spot, self._rivals, self._known = memory.spot, list(memory.rivals), np.eye(3)
        scale = np.sqrt(box.area / self._spot.box.area)
        shift = spot.centre - scale * self._spot.centre
        self._move(np.array([[scale, 0, shift[0]], [0, scale, shift[1]], [0, 0, 1]]))
        self._velocity, self._is_adrift = np.zeros(2), False

    def _follow_rivals(self) -> None:
        """One that is hidden, or that the thing is passing, stays where it was."""
        for index, rival in enumerate(self._rivals[:_FOLLOWED_RIVALS]):
            if self._is_in_view(rival) and 1 < self._spot.apart(rival) < 4:
                match = self._appearance.near(self._picture, rival, 0.35)[0]
                is_there = match.likeness >= _SEEN and self._spot.apart(match) > 2 * _SAME
                self._rivals[index] = match if is_there else replace(rival, likeness=0.0)

    def _search(self, *, was_seen: bool) -> TurnedBox | None:
        expected = self._spot

        def worth(match: TurnedBox) -> float:
            """Above 0 for a match that may be taken."""
            apart = expected.apart(match)
            if self._is_rival(match):  # It may be passing in front of one.
                return match.likeness - _FOUND - 0.1 if was_seen and apart < _SAME else -1.0
            return match.likeness - _SEEN - (_FOUND - _SEEN) * min(apart / _REACH, 1)

        best = max(self._appearance.near(self._picture, expected, _REACH, 4), key=worth)
        if worth(best) > 0:
            return best
        if not was_seen and self._time - self._surveyed_at < _SEARCH:
            return None
        self._surveyed_at = self._time
        return self._elsewhere(self._appearance.anywhere(self._picture, expected, _MAX_RIVALS))

    def _elsewhere(self, matches: list[TurnedBox]) -> TurnedBox | None:
        """Take a far match only if it is new, and no look-alike could have gone there."""
        matches = [match for match in matches if match.likeness >= _SEEN]
        new = [match for match in matches if not self._is_rival(match)]
        unexplored = [match for match in new if not self._was_in_view(match)]
        self._note_rivals(unexplored)
        new = [match for match in new if match.likeness >= _FOUND and match not in unexplored]
        are_all_there = all(
            any(rival.apart(match) < _SAME for match in matches)
            for rival in self._rivals
            if self._is_in_view(rival)
        )
        return new[0] if len(new) == 1 and are_all_there else None

    def _accept(self, found: TurnedBox, still: TurnedBox, elapsed: float) -> Sighting:
        step = found.centre - still.centre
        velocity = (self._velocity + step / elapsed) / 2 if elapsed else np.zeros(2)
        speed = np.linalg.norm(velocity / found.size)
        self._velocity = velocity if speed > _MOVING else np.zeros(2)
        # A thing that is carried turns, and gets a new background in the corners of its box.
        is_carried = speed > _CARRIED
        is_clear = found.likeness >= _FOUND and found.worst_part >= _CLEAR * (1 - is_carried / 2)
        self._spot = (
            self._appearance.fitted(self._picture, found) if is_clear or is_carried else found
        )
        self._seen_at = self._expected_at = self._time
        if self._time - self._surveyed_at >= _SURVEY:
            self._surveyed_at = self._time
            self._note_rivals(self._appearance.anywhere(self._picture, self._spot, _MAX_RIVALS))
        if is_clear:
            self._appearance.learn(self._picture, self._spot)
            self._remember()
        box = self._spot.box.clipped(self._picture.size)
        return Sighting(State.SEEN, box, found.likeness, bool(is_clear))

    def _without_sight(self, odometry: Odometry) -> Sighting:
        is_out = self._is_adrift or not self._is_in_view(self._spot)
        box = None if self._is_adrift else self._spot.box
        if is_out and odometry.knows_place:
            self._expected_at = self._time if self._is_expected else self._expected_at
        if self._is_expected and (box or odometry.knows_place):
            return Sighting(State.PREDICTED, box, detail="out of view" if is_out else "hidden")
        why = "the camera has turned away from it" if is_out else "it is not where it was"
        return Sighting(State.LOST, detail=why)

    @property
    def _is_expected(self) -> bool:
        return self._time - self._expected_at <= _PATIENCE

    def _remember(self) -> None:
        self._memory = _Memory(self._picture, self._spot, tuple(self._rivals))
        self._known = np.eye(3)  # From the remembered frame to this one.

    def _note_rivals(self, matches: list[TurnedBox]) -> None:
        fresh = [m for m in matches if m.likeness >= _SEEN and self._spot.apart(m) > 2 * _SAME]
        older = [r for r in self._rivals if all(r.apart(m) > 2 * _SAME for m in fresh)]
        self._rivals = sorted(fresh + older, key=self._spot.apart)[:_MAX_RIVALS]

    def _is_rival(self, match: TurnedBox) -> bool:
        return any(rival.apart(match) < _SAME for rival in self._rivals)

    def _is_in_view(self, spot: TurnedBox) -> bool:
        return bool(((spot.centre > 0) & (spot.centre < self._picture.size)).all())

    def _was_in_view(self, spot: TurnedBox) -> bool:
        corners = warp(np.reshape(spot.box, (2, 2)), np.linalg.inv(self._known))
        return bool(((corners >= 0) & (corners <= self._picture.size)).all())
