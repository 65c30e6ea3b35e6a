"""Which moment a sentence belongs to. Its text may come seconds after the arm has dropped."""

from dataclasses import dataclass

from cape_model.config import TimelineConfig
from cape_model.core.keypoints import Gesture
from cape_model.pipeline.keyframes import Keyframe
from cape_model.recording.camera import Frame
from cape_model.recording.transcripts import Transcript

_SPEECH_MEMORY = 30.0  # Seconds beyond `max_age` for which timed speech can still claim a point.


@dataclass(frozen=True)
class Moment:
    """The frame to answer from, and the point held in it, if any."""

    frame: Frame
    time: float
    gesture: Gesture | None = None
    held: tuple[float, float] | None = None


@dataclass
class _HeldPoint:
    start: float
    end: float
    keyframe: Keyframe | None = None
    """The newest with an image."""
    answered: bool = False


class Timeline:
    """Remembers the recent points, one frame of each, and the newest frame."""

    def __init__(self, config: TimelineConfig) -> None:
        self.config = config
        self._points: list[_HeldPoint] = []
        self._newest: Keyframe | None = None
        self._newest_image: Keyframe | None = None

    @property
    def nbytes(self) -> int:
        """The size of the frames that are kept."""
        kept = [self._newest_image, *(point.keyframe for point in self._points)]
        return sum({id(k): k.frame.nbytes for k in kept if k and k.frame}.values())

    def add(self, keyframe: Keyframe) -> None:
        """Take the next keyframe. One from the past means that a bag has looped."""
        if self._newest and keyframe.time < self._newest.time:
            self._points, self._newest_image = [], None
        self._newest = keyframe
        if keyframe.frame:
            self._newest_image = keyframe
        if (start := keyframe.pointing.held_from) is not None:
            point = next((p for p in self._points if p.start == start), _HeldPoint(start, start))
            point.end = keyframe.time
            point.keyframe = keyframe if keyframe.frame else point.keyframe
            self._points = [*(other for other in self._points if other is not point), point]

        horizon = keyframe.time - self.config.max_age - _SPEECH_MEMORY
        self._points = [point for point in self._points if point.end >= horizon]
        while self._points[1:] and self.nbytes > self.config.buffer_megabytes * 2**20:
            del self._points[0]

    def should_wait(self, transcript: Transcript, now: float) -> bool:
        """Say whether a keyframe that is yet to come could change the transcript's moment."""
        if not transcript.time <= now < transcript.time + self.config.max_wait:
            return False
        newest = self._newest
        if (
            newest is None
            or not -self.config.max_lag <= newest.time - transcript.time <= self.config.max_age
        ):
            return True
        if self._overlapping(transcript):
            return False
        image_was_lost = newest.pointing.held_from is not None and not self._points[-1].keyframe
        return newest.pointing.is_rising or image_was_lost

    def claim(self, transcript: Transcript) -> Moment | None:
        """Give the transcript its moment, or None if there is no recent frame."""
        point = self._overlapping(transcript) or self._latest(transcript)
        if point and point.keyframe and point.keyframe.frame:
            point.answered = True
            keyframe = point.keyframe
            held = point.start, point.end
            return Moment(point.keyframe.frame, keyframe.time, keyframe.pointing.gesture, held)
        newest = self._newest_image
        if newest and newest.frame and self.has_frame(transcript.time):
            return Moment(newest.frame, newest.time)
        return None

    def held_now(self) -> Moment | None:
        """Return the newest keyframe's moment, if it has an image and a point is held in it."""
        newest = self._newest
        if newest and newest.frame and newest.pointing.held_from is not None:
            return Moment(newest.frame, newest.time, newest.pointing.gesture)
        return None

    def has_frame(self, now: float) -> bool:
        """Say whether a transcript would find a recent frame."""
        newest = self._newest_image
        return newest is not None and abs(now - newest.time) <= self.config.max_age

    def _is_recent(self, time: float, transcript: Transcript) -> bool:
        # A time far ahead is from before the clock jumped back.
        return abs(transcript.time - time) <= self.config.max_age

    def _is_open(self, point: _HeldPoint) -> bool:
        still_held = self._newest is not None and self._newest.pointing.held_from == point.start
        return still_held or not point.answered

    def _latest(self, transcript: Transcript) -> _HeldPoint | None:
        """Only the last point counts: one before an answered point is not the next sentence's."""
        last = self._points[-1] if self._points else None
        recent = last and self._is_open(last) and self._is_recent(last.end, transcript)
        return last if recent else None

    def _overlapping(self, transcript: Transcript) -> _HeldPoint | None:
        if transcript.speech is None:
            return None
        start, end = transcript.speech

        def overlap(point: _HeldPoint) -> float:
            return min(point.end, end) - max(point.start, start)

        usable = [p for p in self._points if p.keyframe and self._is_open(p) and overlap(p) > 0]
        return max(reversed(usable), key=overlap, default=None)
