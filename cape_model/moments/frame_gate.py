"""Puts camera frames on our clock, and thins them."""

from cape_model.config import Settings
from cape_model.recording.camera import Frame

# These are set, not fitted.
_EARLIEST, _LATEST = -0.1, 1.0  # Seconds from stamp to arrival that one shared clock explains.
_JITTER = 0.9  # A frame may come this share of a period after the last.


class FrameGate:
    """Decides which frames are analysed, by their stamps, so that replay takes the same ones."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._offset = 0.0
        self._last_stamp = self._last_arrival = self._last_taken = -float("inf")

    def admit(self, frame: Frame, arrival: float) -> float | None:
        """Return the frame's time on the clock of `arrival`, or None to skip the frame.

        A stamp that cannot be on our clock (the camera has its own, or a bag plays without
        simulated time) is shifted onto it. A zero stamp is replaced.
        """
        stamp = frame.stamp / 1e9
        frame.ensure_stamp(arrival)
        if arrival < self._last_arrival - _LATEST:  # Our own clock jumped back: a bag has looped.
            self._last_taken = -float("inf")
        frozen = stamp == self._last_stamp and stamp != 0
        self._last_stamp, self._last_arrival = stamp, arrival
        if frozen:  # The same frame again must not pass for a current one.
            return None

        if stamp == 0:
            time = arrival
        else:
            if not _EARLIEST <= arrival - (stamp + self._offset) <= _LATEST:
                self._offset = 0.0 if _EARLIEST <= arrival - stamp <= _LATEST else arrival - stamp
            time = stamp + self._offset
        if time - self._last_taken < _JITTER / self._settings().pose.rate:
            return None
        self._last_taken = time
        return time
