"""Recent frames, up to a cap in bytes."""

from collections import deque
from collections.abc import Iterator

from cape_model.recording.camera import Frame

_MAX_AGE = 60.0  # Seconds; small frames would otherwise pile up for hours below the cap.


class FrameBuffer:
    """Keeps the newest frames, and always the very newest."""

    def __init__(self, megabytes: int, max_age: float = _MAX_AGE) -> None:
        self.megabytes, self.max_age = megabytes, max_age
        self.nbytes = 0
        self._frames: deque[tuple[float, Frame]] = deque()

    def add(self, time: float, frame: Frame) -> None:
        """Take a frame, and let go of those that no longer fit."""
        self._frames.append((time, frame))
        self.nbytes += frame.nbytes
        while len(self._frames) > 1 and (
            self.nbytes > self.megabytes * 2**20 or abs(time - self._frames[0][0]) > self.max_age
        ):
            self.nbytes -= self._frames.popleft()[1].nbytes

    def clear(self) -> None:
        """Let go of all."""
        self._frames.clear()
        self.nbytes = 0

    def __iter__(self) -> Iterator[Frame]:
        return (frame for _, frame in self._frames)

    def stamped(self, stamp: int) -> Frame | None:
        """Return the newest frame with this stamp."""
        return next((frame for _, frame in reversed(self._frames) if frame.stamp == stamp), None)
