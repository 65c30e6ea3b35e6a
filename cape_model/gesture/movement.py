"""What an arm's past says: a point goes out, is held, and comes back.

A point at the floor, or at the camera, looks much like someone else's arm at rest. It differs
more from the same person's rest.
"""

import math
from collections import deque
from statistics import median, quantiles

from cape_model.core.geometry import Point, ramp
from cape_model.gesture.arms import Arm, with_evidence

# These are set, not fitted, with the scores of `cape bench gesture` in view.
_MEMORY = 20.0  # Seconds for which an arm's places of rest are kept.
_MIN_FRAMES = 3  # Of rest, before an arm is held against it.
_SETTLED = 1.5  # Seconds. Newer frames may be of a doubtful point, which must not become the rest.
_USUAL_TENTHS = 3  # A place is usual if this share of the resting frames is near it.
_STILL = 0.2  # Arm lengths within which an arm has not moved.
_WENT_OUT, _AT_REST, _LAY_STILL = 3.0, -2.5, -3.5  # Log-odds, at most.
# Arm lengths over which the evidence grows: of having left the rest, being back, reaching further.
_LEFT, _BACK, _STRETCHED = (0.08, 0.2), (0.08, 0.04), (0, 0.1)
_FORESHORTENED = 0.4  # The share of that for an arm that looks no longer: it may face the camera.
# Seconds over which stillness comes to count: for an arm that was seen to arrive, and any other.
_AFTER_ARRIVING, _FROM_THE_START = (8, 16), (3, 9)


class Movement:
    """Remembers where one arm rests, and since when it has been where it is."""

    def __init__(self) -> None:
        self._rests: deque[tuple[float, Point]] = deque()
        self._recent: deque[Point] = deque(maxlen=3)
        self._place: Point | None = None
        self._since = 0.0
        self._patience = _FROM_THE_START

    def evidence(self, time: float, arm: Arm) -> float:
        """Take the arm's next frame, and return the log-odds that its movement adds."""
        while self._rests and time - self._rests[0][0] > _MEMORY:
            self._rests.popleft()
        stale = self._staleness(time, arm)
        # With no shoulder to measure from, a hand that moves about has not gone out.
        moved = self._against_rest(time, arm) if arm.gesture.has_face else 0.0
        evidence = (1 - stale) * moved + stale * _LAY_STILL
        if with_evidence(arm.gesture, evidence).confidence < 0.5:
            self._rests.append((time, arm.offset))
        return evidence

    def _staleness(self, time: float, arm: Arm) -> float:
        self._recent.append(arm.offset)
        if self._place is None:
            self._place, self._since = arm.offset, time
        elif all(math.dist(self._place, offset) > _STILL for offset in self._recent):
            self._place, self._since, self._patience = arm.offset, time, _AFTER_ARRIVING
        return ramp(time - self._since, *self._patience)

    def _against_rest(self, time: float, arm: Arm) -> float:
        """For an arm that has left its rest and reaches further, against one that is back there."""
        if len(self._rests) < _MIN_FRAMES:
            return 0.0
        settled = sum(time - then >= _SETTLED for then, _ in self._rests)
        rests = [offset for _, offset in self._rests][: max(settled, _MIN_FRAMES)]
        distances = [math.dist(rest, arm.offset) for rest in rests]
        moved = quantiles(distances, n=10, method="inclusive")[_USUAL_TENTHS - 1]
        stretched = math.hypot(*arm.offset) - median(math.hypot(*rest) for rest in rests)
        went_out = ramp(moved, *_LEFT) * max(ramp(stretched, *_STRETCHED), _FORESHORTENED)
        return _WENT_OUT * went_out + _AT_REST * ramp(moved, *_BACK)
