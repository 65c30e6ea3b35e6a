"""Turns camera frames into keyframes."""

from dataclasses import dataclass

from cape_model.config import PoseConfig
from cape_model.core.geometry import Size
from cape_model.core.images import size_of
from cape_model.gesture.estimator import find_arms
from cape_model.gesture.tracker import HoldTracker, Pointing
from cape_model.gesture.video import VideoLandmarker
from cape_model.recording.camera import Frame


@dataclass(frozen=True)
class Keyframe:
    """What was seen at one time. Each says when its point began, so any may be lost."""

    time: float
    pointing: Pointing
    frame: Frame | None = None
    """Most keyframes leave the image out, and only tell the timeline that time has passed."""
    image_size: Size = (0, 0)


class Keyframer:
    """Analyses the frames that a `FrameGate` admits."""

    def __init__(self, config: PoseConfig) -> None:
        self.config = config
        self._landmarker = VideoLandmarker()
        self._tracker = HoldTracker(config)
        self._last_sent: Keyframe | None = None

    def process(self, frame: Frame, time: float) -> Keyframe:
        """Find the gesture in a frame. Raises `CapeError` if the frame cannot be decoded."""
        pixels = frame.pixels()
        self._tracker.config = self.config
        self._landmarker.advance(time)
        arms = find_arms(self._landmarker, pixels, self.config)
        pointing = self._tracker.update(time, arms)
        if not self._image_is_due(time, pointing):
            return Keyframe(time, pointing, None, size_of(pixels))
        self._last_sent = Keyframe(time, pointing, frame, size_of(pixels))
        return self._last_sent

    def close(self) -> None:
        """Free the models."""
        self._landmarker.close()

    def _image_is_due(self, time: float, pointing: Pointing) -> bool:
        last = self._last_sent
        if last is None or time < last.time:
            return True
        if pointing.held_from is None:
            return time - last.time >= 0.99 / self.config.idle_keyframe_rate
        is_new = pointing.held_from != last.pointing.held_from
        return is_new or time - last.time >= 0.99 / self.config.held_keyframe_rate
