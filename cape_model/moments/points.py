"""A held point as the timeline remembers it, and how likely a sentence is to mean it."""

import math
import statistics
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from cape_model.config import TimelineConfig
from cape_model.core.geometry import angle_between, ramp
from cape_model.core.keypoints import Gesture
from cape_model.moments.depth_stream import DepthChoice
from cape_model.recording.camera import Frame
from cape_model.recording.transcripts import Transcript

# These are set, not fitted.
_EARLY = 1.0  # Seconds over which a point that ended before a sentence grows unlikely.
_AROUND = 0.5  # The same before and after a single word.
_CLEAR_HOLD = 0.8  # Seconds; a shorter hold may be an arm that paused on its way.
_DROPPING = 0.15  # Seconds at the end of a hold in which the arm may be on its way down.
_TURNING = 0.2  # Eye-to-fingertip lengths by which a turning camera moves the eye between images.
_SAME_DEGREES, _SAME_GAP = 6.0, 0.6  # The turn and the seconds after which a hold is a new point.
_BY_NEARNESS, _BY_OVERLAP = 0.3, 0.7  # With timed speech. A second of overlap earns all of that.
_LEAST_TIMING = 0.02  # With no times, every recent point keeps this much, for the words to decide.
_BRIEFEST = -0.2  # Seconds. A hold's weight rises from here, so that a single frame keeps a fifth.
_STROKE = 2.0  # Seconds at the end of a long hold in which its words most likely fell.
_SCORED_FRAMES = 30  # About the last three seconds of a hold give its confidence.
_USED_AGAIN = 0.5  # The weight of a point that is still held after a sentence has taken it.


@dataclass(frozen=True)
class Moment:
    """A frame to answer from, and all that is known of it."""

    frame: Frame
    time: float
    gesture: Gesture | None = None
    held: tuple[float, float] | None = None
    """From when to when its point was held."""
    depth: DepthChoice | None = None
    """None if no depth was asked for."""
    prior: float = 1.0
    """Its chance among a sentence's points, before the words and the objects count."""
    priors: tuple[float, ...] = ()
    """With word times, the same for each of the sentence's mentions. `prior` is their mean."""
    sentence: object = field(default=None, repr=False)
    """The `Transcript.sentence` that it is offered to."""
    delay: float | None = None
    """How late that sentence's text is if it means this point, unless it has times."""
    uses_up: tuple["HeldPoint", ...] = field(default=(), repr=False)
    """The point itself, then the same person's earlier ones: no later sentence means those."""
    is_over: bool = True
    """A point that is still held serves any number of sentences."""

    @property
    def is_open(self) -> bool:
        """False if an earlier sentence has taken its point since."""
        return not (self.is_over and self.uses_up and self.uses_up[0].is_used_before(self.sentence))

    def began_after(self, earlier: "Moment") -> bool:
        """Say whether the arm came to rest only once an earlier moment was over."""
        since = earlier.held[1] if earlier.held else earlier.time
        return bool(self.held and self.held[0] > since)

    def use(self) -> None:
        """Keep the point from later sentences."""
        for point in self.uses_up:
            if point is self.uses_up[0]:
                point.used_by, point.delay = self.sentence, self.delay
            elif point.used_by is None:
                point.used_by = self.sentence


