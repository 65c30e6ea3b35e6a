"""Turns camera frames into keyframes."""

from dataclasses import dataclass, replace

from cape_model.config import PoseConfig
from cape_model.core.geometry import Size
from cape_model.core.images import size_of
from cape_model.gesture.arms import find_arms
from cape_model.gesture.classifier import Classifier, shipped
from cape_model.gesture.mediapipe_models import Models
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
    others: tuple[Pointing, ...] = ()
    """Further arms that are out."""

    @property
    def arms(self) -> tuple[Pointing, ...]:
        """Every arm that is out, the clearest point first."""
        return (self.pointing, *self.others) if self.pointing.gesture else ()


class Keyframer:
    """Analyses the frames that a `FrameGate` admits."""

    def __init__(
        self, config: PoseConfig, classifier: Classifier | None = None, models: Models | None = None
    ) -> None:
        self.config, self._classifier = config, classifier or shipped()
        self._landmarker = VideoLandmarker(models)
        self._tracker = HoldTracker(config)
        self._last_sent: Keyframe | None = None

    def process(self, frame: Frame, time: float) -> Keyframe:
        """Find the gesture in a frame. Raises `CapeError` if the frame cannot be decoded."""
        pixels = frame.pixels()
        self._tracker.config = self.config
        self._landmarker.advance(time)
        arms = find_arms(self._landmarker, self._classifier, pixels, self.config)
        pointing, *others = self._tracker.update(time, arms) or [Pointing()]
        keyframe = Keyframe(time, pointing, None, size_of(pixels), tuple(others))
        if self._image_is_due(keyframe):
            keyframe = self._last_sent = replace(keyframe, frame=frame)
        return keyframe

    def close(self) -> None:
        """Free the models."""
        self._landmarker.close()

    def _image_is_due(self, keyframe: Keyframe) -> bool:
        last, held = self._last_sent, _holds(keyframe)
        if last is None or keyframe.time < last.time or held - _holds(last):
            return True
        if keyframe.arms and not last.arms:  # The detectors can start as the arm goes out.
            return True
        rate = self.config.held_keyframe_rate if held else self.config.idle_keyframe_rate
        return keyframe.time - last.time >= 0.99 / rate


def _holds(keyframe: Keyframe) -> set[float]:
    return {arm.held_from for arm in keyframe.arms if arm.held_from is not None}
