"""Turns camera frames into keyframes."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from cape_model.config import Settings
from cape_model.core.geometry import Size
from cape_model.core.images import Pixels, size_of
from cape_model.core.turns import Turn
from cape_model.gesture.arms import Arm, find_arms
from cape_model.gesture.classifier import Classifier, shipped
from cape_model.gesture.landmarks import Landmarker
from cape_model.gesture.mediapipe_models import Models
from cape_model.gesture.motion import MotionGate
from cape_model.gesture.tracker import HoldTracker, Pointing
from cape_model.gesture.video import VideoLandmarker
from cape_model.recording.camera import JUMP, Frame

if TYPE_CHECKING:  # The overlay node does without what this imports.
    from cape_model.moments.upright import Uprighter

_SOONEST_AGAIN = 0.45  # Seconds from an image to one that only a doubtful arm asks for. Set.


@dataclass(frozen=True)
class Keyframe:
    """What was seen at one time. Each says when its point began, so any may be lost."""

    time: float
    pointing: Pointing
    """The clearest arm of those that count as pointing, if any does."""
    frame: Frame | None = None
    """Most keyframes leave the image out, and only tell the timeline that time has passed."""
    image_size: Size = (0, 0)
    others: tuple[Pointing, ...] = ()
    """Further arms that are out, then the doubtful points and the showings that are held."""
    quarters: int = 0
    """The turn from the camera's own image to the one that all this is in."""

    def turned(self, quarters: int) -> "Keyframe":
        """Return it as in another turn of the camera's image. 0 is the camera's own."""
        if quarters == self.quarters:
            return self
        turn = Turn(quarters - self.quarters, self.image_size)
        pointing, *others = (
            replace(arm, gesture=turn.gesture(arm.gesture)) for arm in (self.pointing, *self.others)
        )
        frame = self.frame and replace(self.frame, quarters=quarters)
        return Keyframe(self.time, pointing, frame, turn.new_size, tuple(others), quarters)

    @property
    def arms(self) -> tuple[Pointing, ...]:
        """Every arm that a sentence may mean, the clearest point first."""
        return (self.pointing, *self.others) if self.pointing.gesture else self.others


class Keyframer:
    """Analyses the frames that a `FrameGate` admits."""

    def __init__(
        self,
        settings: Settings,
        classifier: Classifier | None = None,
        models: Models | None = None,
        uprighter: "Uprighter | None" = None,
    ) -> None:
        self.settings, self.uprighter = settings, uprighter
        self._classifier = classifier or shipped()
        self._models = models or Models()
        self._landmarker = VideoLandmarker(self._models)
        self._tracker = HoldTracker(settings().pose)
        self._motion, self._is_rising = MotionGate(), False
        self._last_sent: Keyframe | None = None
        self._last_stamp = 0

    def process(self, frame: Frame, time: float) -> Keyframe:
        """Find the gesture in a frame. Raises `CapeError` if the frame cannot be decoded."""
        if self.uprighter:
            frame = self.uprighter.turned(frame, time, Landmarker(self._models))
        pixels = frame.pixels()
        config = self._tracker.config = self.settings().pose
        find = partial(self._find_arms, pixels, time)
        arms = self._motion.arms(pixels, time, find, is_urgent=self._is_rising)
        states = self._tracker.update(time, arms)
        self._is_rising = any(state.is_rising for state in states)
        is_pointed = any(state.is_a_point(config) for state in states)
        pointing, *others = states if is_pointed else [Pointing(), *states]
        keyframe = Keyframe(time, pointing, None, size_of(pixels), tuple(others), frame.quarters)
        has_jumped, self._last_stamp = frame.stamp < self._last_stamp - JUMP, frame.stamp
        if has_jumped or self._motion.has_arrived or self._image_is_due(keyframe):
            keyframe = self._last_sent = replace(keyframe, frame=frame)
        return keyframe

    def close(self) -> None:
        """Free the models."""
        self._landmarker.close()

    def _find_arms(self, pixels: Pixels, time: float) -> list[Arm]:
        self._landmarker.advance(time)
        return find_arms(self._landmarker, self._classifier, pixels, self._tracker.config)

    def _image_is_due(self, keyframe: Keyframe) -> bool:
        last, config = self._last_sent, self._tracker.config
        held = _holds(arm for arm in keyframe.arms if arm.is_a_point(config))
        if last is None or keyframe.time < last.time:
            return True
        if held - _holds(arm for arm in last.arms if arm.is_a_point(config)):
            return True
        if keyframe.pointing.gesture and not last.pointing.gesture:
            return True  # The detectors can start as the arm goes out.
        is_new_rival = _holds(keyframe.arms) - _holds(last.arms)
        if is_new_rival and keyframe.time - last.time >= _SOONEST_AGAIN:
            return True
        rate = config.held_keyframe_rate if held else config.idle_keyframe_rate
        return keyframe.time - last.time >= 0.99 / rate  # Stamps are rounded.


def _holds(arms: Iterable[Pointing]) -> set[float]:
    return {arm.held_from for arm in arms if arm.held_from is not None}
