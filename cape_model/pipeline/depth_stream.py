"""Recent depth frames, kept undecoded until a sentence needs one."""

import logging
from dataclasses import dataclass
from typing import Any

from cape_model.config import TimelineConfig
from cape_model.core.depth import DepthView, Intrinsics
from cape_model.core.errors import CapeError
from cape_model.core.geometry import Size
from cape_model.pipeline.frame_buffer import FrameBuffer
from cape_model.recording.camera import Frame
from cape_model.recording.depth import decode_depth

_log = logging.getLogger(__name__)

_MIN_INTERVAL = 0.09  # Seconds; the frames that are analysed come no closer either.


@dataclass(frozen=True)
class DepthChoice:
    """The depth for one moment, or the reason why there is none."""

    frame: Frame | None = None
    intrinsics: Intrinsics | None = None
    lack: str = ""

    def view(self, image_size: Size) -> DepthView:
        """Decode, or raise `CapeError` with the reason."""
        if self.frame is None or self.intrinsics is None:
            raise CapeError(self.lack)
        return DepthView(decode_depth(self.frame.message), self.intrinsics, image_size)


class DepthStream:
    """Pairs colour frames with depth frames by their stamps."""

    def __init__(self, config: TimelineConfig) -> None:
        self.config = config
        self._frames = FrameBuffer(config.buffer_megabytes)
        self._last_stamp = -float("inf")
        self._has_warned = False
        self._intrinsics: Intrinsics | None = None
        self._lack_of_intrinsics = "no camera info has arrived"

    def add_camera_info(self, message: Any) -> None:
        """Take the colour camera's `CameraInfo`."""
        self._intrinsics = Intrinsics.of(message)
        self._lack_of_intrinsics = "the camera info is not calibrated"

    def add(self, frame: Frame, arrival: float) -> None:
        """Take a depth frame."""
        frame.ensure_stamp(arrival)
        if abs(frame.stamp / 1e9 - self._last_stamp) >= _MIN_INTERVAL:
            self._last_stamp = frame.stamp / 1e9
            self._frames.megabytes = self.config.buffer_megabytes
            self._frames.add(arrival, frame)

    def choose(self, colour: Frame, held: tuple[float, float] | None) -> DepthChoice:
        """Return the nearest depth frame, preferring one in which the arm was still out.

        `held` is when the point was held, in seconds from the colour frame.
        """
        offsets = [((frame.stamp - colour.stamp) / 1e9, frame) for frame in self._frames]
        if not offsets:
            return DepthChoice(lack="no depth image has arrived")
        if self._intrinsics is None:
            return DepthChoice(lack=self._lack_of_intrinsics)
        close = [
            (offset, f) for offset, f in offsets if abs(offset) <= self.config.max_depth_offset
        ]
        if not close:
            gap = min(abs(offset) for offset, _ in offsets)
            return DepthChoice(lack=f"the nearest depth image is {gap:.1f} s from the colour image")
        start, end = held or (0, 0)
        best = min(
            close, key=lambda pair: (not start - 0.02 <= pair[0] <= end + 0.02, abs(pair[0]))
        )
        frames = best[1].message.header.frame_id, colour.message.header.frame_id
        if all(frames) and frames[0] != frames[1] and not self._has_warned:
            self._has_warned = True
            _log.warning("Depth is in %s and colour in %s: positions need aligned depth", *frames)
        return DepthChoice(best[1], self._intrinsics)
