"""Which moments a sentence may belong to. Its text may come seconds after the arm has dropped."""

from dataclasses import replace

import numpy as np

from cape_model.config import Settings, TimelineConfig
from cape_model.core.keypoints import Gesture
from cape_model.moments.keyframes import Keyframe
from cape_model.moments.points import HeldPoint, Moment
from cape_model.recording.transcripts import Transcript

# These are set, not fitted.
_SPEECH_MEMORY = 30.0  # Seconds beyond `max_age` for which timed speech can still claim a point.
_LOOP = 1.0  # Seconds; a keyframe that is less late than this was only overtaken.
_FLICKER = 0.25  # Seconds for which a held arm may be missing from the keyframes.
_RISE = 1.0  # The most seconds that an arm takes to reach its point.
_SLOWER = 1.0  # Seconds that a larger model or a busy computer adds to a recogniser's delay.
_RECENT_TEXTS = 3
_MAX_CANDIDATES = 3  # Points for one sentence. Each may cost a pass of the detectors.
_WORTH_A_LOOK = 0.05  # The share of the best weight that a weak arm needs to be a candidate.


class Timeline:
    """Remembers the recent points, a frame or two of each, and the newest frame."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.points: list[HeldPoint] = []
        """In the order in which they were first seen."""
        self._newest: Keyframe | None = None
        self._newest_image: Keyframe | None = None
        self._rising: dict[tuple[int, str | None], float] = {}

    @property
    def config(self) -> TimelineConfig:
        """As it is now."""
        return self._settings().timeline

    @property
    def nbytes(self) -> int:
        """The size of the frames that are kept."""
        kept = [moment.frame for point in self.points for moment in point.moments]
        newest = self._newest_image and self._newest_image.frame
        return sum({id(frame): frame.nbytes for frame in (*kept, newest) if frame}.values())

    def add(self, keyframe: Keyframe) -> None:
        """Take a keyframe. One from long ago means that a bag has looped."""
        time = keyframe.time
        last = self._newest_image and self._newest_image.frame
        is_new_run = last and keyframe.frame and last.run != keyframe.frame.run
        if is_new_run or (self._newest and time < self._newest.time - _LOOP):
            self.points, self._rising, self._newest, self._newest_image = [], {}, None, None
        for arm in keyframe.arms:
            if arm.gesture and arm.held_from is not None:
                point = self._point_of(arm.gesture, arm.held_from)
                point.extend(time, arm.gesture, keyframe.frame)
        if keyframe.frame and not (self._newest_image and time < self._newest_image.time):
            self._newest_image = keyframe
        if not (self._newest and time < self._newest.time):
            self._newest = keyframe
            rising = [_arm(a.gesture) for a in keyframe.arms if a.gesture and a.is_rising]
            self._rising = {arm: self._rising.get(arm, time) for arm in rising}

        horizon = time - self.config.max_age - _SPEECH_MEMORY
        self.points = [point for point in self.points if point.end >= horizon]
        for point in self.points:
            if point.moments[1:] and point.end < time - _LOOP:  # No later keyframe can change it.
                point.moments = [point.best_moment(is_over=True)]
        while self.points[1:] and self.nbytes > self.config.buffer_megabytes * 2**20:
            self.points.remove(min(self.points, key=lambda p: (self._is_sure(p), p.end)))

    def should_wait(self, transcript: Transcript, now: float) -> bool:
        """Say whether a keyframe that is yet to come could give the transcript its point."""
        if not transcript.time <= now < transcript.time + self.config.max_wait:
            return False
        newest = self._newest
        spoken = transcript.speech[1] if transcript.speech else transcript.time
        if newest is None or not (
            spoken - self.config.max_lag <= newest.time <= transcript.time + self.config.max_age
        ):
            return True
        if any(map(self._is_sure, self._weights(transcript))):
            return False
        sure = filter(self._is_sure, self.points)
        image_was_lost = any(not (point.moments or self._is_over(point)) for point in sure)
        return image_was_lost or any(
            not transcript.speech or since <= spoken for since in self._rising.values()
        )

    def candidates(self, transcript: Transcript) -> list[Moment]:
        """Return the few points that the transcript may mean, in the order of time."""
        weights = self._weights(transcript)
        by_mention = {
            point: weight * np.array([point.nearness(word) for word in transcript.mentioned] or [1])
            for point, weight in weights.items()
        }
        best = self._worth_a_look({point: row.max() for point, row in by_mention.items()})
        total = sum(by_mention[point].mean() for point in best)
        return [
            replace(
                point.best_moment(is_over=self._is_over(point)),
                held=(point.start, point.end),
                prior=float(by_mention[point].mean() / total),
                priors=tuple((by_mention[point] / total).tolist()) if transcript.mentioned else (),
                sentence=transcript.sentence,
                delay=point.delay_of(transcript),
                uses_up=(point, *self._before(point)),
                is_over=self._is_over(point),
            )
            for point in sorted(best, key=lambda point: point.start)
        ]

    def newest_frame(self, now: float) -> Moment | None:
        """Return the moment for a sentence with no point, or None if no frame is recent."""
        newest = self._newest_image
        if newest and newest.frame and abs(now - newest.time) <= self.config.max_age:
            return Moment(newest.frame, newest.time)
        return None

    def pointing_now(self) -> Moment | None:
        """Return the newest keyframe's moment, if it has an image and an arm is out."""
        newest = self._newest
        if not (newest and newest.frame and newest.pointing.gesture):
            return None
        since = newest.pointing.held_from
        held = None if since is None else (since, newest.time)
        return Moment(newest.frame, newest.time, newest.pointing.gesture, held)

    def has_frame(self, now: float) -> bool:
        """Say whether a transcript would find a recent frame."""
        return self.newest_frame(now) is not None

    def _point_of(self, gesture: Gesture, held_from: float) -> HeldPoint:
        for point in reversed(self.points):
            if point.goes_on(gesture, held_from):
                return point
        began = min(max(self._rising.get(_arm(gesture), held_from), held_from - _RISE), held_from)
        self.points.append(HeldPoint(began, held_from, held_from, gesture))
        return self.points[-1]

    def _is_over(self, point: HeldPoint) -> bool:
        return self._newest is None or point.end < self._newest.time - _FLICKER

    def _is_sure(self, point: HeldPoint) -> bool:
        return point.confidence >= self._settings().pose.threshold

    def _weights(self, transcript: Transcript) -> dict[HeldPoint, float]:
        """An older point does not stand in for a likelier one whose images were all lost."""
        weights = {
            point: point.weight(
                transcript, self._delays(), self.config, is_over=self._is_over(point)
            )
            for point in self.points
            if not (point.is_used_before(transcript.sentence) and self._is_over(point))
            and (point.moments or self._is_sure(point))
        }
        lost = max((weight for point, weight in weights.items() if not point.moments), default=0)
        return {point: weight for point, weight in weights.items() if weight > lost}

    def _delays(self) -> list[float]:
        """Return how late a text with no times may be: a recogniser that was slow stays so.

        The setting counts as much as one recent text, and a slower recogniser half as much.
        """
        seen = [point.delay for point in self.points if point.delay is not None]
        usual = self.config.transcript_delay
        return [usual + _SLOWER, *2 * [usual, *seen[-_RECENT_TEXTS:]]]

    def _worth_a_look(self, weights: dict[HeldPoint, float]) -> list[HeldPoint]:
        """Weak arms get only the places that sure points leave."""
        least = _WORTH_A_LOOK * max(weights.values(), default=0)
        kept = [point for point in weights if self._is_sure(point) or weights[point] >= least]
        kept.sort(key=lambda point: (self._is_sure(point), weights[point]), reverse=True)
        return kept[:_MAX_CANDIDATES]

    def _before(self, point: HeldPoint) -> list[HeldPoint]:
        """Return the same person's earlier points, if this one shows that they have moved on."""
        own = (p for p in self.points if p.gesture.person_id == point.gesture.person_id)
        return [p for p in own if p.end < point.start and self._is_sure(point)]


def _arm(gesture: Gesture) -> tuple[int, str | None]:
    return gesture.person_id, gesture.arm
