"""How far an arm is from where its owner usually keeps it.

A point at the floor, or at the camera, looks much like someone else's arm at rest. It differs
more from the same person's rest.
"""

from collections import deque

import numpy as np

from cape_model.core.geometry import ramp
from cape_model.gesture.arms import Arm

_MEMORY = 20.0  # Seconds.
_MIN_FRAMES = 4
_USUAL_PERCENTILE = 30  # A place is usual if this share of the resting frames is near it.
_MAX_EVIDENCE = 3.0


class RestPose:
    """Remembers one arm's frames in which it did not look like a point."""

    def __init__(self) -> None:
        self._frames: deque[tuple[float, tuple[float, float]]] = deque()

    def evidence(self, time: float, arm: Arm) -> float:
        """Return log-odds for an arm that has left its rest and reaches further than it did there.

        It is never negative: someone who has pointed since the camera came on is still pointing.
        """
        while self._frames and time - self._frames[0][0] > _MEMORY:
            self._frames.popleft()
        evidence = 0.0
        if len(self._frames) >= _MIN_FRAMES:
            rests = np.array([offset for _, offset in self._frames])
            moved = np.percentile(np.linalg.norm(rests - arm.offset, axis=1), _USUAL_PERCENTILE)
            stretched = np.linalg.norm(arm.offset) - np.median(np.linalg.norm(rests, axis=1))
            evidence = (
                _MAX_EVIDENCE * ramp(float(moved), 0.08, 0.2) * ramp(float(stretched), 0, 0.1)
            )
        if arm.gesture.confidence < 0.5:
            self._frames.append((time, arm.offset))
        return evidence
