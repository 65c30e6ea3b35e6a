"""Spares the pose networks the frames in which nobody has moved."""

import math
from collections import deque
from collections.abc import Callable, Sequence

import cv2
import numpy as np

from cape_model.core.geometry import Array
from cape_model.core.images import Pixels
from cape_model.gesture.arms import Arm

# These are set, not fitted.
_CELLS = 160  # Along the longer side. The forearm of someone across a room is two cells wide.
_CHANGE = 10  # Levels of a colour by which a cell must change. A camera's noise averages to less.
_FEWEST = 3  # Cells that change when a far hand moves.
_REACH = 1.6  # Arm lengths around a person in which their hands may appear.
_SETTLING, _KEPT = 0.45, 5  # Seconds of full rate after a movement, and the frames that they give.
_ELSEWHERE = 0.45  # Seconds between looks for a newcomer, while something moves out of all reach.
_STILL, _LONG_STILL = 2.0, 8.0  # And in a still picture, where they double from one to the other.
_SWEEPING, _ARRIVED = 0.25, 0.05  # The shares of cells that change as a camera turns, and after.


class MotionGate:
    """Holds each frame against the last that showed a change, so a slow movement adds up."""

    def __init__(self) -> None:
        self.has_arrived = False
        """The camera has moved, and the newest frame is the first in which it is still."""
        self._is_sweeping = False
        self._cells: Pixels = np.empty(0, np.uint8)
        self._analysed = self._moved = self._changed = -math.inf
        self._found: deque[list[Arm]] = deque(maxlen=_KEPT)

    def arms(
        self, image: Pixels, time: float, find: Callable[[], list[Arm]], *, is_urgent: bool = False
    ) -> list[Arm]:
        """Return what `find` gives, or what it gave for the same picture.

        Those earlier results take turns, so that one in which a model failed does not stay.
        """
        scale = _CELLS / max(image.shape[:2])
        size = [max(round(side * scale), 1) for side in image.shape[1::-1]]
        # Sixteen pixels of each cell are enough, and all of a large image's would be slow.
        cells = cv2.resize(cv2.resize(image, [2 * side for side in size]), size)
        if self._cells.shape != cells.shape or time < self._analysed:
            has_changed, self._moved = True, time
        else:
            red, green, blue = cv2.split(cv2.absdiff(cells, self._cells))
            changed = np.argwhere(cv2.max(cv2.max(red, green), blue) > _CHANGE)
            has_changed = len(changed) >= _FEWEST
            self._follow_the_camera(len(changed) / math.prod(size))
            if _within_reach(changed[:, ::-1] / scale, self._found[-1]) >= _FEWEST:
                self._moved = time

        when_still = min(max(self._analysed - self._changed, _STILL), _LONG_STILL)
        is_due = time - self._analysed >= (_ELSEWHERE if has_changed else when_still)
        if not (is_urgent or is_due or time - self._moved <= _SETTLING):
            self._found.rotate(-1)
            return self._found[-1]
        found, self._analysed = find(), time
        if has_changed:
            self._cells, self._changed = cells, time
            self._found.clear()
        self._found.append(found)
        return found

    def _follow_the_camera(self, share: float) -> None:
        self.has_arrived = self._is_sweeping and share < _ARRIVED
        self._is_sweeping = share >= (_ARRIVED if self._is_sweeping else _SWEEPING)


def _within_reach(pixels: Array, arms: Sequence[Arm]) -> int:
    """Count the pixels near anyone. With nobody in view, a hand may come in anywhere."""
    near = [np.linalg.norm(pixels - arm.place, axis=1) < _REACH * arm.length for arm in arms]
    return int(np.any(near, axis=0).sum()) if arms else len(pixels)
