"""A video file as a viewer shows it: upright, and each frame at its own time."""

import itertools
import logging
import struct
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from cape_model.core.errors import CapeError, first_line
from cape_model.core.images import Pixels
from cape_model.core.limits import check_image_size

_log = logging.getLogger(__name__)

_USUAL_RATE = 30.0


@dataclass(frozen=True)
class _Display:
    """How stored pixels are shown."""

    stretch: float
    """A pixel's width over its height."""
    is_transposed: bool
    steps: tuple[int, int]
    """1 or -1, down the rows and along the columns, once transposed."""

    @staticmethod
    def of(stream: Any, frame: Any) -> "_Display":
        matrix = frame.side_data.get("DISPLAYMATRIX")
        # A stored (x, y) is shown at (a x + c y, b x + d y).
        a, b, _, c, d = struct.unpack_from("=5i", bytes(matrix)) if matrix else (1, 0, 0, 0, 1)
        is_transposed = abs(b) > abs(a)
        down, along = (b, c) if is_transposed else (d, a)
        steps = (-1 if down < 0 else 1, -1 if along < 0 else 1)
        return _Display(float(stream.sample_aspect_ratio or 1), is_transposed, steps)


@dataclass(frozen=True)
class VideoFrame:
    """A frame, whose colours are converted only if its pixels are needed."""

    time: float
    """Seconds from the start of the video."""
    _decoded: Any
    _display: _Display

    @property
    def size(self) -> tuple[int, int]:
        """Width and height, as shown."""
        width, height = self._stored_width, self._decoded.height
        return (height, width) if self._display.is_transposed else (width, height)

    @property
    def _stored_width(self) -> int:
        return round(self._decoded.width * self._display.stretch)

    def pixels(self) -> Pixels:
        """Return the picture."""
        stored = self._decoded.to_ndarray(width=self._stored_width, format="rgb24")
        turned = stored.swapaxes(0, 1) if self._display.is_transposed else stored
        down, along = self._display.steps
        return np.ascontiguousarray(turned[::down, ::along])


class Video:
    """A file of at least two frames. The length and rate that it states are not relied on."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.stated_frames: int | None = None
        """For a progress bar. A browser's recording states none."""
        self._has_warned = False
        with closing(self.frames()) as frames:
            count = len(list(itertools.islice(frames, 2)))
        if count < 2:
            cause = "it holds one picture; for a photo use `cape resolve`" if count else "no frames"
            raise self._refusal(cause)

    def frames(self) -> Generator[VideoFrame, None, None]:
        """Yield the frames in order. A damaged file gives what it holds, and a warning."""
        import av

        try:
            # Absolute, or FFmpeg takes "12:30.mp4" for a protocol.
            container = av.open(str(self.path.absolute()), metadata_errors="ignore")
        except av.FFmpegError as error:
            is_mp4 = self.path.suffix.lower() in (".mp4", ".mov", ".m4v")
            hint = "; an MP4 whose recording was cut short has no index" if is_mp4 else ""
            raise self._refusal(str(error.strerror) + hint) from error
        with container:
            stream: Any = container.streams.best("video")
            if stream is None or stream.codec_context is None:
                raise self._refusal("it has no video track in a known codec")
            self.stated_frames = stream.frames or None
            start = None if container.start_time is None else container.start_time / av.time_base
            period = 1 / float(stream.guessed_rate or _USUAL_RATE)
            time, display = None, None
            for decoded in self._decoded(container, stream):
                display = display or _Display.of(stream, decoded)
                start = decoded.time if start is None else start
                own = None if decoded.time is None or start is None else decoded.time - start
                if time is None:
                    time = max(own or 0.0, 0.0)
                elif own is None:  # A bare stream has no times.
                    time += period
                elif own < time - 1:  # Two recordings were joined, each with its own clock.
                    time += period
                    start = decoded.time - time
                else:
                    time = max(own, time)
                frame = VideoFrame(time, decoded, display)
                try:
                    check_image_size(*frame.size)
                except CapeError as error:
                    raise CapeError(f"{self.path}: {error}") from error
                yield frame

    def _decoded(self, container: Any, stream: Any) -> Iterator[Any]:
        import av

        try:
            for packet in container.demux(stream):
                try:
                    yield from packet.decode()
                except av.FFmpegError as error:
                    self._warn(error)
        except av.FFmpegError as error:
            self._warn(error)

    def _warn(self, error: Exception) -> None:
        if not self._has_warned:
            cause = getattr(error, "strerror", None) or first_line(error)
            _log.warning("%s is cut short or damaged; reading what it holds: %s", self.path, cause)
        self._has_warned = True

    def _refusal(self, cause: str) -> CapeError:
        return CapeError(f"{self.path}: neither a bag nor a video that can be read: {cause}")
