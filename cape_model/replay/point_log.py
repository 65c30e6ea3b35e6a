"""The points of a replay, kept so that a wrong answer can be put down to its moment."""

from dataclasses import replace

from cape_model.config import Settings
from cape_model.core.keypoints import Gesture
from cape_model.evaluation.cases import Span
from cape_model.moments.keyframes import Keyframe
from cape_model.moments.points import HeldPoint
from cape_model.moments.timeline import Timeline
from cape_model.pipeline.requests import Request

_NEARBY = 6.0  # Seconds before a transcript in which another point might have been the one meant.


class PointLog:
    """Follows the points as the pipeline does, without their frames."""

    def __init__(self, settings: Settings) -> None:
        self._timeline = Timeline(settings)
        self._seen: dict[HeldPoint, float | None] = {}
        """With the time of the transcript that took each."""

    def add(self, keyframe: Keyframe) -> None:
        """Take the next keyframe."""
        self._timeline.add(replace(keyframe, frame=None))
        for point in self._timeline.points:
            self._seen.setdefault(point, None)

    def around(self, request: Request) -> tuple[tuple[Gesture, ...], tuple[Span, ...]]:
        """Return the other points that an answered request might have meant, and all recent ones.

        One that an earlier sentence took counts if it was held on after that sentence came: that
        is how each request looks once they have slipped by one.
        """
        heard, moment = request.transcript.time, request.moment
        others = []
        for point, taken in self._seen.items():
            if moment and moment.held and moment.held[0] == point.start:
                self._seen[point] = heard
            elif heard - point.end <= _NEARBY and (taken is None or taken < point.end):
                others.append(point.gesture)
        spans = tuple((point.start, point.end) for point in self._seen)
        self._seen = {p: taken for p, taken in self._seen.items() if p in self._timeline.points}
        return tuple(others), spans