@dataclass(eq=False)
class HeldPoint:
    """One arm, from when it came to rest until it moved on."""

    began: float
    """When the arm began to move there."""
    start: float
    end: float
    gesture: Gesture
    """The newest."""
    moments: list[Moment] = field(default_factory=list)
    """The two newest frames, unless the camera was turning."""
    used_by: object = None
    """The last sentence that took it. The thread that answers sets it."""
    delay: float | None = None
    """How late that sentence's text came, if it had no times."""
    scores: deque[float] = field(default_factory=lambda: deque(maxlen=_SCORED_FRAMES))

    @property
    def confidence(self) -> float:
        """The chance that the arm points. One frame's would fall as the arm does."""
        return statistics.median(self.scores)

    def is_used_before(self, sentence: object) -> bool:
        """Say whether another sentence has taken it. A piece of this one does not count."""
        return self.used_by not in (None, sentence)

    def is_by(self, gesture: Gesture) -> bool:
        """Say whether this is that gesture's arm. One arm may both point and show."""
        own = self.gesture.person_id, self.gesture.arm, self.gesture.is_showing
        return own == (gesture.person_id, gesture.arm, gesture.is_showing)

    def goes_on(self, gesture: Gesture, held_from: float) -> bool:
        """Say whether a hold is this point, perhaps taken up again after a tremor."""
        if not self.is_by(gesture) or not self.start <= held_from <= self.end + _SAME_GAP:
            return False
        sights = self.gesture.sight, gesture.sight
        is_near = math.dist(*sights) <= math.radians(2 * _SAME_DEGREES) * gesture.reach
        return held_from <= self.end or (is_near and float(angle_between(*sights)) <= _SAME_DEGREES)

    def extend(self, time: float, gesture: Gesture, frame: Frame | None) -> None:
        """Take a keyframe in which the point is held. Keyframes may come out of order."""
        is_turning = math.dist(self.gesture.eye, gesture.eye) > _TURNING * gesture.reach
        self.scores.append(gesture.confidence)
        if time >= self.end:
            self.end = time
            self.gesture = gesture if frame or not self.moments else self.gesture
        if frame and not (is_turning and self.moments):
            moments = [*self.moments, Moment(frame, time, gesture)]
            self.moments = sorted(moments, key=lambda moment: moment.time)[-2:]

    def best_moment(self, *, is_over: bool) -> Moment:
        """Return the newest frame or, once the point is over, one from before the arm fell."""
        moment = self.moments[0 if is_over and self.moments[-1].time > self.end - _DROPPING else -1]
        assert moment.gesture
        return replace(moment, gesture=replace(moment.gesture, confidence=self.confidence))

    def weight(
        self,
        transcript: Transcript,
        delays: Sequence[float],
        config: TimelineConfig,
        *,
        is_over: bool,
    ) -> float:
        """Return how likely, from 0 to 1, the times and the pose make it that this is meant.

        A text with no times is as late as any one of the `delays`.
        """
        if transcript.speech:
            timing = self._by_speech(*transcript.speech, config)
        else:
            timing = self._by_arrival(transcript.time, delays, config)
        length = ramp(self.end - self.start, _BRIEFEST, _CLEAR_HOLD) if is_over else 1.0
        fresh = _USED_AGAIN if self.is_used_before(transcript.sentence) else 1.0
        return timing * length * self.confidence * fresh

    def nearness(self, word: float) -> float:
        """Return how well, up to 1, it goes with a word that was said at this time."""
        early, late = max(word - self.end, 0), max(self.start - word, 0)
        return max(math.exp(-early / _AROUND - (late / _AROUND) ** 2), _LEAST_TIMING)

    def delay_of(self, transcript: Transcript) -> float | None:
        """Return how late a text with no times would be, if it meant this point."""
        middle = (max(self.start, self.end - _STROKE) + self.end) / 2
        return None if transcript.speech else transcript.time - middle

    def _by_speech(self, start: float, end: float, config: TimelineConfig) -> float:
        if self.began > end or self.end < start - config.max_age:
            return 0.0
        overlap = min(self.end, end) - max(self.start, start)
        return _BY_NEARNESS * math.exp(min(overlap, 0) / _EARLY) + _BY_OVERLAP * ramp(overlap, 0, 1)

    def _by_arrival(self, arrival: float, delays: Sequence[float], config: TimelineConfig) -> float:
        # A start far ahead is from before the clock jumped back.
        if max(arrival - self.end, self.start - arrival) > config.max_age:
            return 0.0
        return statistics.mean(self.nearness(arrival - delay) for delay in delays)
