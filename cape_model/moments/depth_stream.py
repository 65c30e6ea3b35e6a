"""Recent depth frames, kept undecoded until a sentence needs one."""

import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from cape_model.config import Settings
from cape_model.core.depth import DepthView
from cape_model.core.errors import CapeError
from cape_model.core.images import Pixels
from cape_model.core.keypoints import Gesture
from cape_model.moments.depth_views import DepthViews
from cape_model.moments.frame_buffer import FrameBuffer
from cape_model.moments.poses import CameraPoses
from cape_model.recording.camera import JUMP, Frame

# These are set, not fitted.
_MIN_INTERVAL = 0.09  # Seconds; the frames that are analysed come no closer either.
_SAME_INSTANT = 10_000_000  # Nanoseconds: under a third of a period at 30 Hz.
_STILL_HELD = 0.02  # Seconds beyond the ends of a hold in which its depth frame may lie.
_UNTHINNED = 12  # Frames: as many as come while the pose node works on one.


@dataclass(frozen=True)
class DepthChoice:
    """The depth for one moment, or the reason why there is none."""

    frame: Frame | None = None
    lack: str = ""
    read: Callable[[Pixels, Gesture | None], DepthView] | None = None

    def view(self, image: Pixels, gesture: Gesture | None) -> DepthView:
        """Decode it, and hold it against the picture. Raises `CapeError` with the reason."""
        if self.read is None:
            raise CapeError(self.lack)
        return self.read(image, gesture)


class DepthStream:
    """Pairs colour frames with depth frames by their stamps. Any thread may call it."""

    def __init__(self, settings: Settings, poses: CameraPoses, megabytes: int = 0) -> None:
        """It keeps `megabytes` of frames, or else as many as the settings say."""
        self._settings, self._megabytes = settings, megabytes
        self.views = DepthViews(settings, poses)
        self._frames = FrameBuffer(megabytes or settings().timeline.buffer_megabytes)
        self._thinned_out: deque[tuple[float, Frame]] = deque(maxlen=_UNTHINNED)
        self._wanted: deque[int] = deque(maxlen=_UNTHINNED)
        self._lock = threading.Lock()
        self._last_stamp = -float("inf")

    def add_camera_info(self, message: Any) -> None:
        """Take the colour camera's `CameraInfo`."""
        self.views.camera_info = message

    def add_depth_info(self, message: Any) -> None:
        """Take the depth camera's own `CameraInfo`."""
        self.views.depth_info = message

    def add(self, frame: Frame, arrival: float) -> None:
        """Take a depth frame."""
        frame.ensure_stamp(arrival)
        with self._lock:
            self._forget_if_after(frame.stamp)
            is_wanted = any(abs(frame.stamp - stamp) <= _SAME_INSTANT for stamp in self._wanted)
            if is_wanted or abs(frame.stamp / 1e9 - self._last_stamp) >= _MIN_INTERVAL:
                self._last_stamp = frame.stamp / 1e9
                self._frames.megabytes = (
                    self._megabytes or self._settings().timeline.buffer_megabytes
                )
                self._frames.add(arrival, frame)
            else:
                self._thinned_out.append((arrival, frame))

    def keep_for(self, colour: Frame) -> None:
        """Spare the depth frame of the same instant from thinning, whenever it arrives."""
        with self._lock:
            if self._wanted and colour.stamp < self._wanted[-1] - JUMP:
                self._forget_if_after(colour.stamp)
            self._wanted.append(colour.stamp)
            for arrival, frame in self._thinned_out:
                is_twin = abs(frame.stamp - colour.stamp) <= _SAME_INSTANT
                if is_twin and not self._frames.stamped(frame.stamp):
                    self._frames.add(arrival, frame)

    def choose(self, colour: Frame, held: tuple[float, float] | None) -> DepthChoice:
        """Return the nearest depth frame, preferring one in which the arm was still out.

        `held` is when the point was held, in seconds from the colour frame.
        """
        with self._lock:
            frames = [*self._frames, *(frame for _, frame in self._thinned_out)]
        offsets = [((frame.stamp - colour.stamp) / 1e9, frame) for frame in frames]
        if not offsets:
            return DepthChoice(lack="no depth image has arrived")
        try:
            intrinsics = self.views.intrinsics()
        except CapeError as error:
            return DepthChoice(lack=str(error))
        limit = self._settings().timeline.max_depth_offset
        close = [(offset, frame) for offset, frame in offsets if abs(offset) <= limit]
        if not close:
            gap = min(abs(offset) for offset, _ in offsets)
            return DepthChoice(lack=f"the nearest depth image is {gap:.1f} s from the colour image")
        start, end = held or (0, 0)
        in_hold = [pair for pair in close if start - _STILL_HELD <= pair[0] <= end + _STILL_HELD]
        _, best = min(in_hold or close, key=lambda pair: abs(pair[0]))
        return DepthChoice(best, read=partial(self.views.view, best, colour, intrinsics))

    def _forget_if_after(self, stamp: int) -> None:
        """After the clock has jumped back, old frames would pass for new ones of their stamps."""
        if self._last_stamp * 1e9 > stamp + JUMP:
            self._frames.clear()
            self._thinned_out.clear()
            self._last_stamp = -float("inf")
