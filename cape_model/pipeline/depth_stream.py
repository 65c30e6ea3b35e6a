"""Recent depth frames, kept undecoded until a sentence needs one."""

import logging
import re
import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from cape_model.config import Config, TimelineConfig
from cape_model.core.depth import DepthView, Intrinsics
from cape_model.core.errors import CapeError
from cape_model.core.geometry import Array, Size
from cape_model.pipeline.frame_buffer import FrameBuffer
from cape_model.pipeline.placer import Placer
from cape_model.recording.camera import Frame
from cape_model.recording.depth import decode_depth, is_rectified
from cape_model.space.frames import reproject

_log = logging.getLogger(__name__)

_MIN_INTERVAL = 0.09  # Seconds; the frames that are analysed come no closer either.
_SAME_INSTANT = 10_000_000  # Nanoseconds.
_UNTHINNED = 12  # Frames: as many as come while the pose node works on one.
_ALIGNED_NAME = re.compile("aligned|registered|colou?r|rgb")


@dataclass(frozen=True)
class DepthChoice:
    """The depth for one moment, or the reason why there is none."""

    frame: Frame | None = None
    intrinsics: Intrinsics | None = None
    lack: str = ""
    motion: Callable[[], Array | None] = lambda: None
    """Gives how the camera moved from the depth image to the colour image, if that is known."""

    def view(self, image_size: Size) -> DepthView:
        """Decode, or raise `CapeError` with the reason."""
        if self.frame is None or self.intrinsics is None:
            raise CapeError(self.lack)
        view = DepthView(decode_depth(self.frame.message), self.intrinsics, image_size).checked()
        motion = self.motion()
        return view if motion is None else reproject(view, motion)


class DepthStream:
    """Pairs colour frames with depth frames by their stamps. Any thread may call it."""

    def __init__(
        self, config: TimelineConfig, placer: Placer | None = None, settings: Config | None = None
    ) -> None:
        """`settings` describe the camera where there is no placer to ask."""
        self.config, self._placer, self._own_settings = config, placer, settings or Config()
        self._frames = FrameBuffer(config.buffer_megabytes)
        self._thinned_out: deque[tuple[float, Frame]] = deque(maxlen=_UNTHINNED)
        self._wanted: deque[int] = deque(maxlen=_UNTHINNED)
        self._lock = threading.Lock()
        self._last_stamp = -float("inf")
        self._has_warned = False
        self._camera_info: Any = None

    def add_camera_info(self, message: Any) -> None:
        """Take the colour camera's `CameraInfo`."""
        self._camera_info = message

    def add(self, frame: Frame, arrival: float) -> None:
        """Take a depth frame."""
        frame.ensure_stamp(arrival)
        with self._lock:
            is_wanted = any(abs(frame.stamp - stamp) <= _SAME_INSTANT for stamp in self._wanted)
            if is_wanted or abs(frame.stamp / 1e9 - self._last_stamp) >= _MIN_INTERVAL:
                self._last_stamp = frame.stamp / 1e9
                self._frames.megabytes = self.config.buffer_megabytes
                self._frames.add(arrival, frame)
            else:
                self._thinned_out.append((arrival, frame))

    def keep_for(self, colour: Frame) -> None:
        """Spare the depth frame of the same instant from thinning, whenever it arrives."""
        with self._lock:
            self._wanted.append(colour.stamp)
            for arrival, frame in self._thinned_out:
                is_twin = abs(frame.stamp - colour.stamp) <= _SAME_INSTANT
                if is_twin and not self._frames.stamped(frame.stamp):
                    self._frames.add(arrival, frame)

    def intrinsics(self) -> Intrinsics:
        """Return the colour camera's model, or raise `CapeError`."""
        if self._camera_info is None:
            raise CapeError("no camera info has arrived")
        return camera_model(self._camera_info, self._settings)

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
            intrinsics = self.intrinsics()
        except CapeError as error:
            return DepthChoice(lack=str(error))
        close = [
            (offset, f) for offset, f in offsets if abs(offset) <= self.config.max_depth_offset
        ]
        if not close:
            gap = min(abs(offset) for offset, _ in offsets)
            return DepthChoice(lack=f"the nearest depth image is {gap:.1f} s from the colour image")
        start, end = held or (0, 0)
        _, best = min(
            close, key=lambda pair: (not start - 0.02 <= pair[0] <= end + 0.02, abs(pair[0]))
        )
        if lack := self._misalignment(best, colour):
            return DepthChoice(lack=lack)
        return DepthChoice(best, intrinsics, motion=partial(self._motion, best, colour))

    @property
    def _settings(self) -> Config:
        return self._placer.config if self._placer else self._own_settings

    def _misalignment(self, depth: Frame, colour: Frame) -> str:
        own, other = (frame.message.header.frame_id.lstrip("/") for frame in (depth, colour))
        is_vouched_for = self._settings.space.depth_is_aligned or _ALIGNED_NAME.search(own)
        if own == other or not (own and other) or is_vouched_for:
            return ""
        lack = (
            f"depth is in {own} and colour in {other}: give aligned depth, or set"
            " space.depth_is_aligned if it is"
        )
        if not self._has_warned:
            self._has_warned = True
            _log.warning("No positions, as %s", lack)
        return lack

    def _motion(self, depth: Frame, colour: Frame) -> Array | None:
        if not self._placer or depth.stamp == colour.stamp:
            return None
        then, now = self._placer.to_fixed(colour, depth.stamp), self._placer.to_fixed(colour)
        return None if then is None or now is None else np.linalg.inv(now) @ then


def camera_model(camera_info: Any, config: Config) -> Intrinsics:
    """Read a `CameraInfo` for the configured image, or raise `CapeError`."""
    kind = config.space.image
    rectified = is_rectified(config.image_topic) if kind == "auto" else kind == "rectified"
    if intrinsics := Intrinsics.of(camera_info, rectified=rectified):
        return intrinsics
    raise CapeError("the camera info is not calibrated")
