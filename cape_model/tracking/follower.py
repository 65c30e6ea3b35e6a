"""Follows the latest answer's referent from its image up to now, and onward."""

import threading
from collections.abc import Callable
from contextlib import suppress

from cape_model.config import Settings
from cape_model.core.answer import Answer, Referent, Status
from cape_model.core.errors import CapeError
from cape_model.moments.frame_buffer import FrameBuffer
from cape_model.moments.recent import RecentPast
from cape_model.recording.camera import JUMP, Frame
from cape_model.tracking.track import Track, TrackUpdate

# These are set, not fitted. The first three are in nanoseconds.
_PERIOD = 100_000_000  # Between the frames that are followed.
_JITTER = 15_000_000  # By which a frame may come early: under half a period at 30 Hz.
_CURRENT = 250_000_000  # Behind the newest frame, beyond which a frame is only caught up through.

_CATCH_UP, _BACKLOG = 50, 5  # The most frames that one step takes: for a new track, and later.


class Follower:
    """`see` and `follow` only take note, on any thread. `advance` does the work, on one."""

    def __init__(
        self, settings: Settings, past: RecentPast, report: Callable[[TrackUpdate], None]
    ) -> None:
        self._settings, self._past, self._report = settings, past, report
        self._lock = threading.Lock()
        self._frames = FrameBuffer(settings().timeline.buffer_megabytes, max_age=20)
        self._due = self._newest = 0
        self._next: tuple[int, Referent, Frame] | str | None = None
        """What the track is yet to be replaced by, or why it is to end."""
        self._track: Track | None = None

    def see(self, frame: Frame, arrival: float) -> None:
        """Take a camera frame. They are thinned to 10 Hz, and kept undecoded."""
        frame.ensure_stamp(arrival)
        with self._lock:
            if frame.stamp < self._newest - JUMP:  # A bag has looped.
                self._frames.clear()
                self._due, self._next = 0, "the camera's clock has jumped back"
            self._newest = frame.stamp
            if frame.stamp >= self._due - _JITTER:
                self._due = max(self._due + _PERIOD, frame.stamp + _PERIOD // 2)
                self._frames.add(arrival, frame)

    def forget_frames(self) -> None:
        """Free the frames, while nobody wants a track."""
        with self._lock:
            self._frames.clear()

    def follow(self, answer_id: int, answer: Answer, image: Frame | None) -> None:
        """Take an answer. Talk that asks for nothing leaves the track as it is."""
        referent = next((each for each in answer.referents if each.track_id), None)
        with self._lock:
            if referent and image:
                self._next = answer_id, referent, image
            elif answer.act == "cancel" or answer.status != Status.REJECTED:
                self._next = f"answer {answer_id} has nothing to follow"

    def advance(self) -> None:
        """Work through the frames that have come, and report the current ones."""
        with self._lock:
            change, self._next = self._next, None
            frames, newest = list(self._frames), self._newest
        if isinstance(change, tuple):
            self._track = None
            self._track = Track(*change, self._past.poses, self._past.depth)
        elif change and self._track:
            self._report(self._track.ended(change))
            self._track = None
        if not (track := self._track):
            return
        frames = [frame for frame in frames if frame.stamp > track.image.stamp]
        while frames and self._awaits_transform(frames[-1], newest):
            del frames[-1]
        stride = max(-(-len(frames) // (_CATCH_UP if change else _BACKLOG)), 1)
        for frame in frames[::-stride][::-1]:
            if self._next:
                return
            with suppress(CapeError):  # The pose node reports frames that cannot be decoded.
                update = track.update(frame)
                if frames[-1].stamp - frame.stamp < _CURRENT:
                    self._report(update)

    def _awaits_transform(self, frame: Frame, newest: int) -> bool:
        patience = self._settings().space.transform_wait
        return newest - frame.stamp < patience * 1e9 and self._past.poses.lacks_transform(frame)
